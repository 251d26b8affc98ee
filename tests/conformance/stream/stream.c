/* Host views that are larger than the scratch limit. */
#include "fixtures.h"

#include <string.h>

enum { LIMIT = 512 << 10, SHORT_LENGTH = 140003 };

static aw_statistics statistics_of(trial *t)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(t->aw, &statistics));
    return statistics;
}

static aw_statistics impose_limit(trial *t, uint64_t limit)
{
    expect_ok(t, aw_limit_scratch(t->aw, limit));
    return statistics_of(t);
}

/* Lifts the limit before anything can fail, since other trials share the context. */
static aw_statistics lift_limit(trial *t, aw_status status, aw_status expected,
                                aw_statistics before, uint64_t limit)
{
    aw_statistics after = {.size = sizeof after};
    aw_get_statistics(t->aw, &after);
    aw_limit_scratch(t->aw, 0);
    if (expected == AW_OK)
        expect_ok(t, status);
    else
        expect_error(t, status, expected, "");
    expect(t, after.scratch_bytes <= limit);
    after.launches -= before.launches;
    after.streamed_bytes -= before.streamed_bytes;
    return after;
}

#define LIMITED_TO(limit, t, before, call, expected) \
    ((before) = impose_limit(t, limit), lift_limit(t, call, expected, before, limit))
#define LIMITED(t, before, call, expected) LIMITED_TO(LIMIT, t, before, call, expected)
#define EXPECT_STREAMED(t, before, call) \
    expect(t, LIMITED(t, before, call, AW_OK).streamed_bytes > 0)

static uint64_t short_length(trial *t)
{
    if (t->max_length < SHORT_LENGTH)
        skip_trial(t, "it needs longer inputs");
    return SHORT_LENGTH;
}

static void transforms_nests(trial *t)
{
    aw_statistics before;
    const uint64_t n = short_length(t);
    affine *const maps = random_affines(t, n), *const expected = host_items(t, affine_type(), n);
    const uint32_t *const steps = random_items(t, AW_U32, n, SMALL_NUMBERS);
    for (uint32_t i = 0; i < n; i++)
        expected[i] = (affine){maps[i].scale,
                               steps[i] ? maps[i].shift + steps[n - 1 - i] + i : maps[i].shift};
    const aw_view shifts = aw_field(aw_host(affine_type(), maps, n), "shift");
    const aw_view flags = aw_host_const(AW_U32, steps, n);
    EXPECT_STREAMED(t, before,
                    aw_transform(t->aw, aw_zip(shifts, aw_reverse(flags)), shifts,
                                 aw_expr("a.s0 + a.s1 + i"), AW_TRANSFORM(.where = flags)));
    expect_same(t, "maps", affine_type(), maps, expected, n);
}

static void sums_in_order(trial *t)
{
    aw_statistics before;
    const aw_type type = affine_type();
    const uint64_t n = short_length(t);
    affine *const maps = random_affines(t, n), *const expected = host_items(t, type, n + 1),
                  total = {0};
    expected[0] = (affine){3, 7};
    for (uint64_t i = 0; i < n; i++)
        expected[i + 1] = compose(expected[i], maps[i]);
    const aw_function op = compose_function(device_output(t, AW_U32, 1));
    const aw_view items = aw_host(type, maps, n), init = aw_host_const(type, expected, 1);
    EXPECT_STREAMED(
        t, before,
        aw_reduce(t->aw, items, aw_host(type, &total, 1), AW_REDUCE(.op = op, .init = init)));
    expect_same(t, "the total", type, &total, &expected[n], 1);
    total = (affine){0};
    EXPECT_STREAMED(t, before,
                    aw_scan(t->aw, items, items,
                            AW_SCAN(.op = op, .init = init, .exclusive = true,
                                    .total = aw_host(type, &total, 1))));
    expect_same(t, "the scan's total", type, &total, &expected[n], 1);
    expect_same(t, "compositions", type, maps, expected, n);
}

static void reproduces_float_sums(trial *t)
{
    aw_statistics before;
    const uint64_t longest = short_length(t);
    float *const items = host_items(t, AW_F32, longest), *const whole =
                                                             host_items(t, AW_F32, longest);
    float *const pieces = host_items(t, AW_F32, longest), total = 0;
    for (uint64_t i = 0; i < longest; i++)
        items[i] = (float)random_below(&t->random, 1000000) / 7;
    const aw_scan_options *const options = AW_SCAN(.init = aw_f32(0.3F), .reproducible = true);
    const aw_view in = aw_host_const(AW_F32, items, longest);
    expect_ok(t, aw_scan(t->aw, in, aw_host(AW_F32, whole, longest), options));
    EXPECT_STREAMED(t, before, aw_scan(t->aw, in, aw_host(AW_F32, pieces, longest), options));
    expect_same(t, "sums", AW_F32, pieces, whole, longest);
    for (uint64_t n = 1 << 17; n <= longest; n += longest - (1 << 17)) {
        EXPECT_STREAMED(t, before,
                        aw_reduce(t->aw, aw_slice(in, 0, n), aw_host(AW_F32, &total, 1),
                                  AW_REDUCE(.init = options->init, .reproducible = true)));
        expect_same(t, "the total", AW_F32, &total, &whole[n - 1], 1);
        total = 0;
        EXPECT_STREAMED(
            t, before,
            aw_scan(t->aw, aw_slice(in, 0, n), aw_host(AW_F32, pieces, n),
                    AW_SCAN(.init = options->init, .exclusive = true, .reproducible = true,
                            .total = aw_host(AW_F32, &total, 1))));
        expect_same(t, "the scan's total", AW_F32, &total, &whole[n - 1], 1);
    }
}

static void selects_in_place(trial *t)
{
    aw_statistics before;
    const uint64_t n = short_length(t);
    uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS), *const expected =
                                                                      host_items(t, AW_U32, n);
    uint32_t *const few = host_items(t, AW_U32, n);
    memcpy(expected, items, n * sizeof *items);
    uint64_t kept = 0, count = 0;
    for (uint64_t i = 0; i < n; i++)
        if ((items[i] + i) % 3)
            expected[kept++] = items[i];
    const aw_view all = aw_host(AW_U32, items, n), counter = aw_host(AW_U64, &count, 1);
    const aw_function keeps = aw_expr("(a + i) % 3");
    LIMITED(t, before, aw_select(t->aw, all, aw_host(AW_U32, few, kept - 5), counter, keeps, NULL),
            AW_ERROR_TRUNCATED);
    expect(t, count == kept && few[kept - 5] == 0);
    expect_same(t, "what fits", AW_U32, few, expected, kept - 5);
    count = 0;
    EXPECT_STREAMED(t, before, aw_select(t->aw, all, all, counter, keeps, NULL));
    expect(t, count == kept);
    expect_same(t, "items", AW_U32, items, expected, n);
}

static void counts_bins(trial *t)
{
    enum { BINS = 4 };
    aw_statistics before;
    const uint64_t n = short_length(t);
    const uint32_t *const items = random_items(t, AW_U32, n, SMALL_NUMBERS);
    uint32_t counts[BINS] = {9, 9, 9, 9}, expected[BINS] = {0};
    for (uint64_t i = 0; i < n; i++)
        expected[items[i]]++;
    EXPECT_STREAMED(
        t, before,
        aw_histogram(t->aw, aw_host_const(AW_U32, items, n), aw_host(AW_U32, counts, BINS), NULL));
    expect_same(t, "bins", AW_U32, counts, expected, BINS);
}

static aw_statistics expect_sorted(trial *t, uint64_t n, number_spread spread,
                                   aw_sort_options options, bool has_values)
{
    aw_statistics before;
    uint32_t *const keys = random_items(t, AW_U32, n, spread), *const values = index_items(t, n);
    const uint32_t *const order = stable_order(t, AW_U32, keys, n, options.descending);
    const void *const sorted = reordered(t, AW_U32, keys, order, n);
    options.size = sizeof options;
    if (has_values)
        options.values_in = options.values_out = aw_host(AW_U32, values, n);
    const aw_view both = aw_host(AW_U32, keys, n);
    const aw_statistics cost = LIMITED_TO(has_values ? 2 * LIMIT : 8 * LIMIT, t, before,
                                          aw_sort(t->aw, both, both, &options), AW_OK);
    expect(t, cost.streamed_bytes > 0);
    expect_same(t, "keys", AW_U32, keys, sorted, n);
    expect_same(t, "values", AW_U32, values, order, has_values ? n : 0);
    return cost;
}

static void sorts_stably(trial *t)
{
    const uint64_t n = short_length(t) / 2;
    expect_sorted(t, n, AWKWARD, (aw_sort_options){0}, true);
    expect_sorted(t, n, ANY_BITS, (aw_sort_options){0}, true);
}

static void sorts_by_a_comparator(trial *t)
{
    expect_sorted(t, short_length(t) / 2, AWKWARD,
                  (aw_sort_options){.less = aw_expr("a < b"), .descending = true}, true);
}

static void sorts_lose_nothing_under_no_order(trial *t)
{
    aw_statistics before;
    const uint64_t n = short_length(t) / 2;
    const aw_function cyclic = aw_expr("(int)(a - b) < 0");
    const uint32_t *const original = random_items(t, AW_U32, n, ANY_BITS);
    uint32_t *const values = index_items(t, n);
    uint32_t *const keys = reordered(t, AW_U32, original, values, n);
    const aw_view both = aw_host(AW_U32, keys, n), both_values = aw_host(AW_U32, values, n);
    const aw_sort_options options =
        *AW_SORT(.less = cyclic, .values_in = both_values, .values_out = both_values);
    const aw_statistics cost =
        LIMITED_TO(2 * (uint64_t)LIMIT, t, before, aw_sort(t->aw, both, both, &options), AW_OK);
    expect(t, cost.streamed_bytes > 0);
    expect_same(t, "sorted values", AW_U32,
                reordered(t, AW_U32, values, stable_order(t, AW_U32, values, n, false), n),
                index_items(t, n), n);
    expect_same(t, "keys", AW_U32, keys, reordered(t, AW_U32, original, values, n), n);
}

/* Ten times the items take about ten times the launches and transfers, in the same memory. */
static void grows_in_proportion(trial *t)
{
    aw_statistics before, sums[2], sorts[2];
    for (uint64_t i = 0, times = 1; i < 2; i++, times *= 10) {
        const uint64_t n = short_length(t) * times;
        uint32_t sum = 0;
        sums[i] = LIMITED(
            t, before,
            aw_reduce(t->aw, aw_host(AW_U32, index_items(t, n), n), aw_host(AW_U32, &sum, 1), NULL),
            AW_OK);
        expect(t, sum == (uint32_t)(n * (n - 1) / 2) && sums[i].streamed_bytes == n * sizeof sum);
    }
    expect(t, sums[1].launches <= 10 * sums[0].launches);
    for (uint64_t i = 0, times = 1; i < 2; i++, times *= 10) {
        const uint64_t n = 2 * short_length(t) * times;
        sorts[i] = expect_sorted(t, n, ANY_BITS, (aw_sort_options){0}, false);
        expect(t, sorts[i].streamed_bytes <= 5 * n * sizeof(uint32_t));
    }
    expect(t, sorts[1].launches <= 12 * sorts[0].launches);
}

static void others_state_the_limit(trial *t)
{
    const uint64_t n = short_length(t);
    const aw_view items = aw_host(AW_U32, index_items(t, n), n),
                  out = device_output(t, AW_U32, 2 * n);
    impose_limit(t, LIMIT);
    const aw_status status = aw_merge(t->aw, items, items, out, NULL);
    aw_limit_scratch(t->aw, 0);
    expect_error(t, status, AW_ERROR_NO_MEMORY, "limit is 524288");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"stream/transform", transforms_nests, FIRST_SETTING},
    {"stream/sums", sums_in_order, FIRST_SETTING},
    {"stream/reproducible", reproduces_float_sums, FIRST_SETTING},
    {"stream/select", selects_in_place, FIRST_SETTING},
    {"stream/histogram", counts_bins, FIRST_SETTING},
    {"stream/sort", sorts_stably, FIRST_SETTING},
    {"stream/comparator", sorts_by_a_comparator, FIRST_SETTING},
    {"stream/disorder", sorts_lose_nothing_under_no_order, FIRST_SETTING},
    {"stream/growth", grows_in_proportion, FIRST_SETTING},
    {"stream/refusal", others_state_the_limit, FIRST_SETTING},
};
SUITE(stream, cases);
