#include "sorted.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct query {
    aw_type type;
    const void *keys;
    uint64_t n, k;
    uint64_t spare; /* Keys past a length on the device. */
    aw_top_options options;
    uint64_t most_launches; /* 0 for any number. */
} query;

static int compare_indices(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Checks that `found` has the same indices as `expected`, and gives that their order. */
static void adopt_order(trial *t, uint32_t *expected, const uint32_t *found, uint64_t count)
{
    uint32_t *const rising = memcpy(host_items(t, AW_U32, count), found, count * sizeof *found);
    qsort(rising, count, sizeof *rising, compare_indices);
    qsort(expected, count, sizeof *expected, compare_indices);
    expect_same(t, "the set of indices", AW_U32, rising, expected, count);
    if (!t->rehearses)
        memcpy(expected, found, count * sizeof *found);
}

static void expect_top(trial *t, query q)
{
    const uint64_t length = q.options.row_length ? q.options.row_length : q.n;
    const uint64_t rows = q.options.row_length ? q.n / length : 1,
                   each = q.k < length ? q.k : length;
    aw_view in = device_items_at(t, q.type, q.keys, q.n + q.spare, 1);
    if (q.spare)
        in = aw_take(in, device_items(t, AW_U64, &q.n, 1));
    const aw_view out = device_output(t, q.type, rows * each + 2);
    q.options.size = sizeof q.options;
    q.options.indices = device_output(t, AW_U32, rows * each + 2);
    expect_launches(t, q.most_launches ? q.most_launches : UINT64_MAX,
                    aw_top(t->aw, in, out, q.k, &q.options));

    const size_t size = aw_type_size(q.type);
    const uint32_t *const found = download(t, q.options.indices);
    uint32_t *const indices = host_items(t, AW_U32, rows * each);
    char *const keys = host_items(t, q.type, rows * each);
    for (uint64_t row = 0; row < rows; row++) {
        const char *const own = (const char *)q.keys + row * length * size;
        uint32_t *const order = stable_order(t, q.type, own, length, !q.options.smallest);
        if (q.options.unordered)
            adopt_order(t, order, found + row * each, each);
        memcpy(indices + row * each, order, each * sizeof *order);
        memcpy(keys + row * each * size, reordered(t, q.type, own, order, each), each * size);
    }
    expect_items(t, "indices", q.options.indices, indices, rows * each);
    expect_items(t, "keys", out, keys, rows * each);
}

static void greatest(trial *t)
{
    const uint64_t n = long_length(t);
    for (uint64_t variety = 0; variety < VARIETIES; variety++)
        expect_top(t, (query){AW_U32, sorted_keys(t, AW_U32, n, variety, variety == 1), n, 37,
                              .most_launches = 3});
    const void *const keys = random_items(t, AW_U32, n, ANY_BITS);
    static const uint64_t counts[] = {0, 1, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect_top(t, (query){AW_U32, keys, n - i * 4096 % n, counts[i], .most_launches = 3});
}

/* From a k that one work-group can still sort, through those that it cannot, to nearly all. */
static void many(trial *t)
{
    const uint64_t n = long_length(t), counts[] = {n / 200, n / 10, n / 2, n - 1};
    const void *const keys = random_items(t, AW_U32, n, ANY_BITS);
    for (uint64_t i = 0; i < COUNT_OF(counts); i++) {
        query q = {AW_U32, keys, n, counts[i], 0, {.unordered = true}, 3};
        expect_top(t, q);
        q.keys = sorted_keys(t, AW_U32, n, i, i == 2);
        expect_top(t, q);
    }
}

static void many_sorted(trial *t)
{
    const uint64_t n = long_length(t), counts[] = {700, n / 10, n / 2};
    const void *const keys = random_items(t, AW_U32, n, SMALL_NUMBERS);
    for (uint64_t i = 0; i < COUNT_OF(counts); i++)
        expect_top(t, (query){AW_U32, keys, n, counts[i]});
    expect_top(t, (query){AW_U32, keys, n / 2 * 2, n / 20, 0, {.row_length = n / 2}});
}

/* Row lengths on both sides of each change of method or of work-group, in one launch. */
static void short_rows(trial *t)
{
    static const uint64_t lengths[] = {1, 3, 48, 49, 256, 1000, 1001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint64_t row = lengths[i], n = (long_length(t) / 8 / row + 1) * row;
        query q = {AW_U32, random_items(t, AW_U32, n, i % 2 ? ANY_BITS : SMALL_NUMBERS),
                   n,      8,
                   0,      {.row_length = row},
                   1};
        expect_top(t, q);
        q.k = row - row / 3;
        q.options.unordered = row == 1000;
        /* A small device's pool may not have room to sort so many. */
        q.most_launches = row <= 1000;
        expect_top(t, q);
    }
}

/* Rows that are cut into pieces. The last keys are NaNs of both signs, but for a few in each tile,
 * which all fall to the same work-items. */
static void long_rows(trial *t)
{
    const uint64_t even = long_length(t) / 2 / 16 * 16, n = 2 * even;
    for (number_spread spread = ANY_BITS; spread <= AWKWARD; spread++) {
        const uint64_t row = even - spread % 2;
        expect_top(t, (query){t->type,
                              random_items(t, t->type, n, spread),
                              2 * row,
                              12,
                              0,
                              {.row_length = row, .smallest = spread % 2},
                              3});
    }
    void *const keys = host_items(t, t->type, n);
    for (uint64_t i = 0; i < n; i++)
        set_number(t->type, keys, i, i % 4096 < 3 ? -(long double)(i % 7) : i % 2 ? NAN : -NAN);
    expect_top(t, (query){t->type, keys, n, 50, 0, {.row_length = even}, 3});
}

/* Results keep their bits, whichever zero or NaN they are. */
static void scalars(trial *t)
{
    enum { N = 250 };
    for (number_spread spread = ANY_BITS; spread <= SMALL_NUMBERS; spread++)
        expect_top(
            t, (query){t->type, random_items(t, t->type, N, spread), N, N - 3, .most_launches = 1});
}

/* Masked keys tie, and nothing that pads a tile may beat them. */
static void masked(trial *t)
{
    static const uint64_t lengths[] = {5, 999};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint64_t n = lengths[i];
        float *const keys = host_items(t, AW_F32, n);
        for (uint64_t j = 0; j < n; j++)
            keys[j] = j + 1 < n ? -INFINITY : 1;
        expect_top(t, (query){AW_F32, keys, n, 3, 0, {.row_length = n}, 1});
    }
}

/* Just the keys that are sampled are the greatest, or the smallest, so the first guesses are wrong.
 * Work-groups that share a row sample it at half the square root of its length, and one that has it
 * alone at one of the other spacings. */
static void misleading_samples(trial *t)
{
    for (uint64_t root = 128; root <= 256 && root * root <= t->max_length; root *= 2)
        for (uint64_t spacing = 8; spacing <= 64; spacing *= 2)
            for (uint32_t drawn = 0; drawn < 2; drawn++) {
                const uint64_t n = root * root;
                uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
                for (uint32_t i = 0; i < n; i++) {
                    const bool is_drawn = i == drawn_from(2 * i / (uint32_t)root, root / 2) ||
                                          i == drawn_from(i / (uint32_t)spacing, spacing);
                    keys[i] = keys[i] / 2 | (uint32_t)(is_drawn == drawn) << 31;
                }
                expect_top(t, (query){AW_U32, keys, n, n / 2, 0, {.unordered = true}, 3});
                expect_top(t, (query){AW_U32, keys, n, 900});
            }
}

/* Keys too large for the pool are compared where they lie. */
static void large_keys(trial *t)
{
    enum { WORDS = 33, K = 200 };
    const uint64_t n = long_length(t) / 5;
    const uint32_t *const firsts = random_items(t, AW_U32, n, SMALL_NUMBERS);
    const aw_type type = words_type(WORDS);
    const void *const keys = keyed_words(t, WORDS, firsts, n);
    const uint64_t k = n < K ? n : K;
    const aw_view out = device_output(t, type, k);
    expect_ok(
        t, aw_top(t->aw, device_items(t, type, keys, n), out, k, AW_TOP(.less = by_first_word())));
    expect_items(t, "keys", out,
                 reordered(t, type, keys, stable_order(t, AW_U32, firsts, n, true), k), k);
}

/* Vectors compare member by member, so these bytes do as memcmp() has them. */
static int compare_vectors(const void *a, const void *b)
{
    return memcmp(a, b, 16);
}

static void vectors(trial *t)
{
    enum { N = 1000, K = 20 };
    const aw_type type = AW_VECTOR(AW_U8, 16);
    uint8_t *const keys = random_items(t, AW_U8, 16ULL * N, SMALL_NUMBERS);
    const aw_view out = device_output(t, type, K);
    expect_launches(
        t, 1, aw_top(t->aw, device_items(t, type, keys, N), out, K, AW_TOP(.smallest = true)));
    qsort(keys, N, 16, compare_vectors);
    expect_items(t, "keys", out, keys, K);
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
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        query q = {AW_F32, keys, lengths[i], 50, all - lengths[i], {.smallest = true}, 3};
        expect_top(t, q);
        q.k = all / 20;
        q.options.unordered = true;
        expect_top(t, q);
    }
}

/* The length is on the device, and leaves the last row incomplete. */
static void batched(trial *t)
{
    const uint64_t all = long_length(t), row = all / 3, n = 2 * row + 3;
    for (number_spread spread = ANY_BITS; spread <= SMALL_NUMBERS; spread++) {
        query q = {AW_F32,  random_items(t, AW_F32, all, spread),  n, 9,
                   all - n, {.smallest = true, .row_length = row}, 3};
        expect_top(t, q);
        q.k = row / 5;
        q.options.unordered = true;
        expect_top(t, q);
    }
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
    {"top/many", many, EVERY_SETTING},
    {"top/many-sorted", many_sorted, FIRST_SETTING},
    {"top/short-rows", short_rows, EVERY_SETTING},
    {"top/long-rows", long_rows, EVERY_SETTING, TYPES(AW_F16, AW_F64)},
    {"top/scalars", scalars, FIRST_SETTING, TYPES(AW_I8, AW_F16, AW_F32, AW_F64)},
    {"top/masked", masked, FIRST_SETTING},
    {"top/misleading-samples", misleading_samples, FIRST_SETTING},
    {"top/large-keys", large_keys, FIRST_SETTING},
    {"top/vectors", vectors, FIRST_SETTING},
    {"top/most", most_of_the_input, FIRST_SETTING},
    {"top/smallest", smallest_floats_by_length_on_the_device, FIRST_SETTING},
    {"top/batched", batched, FIRST_SETTING},
    {"top/batched-comparator", batched_by_comparator, FIRST_SETTING},
    {"top/pairs", known_pairs, FIRST_SETTING},
    {"top/past-32-bits", past_32_bits, LARGE},
    {"top/refusals", refusals, FIRST_SETTING},
};
SUITE(top, cases);
