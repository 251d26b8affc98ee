#include "fixtures.h"

#include <float.h>
#include <math.h>

/* Checks that each sample falls in the bin that `bins` gives, or none if that is `count`. */
static void expect_bins(trial *t, aw_type type, const void *samples, const uint32_t *bins,
                        uint64_t n, uint32_t count, const aw_histogram_options *options)
{
    uint32_t *const expected = host_items(t, AW_U32, count + 1);
    for (uint64_t i = 0; i < n; i++)
        expected[bins[i]]++;
    for (uint64_t offset = 0; offset < 2; offset++) {
        const aw_view in = device_items_at(t, type, samples, n, offset);
        const aw_view out = device_output(t, AW_U32, count);
        expect_ok(t, aw_histogram(t->aw, in, out, options));
        expect_items(t, "bins", out, expected, count);
    }
}

static aw_view number(trial *t, aw_type type, long double value)
{
    void *const item = host_items(t, type, 1);
    set_number(type, item, 0, value);
    return aw_host_const(type, item, 1);
}

static void numbered(trial *t)
{
    enum { COUNT = 100 };
    FOR_EACH_LENGTH(t, n) {
        void *const samples = host_items(t, t->type, n);
        uint32_t *const bins = host_items(t, AW_U32, n);
        for (uint64_t i = 0; i < n; i++) {
            const int64_t sample = (int64_t)random_below(&t->random, COUNT + 20) - 10;
            set_number(t->type, samples, i, sample);
            bins[i] = sample >= 0 && sample < COUNT ? (uint32_t)sample : COUNT;
        }
        expect_bins(t, t->type, samples, bins, n, COUNT, NULL);
    }
}

/* floor(steps * count / span), by long multiplication. */
static uint32_t scaled_down(uint64_t steps, uint32_t count, uint64_t span)
{
    uint32_t bin = 0;
    uint64_t rest = 0;
    for (int bit = 31; bit >= 0; bit--) {
        const uint64_t addends[] = {rest, count >> bit & 1 ? steps : 0};
        bin *= 2;
        for (size_t i = 0; i < COUNT_OF(addends); i++) {
            const bool wraps = rest >= span - addends[i];
            rest += wraps ? addends[i] - span : addends[i];
            bin += wraps;
        }
    }
    return bin;
}

/* Samples on and beside the edges of `count` bins over `span` integers from `lower`. */
static void near_integer_edges(trial *t, int64_t lower, uint64_t span, uint32_t count)
{
    const uint64_t n = long_length(t) / 10;
    uint64_t *const samples = host_items(t, AW_I64, n);
    uint32_t *const bins = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t edge = random_below(&t->random, count + 1);
        const uint64_t steps = span / count * edge + span % count * edge / count + i % 3 - 1;
        samples[i] = (uint64_t)lower + steps;
        bins[i] = steps < span ? scaled_down(steps, count, span) : count;
    }
    expect_bins(
        t, AW_I64, samples, bins, n, count,
        AW_HISTOGRAM(.lower = aw_i64(lower), .upper = aw_i64((int64_t)((uint64_t)lower + span))));
}

static void even_integers(trial *t)
{
    static const int64_t digits[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, large[] = {40000};
    static const uint32_t digit_bins[] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 3}, large_bins[] = {40000};
    expect_bins(t, AW_I64, digits, digit_bins, 10, 4,
                AW_HISTOGRAM(.lower = aw_i64(0), .upper = aw_i64(10)));
    expect_bins(t, AW_I64, large, large_bins, 1, 65536,
                AW_HISTOGRAM(.lower = aw_i64(0), .upper = aw_i64(65536)));
    near_integer_edges(t, -7, 30, 251);
    near_integer_edges(t, INT32_MIN, UINT32_MAX, 251);
    near_integer_edges(t, 5, UINT64_C(251) << 50, 251);
    near_integer_edges(t, INT64_MIN, UINT64_MAX, 251);
}

/* The same for floats. Bounds have few bits, so that long doubles hold every product exactly. */
static void near_float_edges(trial *t, long double lower, long double upper, uint32_t count)
{
    const uint64_t n = long_length(t) / 10;
    void *const samples = host_items(t, t->type, n);
    uint32_t *const bins = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++) {
        const long double edge = random_below(&t->random, count + 1);
        set_number(t->type, samples, i, (lower * (count - edge) + upper * edge) / count);
        if (i % 3 && number_at(t->type, samples, i) != 0)
            set_bits(t->type, samples, i, bits_at(t->type, samples, i) + 2 * (i % 3) - 3);
        const long double sample = number_at(t->type, samples, i);
        uint32_t bin = 0;
        while (bin < count && sample * count >= lower * (count - bin - 1) + upper * (bin + 1))
            bin++;
        bins[i] = sample >= lower ? bin : count;
    }
    expect_bins(
        t, t->type, samples, bins, n, count,
        AW_HISTOGRAM(.lower = number(t, t->type, lower), .upper = number(t, t->type, upper)));
}

static void even_floats(trial *t)
{
    const long double huge = ldexpl(1.5, (t->type == AW_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1);
    const long double tiny = ldexpl(1, (t->type == AW_F32 ? FLT_MIN_EXP : DBL_MIN_EXP) + 12);
    near_float_edges(t, 0, 1, 251);
    near_float_edges(t, 0, 100, 200);
    near_float_edges(t, -3, 7, 250);
    near_float_edges(t, 1000, 1000.5, 199);
    near_float_edges(t, -huge, huge, 254);
    near_float_edges(t, -tiny, 5 * tiny, 255);

    /* The middle edge is a hair above 1/2. */
    static const long double odd[] = {0.5, 0.75, NAN, INFINITY, -INFINITY, 0, 1};
    static const uint32_t odd_bins[] = {0, 1, 2, 2, 2, 2, 2};
    void *const samples = host_items(t, t->type, COUNT_OF(odd));
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        set_number(t->type, samples, i, odd[i]);
    expect_bins(t, t->type, samples, odd_bins, COUNT_OF(odd), 2,
                AW_HISTOGRAM(.lower = number(t, t->type, tiny), .upper = number(t, t->type, 1)));

    const aw_view in = device_items(t, t->type, samples, 1), out = device_output(t, AW_U32, 2);
    const aw_view one = number(t, t->type, 1);
    expect_ok(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.lower = one, .upper = one)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "lower: is not below `upper`");
    const aw_view endless = number(t, t->type, INFINITY);
    expect_ok(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.lower = one, .upper = endless)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "found inf");
}

static void channels_with_edges(trial *t)
{
    enum { CHANNELS = 3, COUNT = 4 };
    int32_t edges[CHANNELS][COUNT + 1] = {
        {0, 64, 128, 192, 256}, {-5, 10, 10, 11, 200}, {100, 101, 102, 250, 900}};
    const aw_type rgba = AW_VECTOR(AW_U8, 4);
    const uint64_t n = long_length(t);
    const uint8_t *const pixels = random_items(t, rgba, n, ANY_BITS);
    uint64_t expected[CHANNELS][COUNT] = {{0}};
    for (uint64_t i = 0; i < 4 * n; i++)
        for (size_t bin = 0, c = i % 4; bin < COUNT && c < CHANNELS; bin++)
            expected[c][bin] += pixels[i] >= edges[c][bin] && pixels[i] < edges[c][bin + 1];

    const aw_view in = device_items(t, rgba, pixels, n);
    const aw_view out = device_output(t, AW_U64, (uint64_t)CHANNELS * COUNT);
    const aw_histogram_options *const options =
        AW_HISTOGRAM(.edges = aw_host(AW_I32, edges, sizeof edges / sizeof(int32_t)),
                     .channels = CHANNELS);
    expect_ok(t, aw_histogram(t->aw, in, out, options));
    expect_items(t, "bins", out, expected, (uint64_t)CHANNELS * COUNT);
    edges[2][3] = 0;
    expect_error(t, aw_histogram(t->aw, in, out, options), AW_ERROR_DATA,
                 "edges: an edge falls, or is a NaN: found 0");
}

static void channels_with_bounds(trial *t)
{
    enum { COUNT = 2 };
    static const float points[][2] = {{0.25F, 15}, {0.5F, 5}, {0.75F, 25}, {-1, 10}};
    static const float uppers[2] = {1, 20}, expected[2 * COUNT] = {1, 2, 1, 2};
    const aw_type pair = AW_VECTOR(AW_F32, 2);
    const aw_view out = device_output(t, AW_F32, COUNT_OF(expected));
    expect_ok(t, aw_histogram(
                     t->aw, device_items(t, pair, points, COUNT_OF(points)), out,
                     AW_HISTOGRAM(.lower = aw_i32(0), .upper = device_items(t, pair, uppers, 1))));
    expect_items(t, "bins", out, expected, COUNT_OF(expected));
    expect_ok(t,
              aw_histogram(t->aw, device_items(t, pair, points, COUNT_OF(points)), out,
                           AW_HISTOGRAM(.lower = aw_i32(2),
                                        .upper = aw_host_const(pair, (const float[]){3, 1}, 1))));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "is not finite: found 2");
}

/* Adds small whole weights, in runs of one bin, to bins that hold 1. */
static void add_weights(trial *t, uint32_t count, bool atomic)
{
    const uint64_t n = long_length(t);
    const int8_t *const weights = random_items(t, AW_I8, n, SMALL_NUMBERS);
    uint32_t *const samples = host_items(t, AW_U32, n);
    void *const sums = host_items(t, t->type, count);
    for (uint32_t bin = 0; bin < count; bin++)
        set_number(t->type, sums, bin, 1);
    const aw_view out = device_items_at(t, t->type, sums, count, 1);
    for (uint64_t i = 0; i < n; i++) {
        samples[i] = i % 7 > 4 ? samples[i - 1] : (uint32_t)random_below(&t->random, count + 3);
        if (samples[i] < count)
            set_number(t->type, sums, samples[i],
                       number_at(t->type, sums, samples[i]) + weights[i]);
    }
    expect_ok(t, aw_histogram(t->aw, device_items(t, AW_U32, samples, n), out,
                              AW_HISTOGRAM(.weights = device_items(t, AW_I8, weights, n),
                                           .add = true, .atomic = atomic)));
    expect_items(t, "bins", out, sums, count);
}

static void weighted_in_any_order(trial *t)
{
    add_weights(t, 15000, true);
}

static void a_million_bins(trial *t)
{
    add_weights(t, (uint32_t)(t->max_length < 1000003 ? t->max_length : 1000003), false);
}

/* Each bin has weights of its own size. The last few have infinities and NaNs. */
static void weighted_repeatably(trial *t)
{
    enum { FINITE = 40, COUNT = FINITE + 5 };
    static const long double odd[][2] = {
        {INFINITY, 1}, {-INFINITY, 1}, {INFINITY, -INFINITY}, {NAN, 1}, {-0.0, 0}};
    const uint64_t n = long_length(t);
    uint32_t *const samples = host_items(t, AW_U32, n);
    void *const weights = host_items(t, t->type, n);
    long double sums[COUNT] = {0}, sizes[COUNT] = {0};
    for (uint64_t i = 0; i < n; i++) {
        const bool is_odd = i < 2 * COUNT_OF(odd);
        const uint32_t bin = (uint32_t)(is_odd ? FINITE + i / 2 : random_below(&t->random, FINITE));
        const long double weight = ldexpl((int64_t)random_bits(&t->random), 5 * (int)bin - 163);
        set_number(t->type, weights, i, is_odd ? odd[i / 2][i % 2] : weight);
        samples[i] = bin;
        sums[bin] += number_at(t->type, weights, i);
        sizes[bin] += fabsl(number_at(t->type, weights, i));
    }

    const void *results[2];
    uint32_t *const order = index_items(t, n);
    for (size_t run = 0; run < COUNT_OF(results); run++) {
        const aw_view out = device_output(t, t->type, COUNT);
        const aw_view moved = device_items(t, t->type, reordered(t, t->type, weights, order, n), n);
        expect_ok(t, aw_histogram(
                         t->aw, device_items(t, AW_U32, reordered(t, AW_U32, samples, order, n), n),
                         out, AW_HISTOGRAM(.weights = moved)));
        results[run] = download(t, out);
        for (uint32_t i = 0; i < n; i++)
            order[i] = (uint32_t)n - 1 - i;
    }
    expect_same(t, "bins of the reversed input", t->type, results[1], results[0], COUNT);
    const long double epsilon = t->type == AW_F32 ? FLT_EPSILON : DBL_EPSILON;
    for (size_t bin = 0; bin < COUNT; bin++) {
        const long double sum = number_at(t->type, results[0], bin);
        expect(t, isfinite(sums[bin]) ? fabsl(sum - sums[bin]) <= epsilon * sizes[bin]
                                      : sum == sums[bin] || (isnan(sum) && isnan(sums[bin])));
    }
}

/* So many weights that their sums pass 64 bits in fixed point, upwards and downwards. The last bin
 * has one large weight, beside which the others would vanish if the sums had to fit. */
static void many_weights(trial *t)
{
    enum { COUNT = 3, EACH = 1 << 25 };
    if (t->max_length < 1000003)
        skip_trial(t, "it needs longer inputs");
    const aw_view indices = aw_counting(AW_U32, 0, (uint64_t)COUNT * EACH);
    const aw_view samples = aw_map(AW_U32, aw_expr("a >> 25"), indices);
    const aw_view weights = aw_map(
        AW_F32, aw_expr("a >> 25 == 0 ? 7 : a >> 25 == 1 ? -7 : a << 7 ? 0x1p-36f : 1"), indices);
    const float each = (float)EACH;
    const float expected[COUNT] = {7 * each, -7 * each, 1 + 0x1p-36F * each};
    const aw_view out = device_output(t, AW_F32, COUNT);
    expect_ok(t, aw_histogram(t->aw, samples, out, AW_HISTOGRAM(.weights = weights)));
    expect_items(t, "bins", out, expected, COUNT);
}

/* Two bins alternate, so that no lane has a run. Each has a one, and then weights that vanish when
 * they are added to it in f32. */
static void atomic_crumbs(trial *t)
{
    enum { COUNT = 15000, EACH = 1 << 21 };
    if (t->max_length < 1000003)
        skip_trial(t, "it needs longer inputs");
    const aw_view indices = aw_counting(AW_U32, 0, UINT64_C(2) * EACH);
    const aw_view weights = aw_map(AW_F32, aw_expr("a < 2 ? 1 : 0x1.fp-25f"), indices);
    const aw_view out = device_output(t, AW_F32, COUNT);
    expect_ok(t, aw_histogram(t->aw, aw_map(AW_U32, aw_expr("a % 2"), indices), out,
                              AW_HISTOGRAM(.weights = weights, .atomic = true)));
    const float *const sums = download(t, out);
    for (int bin = 0; bin < 2; bin++)
        expect(t, fabs(sums[bin] / (1 + 0x1.fp-25 * EACH) - 1) < 1e-3);
}

static void bounds_of_the_other_sign(trial *t)
{
    /* As u64, the first two are far above 2^63. */
    static const int64_t samples[] = {INT64_MIN, -2, 0, 5, INT64_MAX};
    const aw_view top = aw_u64(UINT64_MAX);
    expect_bins(t, AW_I64, samples, (uint32_t[]){4, 4, 0, 0, 1}, 5, 4,
                AW_HISTOGRAM(.lower = aw_i32(0), .upper = top));
    expect_bins(t, AW_U64, samples, (uint32_t[]){4, 4, 2, 3, 4}, 5, 4,
                AW_HISTOGRAM(.lower = aw_i32(-8), .upper = aw_i32(8)));
    expect_bins(t, AW_I64, samples, (uint32_t[]){2, 2, 0, 1, 1}, 5, 2,
                AW_HISTOGRAM(.edges = device_items(t, AW_U64, (uint64_t[]){0, 1, UINT64_MAX}, 3)));

    const aw_view in = device_items(t, AW_I64, samples, 5), out = device_output(t, AW_U32, 4);
    expect_error(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.lower = aw_i32(-1), .upper = top)),
                 AW_ERROR_ARGUMENT, "upper: 1.84467440737096e+19 does not fit in i64");
    expect_ok(t, aw_histogram(t->aw, in, out,
                              AW_HISTOGRAM(.lower = aw_i32(-1),
                                           .upper = device_items(t, AW_U64, &samples[1], 1))));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "upper: does not fit");
}

static void integers_among_floats(trial *t)
{
    const int64_t far = INT64_C(1) << 60;
    expect_bins(t, AW_I64, (int64_t[]){far - 1, far, 2 * far - 1}, (uint32_t[]){0, 1, 1}, 3, 2,
                AW_HISTOGRAM(.lower = aw_f32(0), .upper = aw_f32(0x1p61F)));
    expect_bins(t, AW_I32, (int32_t[]){-1, 0, 1, 2, INT32_MAX}, (uint32_t[]){2, 0, 1, 2, 2}, 5, 2,
                AW_HISTOGRAM(.lower = aw_f32(-0.5F), .upper = aw_f32(1.5F)));
    if (!t->device.has_f64)
        return;
    expect_bins(t, AW_I32, (int32_t[]){1 << 29, (1 << 30) - 1}, (uint32_t[]){0, 1}, 2, 2,
                AW_HISTOGRAM(.lower = aw_f32(0.5F), .upper = aw_f32(0x1p30F)));
    expect_bins(t, AW_F32, (float[]){0x1p24F}, (uint32_t[]){1}, 1, 2,
                AW_HISTOGRAM(.lower = aw_i32(0), .upper = aw_i32((1 << 24) + 1)));
}

/* Adds the `count` weights, or as many ones, to a bin that holds `held`. NaN expects an error. */
static void add_to_bin(trial *t, long double held, aw_view weights, uint64_t count, long double sum)
{
    void *const item = host_items(t, t->type, 1);
    set_number(t->type, item, 0, held);
    const aw_view bin = device_items(t, t->type, item, 1);
    expect_ok(t, aw_histogram(t->aw, aw_constant(aw_u32(0), count), bin,
                              AW_HISTOGRAM(.weights = weights, .add = true)));
    if (isnan(sum)) {
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA,
                     aw_view_type(weights) ? "does not fit"
                                           : "does not fit in their type: at index 0");
    } else {
        expect_ok(t, aw_wait(t->aw));
        expect_number(t, "the bin", bin, sum);
    }
}

static long double highest_bin(const trial *t)
{
    return ldexpl(1, 8 * (int)aw_type_size(t->type) - is_signed(t->type)) - 1;
}

static void counts_never_wrap(trial *t)
{
    const long double top = highest_bin(t);
    const aw_view none = {0};
    add_to_bin(t, top - 100, none, 100, top);
    add_to_bin(t, top - 100, none, 101, NAN);
    if (is_signed(t->type))
        add_to_bin(t, -3, none, 100, 97);
}

static void weights_never_wrap(trial *t)
{
    /* They come to 2, by way of sums that no bin holds. */
    const uint64_t n = long_length(t) / 2 * 2;
    int64_t *const swings = host_items(t, AW_I64, n);
    for (uint64_t i = 0; i < n; i++)
        swings[i] = i < n / 2 ? INT64_MAX : -INT64_MAX;
    swings[n - 1] += 2;
    const aw_view weights = device_items(t, AW_I64, swings, n);
    const long double top = highest_bin(t), bottom = is_signed(t->type) ? -top - 1 : 0;
    add_to_bin(t, top - 2, weights, n, top);
    add_to_bin(t, top - 1, weights, n, NAN);
    add_to_bin(t, 0, aw_slice(weights, 0, 4), 4, NAN);
    add_to_bin(t, bottom + 5, aw_i32(-5), 1, bottom);
    add_to_bin(t, bottom + 4, aw_i32(-5), 1, NAN);
    add_to_bin(t, 9, aw_constant(aw_f32(-2), 3), 3, 3);
    add_to_bin(t, 9, aw_constant(aw_f32(0.5F), 3), 3, NAN);
}

static void past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 5, expected[] = {n - 2, 2};
    const aw_view out = device_output(t, AW_U64, 2);
    const aw_view in = aw_map(AW_U8, aw_expr("(uint)a == 3"), aw_counting(AW_U64, 0, n));
    expect_ok(t, aw_histogram(t->aw, in, out, NULL));
    expect_items(t, "bins", out, expected, 2);
}

static void refusals(trial *t)
{
    const aw_view in = device_output(t, AW_U32, 300), out = device_output(t, AW_U32, 5);
    const aw_view pairs = aw_zip(in, in);
    expect_error(t, aw_histogram(t->aw, in, device_output(t, AW_U8, 5), NULL), AW_ERROR_TYPE,
                 "bins: u8 is too narrow to hold 300");
    expect_error(t, aw_histogram(t->aw, pairs, out, NULL), AW_ERROR_SIZE, "into 2 channels");
    expect_error(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.channels = 2)), AW_ERROR_ARGUMENT,
                 "channels: is 2");
    expect_error(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.lower = aw_u32(0))),
                 AW_ERROR_ARGUMENT, "upper: is required");
    expect_error(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.edges = aw_slice(in, 0, 5))),
                 AW_ERROR_SIZE, "5 bins have 6 edges");
    expect_error(t, aw_histogram(t->aw, in, out, AW_HISTOGRAM(.weights = aw_slice(in, 0, 5))),
                 AW_ERROR_SIZE, "weights: has 5 items");
    expect_error(t, aw_histogram(t->aw, in, aw_discard(AW_U32, UINT32_MAX), NULL), AW_ERROR_LIMIT,
                 "bins: has 4294967295 items");
    expect_error(t, aw_histogram(t->aw, in, aw_slice(in, 0, 5), NULL), AW_ERROR_OVERLAP, "bins");
    expect_untouched(t, "bins", out);
}

static const conformance_case cases[] = {
    {"histogram/numbered", numbered, EVERY_SETTING, TYPES(AW_U8, AW_I32, AW_F32)},
    {"histogram/even-integers", even_integers, ANY_SETTING},
    {"histogram/even-floats", even_floats, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"histogram/channels-with-edges", channels_with_edges, ANY_SETTING},
    {"histogram/channels-with-bounds", channels_with_bounds, ANY_SETTING},
    {"histogram/atomic", weighted_in_any_order, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"histogram/million-bins", a_million_bins, ANY_SETTING, TYPES(AW_I64)},
    {"histogram/repeatable", weighted_repeatably, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"histogram/many-weights", many_weights, FIRST_SETTING},
    {"histogram/atomic-crumbs", atomic_crumbs, EVERY_SETTING},
    {"histogram/other-sign", bounds_of_the_other_sign, FIRST_SETTING},
    {"histogram/integers-among-floats", integers_among_floats, FIRST_SETTING},
    {"histogram/full-counts", counts_never_wrap, ANY_SETTING, TYPES(AW_U8, AW_I32, AW_U64)},
    {"histogram/full-weights", weights_never_wrap, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"histogram/past-32-bits", past_32_bits, LARGE},
    {"histogram/refusals", refusals, FIRST_SETTING},
};
SUITE(histogram, cases);
