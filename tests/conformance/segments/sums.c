#include "layouts.h"

#include <math.h>

static void sum_layout(trial *t, layout_kind kind, uint64_t n)
{
    const layout segments = make_layout(t, kind, n);
    const uint8_t *const items = random_items(t, AW_U8, n, ANY_BITS);
    uint32_t *const sums = host_items(t, AW_U32, segments.count);
    for (uint64_t k = 0; k < segments.count; k++)
        for (uint64_t i = segments.offsets[k]; i < segments.offsets[k + 1]; i++)
            sums[k] += items[i];
    const aw_view out = device_output(t, AW_U32, segments.count + 2);
    const aw_view in = device_items(t, AW_U8, items, n);
    expect_launches(t, launches_of_a_sum(t),
                    aw_segmented_reduce(t->aw, in, segments.view, out, NULL));
    expect_items(t, "sums", out, sums, segments.count);
}

static void sums(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
            sum_layout(t, kind, n);
    const aw_view none = device_output(t, AW_U8, 0), out = device_output(t, AW_U32, 2);
    const aw_view zeros = device_items(t, AW_U32, (uint32_t[]){0, 0, 0}, 3);
    expect_ok(t, aw_segmented_reduce(t->aw, none, aw_slice(zeros, 0, 0), out, NULL));
    expect_ok(t, aw_segmented_reduce(t->aw, none, aw_slice(zeros, 0, 1), out, NULL));
    expect_untouched(t, "sums of no segments", out);
    expect_ok(t, aw_segmented_reduce(t->aw, none, zeros, out, NULL));
    expect_items(t, "sums of no items", out, (uint32_t[]){0, 0}, 2);

    for (int which = 0; which < BAD_LAYOUTS; which++) {
        const layout bad = make_bad_layout(t, which, long_length(t));
        const aw_view guarded = device_output(t, AW_U32, bad.count);
        expect_ok(t, aw_segmented_reduce(t->aw, device_output(t, AW_U8, long_length(t)), bad.view,
                                         guarded, NULL));
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
        download(t, guarded);
    }
}

/* Composes maps, which shows the order of operands and any that is not from the input. */
static void compose_layouts(trial *t, bool scans, bool exclusive)
{
    const uint64_t n = long_length(t);
    const affine init = {3, 7}, *const maps = random_affines(t, n);
    const aw_view flag = device_items(t, AW_U32, (uint32_t[]){0}, 1);
    const aw_view first = aw_host_const(affine_type(), &init, 1);
    const aw_view in = device_items_at(t, affine_type(), maps, n, 1);
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
        const layout segments = make_layout(t, kind, n);
        const uint64_t count = scans ? n : segments.count;
        affine *const expected = guard_items(t, affine_type(), count);
        for (uint64_t k = 0; k < segments.count; k++) {
            affine sum = init;
            for (uint64_t i = segments.offsets[k]; i < segments.offsets[k + 1]; i++) {
                if (scans)
                    expected[i] = exclusive ? sum : compose(sum, maps[i]);
                sum = compose(sum, maps[i]);
            }
            if (!scans)
                expected[k] = sum;
        }
        const aw_view out = device_items_at(t, affine_type(), NULL, count, 3);
        const aw_function op = compose_function(flag);
        expect_ok(t, scans ? aw_segmented_scan(
                                 t->aw, in, segments.view, out,
                                 AW_SEGMENTED_SCAN(.op = op, .init = first, .exclusive = exclusive))
                           : aw_segmented_reduce(t->aw, in, segments.view, out,
                                                 AW_SEGMENTED_REDUCE(.op = op, .init = first)));
        expect_items(t, "compositions", out, expected, count);
    }
    expect_number(t, "the flag for an operand from outside the input", flag, 0);
}

static void reduce_in_order(trial *t)
{
    compose_layouts(t, false, false);
}

static void scan_in_order(trial *t)
{
    compose_layouts(t, true, true);
    compose_layouts(t, true, false);
}

static void least_of_rows(trial *t)
{
    static const float matrix[] = {INFINITY, INFINITY, NAN, 2, 0.0F, -0.0F, 9, 9};
    static const float least[] = {INFINITY, 2, 0.0F};
    const aw_view in = device_items(t, AW_F32, matrix, COUNT_OF(matrix));
    const aw_view out = device_output(t, AW_F32, 4);
    const aw_view offsets =
        aw_take(aw_even_offsets(4, 2), device_items(t, AW_I32, (int32_t[]){4}, 1));
    expect_ok(t, aw_segmented_reduce(t->aw, in, offsets, out, AW_SEGMENTED_REDUCE(.op = AW_MIN)));
    expect_items(t, "least", out, least, COUNT_OF(least));
}

static void large_structs(trial *t)
{
    enum { WORDS = 33 };
    const aw_type type = words_type(WORDS);
    const uint64_t n = long_length(t) / 20;
    const layout segments = make_layout(t, MIXED_SEGMENTS, n);
    const uint32_t *const words = random_items(t, type, n, ANY_BITS);
    uint32_t *const sums = host_items(t, type, segments.count);
    for (uint64_t k = 0; k < segments.count; k++)
        for (uint64_t i = segments.offsets[k]; i < segments.offsets[k + 1]; i++)
            for (uint64_t w = 0; w < WORDS; w++)
                sums[k * WORDS + w] += words[i * WORDS + w];
    const aw_view out = device_output(t, type, segments.count);
    expect_ok(
        t, aw_segmented_reduce(t->aw, device_items(t, type, words, n), segments.view, out, NULL));
    expect_items(t, "sums", out, sums, segments.count);
}

static void scan_layout(trial *t, layout_kind kind, uint64_t n)
{
    const layout segments = make_layout(t, kind, n);
    uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const aw_view both = device_items(t, AW_U32, items, n);
    for (uint64_t k = 0; k < segments.count; k++)
        for (uint64_t i = segments.offsets[k] + 1; i < segments.offsets[k + 1]; i++)
            items[i] += items[i - 1];
    expect_launches(t, launches_of_a_sum(t),
                    aw_segmented_scan(t->aw, both, segments.view, both, NULL));
    expect_items(t, "sums", both, items, n);
}

static void scan_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
            scan_layout(t, kind, n);
    for (int which = 0; which < BAD_LAYOUTS; which++) {
        const aw_view both = device_output(t, AW_U32, long_length(t));
        const layout bad = make_bad_layout(t, which, long_length(t));
        expect_ok(t, aw_segmented_scan(t->aw, both, bad.view, both, NULL));
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
        download(t, both);
    }
}

static void past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 9, offsets[] = {1, 3, n - 2, n};
    const uint64_t expected[] = {2, n - 5, 2};
    const aw_view out = device_output(t, AW_U64, 3);
    expect_ok(t, aw_segmented_reduce(t->aw, aw_constant(aw_u32(1), n),
                                     device_items(t, AW_U64, offsets, 4), out, NULL));
    expect_items(t, "sums", out, expected, 3);
}

static void refusals(trial *t)
{
    const aw_view in = device_output(t, AW_U32, 12), out = device_output(t, AW_U32, 3);
    const aw_view rows = aw_even_offsets(3, 4);
    expect_error(t, aw_segmented_reduce(t->aw, in, aw_even_offsets(4, 3), out, NULL), AW_ERROR_SIZE,
                 "out: has 3 items");
    expect_error(t, aw_segmented_reduce(t->aw, in, device_output(t, AW_F32, 4), out, NULL),
                 AW_ERROR_TYPE, "offsets: its items are f32");
    expect_error(t, aw_segmented_reduce(t->aw, in, aw_even_offsets(UINT64_MAX, 2), out, NULL),
                 AW_ERROR_LIMIT, "aw_even_offsets");
    expect_error(t,
                 aw_segmented_reduce(t->aw, in, rows, out, AW_SEGMENTED_REDUCE(.op = aw_expr("a"))),
                 AW_ERROR_ARGUMENT, "init: is required");
    expect_error(t,
                 aw_segmented_scan(t->aw, in, rows, in,
                                   AW_SEGMENTED_SCAN(.op = aw_expr("a"), .exclusive = true)),
                 AW_ERROR_ARGUMENT, "init: is required");
    expect_error(t, aw_segmented_reduce(t->aw, in, rows, aw_slice(in, 0, 3), NULL),
                 AW_ERROR_OVERLAP, "out: overlaps `in`");
    expect_error(t, aw_segmented_sort(t->aw, in, rows, in, AW_SEGMENTED_SORT(.values_in = in)),
                 AW_ERROR_ARGUMENT, "values_out: is required");
    expect_untouched(t, "in", in);
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"segmented-reduce/sums", sums, EVERY_SETTING},
    {"segmented-reduce/order", reduce_in_order, ANY_SETTING},
    {"segmented-reduce/rows", least_of_rows, ANY_SETTING},
    {"segmented-reduce/large-struct", large_structs, ANY_SETTING},
    {"segmented-reduce/past-32-bits", past_32_bits, LARGE},
    {"segmented-reduce/refusals", refusals, FIRST_SETTING},
    {"segmented-scan/in-place", scan_in_place, EVERY_SETTING},
    {"segmented-scan/order", scan_in_order, ANY_SETTING},
};
SUITE(segmented_sums, cases);
