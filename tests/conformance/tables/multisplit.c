#include "fixtures.h"

static aw_function remainder_by(int64_t divisor)
{
    return aw_bind(aw_expr("(a + (long)i) % divisor"), "divisor", aw_i64(divisor));
}

static void expect_split(trial *t, uint64_t n, uint32_t buckets, bool with_offsets, bool in_place)
{
    const int32_t *const signed_items = random_items(t, AW_I32, n, ANY_BITS);
    int32_t *const items = host_items(t, AW_I32, n);
    uint32_t *const numbers = host_items(t, AW_U32, n);
    uint64_t *const starts = host_items(t, AW_U64, buckets + 1);
    for (uint64_t i = 0; i < n; i++) {
        items[i] = signed_items[i] & INT32_MAX;
        numbers[i] = (uint32_t)(((uint64_t)items[i] + i) % buckets);
        starts[numbers[i] + 1]++;
    }
    for (uint32_t bucket = 0; bucket < buckets; bucket++)
        starts[bucket + 1] += starts[bucket];

    const aw_view in = device_items(t, AW_I32, items, n);
    const aw_view out = in_place ? in : device_items_at(t, AW_I32, NULL, n + 1, 3);
    const aw_view offsets = device_output(t, AW_U64, buckets + 2);
    expect_ok(t, aw_multisplit(t->aw, in, out, buckets, remainder_by(buckets),
                               with_offsets ? AW_MULTISPLIT(.offsets = offsets) : NULL));
    const uint32_t *const order = stable_order(t, AW_U32, numbers, n, false);
    expect_items(t, "out", out, reordered(t, AW_I32, items, order, n), n);
    expect_items(t, "offsets", offsets, starts, with_offsets ? buckets + 1 : 0);
}

static void few_buckets(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_split(t, n, 32, false, false);
    expect_split(t, long_length(t), 1, false, false);
    expect_split(t, long_length(t), 256, false, false);
}

static void many_buckets_with_offsets(trial *t)
{
    expect_split(t, 0, 257, true, false);
    expect_split(t, 100, 257, true, false);
    expect_split(t, long_length(t), 65536, true, true);
}

static void bad_buckets_are_errors(trial *t)
{
    const uint64_t n = long_length(t);
    const aw_view out = device_output(t, AW_I32, n);
    int32_t *const items = host_items(t, AW_I32, n);
    expect_ok(t, aw_multisplit(t->aw, device_items(t, AW_I32, items, n), out, 32, remainder_by(33),
                               NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "aw_multisplit: the result of `bucket`");
    items[0] = -1;
    const aw_view in = device_items(t, AW_I32, items, n);
    expect_ok(t, aw_multisplit(t->aw, in, out, 256, remainder_by(256), NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "aw_multisplit: the result of `bucket`");
    download(t, out);

    expect_error(t, aw_multisplit(t->aw, in, out, 0, remainder_by(1), NULL), AW_ERROR_ARGUMENT,
                 "buckets: is 0");
    expect_error(t,
                 aw_multisplit(t->aw, in, out, 8, remainder_by(8),
                               AW_MULTISPLIT(.offsets = device_output(t, AW_U32, 8))),
                 AW_ERROR_SIZE, "offsets: needs 9 items");
}

static const conformance_case cases[] = {
    {"multisplit/few-buckets", few_buckets, FIRST_SETTING},
    {"multisplit/offsets", many_buckets_with_offsets, ANY_SETTING},
    {"multisplit/bad-buckets", bad_buckets_are_errors, FIRST_SETTING},
};
SUITE(multisplit, cases);
