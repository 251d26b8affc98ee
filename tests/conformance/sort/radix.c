#include "fixtures.h"

#include <string.h>

static void expect_sorted_keys(trial *t, const void *keys, uint64_t n, bool descending,
                               bool in_place)
{
    const aw_view in = device_items(t, t->type, keys, n);
    const aw_view out = in_place ? in : device_items_at(t, t->type, NULL, n + 1, 3);
    expect_ok(t, aw_sort(t->aw, in, out, AW_SORT(.descending = descending)));
    const uint32_t *const order = stable_order(t, t->type, keys, n, descending);
    expect_items(t, "keys", out, reordered(t, t->type, keys, order, n), n);
}

static void keys_alone(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_sorted_keys(t, random_items(t, t->type, n, ANY_BITS), n, false, n % 2);
    const uint64_t n = long_length(t);
    expect_sorted_keys(t, random_items(t, t->type, n, AWKWARD), n, false, false);
}

static void keys_descending(trial *t)
{
    const uint64_t n = long_length(t);
    expect_sorted_keys(t, random_items(t, t->type, n, ANY_BITS), n, true, true);
    expect_sorted_keys(t, random_items(t, t->type, n, AWKWARD), n, true, false);
}

/* Sorts pairs in place, with each key's index as its value. */
static void expect_order(trial *t, aw_type type, const void *keys, uint64_t n,
                         aw_sort_options options, const uint32_t *order)
{
    const aw_view both = device_items(t, type, keys, n);
    options.size = sizeof options;
    options.values_in = options.values_out = device_items(t, AW_U32, index_items(t, n), n);
    expect_ok(t, aw_sort(t->aw, both, both, &options));
    expect_items(t, "values", options.values_out, order, n);
    expect_items(t, "keys", both, reordered(t, type, keys, order, n), n);
}

static void pairs_are_stable(trial *t)
{
    const bool descending = is_signed(t->type);
    FOR_EACH_LENGTH(t, n) {
        const void *const keys = random_items(t, t->type, n, n % 3 ? AWKWARD : ANY_BITS);
        expect_order(t, t->type, keys, n, (aw_sort_options){.descending = descending},
                     stable_order(t, t->type, keys, n, descending));
    }
}

/* In local memory such a pair has 12 bytes, so every other 64-bit member is not aligned. */
static void pairs_of_unlike_sizes(trial *t)
{
    const aw_type value = aw_type_size(t->type) == sizeof(uint64_t) ? AW_U32 : AW_U64;
    const uint64_t n = long_length(t);
    const void *const keys = random_items(t, t->type, n, ANY_BITS);
    const void *const values = random_items(t, value, n, ANY_BITS);
    const aw_view own_keys = device_items(t, t->type, keys, n);
    const aw_view own_values = device_items(t, value, values, n);
    expect_ok(t, aw_sort(t->aw, own_keys, own_keys,
                         AW_SORT(.values_in = own_values, .values_out = own_values)));
    const uint32_t *const order = stable_order(t, t->type, keys, n, false);
    expect_items(t, "keys", own_keys, reordered(t, t->type, keys, order, n), n);
    expect_items(t, "values", own_values, reordered(t, value, values, order, n), n);
}

static void padding_does_not_compete(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const keys = memset(host_items(t, AW_U32, n), UINT8_MAX, n * sizeof(uint32_t));
        expect_order(t, AW_U32, keys, n, (aw_sort_options){0}, index_items(t, n));
    }
}

static void known_orders(trial *t)
{
    expect_order(t, AW_F32, (const float[]){0.0F, -0.0F, 0.0F, -0.0F}, 4, (aw_sort_options){0},
                 (const uint32_t[]){0, 1, 2, 3});
    expect_order(t, AW_I32, (const int32_t[]){1, 2, 1, 2, INT32_MIN}, 5,
                 (aw_sort_options){.descending = true}, (const uint32_t[]){1, 3, 0, 2, 4});
}

static void bit_ranges(trial *t)
{
    static const uint32_t ranges[][2] = {{0, 0}, {32, 64}, {5, 6}, {3, 22}, {64, 64}};
    const uint64_t n = long_length(t) / 4;
    const uint64_t *const keys = random_items(t, AW_U64, n, ANY_BITS);
    uint64_t *const fields = host_items(t, AW_U64, n);
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        const uint32_t begin = ranges[r][0], end = ranges[r][1];
        for (uint64_t i = 0; i < n; i++)
            fields[i] = begin == end ? 0 : keys[i] << (64 - end) >> (64 - end + begin);
        expect_order(t, AW_U64, keys, n, (aw_sort_options){.bits = aw_bits(begin, end)},
                     stable_order(t, AW_U64, fields, n, false));
    }
}

/* Sorts by the bits from `begin` up, into other memory, with each key's index as its value. */
static void expect_order_apart(trial *t, const uint64_t *keys, uint64_t n, uint32_t begin)
{
    uint64_t *const fields = host_items(t, AW_U64, n);
    for (uint64_t i = 0; i < n; i++)
        fields[i] = keys[i] >> begin;
    const uint32_t *const order = stable_order(t, AW_U64, fields, n, false);
    const aw_view out = device_items(t, AW_U64, NULL, n),
                  indices = device_items(t, AW_U32, NULL, n);
    expect_ok(t, aw_sort(t->aw, device_items(t, AW_U64, keys, n), out,
                         AW_SORT(.bits = aw_bits(begin, 64), .indices = indices)));
    expect_items(t, "indices", indices, order, n);
    expect_items(t, "keys", out, reordered(t, AW_U64, keys, order, n), n);
}

/* Few keys are sorted by counting, as one tile or as interleaved runs, at lengths that depend on
 * the device. Each method spans more than a step of this ladder. */
static void every_method_is_stable(trial *t)
{
    for (uint64_t n = 1; n <= long_length(t) / 4; n += n / 2 + 1) {
        expect_order_apart(t, random_items(t, AW_U64, n, ANY_BITS), n, 58);
        expect_order_apart(t, random_items(t, AW_U64, n, AWKWARD), n, 0);
    }
}

/* FOR_EACH_LENGTH() meets the edges of those methods' tiles. These are of the passes' tiles. */
static void passes_end_at_any_place(trial *t)
{
    const uint64_t n = long_length(t);
    const uint64_t *const keys = random_items(t, AW_U64, n, ANY_BITS);
    expect_order_apart(t, keys, n, 48);
    const uint64_t edge = (n - 1) / t->tile_items * t->tile_items;
    if (edge == 0)
        skip_trial(t, "lengths are limited");
    for (uint64_t length = edge - 1; length <= edge + 1; length++)
        expect_order_apart(t, keys, length, 48);
}

/* Given enough of them, pairs that make one word lie joined between some passes. */
static void joined_pairs_take_any_passes(trial *t)
{
    const uint64_t wanted = long_length(t) * (t->device.device_class == AW_DEVICE_CPU ? 1 : 3);
    const uint64_t n = wanted < t->max_length ? wanted : t->max_length;
    const uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
    uint32_t *const fields = host_items(t, AW_U32, n);
    for (uint32_t begin = 0; begin < 32; begin += 8) {
        for (uint64_t i = 0; i < n; i++)
            fields[i] = keys[i] >> begin;
        const uint32_t *const order = stable_order(t, AW_U32, fields, n, false);
        expect_order(t, AW_U32, keys, n, (aw_sort_options){.bits = aw_bits(begin, 32)}, order);

        const aw_view out = device_output(t, AW_U32, n), values = device_output(t, AW_U32, n);
        expect_ok(t, aw_sort(t->aw, device_items(t, AW_U32, keys, n), out,
                             AW_SORT(.bits = aw_bits(begin, 32),
                                     .values_in = device_items(t, AW_U32, index_items(t, n), n),
                                     .values_out = values)));
        expect_items(t, "values", values, order, n);
        expect_items(t, "keys", out, reordered(t, AW_U32, keys, order, n), n);
    }
}

/* Any passes drop out; or in place and off the single-pass path, pairs of them. */
static void constant_digits_are_skipped(trial *t)
{
    static const uint64_t varying[] = {0, 0x100, 0xff00000000ff00, 0x10001000100, 0xffffffffff00};
    const uint64_t n = long_length(t) / 5;
    uint64_t *const keys = host_items(t, AW_U64, n);
    for (size_t v = 0; v < COUNT_OF(varying); v++) {
        for (uint64_t i = 0; i < n; i++)
            keys[i] = 0x123456789abcdef ^ (random_bits(&t->random) & varying[v]);
        keys[n - 1] ^= (uint64_t)(v % 2) << 63;
        expect_order_apart(t, keys, n, 0);
        expect_order_apart(t, keys, n, 8);
        expect_order(t, AW_U64, keys, n, (aw_sort_options){0},
                     stable_order(t, AW_U64, keys, n, false));
    }
}

/* The kernels fit their tiles to the length that they find, down to a sort in one work-group. */
static void passes_take_any_device_length(trial *t)
{
    const bool has_phases =
        t->device.path == AW_PATH_SINGLE_PASS &&
        (t->device.backend == AW_BACKEND_NVIDIA || t->device.backend == AW_BACKEND_AMD);
    const uint64_t capacity = long_length(t);
    const uint32_t *const keys = random_items(t, AW_U32, capacity, ANY_BITS);
    const aw_view in = device_items(t, AW_U32, keys, capacity),
                  values = device_items(t, AW_U32, index_items(t, capacity), capacity);
    for (uint64_t n = 0; n <= capacity; n = 3 * n + 2) {
        const aw_view count = device_items(t, AW_U64, &n, 1);
        const aw_view out = device_output(t, AW_U32, capacity),
                      moved = device_output(t, AW_U32, capacity);
        expect_launches(t, has_phases ? 1 : 17,
                        aw_sort(t->aw, aw_take(in, count), out,
                                AW_SORT(.values_in = aw_take(values, count), .values_out = moved)));
        const uint32_t *const order = stable_order(t, AW_U32, keys, n, false);
        expect_items(t, "values", moved, order, n);
        expect_items(t, "keys", out, reordered(t, AW_U32, keys, order, n), n);
    }
}

static void carry_words(trial *t, uint32_t words)
{
    const aw_type type = words_type(words);
    const uint64_t n = long_length(t) / 8;
    const void *const keys = random_items(t, AW_U16, n, ANY_BITS);
    const void *const values = random_items(t, type, n, ANY_BITS);
    const aw_view both = device_items(t, type, values, n);
    expect_ok(t, aw_sort(t->aw, device_items(t, AW_U16, keys, n), aw_discard(AW_U16, n),
                         AW_SORT(.values_in = both, .values_out = both)));
    expect_items(t, "values", both,
                 reordered(t, type, values, stable_order(t, AW_U16, keys, n, false), n), n);
}

static void short_sorts_name_their_method(trial *t)
{
    const aw_view keys = device_items(t, AW_U32, random_items(t, AW_U32, 50, ANY_BITS), 50);
    const aw_view method = device_output(t, AW_U8, 1);
    expect_ok(t, aw_sort(t->aw, keys, keys, AW_SORT(.method = method)));
    const bool has_lanes = t->device.path != AW_PATH_SERIAL && t->device.max_group_size > 1;
    expect_number(t, "method", method, has_lanes ? AW_SORT_BY_TILES : AW_SORT_BY_DIGITS);
    expect_ok(t, aw_sort(t->aw, keys, keys, AW_SORT(.bits = aw_bits(3, 3), .method = method)));
    expect_number(t, "method", method, AW_SORT_BY_COPYING);
    expect_ok(t, aw_sort(t->aw, keys, keys, AW_SORT(.less = aw_expr("a < b"), .method = method)));
    expect_number(t, "method", method, AW_SORT_BY_MERGING);
    expect_error(t, aw_sort(t->aw, keys, keys, AW_SORT(.method = device_output(t, AW_F32, 1))),
                 AW_ERROR_TYPE, "method");
}

static void struct_values(trial *t)
{
    carry_words(t, 3);
    carry_words(t, 33);
}

static void output_overlaps_input(trial *t)
{
    const uint64_t n = long_length(t), shift = 1001;
    char *const items = random_items(t, t->type, n + shift, ANY_BITS);
    const aw_view all = device_items(t, t->type, items, n + shift);
    expect_ok(t, aw_sort(t->aw, aw_slice(all, 0, n), aw_slice(all, shift, n), NULL));
    const size_t size = aw_type_size(t->type);
    memcpy(items + shift * size,
           reordered(t, t->type, items, stable_order(t, t->type, items, n, false), n), n * size);
    expect_items(t, "keys", all, items, n + shift);
}

static const conformance_case cases[] = {
    {"sort/keys", keys_alone, EVERY_SETTING, ALL_SCALARS},
    {"sort/descending", keys_descending, ANY_SETTING, TYPES(AW_U32, AW_F64, AW_I8)},
    {"sort/pairs", pairs_are_stable, EVERY_SETTING, TYPES(AW_U32, AW_F32, AW_I64)},
    {"sort/unlike-sizes", pairs_of_unlike_sizes, ANY_SETTING, TYPES(AW_U64, AW_U32)},
    {"sort/padding", padding_does_not_compete, EVERY_SETTING},
    {"sort/known", known_orders, ANY_SETTING},
    {"sort/bits", bit_ranges, ANY_SETTING},
    {"sort/few", every_method_is_stable, EVERY_SETTING},
    {"sort/tile-edges", passes_end_at_any_place, EVERY_SETTING},
    {"sort/joined-pairs", joined_pairs_take_any_passes, EVERY_SETTING},
    {"sort/constant-digits", constant_digits_are_skipped, EVERY_SETTING},
    {"sort/device-length", passes_take_any_device_length, EVERY_SETTING},
    {"sort/method", short_sorts_name_their_method, FIRST_SETTING},
    {"sort/struct-values", struct_values, ANY_SETTING},
    {"sort/overlap", output_overlaps_input, ANY_SETTING, TYPES(AW_U32, AW_U8)},
};
SUITE(sort_radix, cases);
