#include "fixtures.h"

#include <math.h>

/* Sizes that span many binades, so that almost any change of order changes a rounding. */
static float *random_floats(trial *t, uint64_t count)
{
    float *const items = host_items(t, AW_F32, count);
    for (uint64_t i = 0; i < count; i++)
        items[i] =
            ldexpf((float)(int32_t)random_bits(&t->random), -(int)random_below(&t->random, 12));
    return items;
}

/* The order that reduce.h states. Item m of the result is the sum of `init` and m items. */
static float *model_sums(trial *t, const float *items, uint64_t count, const float *init)
{
    float *const blocks = host_items(t, AW_F32, count + 1), *const sums =
                                                                host_items(t, AW_F32, count + 1);
    sums[0] = init ? *init : 0;
    for (uint64_t end = 1; end <= count; end++) {
        blocks[end] = items[end - 1];
        for (uint64_t half = 1; end % (2 * half) == 0; half *= 2)
            blocks[end] = blocks[end - half] + blocks[end];
        const uint64_t start = end & (end - 1);
        sums[end] = start || init ? sums[start] + blocks[end] : blocks[end];
    }
    return sums;
}

static void reduces_like_the_model(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const float *const items = random_floats(t, n);
        const aw_view out = device_output(t, AW_F32, 2);
        expect_ok(t, aw_reduce(t->aw, device_items(t, AW_F32, items, n), out,
                               AW_REDUCE(.reproducible = true)));
        expect_items(t, "the sum", out, &model_sums(t, items, n, NULL)[n], 1);
    }
}

static void scan_like_the_model(trial *t, uint64_t n, bool exclusive)
{
    const float init = 1e8F, *const items = random_floats(t, n);
    const aw_view in = device_items(t, AW_F32, items, n);
    const aw_view out = n % 2 ? in : device_output(t, AW_F32, n + 1);
    expect_ok(t,
              aw_scan(t->aw, in, out,
                      AW_SCAN(.init = aw_f32(init), .exclusive = exclusive, .reproducible = true)));
    expect_items(t, "the sums", out, model_sums(t, items, n, &init) + !exclusive, n);
}

static void scans_like_the_model(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        scan_like_the_model(t, n, false);
        scan_like_the_model(t, n, true);
    }
}

/* A device that fused a product into the addition after it would round once, not twice. */
static void does_not_contract(trial *t)
{
    const uint64_t n = long_length(t), length = n - 1000;
    const float *const x = random_floats(t, n), *const y = random_floats(t, n);
    float *const terms = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++) {
        const volatile float product = x[i] * y[i], scaled = (product + x[i] * 0x1p24F) * 0.3F;
        terms[i] = scaled;
    }
    const aw_view mapped = aw_map(AW_F32, aw_expr("(a * b + a * 0x1p24f) * 0.3f"),
                                  device_items(t, AW_F32, x, n), device_items(t, AW_F32, y, n));
    const aw_view out = device_output(t, AW_F32, n);
    expect_ok(t, aw_scan(t->aw, aw_take(mapped, device_items(t, AW_U64, &length, 1)), out,
                         AW_SCAN(.reproducible = true)));
    expect_items(t, "the sums", out, model_sums(t, terms, length, NULL) + 1, length);
}

static void keeps_order_and_sees_no_padding(trial *t)
{
    const aw_type type = affine_type();
    const aw_view flag = device_output(t, AW_U32, 1);
    FOR_EACH_LENGTH(t, n) {
        affine *const maps = random_affines(t, n + 1);
        const aw_view in = device_items(t, type, maps, n + 1), out = device_output(t, type, n + 1);
        const aw_view whole = device_output(t, type, 1);
        const aw_function op = compose_function(flag);
        expect_ok(t, aw_reduce(t->aw, in, whole, AW_REDUCE(.op = op, .reproducible = true)));
        expect_ok(t, aw_scan(t->aw, in, out, AW_SCAN(.op = op, .reproducible = true)));
        for (uint64_t i = 1; i <= n; i++)
            maps[i] = compose(maps[i - 1], maps[i]);
        expect_items(t, "the compositions", out, maps, n + 1);
        expect_items(t, "the composition", whole, &maps[n], 1);
        expect_untouched(t, "the flag for padding", flag);
    }
}

static const conformance_case cases[] = {
    {"reproducible/reduce", reduces_like_the_model, EVERY_SETTING},
    {"reproducible/scan", scans_like_the_model, EVERY_SETTING},
    {"reproducible/no-contraction", does_not_contract, FIRST_SETTING},
    {"reproducible/in-order", keeps_order_and_sees_no_padding, ANY_SETTING},
};
SUITE(reproducible, cases);
