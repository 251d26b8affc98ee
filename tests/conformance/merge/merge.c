#include "sorted.h"

/* Two inputs, and both end to end. A key's value is its index in `both`. */
typedef struct sides {
    aw_type type;
    uint64_t a_count, b_count, count;
    const void *both;
    aw_view a, b, a_values, b_values;
} sides;

static sides make_sides(trial *t, aw_type type, const void *a, uint64_t a_count, const void *b,
                        uint64_t b_count)
{
    const uint32_t *const indices = index_items(t, a_count + b_count);
    return (sides){type,
                   a_count,
                   b_count,
                   a_count + b_count,
                   joined_items(t, type, a, a_count, b, b_count),
                   device_items_at(t, type, a, a_count, 1),
                   device_items(t, type, b, b_count),
                   device_items(t, AW_U32, indices, a_count),
                   device_items(t, AW_U32, indices + a_count, b_count)};
}

static sides sorted_sides(trial *t, aw_type type, uint64_t a_count, uint64_t b_count,
                          uint64_t variety, bool descending)
{
    return make_sides(t, type, sorted_keys(t, type, a_count, variety, descending), a_count,
                      sorted_keys(t, type, b_count, variety, descending), b_count);
}

static sides random_sides(trial *t, aw_type type, uint64_t n, uint64_t variety, bool descending)
{
    const uint64_t a_count = random_below(&t->random, n + 1);
    return sorted_sides(t, type, a_count, n - a_count, variety, descending);
}

static aw_merge_options with_values(const sides *s, aw_view values_out)
{
    return *AW_MERGE(.a_values = s->a_values, .b_values = s->b_values, .values_out = values_out);
}

static void expect_keys(trial *t, const sides *s, aw_view out, const uint32_t *order, uint64_t n)
{
    expect_items(t, "keys", out, reordered(t, s->type, s->both, order, n), n);
}

static void expect_merged_keys(trial *t, const sides *s)
{
    const aw_view out = device_items_at(t, s->type, NULL, s->count + 1, 3);
    expect_ok(t, aw_merge(t->aw, s->a, s->b, out, NULL));
    expect_keys(t, s, out, stable_order(t, s->type, s->both, s->count, false), s->count);
}

static void merge_keys(trial *t)
{
    uint64_t variety = 0;
    FOR_EACH_LENGTH(t, n) {
        const sides s = random_sides(t, t->type, n, variety++, false);
        expect_merged_keys(t, &s);
    }
    const uint64_t n = long_length(t) / 4;
    for (uint64_t a_count = 0; a_count <= n; a_count += n) {
        const sides s = sorted_sides(t, t->type, a_count, n - a_count, 0, false);
        expect_merged_keys(t, &s);
    }
}

static void merge_descending_pairs(trial *t)
{
    uint64_t variety = 1;
    FOR_EACH_LENGTH(t, n) {
        const sides s = random_sides(t, AW_F32, n, variety++, true);
        const aw_view out = device_output(t, AW_F32, n);
        aw_merge_options options = with_values(&s, device_output(t, AW_U32, n));
        options.less = AW_GREATER;
        expect_ok(t, aw_merge(t->aw, s.a, s.b, out, &options));
        const uint32_t *const order = stable_order(t, AW_F32, s.both, n, true);
        expect_items(t, "values", options.values_out, order, n);
        expect_keys(t, &s, out, order, n);
    }
}

static void merge_words(trial *t, uint32_t words)
{
    const uint64_t half = long_length(t) / 40, n = 2 * half;
    const uint32_t *const a = sorted_keys(t, AW_U32, half, 2, false);
    const uint32_t *const b = sorted_keys(t, AW_U32, half, 2, false);
    const sides s = make_sides(t, words_type(words), keyed_words(t, words, a, half), half,
                               keyed_words(t, words, b, half), half);
    const aw_view out = device_output(t, s.type, n);
    expect_ok(t, aw_merge(t->aw, s.a, s.b, out, AW_MERGE(.less = by_first_word())));
    expect_keys(t, &s, out,
                stable_order(t, AW_U32, joined_items(t, AW_U32, a, half, b, half), n, false), n);
}

/* These are staged, and stored a word at a time. */
static void merge_wide_structs(trial *t)
{
    merge_words(t, 3);
}

static void merge_large_structs(trial *t)
{
    merge_words(t, 33);
}

static void merge_lengths_on_the_device(trial *t)
{
    const uint64_t half = long_length(t) / 4, used = half / 3, n = used + half;
    const uint32_t *const a = sorted_keys(t, AW_U32, half, 0, false);
    const sides s = make_sides(t, AW_U32, a, used, sorted_keys(t, AW_U32, half, 0, false), half);
    const aw_view cut =
        aw_take(device_items(t, AW_U32, a, half), device_items(t, AW_U64, &used, 1));
    const uint32_t *const order = stable_order(t, AW_U32, s.both, n, false);
    const aw_view out = device_output(t, AW_U32, 2 * half),
                  short_out = device_output(t, AW_U32, half);
    expect_ok(t, aw_merge(t->aw, cut, s.b, out, NULL));
    expect_keys(t, &s, out, order, n);
    expect_ok(t, aw_merge(t->aw, cut, s.b, short_out, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_merge: out: is too short");
    expect_keys(t, &s, short_out, order, half);
}

/* The indices into `both` of a set operation's result. */
static uint32_t *set_order(trial *t, const sides *s, aw_set_operation operation, uint64_t *count)
{
    const bool keeps_a = operation != AW_INTERSECTION;
    const bool keeps_b = operation == AW_UNION || operation == AW_SYMMETRIC_DIFFERENCE;
    const bool keeps_both = operation == AW_UNION || operation == AW_INTERSECTION;
    uint32_t *const order = host_items(t, AW_U32, s->count);
    *count = 0;
    for (uint32_t a = 0, b = (uint32_t)s->a_count; a < s->a_count || b < s->count;) {
        const bool a_only = b == s->count || (a < s->a_count &&
                                              key_precedes(s->type, s->both, a, s->both, b, false));
        const bool b_only =
            !a_only && (a == s->a_count || key_precedes(s->type, s->both, b, s->both, a, false));
        if (a_only ? keeps_a : b_only ? keeps_b : keeps_both)
            order[(*count)++] = b_only ? b : a;
        a += !b_only;
        b += !a_only;
    }
    return order;
}

static void expect_set(trial *t, const sides *s, aw_set_operation operation, bool has_values)
{
    uint64_t kept;
    const uint32_t *const order = set_order(t, s, operation, &kept);
    const aw_view out = device_output(t, s->type, s->count), count = device_output(t, AW_U32, 1);
    aw_merge_options options = with_values(s, device_output(t, AW_U32, s->count));
    if (operation == AW_INTERSECTION || operation == AW_DIFFERENCE)
        options.b_values = (aw_view){0};
    expect_ok(
        t, aw_merge_sets(t->aw, s->a, s->b, out, count, operation, has_values ? &options : NULL));
    expect_number(t, "the count", count, kept);
    expect_items(t, "values", options.values_out, order, has_values ? kept : 0);
    expect_keys(t, s, out, order, kept);
}

static void expect_sets(trial *t, aw_type type, aw_set_operation operation, bool has_values)
{
    uint64_t variety = 0;
    FOR_EACH_LENGTH(t, n) {
        const sides s = random_sides(t, type, n, variety++, false);
        expect_set(t, &s, operation, has_values);
    }
    for (variety = 1; variety < VARIETIES; variety++) {
        const sides s =
            sorted_sides(t, type, long_length(t) / 7, long_length(t) / 6, variety, false);
        expect_set(t, &s, operation, has_values);
    }
}

static void set_union(trial *t)
{
    expect_sets(t, AW_U32, AW_UNION, true);
}

static void set_intersection(trial *t)
{
    expect_sets(t, AW_U32, AW_INTERSECTION, true);
}

static void set_difference(trial *t)
{
    expect_sets(t, AW_F32, AW_DIFFERENCE, false);
    const sides s = random_sides(t, AW_F32, long_length(t) / 4, 2, false);
    expect_set(t, &s, AW_DIFFERENCE, true);
}

static void set_symmetric_difference(trial *t)
{
    expect_sets(t, AW_U8, AW_SYMMETRIC_DIFFERENCE, true);
}

static void set_short_output(trial *t)
{
    const sides s = random_sides(t, AW_U32, long_length(t) / 2, 0, false);
    uint64_t kept;
    const uint32_t *const order = set_order(t, &s, AW_UNION, &kept);
    const uint64_t room = kept / 2;
    const aw_view out = device_output(t, AW_U32, s.count), count = device_output(t, AW_U32, 1);
    const aw_merge_options options = with_values(&s, device_output(t, AW_U32, room));
    expect_ok(t, aw_merge_sets(t->aw, s.a, s.b, out, count, AW_UNION, &options));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "values_out: is too short");
    expect_number(t, "the count", count, kept);
    expect_items(t, "values", options.values_out, order, room);
    expect_keys(t, &s, out, order, room);
}

static void past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 100003;
    const aw_view numbers = aw_counting(AW_U64, 0, n), evens = aw_stride(numbers, 2);
    const aw_view odds = aw_stride(aw_slice(numbers, 1, n - 1), 2);
    const aw_view flag = device_items(t, AW_U32, &(uint32_t){0}, 1),
                  count = device_output(t, AW_U64, 1);
    const aw_view judge =
        aw_sink(AW_U64, aw_bind_writable(aw_body("if (a != i) *flag = 1;"), "flag", flag), n);
    expect_ok(t, aw_merge(t->aw, evens, odds, judge, NULL));
    expect_ok(t, aw_merge_sets(t->aw, numbers, odds, judge, count, AW_UNION, NULL));
    expect_number(t, "the count", count, n);
    expect_number(t, "the flag", flag, 0);
}

/* Under the caller's order, a launch of its own finds the cuts. */
static void own_order(trial *t)
{
    const sides s = random_sides(t, AW_U32, long_length(t) / 2, 2, false);
    const aw_view out = device_output(t, AW_U32, s.count), count = device_output(t, AW_U32, 1);
    aw_merge_options options = with_values(&s, device_output(t, AW_U32, s.count));
    options.less = fickle_less(NO_CHAOS);
    expect_ok(t, aw_merge(t->aw, s.a, s.b, out, &options));
    expect_items(t, "merged", options.values_out, stable_order(t, AW_U32, s.both, s.count, false),
                 s.count);
    uint64_t kept;
    const uint32_t *const order = set_order(t, &s, AW_UNION, &kept);
    options.values_out = device_output(t, AW_U32, s.count);
    expect_ok(t, aw_merge_sets(t->aw, s.a, s.b, out, count, AW_UNION, &options));
    expect_items(t, "united", options.values_out, order, kept);
}

/* Short inputs need no launch to find their cuts. */
static void launches(trial *t)
{
    const sides few = random_sides(t, AW_U32, 2, 0, false);
    expect_merged_keys(t, &few);
    const sides s = random_sides(t, AW_U32, 2 * t->tile_items + 1, 0, false);
    const aw_view out = device_output(t, AW_U32, s.count), count = device_output(t, AW_U32, 1);
    const aw_merge_options options = with_values(&s, device_output(t, AW_U32, s.count));
    expect_launches(t, 1, aw_merge(t->aw, s.a, s.b, out, NULL));
    expect_launches(t, t->device.path == AW_PATH_SINGLE_PASS ? 1 : 2,
                    aw_merge_sets(t->aw, s.a, s.b, out, count, AW_UNION, &options));
}

static void refusals(trial *t)
{
    const sides s = sorted_sides(t, AW_U32, 200, 100, 0, false);
    const aw_view out = device_output(t, AW_U32, 300), count = device_output(t, AW_U32, 1);
    expect_error(t, aw_merge(t->aw, s.a, s.b, aw_slice(out, 0, 299), NULL), AW_ERROR_SIZE,
                 "out: has 299 items, but `a` and `b` have 300");
    expect_error(t, aw_merge(t->aw, s.a, aw_counting(AW_I64, 0, 5), out, NULL), AW_ERROR_TYPE,
                 "b: its items are i64");
    expect_error(t, aw_merge(t->aw, aw_slice(out, 0, 200), s.b, out, NULL), AW_ERROR_OVERLAP,
                 "out: overlaps `a`");
    expect_error(t,
                 aw_merge(t->aw, s.a, s.b, aw_discard(AW_U32, 300),
                          AW_MERGE(.a_values = s.a_values, .values_out = out)),
                 AW_ERROR_ARGUMENT, "b_values: is required");
    expect_error(t, aw_merge_sets(t->aw, s.a, s.b, out, count, (aw_set_operation)0, NULL),
                 AW_ERROR_ARGUMENT, "operation: 0");
    expect_error(t, aw_merge_sets(t->aw, s.a, s.b, out, aw_discard(AW_U8, 1), AW_UNION, NULL),
                 AW_ERROR_TYPE, "count: u8 is too narrow");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"merge/keys", merge_keys, EVERY_SETTING, TYPES(AW_U32, AW_F64, AW_I16)},
    {"merge/pairs", merge_descending_pairs, ANY_SETTING},
    {"merge/wide-struct", merge_wide_structs, EVERY_SETTING},
    {"merge/large-struct", merge_large_structs, ANY_SETTING},
    {"merge/device-length", merge_lengths_on_the_device, FIRST_SETTING},
    {"merge/past-32-bits", past_32_bits, LARGE},
    {"merge/own-order", own_order, ANY_SETTING},
    {"merge/launches", launches, EVERY_SETTING},
    {"merge/refusals", refusals, FIRST_SETTING},
    {"sets/union", set_union, EVERY_SETTING},
    {"sets/intersection", set_intersection, FIRST_SETTING},
    {"sets/difference", set_difference, ANY_SETTING},
    {"sets/symmetric-difference", set_symmetric_difference, ANY_SETTING},
    {"sets/short-output", set_short_output, FIRST_SETTING},
};
SUITE(merge, cases);
