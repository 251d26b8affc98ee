#include "layouts.h"

/* A few lengths need no scan of their own. */
static uint64_t most_launches(const trial *t, layout runs)
{
    return runs.count <= 4 ? 1 : launches_of_a_sum(t) + 1;
}

static int32_t *lengths_of(trial *t, layout runs)
{
    int32_t *const lengths = host_items(t, AW_I32, runs.count);
    for (uint64_t k = 0; k < runs.count; k++)
        lengths[k] = (int32_t)(runs.offsets[k + 1] - runs.offsets[k]);
    return lengths;
}

/* The outputs have room for `room` items. */
static void decode_layout(trial *t, layout_kind kind, uint64_t n, uint64_t room)
{
    const layout runs = make_layout(t, kind, n);
    const int32_t *const lengths = lengths_of(t, runs);
    const uint32_t *const items = random_items(t, AW_U32, runs.count, ANY_BITS);
    uint32_t *const decoded = host_items(t, AW_U32, n), *const ranks = host_items(t, AW_U32, n);
    uint64_t total = 0;
    for (uint64_t k = 0; k < runs.count; k++)
        for (uint32_t rank = 0; rank < (uint32_t)lengths[k]; rank++) {
            decoded[total] = items[k];
            ranks[total++] = rank;
        }
    const aw_view out = device_output(t, AW_U32, room), places = device_output(t, AW_U32, room);
    const aw_view count = device_output(t, AW_U32, 1);
    expect_launches(t, most_launches(t, runs),
                    aw_run_length_decode(t->aw, device_items(t, AW_U32, items, runs.count),
                                         device_items(t, AW_I32, lengths, runs.count), out, count,
                                         AW_RUN_LENGTH_DECODE(.ranks = places)));
    if (total > room)
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "out: is too short");
    expect_number(t, "the count", count, total);
    expect_items(t, "decoded", out, decoded, total < room ? total : room);
    expect_items(t, "ranks", places, ranks, total < room ? total : room);
}

static void decode(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
            decode_layout(t, kind, n, n);
    decode_layout(t, MIXED_SEGMENTS, long_length(t), long_length(t) / 2);

    const aw_view out = device_output(t, AW_U32, 9), count = device_output(t, AW_U32, 1);
    const aw_view lengths = device_items(t, AW_I32, (int32_t[]){4, -1, 2, 1}, 4);
    expect_ok(t, aw_run_length_decode(t->aw, device_output(t, AW_U32, 4), lengths, out, count,
                                      AW_RUN_LENGTH_DECODE(.ranks = device_output(t, AW_U32, 9))));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "their sum is too large to count: at index 1");
    download(t, out);
}

/* The function gives another type, sees the item as it is, and runs once for each that fits. */
static void decode_by_function(trial *t)
{
    const uint64_t n = long_length(t), room = n - 7;
    const layout runs = make_layout(t, MIXED_SEGMENTS, n);
    const int32_t *const lengths = lengths_of(t, runs);
    const int8_t *const items = random_items(t, AW_I8, runs.count, ANY_BITS);
    uint32_t *const products = host_items(t, AW_U32, n);
    uint64_t total = 0;
    for (uint64_t k = 0; k < runs.count; k++)
        for (uint32_t rank = 0; rank < (uint32_t)lengths[k]; rank++)
            products[total++] = (uint32_t)(items[k] + 128) * rank + (uint32_t)sizeof *items;
    const aw_view out = device_output(t, AW_U32, room), count = device_output(t, AW_U32, 1);
    const aw_view calls = device_items(t, AW_U32, &(uint32_t){0}, 1);
    const aw_function op = aw_bind_writable(
        aw_body("atomic_inc(calls); return (a + 128) * b + sizeof a;"), "calls", calls);
    expect_ok(t, aw_run_length_decode(t->aw, device_items(t, AW_I8, items, runs.count),
                                      device_items(t, AW_I32, lengths, runs.count), out, count,
                                      AW_RUN_LENGTH_DECODE(.op = op)));
    if (total > room)
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "out: is too short");
    expect_number(t, "the calls", calls, total < room ? total : room);
    expect_items(t, "out", out, products, total < room ? total : room);
}

/* Pieces come from anywhere, and go to `out` from its end backwards. */
static void copy_layout(trial *t, aw_type type, layout_kind kind, uint64_t n)
{
    const layout pieces = make_layout(t, kind, n);
    const int32_t *const lengths = lengths_of(t, pieces);
    const size_t size = aw_type_size(type);
    const uint8_t *const bytes = random_items(t, type, n, ANY_BITS);
    uint64_t *const from = host_items(t, AW_U64, pieces.count);
    uint64_t *const to = host_items(t, AW_U64, pieces.count);
    uint8_t *const placed = guard_items(t, type, n), *const packed = host_items(t, type, n);
    uint64_t total = 0;
    for (uint64_t k = 0; k < pieces.count; k++) {
        from[k] = random_below(&t->random, n - (uint64_t)lengths[k] + 1);
        to[k] = n - pieces.offsets[k + 1];
        for (uint64_t i = 0; i < (uint64_t)lengths[k] * size; i++)
            packed[total * size + i] = placed[to[k] * size + i] = bytes[from[k] * size + i];
        total += (uint64_t)lengths[k];
    }
    const aw_view in = device_items_at(t, type, bytes, n, 1);
    const aw_view sizes = device_items(t, AW_I32, lengths, pieces.count);
    const aw_view starts = aw_host(AW_U64, from, pieces.count);
    const aw_batched_copy_options *const options =
        AW_BATCHED_COPY(.out_starts = aw_host(AW_U64, to, pieces.count));
    aw_view out = device_items_at(t, type, NULL, n, 3);
    expect_launches(t, most_launches(t, pieces),
                    aw_batched_copy(t->aw, in, starts, sizes, out, NULL));
    expect_items(t, "pieces end to end", out, packed, total);
    out = device_items_at(t, type, NULL, n, 3);
    expect_ok(t, aw_batched_copy(t->aw, in, starts, sizes, out, options));
    expect_items(t, "placed pieces", out, placed, n);

    uint64_t bad = 0;
    while (lengths[bad] < 2)
        bad++;
    to[bad] = UINT64_MAX - 1;
    expect_error(t, aw_batched_copy(t->aw, in, starts, sizes, out, options), AW_ERROR_DATA,
                 "out_starts: a piece is not within `out`");
    from[bad] = n - 1;
    expect_error(t, aw_batched_copy(t->aw, in, starts, sizes, out, NULL), AW_ERROR_DATA,
                 "starts: a piece is not within `in`");
    download(t, out);
}

/* Tiny pieces go an item at a time, and others in words. */
static void batched_copy(trial *t)
{
    copy_layout(t, AW_U8, ONE_SEGMENT, long_length(t));
    copy_layout(t, AW_U8, TINY_SEGMENTS, long_length(t));
    copy_layout(t, AW_U8, ALIGNED_SEGMENTS, long_length(t));
    copy_layout(t, AW_U8, MIXED_SEGMENTS, long_length(t));
}

static void copy_wide_items(trial *t)
{
    copy_layout(t, words_type(33), MIXED_SEGMENTS, long_length(t) / 4);
    copy_layout(t, words_type(64), TINY_SEGMENTS, long_length(t) / 16);
}

/* Only a start's low 32 bits would be within the shorter input. */
static void copy_from_afar(trial *t)
{
    const uint64_t far = UINT64_C(1) << 32;
    const aw_view starts = device_items(t, AW_U64, (uint64_t[]){far - 2, 7, far + 5}, 3);
    const aw_view lengths = device_items(t, AW_U32, (uint32_t[]){3, 1, 2}, 3);
    const aw_view out = device_output(t, AW_U64, 6);
    expect_ok(t,
              aw_batched_copy(t->aw, aw_counting(AW_U64, 0, 2 * far), starts, lengths, out, NULL));
    expect_items(t, "pieces", out, (uint64_t[]){far - 2, far - 1, far, 7, far + 5, far + 6}, 6);

    expect_ok(t, aw_batched_copy(t->aw, aw_counting(AW_U64, 0, 100), aw_slice(starts, 1, 2),
                                 aw_slice(lengths, 1, 2), out, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA,
                 "starts: a piece is not within `in`: at index 1");
}

static const conformance_case cases[] = {
    {"run-length-decode/ranks", decode, EVERY_SETTING},
    {"run-length-decode/function", decode_by_function, ANY_SETTING},
    {"batched-copy/bytes", batched_copy, ANY_SETTING},
    {"batched-copy/wide", copy_wide_items, ANY_SETTING},
    {"batched-copy/far-starts", copy_from_afar, ANY_SETTING},
};
SUITE(spread, cases);
