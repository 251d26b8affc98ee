#include "fixtures.h"

#include <math.h>

static uint64_t most_launches(const trial *t)
{
    return t->device.path == AW_PATH_SINGLE_PASS ? 1 : 2;
}

/* The first item in the order of aw_sort(). */
static uint32_t first_in_order(aw_type type, const void *items, uint64_t n, bool descending)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < n; i++)
        if (sorts_before(number_at(type, items, i), number_at(type, items, best), descending))
            best = i;
    return best;
}

static void expect_both_ends(trial *t, const void *items, uint64_t n)
{
    const uint32_t expected[] = {first_in_order(t->type, items, n, false),
                                 first_in_order(t->type, items, n, true)};
    const aw_view indices = device_output(t, AW_U32, 2), values = device_output(t, t->type, 2);
    expect_launches(t, most_launches(t),
                    aw_argminmax(t->aw, device_items(t, t->type, items, n), indices,
                                 AW_EXTREME(.value = values)));
    expect_items(t, "indices", indices, expected, 2);
    expect_items(t, "values", values, reordered(t, t->type, items, expected, n ? 2 : 0), n ? 2 : 0);
}

static void both_ends(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        expect_both_ends(t, random_items(t, t->type, n, ANY_BITS), n);
        expect_both_ends(t, random_items(t, t->type, n, AWKWARD), n);
    }
}

static void least_of_special_floats(trial *t)
{
    const struct {
        float items[3];
        uint8_t index;
    } inputs[] = {{{INFINITY, INFINITY, INFINITY}, 0},
                  {{NAN, INFINITY, NAN}, 1},
                  {{NAN, NAN, NAN}, 0},
                  {{1, 0, -0.0F}, 1}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        uint8_t index = 9;
        float least = 9;
        expect_ok(t, aw_argmin(t->aw, aw_host_const(AW_F32, inputs[i].items, 3),
                               aw_host(AW_U8, &index, 1),
                               AW_EXTREME(.value = aw_host(AW_F32, &least, 1))));
        expect(t, index == inputs[i].index);
        expect_same(t, "the least", AW_F32, &least, &inputs[i].items[index], 1);
    }
}

static void greatest_by_own_order(trial *t)
{
    const uint64_t capacity = long_length(t), lengths[] = {0, 1, capacity / 2};
    const affine *const maps = random_affines(t, capacity);
    const aw_view all = device_items(t, affine_type(), maps, capacity),
                  flag = device_output(t, AW_U32, 1);
    const aw_function less = with_flag(aw_body("if (!(a.scale & b.scale & 1)) RAISE(flag);"
                                               "return a.shift % 5000 < b.shift % 5000;"),
                                       flag);
    for (size_t turn = 0; turn < COUNT_OF(lengths); turn++) {
        uint64_t best = 0;
        for (uint64_t i = 0; i < lengths[turn]; i++)
            best = maps[i].shift % 5000 > maps[best].shift % 5000 ? i : best;
        const aw_view count = device_items(t, AW_U64, &lengths[turn], 1);
        expect_ok(t, aw_argmax(t->aw, aw_take(all, count), count, AW_EXTREME(.less = less)));
        expect_number(t, "the index", count, best);
    }
    expect_untouched(t, "the flag for operands not from the input", flag);
}

/* Zeros, and from `first` on, a one and then random small numbers. */
static aw_view nonzero_from(trial *t, uint64_t n, uint64_t first)
{
    int32_t *const items = random_items(t, AW_I32, n, SMALL_NUMBERS);
    for (uint64_t i = 0; i < n && i <= first; i++)
        items[i] = i == first;
    return device_items(t, AW_I32, items, n);
}

static void finds_the_first(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const uint64_t places[] = {0, random_below(&t->random, n + 1), n - (n > 0), n};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            const aw_view index = device_output(t, AW_U32, 1);
            expect_launches(t, most_launches(t),
                            aw_find(t->aw, nonzero_from(t, n, places[i]), index, AW_NONZERO, NULL));
            expect_number(t, "the index", index, places[i]);
        }
    }
}

/* Reading all these items would take far too long. */
static void stops_early(trial *t)
{
    /* Each search must leave the work-groups' shared counter ready for the next. */
    for (uint64_t point = 30 * long_length(t); point > 0; point /= 100) {
        uint64_t index = 0;
        expect_ok(t, aw_find(t->aw, aw_counting(AW_U64, 0, UINT64_C(1) << 45),
                             aw_host(AW_U64, &index, 1),
                             aw_bind(aw_expr("a < point"), "point", aw_u64(point)),
                             AW_QUERY(.invert = true)));
        expect(t, index == point);
    }
}

static void counts(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const uint8_t *const items = random_items(t, AW_U8, n, ANY_BITS);
        uint64_t expected = 0;
        for (uint64_t i = 0; i < n; i++)
            expected += (items[i] & i) != 0;
        const aw_view in = device_items(t, AW_U8, items, n), count = device_output(t, AW_I64, 1);
        expect_launches(t, most_launches(t), aw_count(t->aw, in, count, aw_expr("a & i"), NULL));
        expect_number(t, "the count", count, expected);
        expect_ok(t, aw_count(t->aw, in, count, aw_expr("a & i"), AW_QUERY(.invert = true)));
        expect_number(t, "the other count", count, n - expected);
    }
}

static void any_and_none(trial *t)
{
    const uint64_t n = long_length(t);
    const struct {
        uint64_t n, first;
    } inputs[] = {{0, 0}, {n, 0}, {n, n - 1}, {n, n}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const aw_view in = nonzero_from(t, inputs[i].n, inputs[i].first);
        bool any = false, none = false;
        expect_ok(t, aw_any(t->aw, in, aw_host(AW_BOOL, &any, 1), AW_NONZERO, NULL));
        expect_ok(
            t, aw_all(t->aw, in, aw_host(AW_BOOL, &none, 1), AW_NONZERO, AW_QUERY(.invert = true)));
        expect(t, any == (inputs[i].first < inputs[i].n) && none == !any);
    }
}

static void compares_two_views(trial *t)
{
    const uint64_t n = long_length(t), places[] = {n, n / 3};
    const aw_view answer = device_output(t, AW_I32, 1), index = device_output(t, AW_U32, 1);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const aw_view same =
            aw_map(AW_BOOL, AW_EQUAL, nonzero_from(t, n, n), nonzero_from(t, n, places[i]));
        expect_ok(t, aw_all(t->aw, same, answer, AW_NONZERO, NULL));
        expect_number(t, "equal", answer, places[i] == n);
        expect_ok(t, aw_find(t->aw, same, index, AW_NONZERO, AW_QUERY(.invert = true)));
        expect_number(t, "the mismatch", index, places[i]);
    }
}

static void sorted_until(trial *t)
{
    const uint64_t n = long_length(t), dip = n / 2, lengths[] = {0, 1, dip, dip + 1, n};
    float *const items = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++)
        items[i] = i == dip - 1 ? NAN : (float)(i - i % 3);
    const aw_view all = device_items(t, AW_F32, items, n);
    const aw_view answer = device_output(t, AW_U8, 1), until = device_output(t, AW_U32, 1);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        expect_ok(t, aw_is_sorted(t->aw, aw_take(all, aw_u64(lengths[i])), answer,
                                  AW_IS_SORTED(.until = until)));
        expect_number(t, "sorted", answer, lengths[i] <= dip);
        expect_number(t, "until", until, lengths[i] < dip ? lengths[i] : dip);
    }
}

static void partitioned(trial *t)
{
    const uint64_t n = long_length(t);
    const struct {
        uint64_t n, point, stray;
        bool answer;
    } inputs[] = {{0, 0, n, true}, {n, 0, n, true},  {n, n, n, true},
                  {n, 9, 9, true}, {n, 0, 1, false}, {n, 9, n - 1, false}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        aw_function test =
            aw_bind(aw_expr("a < point || a == stray"), "point", aw_u64(inputs[i].point));
        test = aw_bind(test, "stray", aw_u64(inputs[i].stray));
        bool answer = !inputs[i].answer;
        expect_ok(t, aw_is_partitioned(t->aw, aw_counting(AW_U64, 0, inputs[i].n),
                                       aw_host(AW_BOOL, &answer, 1), test, NULL));
        expect(t, answer == inputs[i].answer);
    }
}

static const conformance_case cases[] = {
    {"query/argminmax", both_ends, EVERY_SETTING, TYPES(AW_F32, AW_I8, AW_U64)},
    {"query/argmin", least_of_special_floats, FIRST_SETTING},
    {"query/argmax", greatest_by_own_order, ANY_SETTING},
    {"query/find", finds_the_first, EVERY_SETTING},
    {"query/stops-early", stops_early, ANY_SETTING},
    {"query/count", counts, FIRST_SETTING},
    {"query/any-none", any_and_none, FIRST_SETTING},
    {"query/equal-mismatch", compares_two_views, FIRST_SETTING},
    {"query/sorted", sorted_until, ANY_SETTING},
    {"query/partitioned", partitioned, FIRST_SETTING},
};
SUITE(query, cases);
