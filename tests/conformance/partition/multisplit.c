#include "fixtures.h"
#include "formulas.h"

static aw_function remainder_by(int64_t divisor)
{
    return aw_bind(aw_expr("(a + (long)i) % divisor"), "divisor", aw_i64(divisor));
}

enum { OFFSETS = 1, IN_PLACE = 2, NO_INDEX = 4 };

static void expect_split(trial *t, uint64_t n, uint32_t buckets, unsigned traits)
{
    const bool with_offsets = traits & OFFSETS;
    const int32_t *const signed_items = random_items(t, AW_I32, n, ANY_BITS);
    int32_t *const items = host_items(t, AW_I32, n);
    uint32_t *const numbers = host_items(t, AW_U32, n);
    uint64_t *const starts = host_items(t, AW_U64, buckets + 1);
    for (uint64_t i = 0; i < n; i++) {
        items[i] = signed_items[i] & INT32_MAX;
        numbers[i] = (uint32_t)(((uint64_t)items[i] + (traits & NO_INDEX ? 0 : i)) % buckets);
        starts[numbers[i] + 1]++;
    }
    for (uint32_t bucket = 0; bucket < buckets; bucket++)
        starts[bucket + 1] += starts[bucket];

    const aw_view in = device_items(t, AW_I32, items, n);
    const aw_view out = traits & IN_PLACE ? in : device_items_at(t, AW_I32, NULL, n + 1, 3);
    const aw_view offsets = device_output(t, AW_U64, buckets + 2);
    const aw_function bucket = traits & NO_INDEX
                                   ? aw_bind(aw_expr("a % divisor"), "divisor", aw_i64(buckets))
                                   : remainder_by(buckets);
    expect_ok(t, aw_multisplit(t->aw, in, out, buckets, bucket,
                               with_offsets ? AW_MULTISPLIT(.offsets = offsets) : NULL));
    const uint32_t *const order = stable_order(t, AW_U32, numbers, n, false);
    expect_items(t, "out", out, reordered(t, AW_I32, items, order, n), n);
    expect_items(t, "offsets", offsets, starts, with_offsets ? buckets + 1 : 0);
}

static void few_buckets(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_split(t, n, n % 2 ? 32 : 17, OFFSETS);
}

static void fewest_and_most_buckets_of_one_pass(trial *t)
{
    expect_split(t, 100, 256, OFFSETS | IN_PLACE);
    expect_split(t, long_length(t), 1, 0);
    expect_split(t, 2 * long_length(t), 256, OFFSETS | IN_PLACE);
}

static void short_inputs_take_few_launches(trial *t)
{
    const aw_view items = device_items(t, AW_I32, (const int32_t[]){2, 0, 1, 5}, 4);
    const bool works_alone = t->device.path == AW_PATH_SERIAL || t->device.max_group_size == 1;
    expect_launches(t, works_alone ? 4 : 1,
                    aw_multisplit(t->aw, items, items, 3, remainder_by(3), NULL));
    expect_items(t, "items", items, (const int32_t[]){1, 0, 2, 5}, 4);

    const uint64_t n = 3 * t->tile_items;
    expect_launches(t, works_alone ? 4 : 2,
                    aw_multisplit(t->aw, aw_counting(AW_I32, 0, n), device_output(t, AW_I32, n), 3,
                                  remainder_by(3), NULL));
    const aw_view spread = device_items(t, AW_I32, (const int32_t[]){999, 255, 254, 997}, 4);
    /* A lone work-item has too short a tile for so many buckets, and sorts. */
    expect_launches(t, works_alone ? 6 : 1,
                    aw_multisplit(t->aw, spread, spread, 1000, remainder_by(1000), NULL));
    expect_items(t, "spread", spread, (const int32_t[]){997, 255, 254, 999}, 4);
}

static void buckets_past_a_byte(trial *t)
{
    expect_split(t, 0, 257, OFFSETS | IN_PLACE);
    expect_split(t, long_length(t) / 10, 500, OFFSETS);
    expect_split(t, 2 * long_length(t), 300, IN_PLACE);
}

static void many_buckets(trial *t)
{
    expect_split(t, long_length(t), 1025, OFFSETS | IN_PLACE);
    expect_split(t, long_length(t), 65536, OFFSETS | IN_PLACE);
    expect_split(t, long_length(t), 3000, 0);
    expect_split(t, 0, 1025, OFFSETS | IN_PLACE);
}

/* Only a long input takes two passes, and only if its buckets do not depend on the index. */
static void many_buckets_of_long_inputs(trial *t)
{
    expect_split(t, 1, 200, NO_INDEX);
    const uint64_t n = 70 * t->tile_items + 5;
    expect_split(t, n, 2049, NO_INDEX | OFFSETS | IN_PLACE);
    expect_split(t, n, 65536, NO_INDEX);
    expect_split(t, n, 2049, 0);

    const aw_view out = device_blank(t, AW_U32, n);
    const aw_function through_macro = aw_helpers(aw_expr("PARITY * 2048"), "#define PARITY i % 2");
    expect_ok(t, aw_multisplit(t->aw, aw_counting(AW_U32, 0, n), out, 2049, through_macro, NULL));
    expect_formula(t, "out", out, n, "2 * (i % n) + i / n", (n + 1) / 2);
}

static void pairs_with_length_on_the_device(trial *t)
{
    const aw_view keys = device_items(t, AW_U32, (const uint32_t[]){5, 4, 3, 2, 1, 0}, 6);
    const aw_view first_five = aw_take(aw_zip(keys, aw_counting(AW_U64, 10, 6)),
                                       device_items(t, AW_U32, &(uint32_t){5}, 1));
    const aw_view split_keys = device_output(t, AW_U32, 6), values = device_output(t, AW_U64, 6);
    expect_ok(t, aw_multisplit(t->aw, first_five, aw_zip(split_keys, values), 3,
                               aw_expr("a.s0 % 3"), NULL));
    expect_items(t, "keys", split_keys, (const uint32_t[]){3, 4, 1, 5, 2}, 5);
    expect_items(t, "values", values, (const uint64_t[]){12, 11, 14, 10, 13}, 5);
}

static void expect_bad_bucket(trial *t, int32_t first, uint32_t buckets, int64_t divisor)
{
    const uint64_t n = long_length(t);
    int32_t *const items = host_items(t, AW_I32, n);
    items[0] = first;
    const aw_view in_place = device_items(t, AW_I32, items, n);
    expect_ok(t, aw_multisplit(t->aw, in_place, in_place, buckets, remainder_by(divisor), NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "aw_multisplit: the result of `bucket`");
    download(t, in_place);
}

static void bad_buckets_are_errors(trial *t)
{
    expect_bad_bucket(t, 0, 200, 201);
    expect_bad_bucket(t, 0, 256, 257);
    expect_bad_bucket(t, -1, 256, 256);
    expect_bad_bucket(t, 0, 3000, 3001);
    expect_bad_bucket(t, -1, 3000, 3000);

    const aw_view in = device_output(t, AW_I32, 9), out = device_output(t, AW_I32, 9);
    expect_error(t, aw_multisplit(t->aw, in, out, 0, remainder_by(1), NULL), AW_ERROR_ARGUMENT,
                 "buckets: is 0");
    expect_error(t,
                 aw_multisplit(t->aw, in, out, 8, remainder_by(8),
                               AW_MULTISPLIT(.offsets = device_output(t, AW_U32, 8))),
                 AW_ERROR_SIZE, "offsets: needs 9 items");
}

static void past_32_bit_counts(trial *t)
{
    const uint64_t half = (UINT64_C(1) << 31) + 3, n = 2 * half;
    const aw_view in = device_blank(t, AW_U8, n), out = device_blank(t, AW_U8, n);
    const aw_view offsets = device_output(t, AW_U64, 3);
    fill_by_formula(t, in, "i % 251", n);
    expect_ok(
        t, aw_multisplit(t->aw, in, out, 2, aw_expr("i % 2"), AW_MULTISPLIT(.offsets = offsets)));
    expect_formula(t, "out", out, n, "(2 * (i % n) + i / n) % 251", half);
    expect_items(t, "offsets", offsets, (const uint64_t[]){0, half, n}, 3);
}

static const conformance_case cases[] = {
    {"multisplit/few-buckets", few_buckets, EVERY_SETTING},
    {"multisplit/1-and-256", fewest_and_most_buckets_of_one_pass, ANY_SETTING},
    {"multisplit/launches", short_inputs_take_few_launches, EVERY_SETTING},
    {"multisplit/past-a-byte", buckets_past_a_byte, EVERY_SETTING},
    {"multisplit/many-buckets", many_buckets, FIRST_SETTING},
    {"multisplit/two-passes", many_buckets_of_long_inputs, EVERY_SETTING},
    {"multisplit/pairs", pairs_with_length_on_the_device, FIRST_SETTING},
    {"multisplit/bad-buckets", bad_buckets_are_errors, FIRST_SETTING},
    {"multisplit/large", past_32_bit_counts, LARGE},
};
SUITE(multisplit, cases);
