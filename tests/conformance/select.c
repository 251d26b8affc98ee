#include "fixtures.h"

/* The indices of the items that are above `threshold`. */
static uint32_t *indices_above(trial *t, aw_type type, const void *items, uint64_t n, int threshold,
                               uint64_t *count)
{
    uint32_t *const indices = host_items(t, AW_U32, n);
    *count = 0;
    for (uint32_t i = 0; i < n; i++)
        if (number_at(type, items, i) > threshold)
            indices[(*count)++] = i;
    return indices;
}

static aw_function above(int threshold)
{
    return aw_bind(aw_expr("(long)a > threshold"), "threshold", aw_i64(threshold));
}

static void select_above(trial *t, uint64_t offset, uint64_t n, int threshold, bool in_place)
{
    const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
    uint64_t kept;
    const uint32_t *const indices = indices_above(t, t->type, items, n, threshold, &kept);
    const aw_view in = device_items_at(t, t->type, items, n, offset);
    const aw_view count = device_output(t, AW_U32, 1);
    const aw_view out = in_place ? in : device_items_at(t, t->type, NULL, n, 3);
    expect_ok(t, aw_select(t->aw, in, out, count, above(threshold), NULL));
    expect_number(t, "the count", count, kept);
    expect_items(t, "kept", out, reordered(t, t->type, items, indices, kept), kept);
}

static void by_predicate(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        select_above(t, 0, n, 1, false);
    select_above(t, 0, long_length(t), 5, false);
    select_above(t, 0, long_length(t), -5, false);
}

static void in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        select_above(t, 0, n, 0, true);
}

/* The items before the first aligned packet take a tile of their own. */
static void unaligned(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        select_above(t, 1, n, 1, false);
        select_above(t, 3, n, 0, true);
    }
}

/* The length may end before the first aligned packet, and the stencil's may lie elsewhere. */
static void unaligned_with_length_on_device(trial *t)
{
    const uint64_t capacity = long_length(t), lengths[] = {0, 2, 3, 4, capacity - 1};
    const uint32_t *const items = random_items(t, AW_U32, capacity, ANY_BITS);
    const uint8_t *const flags = random_items(t, AW_U8, capacity, SMALL_NUMBERS);
    const aw_view in = device_items_at(t, AW_U32, items, capacity, 1);
    for (uint64_t offset = 1; offset <= 2; offset++) {
        const aw_view stencil = device_items_at(t, AW_U8, flags, capacity, offset);
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            uint64_t kept;
            const uint32_t *const indices = indices_above(t, AW_U8, flags, lengths[i], 0, &kept);
            const aw_view length = device_items(t, AW_U64, &lengths[i], 1);
            const aw_view out = device_output(t, AW_U32, kept), count = device_output(t, AW_U32, 1);
            expect_ok(t, aw_select(t->aw, aw_take(in, length), out, count, AW_NONZERO,
                                   AW_SELECT(.stencil = aw_take(stencil, length))));
            expect_number(t, "the count", count, kept);
            expect_items(t, "kept", out, reordered(t, AW_U32, items, indices, kept), kept);
        }
    }
}

static void by_inverted_stencil(trial *t)
{
    const aw_type type = words_type(3);
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, type, n, ANY_BITS);
        const uint8_t *const flags = random_items(t, AW_U8, n, SMALL_NUMBERS);
        uint64_t kept;
        const uint32_t *const indices = indices_above(t, AW_U8, flags, n, 0, &kept);
        const aw_view out = device_output(t, type, n), count = device_output(t, AW_I64, 1);
        expect_ok(
            t, aw_select(t->aw, device_items(t, type, items, n), out, count, aw_expr("a == 0"),
                         AW_SELECT(.stencil = device_items(t, AW_U8, flags, n), .invert = true)));
        expect_number(t, "the count", count, kept);
        expect_items(t, "kept", out, reordered(t, type, items, indices, kept), kept);
    }
}

static void select_every_third(trial *t, aw_type type, uint64_t offset, uint64_t n)
{
    const uint64_t kept = (n + 2) / 3;
    const void *const items = random_items(t, type, n, ANY_BITS);
    uint32_t *const indices = index_items(t, kept);
    for (uint64_t i = 0; i < kept; i++)
        indices[i] *= 3;
    const aw_view out = device_items_at(t, type, NULL, n, 1);
    expect_ok(t, aw_select(t->aw, device_items_at(t, type, items, n, offset), out,
                           aw_discard(AW_U64, 1), aw_expr("i % 3 == 0"), NULL));
    expect_items(t, "kept", out, reordered(t, type, items, indices, kept), kept);
}

static void large_structs_by_index(trial *t)
{
    select_every_third(t, words_type(33), 0, long_length(t) / 20);
}

/* Kept items are copied in the widest words that they are made of. */
static void structs_of_narrow_and_wide_words(trial *t)
{
    static const aw_member bytes[] = {{"byte", AW_U8, 0, 3, 3}};
    static const aw_layout three_bytes = {"three_bytes", 3, bytes, 1};
    select_every_third(t, aw_struct(&three_bytes), 0, long_length(t));
    select_every_third(t, aw_struct(&three_bytes), 1, long_length(t));
    select_every_third(t, words_type(4), 0, long_length(t));
}

static void short_output_gets_what_fits(trial *t)
{
    const uint64_t n = long_length(t), room = n / 3;
    const aw_view out = device_output(t, AW_U32, room), count = device_output(t, AW_U32, 1);
    const uint32_t *const indices = index_items(t, n);
    expect_ok(t, aw_select(t->aw, device_items(t, AW_U32, indices, n), out, count, above(9), NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_select: out: is too short");
    expect_number(t, "the count", count, n - 10);
    expect_items(t, "kept", out, indices + 10, room);
}

static void feeds_sort_and_reduce_on_the_device(trial *t)
{
    const uint64_t n = long_length(t);
    const int32_t *const items = random_items(t, AW_I32, n, ANY_BITS);
    uint64_t kept;
    const uint32_t *const indices = indices_above(t, AW_I32, items, n, 0, &kept);
    const int32_t *const positive = reordered(t, AW_I32, items, indices, kept);
    int64_t expected = 0, sum = 0;
    for (uint64_t i = 0; i < kept; i++)
        expected += positive[i];

    const aw_view all = device_items(t, AW_I32, items, n), count = device_items(t, AW_U64, &n, 1);
    const aw_view live = aw_take(all, count);
    expect_ok(t, aw_select(t->aw, live, all, count, aw_expr("a > 0"), NULL));
    expect_ok(t, aw_sort(t->aw, live, all, NULL));
    expect_ok(t, aw_reduce(t->aw, live, aw_host(AW_I64, &sum, 1), NULL));
    expect(t, sum == expected);
    const uint32_t *const order = stable_order(t, AW_I32, positive, kept, false);
    expect_items(t, "sorted", all, reordered(t, AW_I32, positive, order, kept), kept);
}

static const conformance_case cases[] = {
    {"select/predicate", by_predicate, EVERY_SETTING, TYPES(AW_U32, AW_I8, AW_F64, AW_F16)},
    {"select/in-place", in_place, EVERY_SETTING, TYPES(AW_U32)},
    {"select/unaligned", unaligned, EVERY_SETTING, TYPES(AW_U32, AW_I8)},
    {"select/unaligned-stencil", unaligned_with_length_on_device, ANY_SETTING},
    {"select/stencil", by_inverted_stencil, ANY_SETTING},
    {"select/large-struct", large_structs_by_index, ANY_SETTING},
    {"select/words", structs_of_narrow_and_wide_words, ANY_SETTING},
    {"select/short-output", short_output_gets_what_fits, ANY_SETTING},
    {"select/pipeline", feeds_sort_and_reduce_on_the_device, ANY_SETTING},
};
SUITE(select, cases);
