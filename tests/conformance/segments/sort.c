#include "layouts.h"

#include <string.h>

enum { A_FEW_TILES = 12007 };

/* The order that sorts each segment stably, and leaves other items where they are. */
static uint32_t *segmented_order(trial *t, aw_type type, const void *keys, uint64_t n,
                                 layout segments, bool descending)
{
    const uint32_t *const overall = stable_order(t, type, keys, n, descending);
    uint32_t *const order = index_items(t, n), *const owners = host_items(t, AW_U32, n);
    uint32_t *const next = host_items(t, AW_U32, segments.count);
    for (uint32_t k = 0; k < segments.count; k++) {
        next[k] = segments.offsets[k];
        for (uint64_t i = segments.offsets[k]; i < segments.offsets[k + 1]; i++)
            owners[i] = k + 1;
    }
    for (uint64_t i = 0; i < n; i++)
        if (owners[overall[i]])
            order[next[owners[overall[i]] - 1]++] = overall[i];
    return order;
}

/* `out` holds the segments of `items` in `order`, and elsewhere what device_output() left. */
static void expect_moved(trial *t, const char *what, aw_view out, const void *items,
                         const uint32_t *order, layout segments)
{
    const aw_type type = aw_view_type(out);
    const uint64_t end = segments.offsets[segments.count];
    void *const expected = reordered(t, type, items, order, end);
    memset(expected, GUARD_BYTE, segments.offsets[0] * aw_type_size(type));
    expect_items(t, what, out, expected, end);
}

/* Whether work-groups can hand long segments to each other within a launch. */
static bool sorts_in_phases(const trial *t)
{
    return t->device.path == AW_PATH_SINGLE_PASS &&
           (t->device.backend == AW_BACKEND_NVIDIA || t->device.backend == AW_BACKEND_AMD);
}

/* Elsewhere, a dozen tiles take a launch for each round of merges, where digits would take 13. */
static uint64_t most_launches(const trial *t, uint64_t n)
{
    enum { FITS_ANY_TILE = 1000 };
    if (n <= FITS_ANY_TILE)
        return 1;
    if (n > A_FEW_TILES || t->type != AW_U32)
        return UINT64_MAX;
    return sorts_in_phases(t) ? 1 : 6;
}

static void keys_in_place(trial *t)
{
    const uint64_t lengths[] = {0, 1, 1000, long_length(t) < A_FEW_TILES ? 2 : A_FEW_TILES,
                                long_length(t)};
    for (size_t round = 0; round < COUNT_OF(lengths) * LAYOUT_KINDS; round++) {
        const uint64_t n = lengths[round / LAYOUT_KINDS];
        const layout segments = make_layout(t, round % LAYOUT_KINDS, n);
        const void *const keys = random_items(t, t->type, n, round % 3 == 2 ? AWKWARD : ANY_BITS);
        const uint32_t *const order = segmented_order(t, t->type, keys, n, segments, false);
        const aw_view both = device_items(t, t->type, keys, n);
        expect_launches(t, most_launches(t, n),
                        aw_segmented_sort(t->aw, both, segments.view, both, NULL));
        expect_items(t, "keys", both, reordered(t, t->type, keys, order, n), n);
    }
}

/* Offsets that climb through the items again and again, each time a little out of step. Nearly all
 * segments are then good, and overlap others that are far from them in the list. */
static layout overlapping_layout(trial *t, uint64_t n, uint32_t length)
{
    enum { LAPS = 7 };
    const uint64_t each = n / length - 1;
    layout made = {LAPS * each - 1, host_items(t, AW_U32, LAPS * each)};
    for (uint64_t k = 0; k <= made.count; k++)
        made.offsets[k] = (uint32_t)(k % each * length + k / each * length / LAPS);
    made.view = device_items(t, AW_U32, made.offsets, made.count + 1);
    return made;
}

/* Two long segments that overlap, and one fall between them, among as many empty ones as items. */
static layout plateau_layout(trial *t, uint64_t n)
{
    const uint64_t levels[] = {0, n / 2 + random_below(&t->random, n / 2),
                               random_below(&t->random, n / 2), n};
    layout made = {n, host_items(t, AW_U32, n + 1)};
    for (uint64_t level = 1, from = 0; level < COUNT_OF(levels); level++) {
        from += 1 + random_below(&t->random, n / 3);
        for (uint64_t k = from; k <= n; k++)
            made.offsets[k] = (uint32_t)levels[level];
    }
    made.view = device_items(t, AW_U32, made.offsets, n + 1);
    return made;
}

/* Each value is its key's first index, so it shows that no pair is lost, doubled or parted. */
static void expect_no_loss(trial *t, const void *items, uint64_t n, layout bad)
{
    const aw_view keys = device_items(t, t->type, items, n);
    const aw_view values = device_items(t, AW_U32, index_items(t, n), n);
    expect_ok(t, aw_segmented_sort(t->aw, keys, bad.view, keys,
                                   AW_SEGMENTED_SORT(.values_in = values, .values_out = values)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
    const uint32_t *const order = download(t, values);
    bool *const is_seen = host_memory(t, n, sizeof *is_seen);
    for (uint64_t i = 0; i < n && !t->rehearses; i++) {
        expect(t, order[i] < n && !is_seen[order[i]]);
        is_seen[order[i]] = true;
    }
    if (!t->rehearses)
        expect_items(t, "keys", keys, reordered(t, t->type, items, order, n), n);
}

static void bad_offsets_lose_nothing(trial *t)
{
    enum { PLATEAU_LAYOUTS = 12 };
    const uint64_t n = long_length(t);
    const void *const items = random_items(t, t->type, n, ANY_BITS);
    for (int which = 0; which < BAD_LAYOUTS; which++)
        expect_no_loss(t, items, n, make_bad_layout(t, which, n));
    for (uint32_t length = 13; length < n / 3; length *= 27)
        expect_no_loss(t, items, n, overlapping_layout(t, n, length));
    for (int which = 0; which < PLATEAU_LAYOUTS; which++)
        expect_no_loss(t, items, n, plateau_layout(t, n));
    /* So few that each has a work-group: two that overlap, and one that falls between them. */
    for (uint32_t unit = 10; unit <= n / 9; unit *= 100) {
        const uint32_t offsets[] = {0, 6 * unit, 3 * unit, 9 * unit};
        expect_no_loss(t, items, n, (layout){3, .view = device_items(t, AW_U32, offsets, 4)});
    }
}

static void pairs_descending(trial *t)
{
    const uint32_t *const values = index_items(t, long_length(t));
    for (uint32_t round = 0; round < 2 * LAYOUT_KINDS; round++) {
        const uint64_t n = long_length(t) / (round < LAYOUT_KINDS ? 8 : 1);
        const layout_kind kind = round % LAYOUT_KINDS;
        const layout segments = make_layout(t, kind, n);
        const void *const keys = random_items(t, t->type, n, kind ? AWKWARD : ANY_BITS);
        const uint32_t *const order = segmented_order(t, t->type, keys, n, segments, true);
        const aw_view out = device_output(t, t->type, n), moved = device_output(t, AW_U32, n);
        expect_ok(t, aw_segmented_sort(
                         t->aw, device_items(t, t->type, keys, n), segments.view, out,
                         AW_SEGMENTED_SORT(.descending = true, .values_out = moved,
                                           .values_in = device_items(t, AW_U32, values, n))));
        expect_moved(t, "keys", out, keys, order, segments);
        expect_moved(t, "values", moved, values, order, segments);
    }
}

static uint16_t *fields_of(trial *t, const uint16_t *keys, uint64_t n, uint32_t begin, uint32_t end)
{
    uint16_t *const fields = host_items(t, AW_U16, n);
    for (uint64_t i = 0; i < n; i++)
        fields[i] = (uint16_t)(keys[i] % (1U << end) >> begin);
    return fields;
}

/* Few segments that each fill much of a tile, so go by digits, and in the second round one of
 * several tiles. Only some of the bits count. */
static void few_segments(trial *t)
{
    enum { COUNT = 4, LONGEST = 4000, BEGIN = 2, END = 13 };
    for (uint32_t round = 0; round < 2; round++) {
        layout segments = {COUNT, host_items(t, AW_U32, COUNT + 1)};
        for (uint32_t k = 0; k < COUNT; k++)
            segments.offsets[k + 1] =
                segments.offsets[k] +
                (round && k == 1 ? A_FEW_TILES : (uint32_t)random_below(&t->random, LONGEST));
        segments.view = device_items(t, AW_U32, segments.offsets, COUNT + 1);
        const uint64_t n = segments.offsets[COUNT];
        const uint16_t *const keys = random_items(t, AW_U16, n, ANY_BITS);
        const uint32_t *const order =
            segmented_order(t, AW_U16, fields_of(t, keys, n, BEGIN, END), n, segments, true);
        const aw_view both = device_items(t, AW_U16, keys, n);
        expect_launches(
            t, sorts_in_phases(t) ? 1 : UINT64_MAX,
            aw_segmented_sort(t->aw, both, segments.view, both,
                              AW_SEGMENTED_SORT(.descending = true, .bits = aw_bits(BEGIN, END))));
        expect_moved(t, "keys", both, keys, order, segments);
    }
}

static void large_values_by_bits(trial *t)
{
    enum { BEGIN = 3, END = 12 };
    const aw_type type = words_type(33);
    const uint64_t n = long_length(t) / 4;
    const layout segments = make_layout(t, MIXED_SEGMENTS, n);
    const uint16_t *const keys = random_items(t, AW_U16, n, ANY_BITS);
    const void *const values = random_items(t, type, n, ANY_BITS);
    const uint16_t *const fields = fields_of(t, keys, n, BEGIN, END);
    const uint32_t *const order = segmented_order(t, AW_U16, fields, n, segments, false);
    const aw_view out = device_output(t, AW_U16, n), both = device_items(t, type, values, n);
    expect_ok(t, aw_segmented_sort(t->aw, device_items(t, AW_U16, keys, n), segments.view, out,
                                   AW_SEGMENTED_SORT(.values_in = both, .values_out = both,
                                                     .bits = aw_bits(BEGIN, END))));
    expect_moved(t, "keys", out, keys, order, segments);
    expect_items(t, "values", both, reordered(t, type, values, order, n), n);
}

/* A long and a short segment, far into an input that is computed. Key i is -i modulo 256. */
static void past_31_bits(trial *t)
{
    enum { VALUES = 256, REPEATS = 100, LONG = VALUES * REPEATS, COUNT = LONG + VALUES };
    const uint64_t first = (UINT64_C(1) << 31) - 1000, n = first + COUNT;
    const uint64_t offsets[] = {first, first + LONG, n};
    uint8_t *const expected = host_items(t, AW_U8, COUNT), *const sorted =
                                                               host_items(t, AW_U8, COUNT);
    for (uint64_t i = 0; i < COUNT; i++)
        expected[i] = (uint8_t)(i < LONG ? i / REPEATS : i - LONG);
    aw_view out;
    if (aw_alloc(t->aw, AW_U8, n, &out) != AW_OK)
        skip_trial(t, "the device has no room");
    aw_segmented_sort(t->aw, aw_map(AW_U8, aw_expr("-a"), aw_counting(AW_U64, 0, n)),
                      aw_host_const(AW_U64, offsets, COUNT_OF(offsets)), out, NULL);
    aw_copy(t->aw, aw_slice(out, first, COUNT), aw_host(AW_U8, sorted, COUNT));
    aw_free(t->aw, out);
    expect_ok(t, aw_wait(t->aw));
    expect_same(t, "keys", AW_U8, sorted, expected, COUNT);
}

static const conformance_case cases[] = {
    {"segmented-sort/bad-offsets", bad_offsets_lose_nothing, ANY_SETTING, TYPES(AW_U32)},
    {"segmented-sort/keys", keys_in_place, EVERY_SETTING, TYPES(AW_U32, AW_I64, AW_I8)},
    {"segmented-sort/pairs", pairs_descending, ANY_SETTING, TYPES(AW_F32, AW_F64, AW_F16)},
    {"segmented-sort/few", few_segments, EVERY_SETTING},
    {"segmented-sort/bits-and-large-values", large_values_by_bits, ANY_SETTING},
    {"segmented-sort/past-31-bits", past_31_bits, LARGE},
};
SUITE(segmented_sort, cases);
