#include "fixtures.h"
#include "layouts.h"

#include <math.h>

static void *prefix_sums(trial *t, aw_type type, const void *items, uint64_t count, bool exclusive)
{
    void *const sums = host_items(t, type, count);
    long double sum = 0;
    for (uint64_t i = 0; i < count; i++) {
        const long double item = number_at(type, items, i);
        sum += item;
        set_number(type, sums, i, exclusive ? sum - item : sum);
    }
    return sums;
}

static void inclusive_sums(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
        const aw_view out = device_output(t, t->type, n + 5);
        expect_ok(t, aw_scan(t->aw, device_items(t, t->type, items, n), out, NULL));
        expect_items(t, "sums", out, prefix_sums(t, t->type, items, n, false), n);
    }
}

static void exclusive_sums_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
        const aw_view both = device_items(t, t->type, items, n);
        expect_ok(t, aw_scan(t->aw, both, both, AW_SCAN(.exclusive = true)));
        expect_items(t, "sums", both, prefix_sums(t, t->type, items, n, true), n);
    }
}

static void unaligned(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
        const aw_view out = device_items_at(t, t->type, NULL, n, 3);
        expect_ok(t, aw_scan(t->aw, device_items_at(t, t->type, items, n, 1), out, NULL));
        expect_items(t, "sums", out, prefix_sums(t, t->type, items, n, false), n);
    }
}

static void keeps_order_and_sees_no_padding(trial *t)
{
    const aw_type type = affine_type();
    FOR_EACH_LENGTH(t, n) {
        affine *const maps = random_affines(t, n);
        const aw_view out = device_output(t, type, n), flag = device_output(t, AW_U32, 1);
        expect_ok(t, aw_scan(t->aw, device_items(t, type, maps, n), out,
                             AW_SCAN(.op = compose_function(flag))));
        for (uint64_t i = 1; i < n; i++)
            maps[i] = compose(maps[i - 1], maps[i]);
        expect_items(t, "compositions", out, maps, n);
        expect_untouched(t, "the flag for padding", flag);
    }
    const affine maps[] = {{2, 1}, {3, 0}, {1, 5}}, composed[] = {{2, 1}, {6, 3}, {6, 8}};
    const aw_view out = device_output(t, type, 3);
    expect_ok(t, aw_scan(t->aw, device_items(t, type, maps, 3), out,
                         AW_SCAN(.op = compose_function(device_output(t, AW_U32, 1)))));
    expect_items(t, "compositions", out, composed, 3);
}

static void applies_init_once(trial *t)
{
    const uint64_t n = long_length(t);
    const uint8_t *const items = random_items(t, AW_U8, n, ANY_BITS);
    uint64_t *const sums = host_items(t, AW_U64, n), sum = UINT32_MAX;
    const aw_view out = device_output(t, AW_U64, n), init = device_items(t, AW_U64, &sum, 1);
    for (uint64_t i = 0; i < n; i++)
        sums[i] = sum += items[i];
    expect_ok(t, aw_scan(t->aw, device_items(t, AW_U8, items, n), out, AW_SCAN(.init = init)));
    expect_items(t, "sums", out, sums, n);
}

/* An exclusive scan and its total, side by side, are the offsets of segments. */
static void total_follows_the_sums(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n + 1, SMALL_NUMBERS);
        const aw_view in = device_items(t, t->type, items, n);
        for (aw_flag reproducible = 0; reproducible < 2; reproducible++) {
            const aw_view out = device_output(t, t->type, n + 1);
            expect_launches(t, reproducible ? UINT64_MAX : launches_of_a_sum(t),
                            aw_scan(t->aw, in, aw_slice(out, 0, n),
                                    AW_SCAN(.exclusive = true, .reproducible = reproducible,
                                            .total = aw_slice(out, n, 1))));
            expect_items(t, "offsets", out, prefix_sums(t, t->type, items, n + 1, true), n + 1);
        }
    }
}

/* It has the bits of the last sum, or is the identity, and may replace the length. */
static void total_of_a_device_length(trial *t)
{
    const uint64_t most = long_length(t), lengths[] = {0, 1, t->tile_items, most - 5};
    const aw_view in = device_items(t, AW_F32, random_items(t, AW_F32, most, SMALL_NUMBERS), most);
    const aw_view tenths = aw_map(AW_F32, aw_expr("a * 0.1f"), in),
                  out = device_output(t, AW_F32, most);
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        const uint64_t n = lengths[i / 2] < most ? lengths[i / 2] : most;
        const aw_view total = device_output(t, AW_F32, 1);
        expect_ok(t, aw_scan(t->aw, aw_take(tenths, device_items(t, AW_U64, &n, 1)), out,
                             AW_SCAN(.reproducible = i % 2, .total = total)));
        const float *const sums = download(t, out), none = 0;
        expect_items(t, "the total", total, n ? &sums[n - 1] : &none, 1);
    }
    const aw_view length = device_items(t, AW_U64, &most, 1), twos = aw_constant(aw_u64(2), most);
    const aw_view nowhere = aw_discard(AW_U64, most);
    expect_ok(t, aw_scan(t->aw, aw_take(twos, length), nowhere, AW_SCAN(.total = length)));
    expect_number(t, "the total", length, 2 * most);
    expect_error(t,
                 aw_scan(t->aw, aw_take(twos, length), nowhere,
                         AW_SCAN(.op = aw_expr("a + b"), .total = length)),
                 AW_ERROR_ARGUMENT, "init");
}

static int repeats_for(const trial *t, int on_gpu)
{
    return t->device.device_class == AW_DEVICE_CPU || t->max_length < 100000 ? 5 : on_gpu;
}

static void floats_repeat_their_bits(trial *t)
{
    const uint64_t n = long_length(t);
    float *const tenths = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++)
        tenths[i] = 0.1F;
    const aw_view in = device_items(t, AW_F32, tenths, n), out = device_output(t, AW_F32, n);
    expect_ok(t, aw_scan(t->aw, in, out, NULL));
    const float *const first = download(t, out);
    expect(t, fabs(first[n - 1] / (0.1 * (double)n) - 1) < 1e-3);
    for (int run = 0; run < repeats_for(t, 100); run++) {
        expect_ok(t, aw_scan(t->aw, in, out, NULL));
        expect_items(t, "sums", out, first, n);
    }
}

/* A value left by the run before, behind this run's flag, would change the sums. */
static void never_reads_a_stale_value(trial *t)
{
    const uint64_t n = long_length(t);
    const aw_view sums = device_output(t, AW_U64, n), indices = aw_counting(AW_U64, 0, n);
    for (int run = 0; run < repeats_for(t, 1000); run++) {
        const aw_view step = aw_u64(random_bits(&t->random));
        const aw_function is_wrong = aw_bind(aw_expr("a != (b + 1) * step"), "step", step);
        uint64_t wrong = 1;
        expect_ok(t, aw_scan(t->aw, aw_constant(step, n), sums, NULL));
        expect_ok(t, aw_reduce(t->aw, aw_map(AW_U64, is_wrong, sums, indices),
                               aw_host(AW_U64, &wrong, 1), NULL));
        expect(t, wrong == 0);
    }
}

/* A few items take so long to compute that, on the multi-pass path, other work-groups give up on
 * their tiles' sums and compute them too. No bit of the result may change. */
static void outruns_slow_tiles(trial *t)
{
    const uint64_t n = t->max_length < 1 << 20 ? t->max_length : 1 << 20;
    const aw_function tenth = aw_body("uint x = 1;"
                                      "for (uint k = a % period == 5 ? steps : 0; k > 0; k--)"
                                      "    x = x * x + 2;"
                                      "return x % 2 * 0.1f;");
    const bool gives_up = t->device.path == AW_PATH_MULTI_PASS && t->device.has_atomics64 &&
                          t->device.backend != AW_BACKEND_PLAIN;
    const float *sums[2];
    for (uint32_t is_slow = 0; is_slow < 2; is_slow++) {
        const aw_function timed = aw_bind(aw_bind(tenth, "period", aw_u64(n / 5 + 1)), "steps",
                                          aw_u32(is_slow * (uint32_t)n));
        const aw_view out = device_output(t, AW_F32, n);
        const aw_view in = aw_map(AW_F32, timed, aw_counting(AW_U64, 0, n));
        expect_launches(t, gives_up ? 1 : launches_of_a_sum(t), aw_scan(t->aw, in, out, NULL));
        sums[is_slow] = download(t, out);
    }
    expect(t, fabs(sums[1][n - 1] / (0.1 * (double)n) - 1) < 1e-3);
    expect_same(t, "sums", AW_F32, sums[1], sums[0], n);
}

/* A CPU writes so long an output by other instructions. */
static void outgrows_the_caches(trial *t)
{
    const uint64_t n = (33 << 20) / aw_type_size(t->type) + 3;
    if (t->max_length < n / 8)
        skip_trial(t, "lengths are limited");
    const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
    const aw_view out = device_items_at(t, t->type, NULL, n, 1);
    expect_ok(t, aw_scan(t->aw, device_items(t, t->type, items, n), out, NULL));
    expect_items(t, "sums", out, prefix_sums(t, t->type, items, n, false), n);
}

static void scan_words(trial *t, uint32_t words, uint64_t offset)
{
    const aw_type type = words_type(words);
    const uint64_t n = long_length(t) / words;
    uint32_t *const items = random_items(t, type, n, ANY_BITS);
    const aw_view in = device_items(t, type, items, n),
                  out = device_items_at(t, type, NULL, n, offset);
    expect_ok(t, aw_scan(t->aw, in, out, NULL));
    for (uint64_t i = words; i < n * words; i++)
        items[i] += items[i - words];
    expect_items(t, "sums", out, items, n);
}

static void structs_of_12_bytes(trial *t)
{
    scan_words(t, 3, 0);
}

static void structs_of_16_bytes(trial *t)
{
    scan_words(t, 4, 0);
}

static void unaligned_structs_of_100_bytes(trial *t)
{
    scan_words(t, 25, 1);
}

static void structs_of_256_bytes(trial *t)
{
    scan_words(t, 64, 0);
}

static const conformance_case cases[] = {
    {"scan/inclusive", inclusive_sums, EVERY_SETTING, TYPES(AW_U32, AW_U8, AW_I64, AW_F32)},
    {"scan/exclusive", exclusive_sums_in_place, EVERY_SETTING, TYPES(AW_U32, AW_I16, AW_F64)},
    {"scan/unaligned", unaligned, ANY_SETTING, TYPES(AW_U32, AW_I8)},
    {"scan/in-order", keeps_order_and_sees_no_padding, EVERY_SETTING},
    {"scan/init", applies_init_once, ANY_SETTING},
    {"scan/total", total_follows_the_sums, EVERY_SETTING, TYPES(AW_U32, AW_F64)},
    {"scan/total-of-device-length", total_of_a_device_length, ANY_SETTING},
    {"scan/repeatable", floats_repeat_their_bits, EVERY_SETTING},
    {"scan/fresh", never_reads_a_stale_value, FIRST_SETTING},
    {"scan/slow-tiles", outruns_slow_tiles, EVERY_SETTING},
    {"scan/uncached", outgrows_the_caches, FIRST_SETTING, TYPES(AW_U32, AW_F64)},
    {"scan/small-struct", structs_of_12_bytes, ANY_SETTING},
    {"scan/word-struct", structs_of_16_bytes, ANY_SETTING},
    {"scan/wide-struct", unaligned_structs_of_100_bytes, ANY_SETTING},
    {"scan/large-struct", structs_of_256_bytes, ANY_SETTING},
};
SUITE(scan, cases);
