#include "sorted.h"

#include <math.h>
#include <string.h>

/* Ranks are quantiles, in sixteenths. */
typedef struct query {
    aw_type type;
    const void *keys;
    uint64_t n;
    const uint32_t *sixteenths;
    uint64_t asked;
    const uint64_t *begins, *ends; /* Of the `segments` that the options give. */
    uint64_t segments;
    uint64_t spare; /* Keys past a length on the device. */
    aw_nth_options options;
    uint64_t most_launches; /* 0 for any number. */
} query;

#define SIXTEENTHS(...)                            \
    .sixteenths = (const uint32_t[]){__VA_ARGS__}, \
    .asked = sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* An empty segment expects the first key, as its fallback. */
static void expect_quantiles(trial *t, query q)
{
    const uint64_t rows = q.begins ? q.segments : 1, count = rows * q.asked;
    const size_t size = aw_type_size(q.type);
    float *const quantiles = host_items(t, AW_F32, q.asked);
    for (uint64_t j = 0; j < q.asked; j++)
        quantiles[j] = (float)q.sixteenths[j] / 16;
    aw_view in = device_items_at(t, q.type, q.keys, q.n + q.spare, 1);
    if (q.spare)
        in = aw_take(in, device_items(t, AW_U64, &q.n, 1));
    const aw_view out = device_output(t, q.type, count + 2);
    q.options.size = sizeof q.options;
    q.options.indices = device_output(t, AW_U32, count + 2);
    q.options.fallback = device_items(t, q.type, q.keys, 1);
    expect_launches(
        t, q.most_launches ? q.most_launches : UINT64_MAX,
        aw_nth(t->aw, in, device_items(t, AW_F32, quantiles, q.asked), out, &q.options));

    uint32_t *const indices = host_items(t, AW_U32, count);
    char *const keys = host_items(t, q.type, count);
    for (uint64_t row = 0; row < rows; row++) {
        const uint64_t begin = q.begins ? q.begins[row] : 0;
        const uint64_t length = q.begins ? q.ends[row] - begin : q.n;
        const char *const own = (const char *)q.keys + begin * size;
        const uint32_t *const order = stable_order(t, q.type, own, length, q.options.descending);
        for (uint64_t j = 0, at = row * q.asked; j < q.asked; j++, at++) {
            indices[at] = length ? order[(q.sixteenths[j] * (length - 1) + 7) / 16] : 0;
            memcpy(keys + at * size, length ? own + indices[at] * size : q.keys, size);
        }
    }
    expect_items(t, "indices", q.options.indices, indices, count);
    expect_items(t, "keys", out, keys, count);
}

static void *some_keys(trial *t, aw_type type, uint64_t n)
{
    return random_items(t, type, n + 1, ANY_BITS);
}

static void short_inputs(trial *t)
{
    static const uint64_t lengths[] = {0, 1, 2, 9, 64, 65, 255, 2047, 2048, 2049, 4096, 4097};
    for (size_t i = 0; i < COUNT_OF(lengths) && lengths[i] <= t->max_length; i++)
        expect_quantiles(t, (query){AW_U32, some_keys(t, AW_U32, lengths[i]), lengths[i],
                                    SIXTEENTHS(8, 0, 16, 3, 8),
                                    .most_launches = lengths[i] <= 255 ? 1 : 0});
}

/* Long enough for two rounds of narrowing, where the trial allows that. */
static uint64_t narrowed_length(const trial *t)
{
    return long_length(t) * 7 < t->max_length ? long_length(t) * 7 : long_length(t);
}

static void long_inputs(trial *t)
{
    const uint64_t n = long_length(t), longer = narrowed_length(t);
    expect_quantiles(t, (query){AW_U32, some_keys(t, AW_U32, longer), longer, SIXTEENTHS(8),
                                .most_launches = t->device.max_group_size >= 256 ? 10 : 0});
    expect_quantiles(t, (query){AW_U32, some_keys(t, AW_U32, n), n, SIXTEENTHS(16, 0, 5)});
    for (uint64_t variety = 0; variety < VARIETIES; variety++)
        expect_quantiles(
            t, (query){AW_U32, sorted_keys(t, AW_U32, n, variety, variety == 1), n, SIXTEENTHS(8)});
}

static void scalars(trial *t)
{
    const uint64_t n = long_length(t);
    const void *const keys = some_keys(t, t->type, n);
    const uint64_t lengths[] = {n, n / 100, 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        expect_quantiles(t, (query){t->type, keys, lengths[i], SIXTEENTHS(8, 16),
                                    .spare = n + 1 - lengths[i], .options.descending = true});
}

/* The keys that a sample draws are all above the others, so its window misses; or they are spread
 * out and the others are all between two of them, so its list overflows. */
static void misleading_samples(trial *t)
{
    for (uint64_t pool = 2048; pool <= 4096 && 64 * pool <= t->max_length; pool *= 2)
        for (uint32_t overflows = 0; overflows < 2; overflows++) {
            const uint64_t n = 64 * pool;
            uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
            for (uint32_t i = 0; i < n; i++) {
                const uint32_t side = overflows && i / 64 % 2 ? 0 : 2;
                keys[i] = keys[i] / 4 | (i == drawn_from(i / 64, 64) ? side : 1) << 30;
            }
            expect_quantiles(
                t, (query){AW_U32, keys, n, SIXTEENTHS(8), .options.less = aw_expr("a < b")});
        }
}

/* Many short segments, some empty, and one with most of the keys. */
static query ragged_query(trial *t, uint64_t n)
{
    enum { SEGMENTS = 600 };
    uint64_t *const offsets = host_items(t, AW_U64, SEGMENTS + 1);
    offsets[0] = n > 0;
    for (uint64_t s = 0; s < SEGMENTS; s++) {
        const uint64_t most = s == 77 ? n / 8 * 6 : s == 300 ? n / 8 : n / 8 / SEGMENTS;
        offsets[s + 1] =
            offsets[s] + (s % 7 == 3 ? 0 : most - random_bits(&t->random) % (most / 4 + 1));
    }
    return (query){AW_U32,
                   some_keys(t, AW_U32, n),
                   n,
                   .begins = offsets,
                   .ends = offsets + 1,
                   .segments = SEGMENTS,
                   .options.offsets = device_items(t, AW_U64, offsets, SEGMENTS + 1)};
}

static void segments(trial *t)
{
    query q = ragged_query(t, long_length(t));
    q.sixteenths = (const uint32_t[]){8, 1};
    q.asked = 2;
    expect_quantiles(t, q);
}

/* More long segments than can be narrowed at once. */
static void overlapping_segments(trial *t)
{
    enum { SEGMENTS = 12 };
    const uint64_t n = long_length(t);
    uint64_t begins[SEGMENTS], ends[SEGMENTS];
    for (uint64_t s = 0; s < SEGMENTS; s++) {
        begins[s] = (SEGMENTS - s) * n / 100;
        ends[s] = s == 5 ? begins[s] : n - s * n / 200;
    }
    expect_quantiles(t, (query){AW_U32, some_keys(t, AW_U32, n), n, SIXTEENTHS(8), .begins = begins,
                                .ends = ends, .segments = SEGMENTS,
                                .options = {.offsets = device_items(t, AW_U64, begins, SEGMENTS),
                                            .ends = device_items(t, AW_U64, ends, SEGMENTS)}});
}

static void expect_rows(trial *t, query q, uint64_t rows)
{
    const uint64_t length = rows ? q.n / rows : 0;
    uint64_t *const offsets = host_items(t, AW_U64, rows + 1);
    for (uint64_t row = 0; row <= rows; row++)
        offsets[row] = row * length;
    q.begins = offsets;
    q.ends = offsets + 1;
    q.segments = rows;
    q.options.offsets = aw_even_offsets(rows, length);
    expect_quantiles(t, q);
}

static void even_rows(trial *t)
{
    const uint64_t n = long_length(t);
    query q = {AW_U32, some_keys(t, AW_U32, n), n, SIXTEENTHS(8)};
    expect_rows(t, q, 2);
    q.most_launches = 1;
    expect_rows(t, q, n / 9 + 1);
    expect_rows(t, q, n / 48);
    expect_rows(t, q, n / 70);
}

/* Enough to be sorted, except on the serial path. */
static void many_rows(trial *t)
{
    const uint64_t n = narrowed_length(t);
    const query q = {AW_F32,
                     some_keys(t, AW_F32, n),
                     n,
                     SIXTEENTHS(8, 16, 1),
                     .options.descending = true,
                     .most_launches = 2};
    expect_rows(t, q, n / 71);
}

static void many_ranks(trial *t)
{
    const uint64_t n = long_length(t);
    const query q = {AW_U32, some_keys(t, AW_U32, n), n,
                     SIXTEENTHS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)};
    expect_quantiles(t, q);
    expect_rows(t, q, 3);
    expect_rows(t, q, n / 100 + 1);
}

static void large_keys(trial *t)
{
    enum { WORDS = 33 };
    const uint64_t n = long_length(t);
    const uint32_t *const firsts = random_items(t, AW_U32, n, SMALL_NUMBERS);
    const aw_type type = words_type(WORDS);
    const void *const keys = keyed_words(t, WORDS, firsts, n);
    const aw_view out = device_output(t, type, 1);
    expect_ok(t, aw_nth(t->aw, device_items(t, type, keys, n), aw_u64(n / 3), out,
                        AW_NTH(.less = by_first_word())));
    const uint32_t *const order = stable_order(t, AW_U32, firsts, n, false);
    expect_items(t, "key", out, reordered(t, type, keys, order + n / 3, 1), 1);
}

static void faulty_orders(trial *t)
{
    const uint64_t n = long_length(t);
    const uint32_t *const keys = some_keys(t, AW_U32, n);
    const aw_view in = device_items(t, AW_U32, keys, n);
    for (chaos kind = OR_EQUAL; kind < CHAOS_KINDS; kind++) {
        const aw_view out = device_output(t, AW_U32, 1), index = device_output(t, AW_U32, 1);
        expect_ok(t, aw_nth(t->aw, in, aw_f32(0.5F), out,
                            AW_NTH(.less = fickle_less(kind), .indices = index)));
        const uint32_t found = *(const uint32_t *)download(t, index);
        expect(t, found < n);
        expect_items(t, "key", out, keys + (found < n ? found : 0), 1);
    }
}

static void known_ranks(trial *t)
{
    const aw_view in = device_items(t, AW_F32, (const float[]){3, NAN, 0, -0.0F, -7, 3}, 6);
    const aw_view ranks = device_items(t, AW_U8, (const uint8_t[]){5, 0, 1, 2, 6, 4, 3}, 7);
    const aw_view out = device_output(t, AW_F32, 7), indices = device_output(t, AW_U8, 7);
    expect_ok(t, aw_nth(t->aw, in, aw_take(ranks, device_items(t, AW_U32, &(uint32_t){6}, 1)), out,
                        AW_NTH(.indices = indices, .fallback = aw_i32(-1))));
    expect_items(t, "keys", out, (const float[]){NAN, -7, 0, -0.0F, -1, 3}, 6);
    expect_items(t, "indices", indices, (const uint8_t[]){1, 4, 2, 3, 6, 5}, 6);

    const aw_view of_rows = device_output(t, AW_F32, 4);
    expect_ok(t, aw_nth(t->aw, in, aw_slice(ranks, 0, 2), of_rows,
                        AW_NTH(.offsets = aw_even_offsets(2, 3), .fallback = aw_i32(-1))));
    expect_items(t, "keys of rows", of_rows, (const float[]){-1, 0, -1, -7}, 4);

    /* 0.9 as an f32 is a little under 0.9. */
    const aw_view decile = device_output(t, AW_U32, 1);
    expect_ok(t, aw_nth(t->aw, aw_counting(AW_U32, 0, 11), aw_f32(0.9F), decile, NULL));
    expect_number(t, "decile", decile, 9);
}

static void expect_bad_rank(trial *t, aw_view in, aw_view rank, const char *words)
{
    const aw_view out = device_output(t, AW_U32, 1);
    expect_ok(t, aw_nth(t->aw, in, rank, out, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, words);
    expect_untouched(t, "out", out);
}

static void refusals(trial *t)
{
    const uint64_t n = long_length(t);
    const aw_view in = device_output(t, AW_U32, 9), out = device_output(t, AW_U32, 2);
    expect_bad_rank(t, in, aw_i64(9), "ranks: a rank is not below");
    expect_bad_rank(t, device_output(t, AW_U32, n), aw_i64((int64_t)n), "a rank is not below");
    expect_bad_rank(t, in, aw_i64(-1), "ranks: a rank is negative");
    expect_bad_rank(t, in, aw_f32(1.5F), "ranks: a quantile is not");
    expect_bad_rank(t, in, aw_f32(NAN), "ranks: a quantile is not");
    expect_bad_rank(t, aw_slice(in, 0, 0), aw_f32(0.5F), "ranks: there are no items");

    expect_error(t, aw_nth(t->aw, in, aw_zip(out, out), in, NULL), AW_ERROR_TYPE, "ranks: its");
    expect_error(t, aw_nth(t->aw, in, aw_counting(AW_U32, 0, 3), out, NULL), AW_ERROR_SIZE,
                 "out: has 2 items, but the result has 3");
    expect_error(t, aw_nth(t->aw, out, aw_u32(0), out, NULL), AW_ERROR_OVERLAP, "out: overlaps");
    expect_untouched(t, "out", out);

    const aw_view past_the_end = device_items(t, AW_U32, (const uint32_t[]){0, 4, 10}, 3);
    expect_ok(t, aw_nth(t->aw, aw_counting(AW_U32, 20, 9), aw_u32(1), out,
                        AW_NTH(.offsets = past_the_end, .fallback = aw_u32(7))));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset");
    expect_items(t, "out", out, (const uint32_t[]){21, 7}, 2);
}

static void past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 100003, rank = n - 5000;
    const aw_view out = device_output(t, AW_U64, 1);
    expect_ok(t, aw_nth(t->aw, aw_reverse(aw_counting(AW_U64, 0, n)), aw_u64(rank), out, NULL));
    expect_items(t, "out", out, &rank, 1);
}

static const conformance_case cases[] = {
    {"nth/short", short_inputs, EVERY_SETTING},
    {"nth/long", long_inputs, EVERY_SETTING},
    {"nth/segments", segments, EVERY_SETTING},
    {"nth/overlapping", overlapping_segments, FIRST_SETTING},
    {"nth/rows", even_rows, ANY_SETTING},
    {"nth/many-rows", many_rows, EVERY_SETTING},
    {"nth/many-ranks", many_ranks, ANY_SETTING},
    {"nth/scalars", scalars, FIRST_SETTING, TYPES(AW_I8, AW_F32, AW_F64)},
    {"nth/misleading-samples", misleading_samples, FIRST_SETTING},
    {"nth/large-keys", large_keys, FIRST_SETTING},
    {"nth/faulty-orders", faulty_orders, FIRST_SETTING},
    {"nth/known", known_ranks, FIRST_SETTING},
    {"nth/refusals", refusals, FIRST_SETTING},
    {"nth/past-32-bits", past_32_bits, LARGE},
};
SUITE(nth, cases);
