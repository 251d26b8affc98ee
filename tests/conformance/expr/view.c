/* Views that choose, compute and join items. Most cases zip several, to share one kernel. */
#include "fixtures.h"

#include <string.h>

static void slices_strides_and_reversals(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const uint32_t *const items = random_items(t, AW_U32, 3 * n + 2, ANY_BITS);
        uint32_t *const expected = memset(host_items(t, AW_U32, 2 * n), GUARD_BYTE, 8 * n);
        for (uint64_t i = 0; i < n; i++)
            expected[2 * (n - 1 - i)] = items[3 * n - 3 * i] + (uint32_t)(2 * (n - 1 - i) - 5);

        const aw_view all = device_items(t, AW_U32, items, 3 * n + 2);
        const aw_view stored = aw_stride(aw_slice(aw_reverse(all), 1, 3 * n), 3);
        const aw_view counted = aw_reverse(aw_stride(aw_counting(AW_I32, -5, 2 * n), 2));
        const aw_view out = device_output(t, AW_U32, 2 * n);
        expect_ok(t, aw_copy(t->aw, aw_map(AW_U32, AW_PLUS, stored, counted),
                             aw_reverse(aw_stride(out, 2))));
        expect_items(t, "out", out, expected, 2 * n);
    }
}

static void constants(trial *t)
{
    const uint64_t n = long_length(t);
    const affine map = {7, 9};
    uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const aw_view both = device_items(t, AW_U32, items, n);
    /* The first item is overwritten, but every item sees what it was. */
    const aw_view mapped = aw_map(AW_U32, aw_expr("(a - b) * c.scale + c.shift + d"), both,
                                  aw_constant(aw_slice(both, 0, 1), n),
                                  aw_constant(aw_host_const(affine_type(), &map, 1), n),
                                  aw_reverse(aw_stride(aw_constant(aw_i32(-2), 2 * n), 2)));
    expect_ok(t, aw_copy(t->aw, mapped, both));
    for (uint64_t i = n; i--;)
        items[i] = (items[i] - items[0]) * map.scale + map.shift - 2;
    expect_items(t, "out", both, items, n);
}

static void zips_convert_to_and_from_structs(trial *t)
{
    const uint64_t n = long_length(t);
    const affine *const maps = random_affines(t, n);
    uint32_t *const scales = host_items(t, AW_U32, n);
    uint8_t *const shifts = host_items(t, AW_U8, n);
    affine *const expected = host_items(t, affine_type(), n);
    for (uint64_t i = 0; i < n; i++)
        expected[i] = (affine){scales[i] = maps[i].scale, shifts[i] = (uint8_t)maps[i].shift};

    const aw_view first = device_output(t, AW_U32, n), second = device_output(t, AW_U8, n);
    const aw_view joined = device_output(t, affine_type(), n);
    expect_ok(t, aw_copy(t->aw, device_items(t, affine_type(), maps, n), aw_zip(first, second)));
    expect_items(t, "scales", first, scales, n);
    expect_items(t, "shifts", second, shifts, n);
    const aw_view later = aw_slice(aw_reverse(aw_zip(first, second)), 0, n - 3);
    expect_ok(t, aw_copy(t->aw, aw_reverse(later), joined));
    expect_items(t, "joined", joined, expected + 3, n - 3);
}

/* Copies every other item of items[start, end) from last to first, to `out` after `start` items. */
static aw_status copy_between(trial *t, aw_view items, int32_t start, int64_t end, aw_view out)
{
    const aw_view from = device_items(t, AW_I32, &start, 1);
    const aw_view kept = aw_drop(aw_take(items, device_items(t, AW_I64, &end, 1)), from);
    return aw_copy(t->aw, aw_stride(aw_reverse(kept), 2), aw_drop(out, from));
}

static void bounds_on_the_device(trial *t)
{
    const int32_t n = (int32_t)long_length(t);
    const uint32_t *const items = random_items(t, AW_U32, (uint64_t)n, ANY_BITS);
    const aw_view in = device_items(t, AW_U32, items, (uint64_t)n);
    const struct {
        int32_t start, end, clamped_start, clamped_end;
    } bounds[] = {{3, n - 2, 3, n - 2}, {0, n, 0, n},  {5, 5, 5, 5}, {0, 0, 0, 0},
                  {-1, 9, 0, 9},        {0, -4, 0, 0}, {9, 5, 5, 5}, {1, n + 1, 1, n}};
    for (size_t b = 0; b < COUNT_OF(bounds); b++) {
        const int32_t start = bounds[b].clamped_start, end = bounds[b].clamped_end;
        const aw_view out = device_output(t, AW_U32, (uint64_t)n);
        uint32_t *const expected = download(t, out);
        for (int32_t from = end - 1, to = start; from >= start; from -= 2)
            expected[to++] = items[from];
        expect_ok(t, copy_between(t, in, bounds[b].start, bounds[b].end, out));
        if (start != bounds[b].start || end != bounds[b].end)
            expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "is outside its view");
        expect_items(t, "out", out, expected, (uint64_t)n);
    }
    const aw_view short_out = device_output(t, AW_U32, 2);
    expect_ok(t, copy_between(t, in, 0, 9, short_out));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_copy: out: is shorter");
    expect_items(t, "what fits", short_out, (uint32_t[]){items[8], items[6]}, 2);
}

static aw_view first_of(trial *t, aw_view view, uint32_t count)
{
    return aw_take(view, device_items(t, AW_U32, &count, 1));
}

static void lengths_that_differ(trial *t)
{
    const uint32_t items[] = {1, 2, 3, 4, 5, 6}, doubled[] = {2, 4, 6, 8, 10, 12};
    const aw_view all = device_items(t, AW_U32, items, 6);
    const uint32_t lengths[][2] = {{3, 6}, {6, 3}, {0, 1}, {4, 4}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint32_t left = lengths[i][0], right = lengths[i][1];
        const aw_view a = first_of(t, all, left), b = first_of(t, all, right);
        const aw_view sums[] = {aw_map(AW_U32, AW_PLUS, a, b),
                                aw_map(AW_U32, aw_expr("a.s0 + a.s1"), aw_zip(a, b)),
                                aw_map(AW_U32, AW_PLUS, a, aw_slice(all, 0, right))};
        for (size_t k = 0; k < COUNT_OF(sums); k++) {
            const aw_view out = device_output(t, AW_U32, 6);
            expect_ok(t, aw_copy(t->aw, sums[k], out));
            if (left != right)
                expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "in: the views of a map or zip");
            expect_items(t, "the sums", out, doubled, left < right ? left : right);
        }

        const aw_view out = device_output(t, AW_U32, 6);
        expect_ok(t, aw_transform(t->aw, a, out, aw_expr("2 * a"), AW_TRANSFORM(.where = b)));
        if (left < right)
            expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "where: is longer");
        else if (left > right)
            expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "where: is shorter");
        expect_items(t, "the doubles", out, doubled, left < right ? left : right);
    }

    /* A companion that is not cut, and outputs, may be longer. */
    const aw_view x = device_output(t, AW_U32, 6), y = device_output(t, AW_U32, 6);
    expect_ok(t, aw_transform(t->aw, first_of(t, aw_zip(all, all), 3), aw_zip(first_of(t, x, 4), y),
                              aw_expr("a"), AW_TRANSFORM(.where = all)));
    expect_ok(t, aw_wait(t->aw));
    expect_items(t, "y", y, items, 3);
}

/* A permutation of `n` items, unless `spoiled` puts some indices outside them. */
static int32_t *random_indices(trial *t, uint64_t n, bool spoiled)
{
    int32_t *const indices = (int32_t *)index_items(t, n);
    for (uint64_t i = 1; i < n; i++) {
        const uint64_t other = random_below(&t->random, i + 1);
        indices[i] = indices[other];
        indices[other] = (int32_t)i;
    }
    if (spoiled) {
        indices[0] = -1;
        indices[n / 2] = (int32_t)n;
        indices[n - 1] = INT32_MIN;
    }
    return indices;
}

static void move_through_indices(trial *t, bool scatters)
{
    const aw_type type = AW_VECTOR(AW_U32, 2);
    const uint64_t n = long_length(t);
    const uint64_t *const items = random_items(t, AW_U64, n, ANY_BITS);
    for (int spoiled = 0; spoiled < 2; spoiled++) {
        const int32_t *const indices = random_indices(t, n, spoiled);
        const aw_view in = device_items(t, type, items, n), out = device_output(t, type, n);
        const aw_view through = device_items(t, AW_I32, indices, n);
        uint64_t *const expected = download(t, out);
        for (uint64_t i = 0; i < n; i++) {
            const bool is_inside = (uint64_t)indices[i] < n;
            if (!scatters)
                expected[i] = is_inside ? items[indices[i]] : 0;
            else if (is_inside)
                expected[indices[i]] = items[i];
        }
        expect_ok(t, scatters ? aw_copy(t->aw, in, aw_gather(out, through))
                              : aw_copy(t->aw, aw_gather(in, through), out));
        if (spoiled)
            expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "an index is outside its view");
        expect_items(t, "out", out, expected, n);
    }
}

static void gathers(trial *t)
{
    move_through_indices(t, false);
}

static void scatters(trial *t)
{
    move_through_indices(t, true);
}

static uint32_t *shuffled_indices(trial *t, uint64_t n, uint64_t seed)
{
    const aw_view out = device_output(t, AW_U32, n);
    expect_ok(t, aw_copy(t->aw, aw_shuffled(aw_counting(AW_U32, 0, n), seed), out));
    return download(t, out);
}

/* Over many seeds, the 24 orders of four items come up about equally often. */
static void expect_fair_orders(trial *t)
{
    enum { ORDERS = 24, EACH = 20, CHI_SQUARED_ONE_IN_A_MILLION = 71 };
    uint32_t tally[256] = {0};
    for (uint64_t seed = 0; seed < (uint64_t)ORDERS * EACH; seed++) {
        const uint32_t *const order = shuffled_indices(t, 4, seed);
        tally[(order[0] | order[1] << 2 | order[2] << 4 | order[3] << 6) % COUNT_OF(tally)]++;
    }
    uint32_t orders = 0, squares = 0;
    for (size_t i = 0; i < COUNT_OF(tally); i++) {
        orders += tally[i] > 0;
        squares += tally[i] * tally[i];
    }
    expect(t, orders == ORDERS);
    expect(t, squares / EACH - ORDERS * EACH < CHI_SQUARED_ONE_IN_A_MILLION);
}

static void shuffles(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const uint32_t *const order = shuffled_indices(t, n, n);
        bool *const seen = host_memory(t, n, sizeof *seen);
        uint64_t rises = 0;
        for (uint64_t i = 0; i < n; seen[order[i++]] = true) {
            expect(t, order[i] < n && !seen[order[i]]);
            rises += i && order[i - 1] < order[i];
        }
        expect(t, n < 1000 || (rises > n * 2 / 5 && rises < n * 3 / 5));
    }
    expect_fair_orders(t);
    const aw_view sample = device_output(t, AW_U32, 9);
    expect_ok(t,
              aw_copy(t->aw, aw_slice(aw_shuffled(aw_counting(AW_U32, 0, 999), 5), 0, 9), sample));
    expect_items(t, "a sample", sample, shuffled_indices(t, 999, 5), 9);

    /* Written through the same order, items go back to their places. */
    const uint64_t n = long_length(t), fewer = n - 7;
    const aw_view out = device_output(t, AW_U32, n);
    expect_ok(t, aw_copy(t->aw, device_items(t, AW_U32, shuffled_indices(t, fewer, 42), fewer),
                         aw_shuffled(aw_take(out, device_items(t, AW_U64, &fewer, 1)), 42)));
    expect_items(t, "restored", out, index_items(t, fewer), fewer);
}

/* Bytes that stand for quarters are scanned in place, as floats. */
static void maps_on_the_way_out(trial *t)
{
    const uint64_t n = long_length(t);
    int8_t *const items = random_items(t, AW_I8, n, SMALL_NUMBERS);
    const aw_view both = device_items(t, AW_I8, items, n);
    const aw_function store = aw_bind(aw_expr("(int)(a * per) + (i & 1)"), "per", aw_f32(4));
    expect_ok(t, aw_scan(t->aw, aw_map(AW_F32, aw_expr("a / 4.0f"), both),
                         aw_map_output(AW_F32, store, both), NULL));
    for (int64_t i = 0, sum = 0; i < (int64_t)n; i++) {
        sum += items[i];
        items[i] = (int8_t)(sum + (i & 1));
    }
    expect_items(t, "out", both, items, n);
}

static void sinks_see_each_item_once(trial *t)
{
    const uint64_t n = long_length(t), kept = n / 3 + (n % 3 == 2);
    uint32_t *const seen = host_items(t, AW_U32, n);
    const aw_function note =
        aw_bind_writable(aw_expr("atomic_add(&seen[i], a)"), "seen", aw_host(AW_U32, seen, n));
    expect_ok(t, aw_select(t->aw, aw_counting(AW_U32, 0, n), aw_sink(AW_U32, note, n),
                           aw_discard(AW_U32, 1), aw_expr("a % 3 == 1"), NULL));
    for (uint64_t i = 0; i < n; i++)
        expect(t, seen[i] == (i < kept ? 3 * i + 1 : 0));
}

static void refuses_bad_nests(trial *t)
{
    const aw_view items = device_output(t, AW_U32, 8), counted = aw_counting(AW_U32, 0, 8);
    const aw_view dropped = aw_discard(AW_U32, 8);
    const aw_function same = aw_expr("a");
    aw_view deep = items;
    for (int i = 0; i < AW_MAX_PARTS; i++)
        deep = aw_shuffled(deep, 1);
    const struct {
        aw_view view;
        aw_status status;
        const char *words;
    } nests[] = {
        {aw_slice(items, 3, 6), AW_ERROR_SIZE, "6 items from 3 do not fit in 8"},
        {aw_reverse(aw_slice(items, 2, UINT64_MAX)), AW_ERROR_SIZE, "aw_slice"},
        {aw_stride(items, 0), AW_ERROR_ARGUMENT, "the step is 0"},
        {aw_field(items, "x"), AW_ERROR_TYPE, "u32 has no field \"x\""},
        {aw_take(items, counted), AW_ERROR_SIZE, "the count is not one item"},
        {aw_drop(items, aw_f32(1)), AW_ERROR_TYPE, "not readable integers"},
        {aw_gather(items, dropped), AW_ERROR_TYPE, "not readable integers"},
        {aw_constant(items, 3), AW_ERROR_SIZE, "not one item"},
        {aw_counting(affine_type(), 0, 1), AW_ERROR_TYPE, "not a scalar"},
        {aw_zip(items, aw_slice(items, 0, 7)), AW_ERROR_SIZE, "have 8 and 7 items"},
        {aw_zip(counted, dropped), AW_ERROR_ARGUMENT, "another cannot be written"},
        {aw_map(AW_U32, same, dropped), AW_ERROR_ARGUMENT, "a view cannot be read"},
        {aw_map_output(AW_U32, same, counted), AW_ERROR_ARGUMENT, "a view cannot be written"},
        {aw_map_output(AW_U32, same, dropped), AW_ERROR_ARGUMENT, "in: can only be written"},
        {aw_sink(0, same, 8), AW_ERROR_TYPE, "aw_sink: 0 is not a type"},
        {aw_map(AW_U32, aw_bind(same, "2x", aw_u32(1)), items), AW_ERROR_ARGUMENT, "identifier"},
        {aw_map(AW_U32, aw_bind(same, "x", items), items), AW_ERROR_SIZE, "not one item"},
        {aw_map(AW_U32, aw_bind_table(same, "x", counted), items), AW_ERROR_ARGUMENT, "contiguous"},
        {deep, AW_ERROR_LIMIT, "the limit of 48 parts"},
    };
    const aw_view out = device_output(t, AW_U32, 8);
    for (size_t i = 0; i < COUNT_OF(nests); i++)
        expect_error(t, aw_copy(t->aw, nests[i].view, out), nests[i].status, nests[i].words);
    expect_error(t, aw_copy(t->aw, aw_shuffled(out, 1), out), AW_ERROR_OVERLAP, "overlaps `in`");
    expect_error(t, aw_copy(t->aw, counted, aw_gather(out, out)), AW_ERROR_OVERLAP, "itself");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"view/stride-reverse", slices_strides_and_reversals, ANY_SETTING},
    {"view/constant", constants, ANY_SETTING},
    {"view/zip", zips_convert_to_and_from_structs, ANY_SETTING},
    {"view/take-drop", bounds_on_the_device, ANY_SETTING},
    {"view/lengths-differ", lengths_that_differ, FIRST_SETTING},
    {"view/gather", gathers, ANY_SETTING},
    {"view/scatter", scatters, ANY_SETTING},
    {"view/shuffled", shuffles, FIRST_SETTING},
    {"view/map-output", maps_on_the_way_out, FIRST_SETTING},
    {"view/sink", sinks_see_each_item_once, FIRST_SETTING},
    {"view/refusals", refuses_bad_nests, FIRST_SETTING},
};
SUITE(view, cases);
