/* Sorts long enough for the largest tiles and the bucket sort, on keys that lead that down each of
 * its ways. */
#include "fixtures.h"

enum {
    EVEN,
    NARROW,
    REPEATED,
    CLUSTERED,
    OUTLIERS,
    HIDDEN_CROWD,
    IN_ORDER,
    ONE_OUT_OF_ORDER,
    EQUAL,
    SHAPES
};

static uint64_t make_key(trial *t, int shape, uint64_t i, uint64_t n)
{
    const uint64_t bits = random_bits(&t->random), top = 8 * aw_type_size(t->type) - 1;
    switch (shape) {
    case NARROW:
        return 1000 + bits % (3 * n);
    case REPEATED: /* Full bins, of equal keys. */
        return i % (n / 16) * 1001;
    case CLUSTERED: /* Full bins, of different keys: short ones, then long ones. */
        return i < n / 2 ? (i / 12 * 12 << 8) + bits % 16 : (i / 64 * 64 << 8) + bits % 64;
    case OUTLIERS: /* Too few for a sample to meet. */
        return i % 30011 ? (UINT64_C(1) << 28) + bits % (1 << 28) : bits;
    case HIDDEN_CROWD: /* Enough to overflow a bucket, but not to show in a sample. */
        return i % (n / 2000) ? bits : 12345;
    case IN_ORDER:
    case ONE_OUT_OF_ORDER: {
        const uint64_t step = shape == ONE_OUT_OF_ORDER && i == n / 4096 * 2048 ? 0 : i / 3;
        return is_signed(t->type) ? (UINT64_C(1) << top) + n - step : step;
    }
    case EQUAL:
        return 7;
    default:
        return bits;
    }
}

static uint64_t long_enough(const trial *t)
{
    const uint64_t least = (uint64_t)t->device.compute_units << 15;
    return t->max_length < 100000 ? t->max_length : least + 70001;
}

static void sorts_every_shape(trial *t)
{
    const uint64_t n = long_enough(t);
    const bool descending = is_signed(t->type);
    void *const keys = host_items(t, t->type, n);
    for (int shape = 0; shape < SHAPES; shape++) {
        for (uint64_t i = 0; i < n; i++)
            set_bits(t->type, keys, shape == CLUSTERED ? n - 1 - i : i, make_key(t, shape, i, n));
        const aw_view in = device_items(t, t->type, keys, n);
        const aw_view out = shape % 2 ? in : device_output(t, t->type, n);
        expect_ok(t, aw_sort(t->aw, in, out, AW_SORT(.descending = descending)));
        const uint32_t *const order = stable_order(t, t->type, keys, n, descending);
        expect_items(t, "keys", out, reordered(t, t->type, keys, order, n), n);
    }
}

static void long_pairs_are_stable(trial *t)
{
    const uint64_t n = long_enough(t);
    const void *const keys = random_items(t, t->type, n, ANY_BITS);
    const aw_view both = device_items(t, t->type, keys, n);
    const aw_view values = device_items(t, AW_U32, index_items(t, n), n);
    expect_ok(t, aw_sort(t->aw, both, both, AW_SORT(.values_in = values, .values_out = values)));
    const uint32_t *const order = stable_order(t, t->type, keys, n, false);
    expect_items(t, "values", values, order, n);
    expect_items(t, "keys", both, reordered(t, t->type, keys, order, n), n);
}

static const conformance_case cases[] = {
    {"sort/distributions", sorts_every_shape, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"sort/long-pairs", long_pairs_are_stable, ANY_SETTING, TYPES(AW_U32)},
};
SUITE(sort_bucket, cases);
