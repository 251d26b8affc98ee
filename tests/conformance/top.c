#include "sorted.h"

#include <string.h>

typedef struct query {
    aw_type type;
    const void *keys;
    uint64_t n, k;
    uint64_t spare; /* Keys past a length on the device. */
    aw_top_options options;
} query;

static void expect_top(trial *t, query q)
{
    const uint64_t length = q.options.row_length ? q.options.row_length : q.n;
    const uint64_t rows = q.options.row_length ? q.n / length : 1,
                   each = q.k < length ? q.k : length;
    const size_t size = aw_type_size(q.type);
    uint32_t *const indices = host_items(t, AW_U32, rows * each);
    char *const keys = host_items(t, q.type, rows * each);
    for (uint64_t row = 0; row < rows; row++) {
        const char *const own = (const char *)q.keys + row * length * size;
        const uint32_t *const order = stable_order(t, q.type, own, length, !q.options.smallest);
        memcpy(indices + row * each, order, each * sizeof *order);
        memcpy(keys + row * each * size, reordered(t, q.type, own, order, each), each * size);
    }

    aw_view in = device_items_at(t, q.type, q.keys, q.n + q.spare, 1);
    if (q.spare)
        in = aw_take(in, device_items(t, AW_U64, &q.n, 1));
    const aw_view out = device_output(t, q.type, rows * each + 2);
    q.options.size = sizeof q.options;
    q.options.indices = device_output(t, AW_U32, rows * each + 2);
    expect_ok(t, aw_top(t->aw, in, out, q.k, &q.options));
    expect_items(t, "indices", q.options.indices, indices, rows * each);
    expect_items(t, "keys", out, keys, rows * each);
}

static void greatest(trial *t)
{
    const uint64_t n = long_length(t);
    for (uint64_t variety = 0; variety < VARIETIES; variety++)
        expect_top(t, (query){AW_U32, sorted_keys(t, AW_U32, n, variety, false), n, 37});
    const void *const keys = random_items(t, AW_U32, n, ANY_BITS);
    static const uint64_t counts[] = {0, 1, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect_top(t, (query){AW_U32, keys, n - i * 4096 % n, counts[i]});
}

static void most_of_the_input(trial *t)
{
    const void *const keys = random_items(t, AW_U32, 700, AWKWARD);
    expect_top(t, (query){AW_U32, keys, 700, 699});
    expect_top(t, (query){AW_U32, keys, 5, UINT64_MAX});
    expect_top(t, (query){AW_U32, keys, 0, 3});
}

static void smallest_floats_by_length_on_the_device(trial *t)
{
    const uint64_t all = long_length(t);
    float *const keys = random_items(t, AW_F32, all, AWKWARD);
    const uint64_t lengths[] = {all - 77, all / 100, 3, 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        expect_top(t, (query){AW_F32, keys, lengths[i], 50, all - lengths[i], {.smallest = true}});
}

/* The length is on the device, and leaves the last row incomplete. */
static void batched(trial *t)
{
    const uint64_t all = long_length(t), row = all / 7, n = 5 * row + 3;
    for (number_spread spread = ANY_BITS; spread <= SMALL_NUMBERS; spread++)
        expect_top(
            t,
            (query){
                AW_U32, random_items(t, AW_U32, all, spread), n, 9, all - n, {.row_length = row}});
}

static void batched_by_comparator(trial *t)
{
    const uint64_t row = long_length(t) / 7, n = 7 * row;
    const aw_top_options options = {.less = aw_expr("a < b"), .row_length = row};
    for (number_spread spread = ANY_BITS; spread <= SMALL_NUMBERS; spread++)
        expect_top(t, (query){AW_U32, random_items(t, AW_U32, n, spread), n, 9, 0, options});
}

static void known_pairs(trial *t)
{
    int32_t keys[4] = {0};
    uint8_t values[4] = {0};
    const aw_view in = aw_host_const(AW_I32, (const int32_t[]){3, 9, -2, 9, 1, 1, 1, 0, 8, 8}, 10);
    const aw_view letters = aw_host_const(AW_U8, "abcdefghij", 10);
    expect_ok(t, aw_top(t->aw, aw_take(in, aw_u32(9)), aw_host(AW_I32, keys, 4), 2,
                        AW_TOP(.values_in = letters, .values_out = aw_host(AW_U8, values, 4),
                               .row_length = 4)));
    expect_same(t, "keys", AW_I32, keys, (const int32_t[]){9, 9, 1, 1}, 4);
    expect_same(t, "values", AW_U8, values, "bdef", 4);
}

static void past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 100003, peak = n - 5000;
    const aw_function nearness =
        aw_bind(aw_expr("(uint)(abs_diff(a, peak) < 2)"), "peak", aw_u64(peak));
    const aw_view indices = device_output(t, AW_U64, 4);
    expect_ok(t, aw_top(t->aw, aw_map(AW_U32, nearness, aw_counting(AW_U64, 0, n)),
                        aw_discard(AW_U32, 4), 4, AW_TOP(.indices = indices)));
    expect_items(t, "indices", indices, (const uint64_t[]){peak - 1, peak, peak + 1, 0}, 4);
}

static void refusals(trial *t)
{
    const aw_view in = aw_counting(AW_U32, 0, 300), out = device_output(t, AW_U32, 10);
    expect_error(t, aw_top(t->aw, in, out, 11, NULL), AW_ERROR_SIZE,
                 "out: has 10 items, but the result has 11");
    expect_error(t, aw_top(t->aw, in, out, 1, AW_TOP(.row_length = 7)), AW_ERROR_SIZE,
                 "in: its 300 items are not whole rows of 7");
    expect_error(t, aw_top(t->aw, in, out, 1, AW_TOP(.indices = aw_discard(AW_U8, 1))),
                 AW_ERROR_TYPE, "indices: u8 is too narrow");
    expect_error(t, aw_top(t->aw, out, out, 1, NULL), AW_ERROR_OVERLAP, "out: overlaps `in`");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"top/greatest", greatest, EVERY_SETTING},
    {"top/most", most_of_the_input, FIRST_SETTING},
    {"top/smallest", smallest_floats_by_length_on_the_device, FIRST_SETTING},
    {"top/batched", batched, FIRST_SETTING},
    {"top/batched-comparator", batched_by_comparator, FIRST_SETTING},
    {"top/pairs", known_pairs, FIRST_SETTING},
    {"top/past-32-bits", past_32_bits, LARGE},
    {"top/refusals", refusals, FIRST_SETTING},
};
SUITE(top, cases);
