/* Segments of one length, which take routes of their own. */
#include "layouts.h"

/* Lengths round every size of packet, team, step and tile. */
static const uint32_t lengths[] = {1,   2,   3,    4,    7,    8,    16,   17,    33,   64,
                                   130, 255, 1000, 1025, 4096, 4099, 9001, 20011, 40960};

static uint64_t segments_for(const trial *t, uint64_t length)
{
    return long_length(t) / (length < 100 ? 8 : 1) / length;
}

static void sum_segments(trial *t, uint64_t count, uint64_t length)
{
    const uint64_t n = count * length;
    const void *const items = random_items(t, t->type, n + 3, ANY_BITS);
    uint32_t *const sums = host_items(t, AW_U32, count);
    for (uint64_t i = 0; i < n; i++)
        sums[i / length] += (uint32_t)number_at(t->type, items, i);
    const aw_view in = device_items_at(t, t->type, items, n + 3, length % 5 == 0);
    const aw_view out = device_output(t, AW_U32, count + 2);
    expect_launches(t, length < 10 ? 1 : launches_of_a_sum(t),
                    aw_segmented_reduce(t->aw, in, aw_even_offsets(count, length), out, NULL));
    expect_items(t, "sums", out, sums, count);
}

static void sums(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        sum_segments(t, segments_for(t, lengths[i]), lengths[i]);
    for (uint64_t count = 1; count <= 3; count++)
        sum_segments(t, count, long_length(t) / count);
}

/* Offsets from `first` on, of which the device says that all but the last two are in use. */
static aw_view cut_offsets(trial *t, uint64_t first, uint64_t count, uint64_t length)
{
    const aw_view all = aw_counting(AW_I32, (int64_t)first, (count + 2) * length + 1);
    return aw_take(aw_stride(all, length), device_items(t, AW_U64, (uint64_t[]){count + 1}, 1));
}

/* Composes maps, which shows the order of operands and any that is not from the input. */
static void compose_segments(trial *t, bool scans, uint64_t count, uint64_t length)
{
    enum { FIRST = 5 };
    const uint64_t n = FIRST + (count + 2) * length;
    const affine init = {3, 7}, *const maps = random_affines(t, n);
    affine *const expected = guard_items(t, affine_type(), n);
    for (uint64_t k = 0, i = FIRST; k < count; k++) {
        affine sum = init;
        for (const uint64_t end = i + length; i < end; i++) {
            if (scans)
                expected[i] = sum;
            sum = compose(sum, maps[i]);
        }
        if (!scans)
            expected[k] = sum;
    }
    const aw_view flag = device_items(t, AW_U32, (uint32_t[]){0}, 1);
    const aw_view in = device_items(t, affine_type(), maps, n);
    const aw_view out = device_output(t, affine_type(), n);
    const aw_view offsets = cut_offsets(t, FIRST, count, length);
    const aw_view first = aw_host_const(affine_type(), &init, 1);
    const aw_function op = compose_function(flag);
    expect_ok(
        t, scans ? aw_segmented_scan(t->aw, in, offsets, out,
                                     AW_SEGMENTED_SCAN(.op = op, .init = first, .exclusive = true))
                 : aw_segmented_reduce(t->aw, in, offsets, out,
                                       AW_SEGMENTED_REDUCE(.op = op, .init = first)));
    expect_items(t, "compositions", out, expected, n);
    expect_number(t, "the flag for an operand from outside the input", flag, 0);
}

static void compose_lengths(trial *t, bool scans)
{
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (lengths[i] % 2)
            compose_segments(t, scans, segments_for(t, lengths[i]), lengths[i]);
    compose_segments(t, scans, 1, long_length(t));
}

static void reduce_in_order(trial *t)
{
    compose_lengths(t, false);
}

static void scan_in_order(trial *t)
{
    compose_lengths(t, true);
}

static void scan_in_place(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint64_t length = lengths[i], count = segments_for(t, length), n = count * length;
        uint32_t *const items = random_items(t, AW_U32, n + 3, ANY_BITS);
        const aw_view both = device_items(t, AW_U32, items, n + 3);
        for (uint64_t k = 0; k < n; k++)
            items[k] += k % length ? items[k - 1] : 0;
        expect_launches(t, launches_of_a_sum(t),
                        aw_segmented_scan(t->aw, both, aw_even_offsets(count, length), both, NULL));
        expect_items(t, "sums", both, items, n + 3);
    }
}

static void large_structs(trial *t)
{
    enum { WORDS = 33 };
    const aw_type type = words_type(WORDS);
    const uint64_t n = long_length(t) / 20;
    const uint32_t *const words = random_items(t, type, n, ANY_BITS);
    const aw_view in = device_items(t, type, words, n);
    for (uint64_t length = 3; length <= n; length *= 11) {
        const uint64_t count = n / length;
        uint32_t *const sums = host_items(t, type, count);
        for (uint64_t i = 0; i < count * length * WORDS; i++)
            sums[i / WORDS / length * WORDS + i % WORDS] += words[i];
        const aw_view out = device_output(t, type, count);
        expect_ok(t, aw_segmented_reduce(t->aw, in, aw_even_offsets(count, length), out, NULL));
        expect_items(t, "sums", out, sums, count);
    }
}

/* The order that sorts each of `count` segments from `first` on, among `n` items. */
static uint32_t *even_order(trial *t, const void *keys, uint64_t n, uint64_t first, uint64_t count,
                            uint64_t length, bool descending)
{
    const uint32_t *const overall = stable_order(t, t->type, keys, n, descending);
    uint32_t *const order = index_items(t, n), *const placed = host_items(t, AW_U32, count);
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t segment = (overall[i] - first) / length;
        if (overall[i] >= first && segment < count)
            order[first + segment * length + placed[segment]++] = overall[i];
    }
    return order;
}

static void sort_keys(trial *t)
{
    enum { FITS_ANY_TILE = 1000 };
    static const uint32_t fewer[] = {1, 8, 17, 255, 1000, 4096, 20011};
    for (size_t i = 0; i < COUNT_OF(fewer); i++) {
        const uint64_t length = fewer[i], count = segments_for(t, length);
        const uint64_t n = count * length + 3;
        const void *const keys = random_items(t, t->type, n, ANY_BITS);
        const uint32_t *const order = even_order(t, keys, n, 0, count, length, false);
        const aw_view both = device_items(t, t->type, keys, n);
        expect_launches(t, length <= FITS_ANY_TILE ? 1 : UINT64_MAX,
                        aw_segmented_sort(t->aw, both, aw_even_offsets(count, length), both, NULL));
        expect_items(t, "keys", both, reordered(t, t->type, keys, order, n), n);
    }
}

static void sort_pairs_of(trial *t, aw_type value_type, uint64_t count, uint64_t length)
{
    enum { FIRST = 5 };
    const uint64_t n = FIRST + (count + 2) * length;
    const void *const keys = random_items(t, t->type, n, AWKWARD);
    const void *const values = random_items(t, value_type, n, ANY_BITS);
    const uint32_t *const order = even_order(t, keys, n, FIRST, count, length, true);
    const aw_view both = device_items(t, t->type, keys, n);
    const aw_view moved = device_items(t, value_type, values, n);
    expect_ok(t, aw_segmented_sort(t->aw, both, cut_offsets(t, FIRST, count, length), both,
                                   AW_SEGMENTED_SORT(.descending = true, .values_in = moved,
                                                     .values_out = moved)));
    expect_items(t, "keys", both, reordered(t, t->type, keys, order, n), n);
    expect_items(t, "values", moved, reordered(t, value_type, values, order, n), n);
}

static void sort_pairs(trial *t)
{
    for (uint64_t length = 6; length < long_length(t) / 3; length *= 9)
        sort_pairs_of(t, AW_U32, segments_for(t, length) / 2, length);
}

static void sort_large_values(trial *t)
{
    for (uint64_t length = 70; length < long_length(t) / 10; length *= 70)
        sort_pairs_of(t, words_type(33), 3, length);
}

/* These are even too, but the device has to find what is wrong with them. */
static void bad_offsets(trial *t)
{
    const aw_view in = device_output(t, AW_U32, 300), out = device_output(t, AW_U32, 300);
    const aw_view past_the_end = aw_even_offsets(43, 7);
    const aw_view wrapping = aw_stride(aw_counting(AW_U8, 0, 300), 13);
    expect_ok(t, aw_segmented_reduce(t->aw, in, past_the_end, out, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
    expect_ok(t, aw_segmented_reduce(t->aw, in, wrapping, out, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
    download(t, out);
}

static const conformance_case cases[] = {
    {"even-reduce/sums", sums, EVERY_SETTING, TYPES(AW_U32)},
    {"even-reduce/order", reduce_in_order, EVERY_SETTING},
    {"even-reduce/large-struct", large_structs, ANY_SETTING},
    {"even-reduce/bad-offsets", bad_offsets, FIRST_SETTING},
    {"even-scan/in-place", scan_in_place, ANY_SETTING},
    {"even-scan/order", scan_in_order, ANY_SETTING},
    {"even-sort/keys", sort_keys, EVERY_SETTING, TYPES(AW_U32, AW_I8)},
    {"even-sort/pairs", sort_pairs, ANY_SETTING, TYPES(AW_F64)},
    {"even-sort/large-values", sort_large_values, ANY_SETTING, TYPES(AW_I16)},
};
SUITE(even_segments, cases);
