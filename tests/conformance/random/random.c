#include "fixtures.h"
#include "serial.h"

#include <inttypes.h>
#include <math.h>

#if __has_include(<Random123/philox.h>)
#define HAS_RANDOM123
#include <Random123/philox.h>
#endif

extern const char generator_source[];

#define BLOCK_TYPE AW_VECTOR(AW_U32, 4)

static const uint64_t seed = 0x0123456789ABCDEF, stream = 0xFEDCBA9876543210;

static aw_program kernels(trial *t)
{
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program, AW_BUILD(.text = generator_source)));
    return program;
}

static const void *expect_random(trial *t, aw_view view, const aw_random_options *options)
{
    const aw_type type = aw_view_type(view);
    const void *const items = download(t, view);
    for (uint64_t i = 0, n = t->rehearses ? 0 : aw_view_capacity(view); i < n; i++)
        if (!is_right_random(type, options, items, i))
            fail_trial(t, "number %" PRIu64 " of %" PRIu64 " from offset %" PRIu64 " is %Lg", i, n,
                       options->offset, number_at(type, items, i));
    return items;
}

static const void *fill(trial *t, uint64_t n, const aw_random_options *options)
{
    const aw_view out = device_output(t, t->type, n);
    expect_ok(t, aw_random(t->aw, out, options));
    return expect_random(t, out, options);
}

static void expect_philox(trial *t, const void *counters, const uint64_t *seeds,
                          const void *expected, uint64_t n)
{
    const aw_view blocks = device_items(t, BLOCK_TYPE, counters, n);
    expect_ok(t, aw_launch(t->aw, kernels(t), "philox", aw_over_items(n, 1, 1), aw_arg_out(blocks),
                           aw_arg_in(device_items(t, AW_U64, seeds, n))));
    expect_items(t, "the blocks", blocks, expected, n);
}

/* The known answers that Random123 publishes for philox4x32 with 10 rounds. */
static void known_answers(trial *t)
{
    static const uint32_t counters[][4] = {{0},
                                           {0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff},
                                           {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
    static const uint64_t seeds[] = {0, UINT64_MAX, 0x299f31d0a4093822};
    static const uint32_t answers[][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                          {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                          {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    expect_philox(t, counters, seeds, answers, COUNT_OF(seeds));
}

static void agrees_with_random123(trial *t)
{
#ifdef HAS_RANDOM123
    const uint64_t n = 1000, first_block = UINT32_MAX - n / 2;
    philox4x32_ctr_t *const expected = host_memory(t, n, sizeof *expected);
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t block = first_block + i;
        const philox4x32_ctr_t counter = {
            {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
        const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
        expected[i] = philox4x32(counter, key);
    }
    const aw_view out = device_output(t, AW_U32, 4 * n);
    expect_ok(t, aw_random(t->aw, out,
                           AW_RANDOM(.seed = seed, .stream = stream, .offset = 4 * first_block)));
    expect_items(t, "the stream", out, expected, 4 * n);
#else
    skip_trial(t, "this build has no Random123");
#endif
}

static void any_bits(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        fill(t, n, AW_RANDOM(.seed = seed, .stream = stream));
        fill(t, n / 8, AW_RANDOM(.seed = n, .offset = random_bits(&t->random) / 2 | 1));
    }
    fill(t, 3 * t->tile_items - 1, AW_RANDOM(.offset = 3));
    fill(t, 10, AW_RANDOM(.offset = UINT64_MAX - 9));
}

static void two_calls_make_one(trial *t)
{
    uint32_t whole[10] = {0}, halves[10] = {1};
    expect_ok(t, aw_random(t->aw, aw_host(AW_U32, whole, 10), NULL));
    expect_ok(t, aw_random(t->aw, aw_host(AW_U32, halves, 5), NULL));
    expect_ok(t, aw_random(t->aw, aw_host(AW_U32, halves + 5, 5), AW_RANDOM(.offset = 5)));
    expect_same(t, "the halves", AW_U32, halves, whole, 10);
}

enum { BUCKETS = 48 };

/* Pearson's test. With 47 degrees of freedom, chance passes either bound less than once in 10^5. */
static void expect_even(trial *t, const uint64_t counts[BUCKETS], uint64_t n)
{
    const double mean = (double)n / BUCKETS;
    double chi_squared = 0;
    for (size_t i = 0; i < BUCKETS; i++)
        chi_squared += pow((double)counts[i] - mean, 2) / mean;
    expect(t, mean < 20 || (chi_squared > 15 && chi_squared < 105));
}

/* Over three quarters of a word's values, scaling alone would double each multiple of 3. */
static void integer_ranges(trial *t)
{
    const uint64_t n = long_length(t), bits = 8 * aw_type_size(t->type);
    const uint64_t choices = UINT64_C(3) << (bits - 2), mask = UINT64_MAX >> (64 - bits);
    const int64_t least = is_signed(t->type) ? -(int64_t)(choices / 2) : 5;
    const void *const items =
        fill(t, n, AW_RANDOM(.seed = seed, .least = least, .choices = choices));
    uint64_t by_size[BUCKETS] = {0}, by_remainder[BUCKETS] = {0};
    for (uint64_t i = 0; i < n && !t->rehearses; i++) {
        const uint64_t choice = (bits_at(t->type, items, i) - (uint64_t)least) & mask;
        expect(t, choice < choices);
        by_size[choice / (choices / BUCKETS)]++;
        by_remainder[choice % BUCKETS]++;
    }
    expect_even(t, by_size, n);
    expect_even(t, by_remainder, n);
    fill(t, 9, AW_RANDOM(.least = 7, .choices = 1));
}

/* Both the numbers and their pairs must be even, once `to_unit` has made them uniform in [0, 1). */
static void expect_distribution(trial *t, const void *items, uint64_t n, double (*to_unit)(double))
{
    uint64_t singles[BUCKETS] = {0}, pairs[BUCKETS] = {0};
    double before = 0;
    for (uint64_t i = 0; i < n && !t->rehearses; i++) {
        const double unit = to_unit((double)number_at(t->type, items, i));
        expect(t, unit >= 0 && unit < 1);
        singles[(size_t)(unit * BUCKETS)]++;
        pairs[(size_t)(before * 6) * 8 + (size_t)(unit * 8)] += i % 2;
        before = unit;
    }
    expect_even(t, singles, n);
    expect_even(t, pairs, n / 2);
}

static double from_uniform(double number)
{
    return (number + 3) / 8;
}

static void uniform(trial *t)
{
    const uint64_t n = long_length(t);
    expect_distribution(t, fill(t, n, AW_RANDOM(.seed = seed, .low = -3, .high = 5)), n,
                        from_uniform);
    fill(t, 99, AW_RANDOM(.offset = 1));
    /* Half of these would round to `high`. */
    const double high = t->type == AW_F32 ? nextafterf(1, 2) : nextafter(1, 2);
    const void *const ones = fill(t, 99, AW_RANDOM(.low = 1, .high = high));
    for (uint64_t i = 0; i < 99; i++)
        expect(t, number_at(t->type, ones, i) == 1);
}

static double from_normal(double number)
{
    return erfc((1 - number) / 2 / sqrt(2)) / 2;
}

static void normal(trial *t)
{
    const uint64_t n = long_length(t);
    const aw_random_options *const options =
        AW_RANDOM(.seed = seed, .normal = true, .mean = 1, .deviation = 2);
    expect_distribution(t, fill(t, n, options), n, from_normal);
    fill(t, 99, AW_RANDOM(.offset = 1, .normal = true));
}

static void edge_words(trial *t)
{
    static const uint32_t blocks[][4] = {{0, 0}, {UINT32_MAX, UINT32_MAX}};
    float numbers[4] = {0};
    expect_ok(t, aw_launch(t->aw, kernels(t), "edges", aw_over_items(2, 1, 1),
                           aw_arg_in(device_items(t, BLOCK_TYPE, blocks, 2)),
                           aw_arg_out(aw_host(AW_F32, numbers, 4))));
    expect(t, numbers[0] == 0 && fabs(numbers[1] - sqrt(66 * log(2))) < 1e-5);
    expect(t, numbers[2] == nextafterf(1, 0) && numbers[3] == 0);
}

static void as_a_view(trial *t)
{
    const uint64_t n = long_length(t) / 10;
    for (uint64_t offset = 4; offset <= 5; offset++) {
        const aw_random_options *const options =
            AW_RANDOM(.seed = seed, .stream = stream, .offset = offset);
        const aw_view out = device_output(t, t->type, n);
        expect_ok(t, aw_copy(t->aw, aw_random_view(t->type, n, options), out));
        expect_random(t, out, options);
    }
}

static void in_a_kernel(trial *t)
{
    const uint32_t n = 1001, limit = 3U << 30, each = 7;
    const aw_view bits = device_output(t, AW_U32, n), below = device_output(t, AW_U32, n);
    const aw_view wide_below = device_output(t, AW_U64, n);
    const aw_view uniforms = device_output(t, AW_F32, n), normals = device_output(t, AW_F32, n);
    expect_ok(t, aw_launch(t->aw, kernels(t), "stretches", aw_over_items(n / each, 1, 1),
                           aw_arg_out(bits), aw_arg_out(below), aw_arg_out(wide_below),
                           aw_arg_out(uniforms), aw_arg_out(normals), aw_arg_value(aw_u64(seed)),
                           aw_arg_value(aw_u64(stream)), aw_arg_value(aw_u32(limit)),
                           aw_arg_value(aw_u32(each))));
    expect_random(t, bits, AW_RANDOM(.seed = seed, .stream = stream));
    expect_random(t, below, AW_RANDOM(.seed = seed, .stream = stream, .choices = limit));
    expect_random(t, wide_below, AW_RANDOM(.seed = seed, .stream = stream, .choices = limit));
    expect_random(t, uniforms, AW_RANDOM(.seed = seed, .stream = stream));
    expect_random(t, normals, AW_RANDOM(.seed = seed, .stream = stream, .normal = true));
}

static void wrong_options(trial *t)
{
    const struct {
        aw_type type;
        const aw_random_options *options;
        aw_status status;
        const char *words;
    } mistakes[] = {
        {AW_F16, NULL, AW_ERROR_TYPE, "not f16"},
        {AW_U32, AW_RANDOM(.offset = UINT64_MAX - 2), AW_ERROR_LIMIT, "offset:"},
        {AW_U8, AW_RANDOM(.least = 200, .choices = 57), AW_ERROR_ARGUMENT, "do not fit in u8"},
        {AW_U32, AW_RANDOM(.least = -1, .choices = 1), AW_ERROR_ARGUMENT, "do not fit in u32"},
        {AW_I8, AW_RANDOM(.least = -129, .choices = 9), AW_ERROR_ARGUMENT, "do not fit in i8"},
        {AW_I64, AW_RANDOM(.least = INT64_MAX, .choices = 2), AW_ERROR_ARGUMENT, "do not fit"},
        {AW_I32, AW_RANDOM(.least = 1), AW_ERROR_ARGUMENT, "needs `choices`"},
        {AW_I32, AW_RANDOM(.high = 6), AW_ERROR_ARGUMENT, "for uniform floats"},
        {AW_I32, AW_RANDOM(.normal = true), AW_ERROR_ARGUMENT, "for floats"},
        {AW_F32, AW_RANDOM(.choices = 6), AW_ERROR_ARGUMENT, "for integers"},
        {AW_F32, AW_RANDOM(.mean = 6), AW_ERROR_ARGUMENT, "need `normal`"},
        {AW_F32, AW_RANDOM(.low = 1, .high = 1 + 1e-12), AW_ERROR_ARGUMENT, "is empty"},
        {AW_F32, AW_RANDOM(.low = -3e38, .high = 3e38), AW_ERROR_ARGUMENT, "not finite"},
        {AW_F32, AW_RANDOM(.high = NAN), AW_ERROR_ARGUMENT, "not finite"},
        {AW_F32, AW_RANDOM(.normal = true, .deviation = -1), AW_ERROR_ARGUMENT, "negative"},
        {AW_F32, AW_RANDOM(.normal = true, .deviation = 1e38), AW_ERROR_ARGUMENT, "not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const aw_view out = device_output(t, mistakes[i].type, 4);
        expect_error(t, aw_random(t->aw, out, mistakes[i].options), mistakes[i].status,
                     mistakes[i].words);
        expect_error(t,
                     aw_copy(t->aw, aw_random_view(mistakes[i].type, 4, mistakes[i].options), out),
                     mistakes[i].status, mistakes[i].words);
        expect_untouched(t, "the output", out);
    }
}

static const conformance_case cases[] = {
    {"random/known-answers", known_answers, FIRST_SETTING},
    {"random/random123", agrees_with_random123, FIRST_SETTING},
    {"random/bits", any_bits, EVERY_SETTING, TYPES(AW_U32, AW_U64)},
    {"random/two-calls", two_calls_make_one, FIRST_SETTING},
    {"random/integers", integer_ranges, ANY_SETTING, TYPES(AW_I32, AW_U8, AW_I64)},
    {"random/uniform", uniform, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"random/normal", normal, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"random/edge-words", edge_words, FIRST_SETTING},
    {"random/view", as_a_view, ANY_SETTING, TYPES(AW_F32, AW_U64)},
    {"random/in-a-kernel", in_a_kernel, ANY_SETTING},
    {"random/wrong-options", wrong_options, FIRST_SETTING},
};
SUITE(random, cases);
