#include "sorted.h"

static void comparator_is_stable(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const keys = random_items(t, AW_U32, n, n % 3 ? AWKWARD : ANY_BITS);
        const aw_view both = device_items(t, AW_U32, keys, n),
                      indices = device_output(t, AW_U32, n);
        expect_ok(t, aw_sort(t->aw, both, both,
                             AW_SORT(.less = fickle_less(NO_CHAOS), .indices = indices)));
        const uint32_t *const order = stable_order(t, AW_U32, keys, n, false);
        expect_items(t, "indices", indices, order, n);
        expect_items(t, "keys", both, reordered(t, AW_U32, keys, order, n), n);
    }
}

/* Keys that differ only in the bits that the comparator ignores must keep their order. */
static void expect_coarsely_sorted(trial *t, const uint32_t *keys, uint64_t n)
{
    uint32_t *const coarse = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++)
        coarse[i] = keys[i] >> 20;
    const aw_view out = device_items_at(t, AW_U32, NULL, n + 1, 3);
    expect_ok(t, aw_sort(t->aw, device_items(t, AW_U32, keys, n), out,
                         AW_SORT(.less = aw_expr("a >> 20 < b >> 20"), .descending = true)));
    expect_items(t, "keys", out,
                 reordered(t, AW_U32, keys, stable_order(t, AW_U32, coarse, n, true), n), n);
}

static void comparator_descending(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_coarsely_sorted(t, random_items(t, AW_U32, n, ANY_BITS), n);
    const uint64_t n = long_length(t);
    expect_coarsely_sorted(t, sorted_keys(t, AW_U32, n, 0, false), n);
    expect_coarsely_sorted(t, sorted_keys(t, AW_U32, n, 0, true), n);
}

static void comparator_sees_only_input(trial *t)
{
    const aw_view flag = device_items(t, AW_U32, &(uint32_t){0}, 1);
    const aw_function less = with_flag(
        aw_body("if ((a & 255) != 77 || (b & 255) != 77) RAISE(flag); return a < b;"), flag);
    FOR_EACH_LENGTH(t, n) {
        uint64_t *const keys = random_items(t, AW_U64, n + 9, ANY_BITS);
        for (uint64_t i = 0; i < n; i++)
            keys[i] = keys[i] << 8 | 77;
        const aw_view all = device_items(t, AW_U64, keys, n + 9);
        expect_ok(t, aw_sort(t->aw, aw_take(all, device_items(t, AW_U64, &n, 1)), all,
                             AW_SORT(.less = less)));
        expect_items(t, "keys", all,
                     reordered(t, AW_U64, keys, stable_order(t, AW_U64, keys, n, false), n), n);
    }
    expect_number(t, "the flag", flag, 0);
}

/* A short sort takes its tiles' length from the input's. Pairs this wide are sorted by their places
 * in the tile. */
static void comparator_of_wide_pairs(trial *t)
{
    enum { WORDS = 3 };
    const aw_type type = words_type(WORDS);
    for (uint64_t n = 1; n <= long_length(t) / 4; n += n / 2 + 1) {
        const uint32_t *const keys = random_items(t, type, n, ANY_BITS);
        const void *const values = random_items(t, type, n, ANY_BITS);
        uint32_t *const coarse = host_items(t, AW_U32, n);
        for (uint64_t i = 0; i < n; i++)
            coarse[i] = keys[i * WORDS + 1] >> 22;
        const aw_view both = device_items(t, type, keys, n), out = device_output(t, type, n);
        expect_ok(
            t, aw_sort(t->aw, both, both,
                       AW_SORT(.less = aw_expr("a.word[1] >> 22 < b.word[1] >> 22"),
                               .values_in = device_items(t, type, values, n), .values_out = out)));
        const uint32_t *const order = stable_order(t, AW_U32, coarse, n, false);
        expect_items(t, "keys", both, reordered(t, type, keys, order, n), n);
        expect_items(t, "values", out, reordered(t, type, values, order, n), n);
    }
}

/* The stable order by `major` and then `minor`. */
static uint32_t *order_by_two(trial *t, aw_type major_type, const void *major, aw_type minor_type,
                              const void *minor, uint64_t n, bool major_descends,
                              bool minor_descends)
{
    const uint32_t *const by_minor = stable_order(t, minor_type, minor, n, minor_descends);
    const void *const moved = reordered(t, major_type, major, by_minor, n);
    return reordered(t, AW_U32, by_minor, stable_order(t, major_type, moved, n, major_descends), n);
}

static void expect_sorted_zip(trial *t, aw_type major_type, aw_type minor_type, bool descending)
{
    const uint64_t n = long_length(t) / 3;
    const void *const major = random_items(t, major_type, n, AWKWARD);
    const void *const minor = random_items(t, minor_type, n, AWKWARD);
    const aw_view majors = device_items(t, major_type, major, n);
    const aw_view minors = device_items(t, minor_type, minor, n), both = aw_zip(majors, minors);
    expect_ok(t, aw_sort(t->aw, both, both, AW_SORT(.descending = descending)));
    const uint32_t *const order =
        order_by_two(t, major_type, major, minor_type, minor, n, descending, descending);
    expect_items(t, "major keys", majors, reordered(t, major_type, major, order, n), n);
    expect_items(t, "minor keys", minors, reordered(t, minor_type, minor, order, n), n);
}

static void zip_of_wide_keys(trial *t)
{
    expect_sorted_zip(t, AW_F32, AW_I64, true);
}

static void zip_of_narrow_keys(trial *t)
{
    expect_sorted_zip(t, AW_I8, AW_U16, false);
    expect_sorted_zip(t, AW_F16, AW_BF16, true);
}

/* The major key goes against the sort's direction. */
static void expect_opposite_directions(trial *t, aw_type major_type, aw_type minor_type,
                                       bool descending)
{
    const uint64_t n = long_length(t) / 10;
    uint8_t *const major = random_items(t, major_type, n, AWKWARD);
    for (uint64_t i = 0; i < n && major_type == AW_BOOL; i++)
        major[i] &= 1;
    const void *const minor = random_items(t, minor_type, n, AWKWARD);
    const aw_view by = aw_zip(aw_descending(device_items(t, major_type, major, n)),
                              device_items(t, minor_type, minor, n));
    const aw_view out = device_output(t, AW_U32, n), method = device_output(t, AW_U32, 1);
    expect_ok(t, aw_sort(t->aw, aw_counting(AW_U32, 0, n), out,
                         AW_SORT(.by = by, .descending = descending, .method = method)));
    expect_items(t, "order", out,
                 order_by_two(t, major_type, major, minor_type, minor, n, !descending, descending),
                 n);
    const bool is_merged = *(const uint32_t *)download(t, method) == AW_SORT_BY_MERGING;
    expect(t,
           t->rehearses || is_merged == (aw_type_size(major_type) + aw_type_size(minor_type) > 8));
}

static void expect_no_extra_launch(trial *t)
{
    const aw_view major = device_items(t, AW_U8, (const uint8_t[]){1, 2, 1, 2}, 4),
                  minor = device_items(t, AW_U8, (const uint8_t[]){7, 6, 5, 6}, 4),
                  places = aw_counting(AW_U32, 0, 4), out = device_output(t, AW_U32, 4);
    const uint64_t before = launches_so_far(t);
    expect_ok(t, aw_sort(t->aw, places, out, AW_SORT(.by = aw_zip(major, minor))));
    const uint64_t launches = launches_so_far(t) - before;
    expect_launches(
        t, launches,
        aw_sort(t->aw, places, out, AW_SORT(.by = aw_zip(aw_descending(major), minor))));
    expect_items(t, "order", out, (const uint32_t[]){1, 3, 2, 0}, 4);
}

static void each_key_has_its_direction(trial *t)
{
    expect_no_extra_launch(t);
    expect_opposite_directions(t, AW_F32, AW_I32, false);
    expect_opposite_directions(t, AW_I8, AW_F32, true);
    expect_opposite_directions(t, AW_BOOL, AW_F16, false);
    expect_opposite_directions(t, AW_I64, AW_U8, false);
}

static void expect_sorted_structs(trial *t, uint32_t words, aw_sort_options options)
{
    const aw_type type = words_type(words);
    const uint64_t n = long_length(t) / 10;
    const uint32_t *const keys = random_items(t, AW_U32, n, AWKWARD);
    const void *const items = keyed_words(t, words, keys, n);
    const aw_view both = device_items(t, type, items, n);
    if (!options.size)
        options = *AW_SORT(.by = aw_field(both, "word[0]"));
    options.indices = device_output(t, AW_U32, n);
    expect_ok(t, aw_sort(t->aw, both, both, &options));
    const uint32_t *const order = stable_order(t, AW_U32, keys, n, false);
    expect_items(t, "indices", options.indices, order, n);
    expect_items(t, "items", both, reordered(t, type, items, order, n), n);
}

static void by_extracted_key(trial *t)
{
    expect_sorted_structs(t, 3, (aw_sort_options){0});
}

static void large_struct_keys(trial *t)
{
    expect_sorted_structs(t, 64, *AW_SORT(.less = by_first_word()));
}

static void large_values_by_several_keys(trial *t)
{
    const aw_type type = words_type(33);
    const uint64_t n = long_length(t) / 10;
    const void *const items = random_items(t, type, n, ANY_BITS);
    const void *const major = random_items(t, AW_I64, n, SMALL_NUMBERS);
    const void *const minor = random_items(t, AW_F32, n, AWKWARD);
    const aw_view by = aw_zip(device_items(t, AW_I64, major, n), device_items(t, AW_F32, minor, n));
    const aw_view out = device_output(t, type, n);
    expect_ok(t, aw_sort(t->aw, device_items(t, type, items, n), out, AW_SORT(.by = by)));
    const uint32_t *const order = order_by_two(t, AW_I64, major, AW_F32, minor, n, false, false);
    expect_items(t, "items", out, reordered(t, type, items, order, n), n);
}

static void every_option_with_lengths_on_the_device(trial *t)
{
    const uint64_t all = long_length(t) / 4, n = all - 99;
    const void *const items = random_items(t, AW_U16, all, ANY_BITS);
    const void *const keys = random_items(t, AW_U8, all, ANY_BITS);
    const void *const values = random_items(t, AW_U32, all, ANY_BITS);
    const aw_view count = device_items(t, AW_U64, &n, 1), indices = device_output(t, AW_U32, all);
    const aw_view both = device_items(t, AW_U16, items, all),
                  both_values = device_items(t, AW_U32, values, all);
    expect_ok(t,
              aw_sort(t->aw, aw_take(both, count), aw_take(both, count),
                      AW_SORT(.by = aw_take(device_items(t, AW_U8, keys, all), count),
                              .values_in = aw_take(both_values, count), .values_out = both_values,
                              .indices = indices, .less = AW_GREATER)));
    const uint32_t *const order = stable_order(t, AW_U8, keys, n, true);
    expect_items(t, "indices", indices, order, n);
    expect_items(t, "items", both, reordered(t, AW_U16, items, order, n), n);
    expect_items(t, "values", both_values, reordered(t, AW_U32, values, order, n), n);
}

static void argsort(trial *t)
{
    int64_t indices[6] = {0};
    const aw_view keys = aw_host_const(AW_I32, (const int32_t[]){5, -1, 5, 0, -1, 7}, 6);
    expect_ok(t, aw_sort(t->aw, keys, aw_discard(AW_I32, 6),
                         AW_SORT(.indices = aw_host(AW_I64, indices, 6))));
    expect_same(t, "indices", AW_I64, indices, (const int64_t[]){1, 4, 3, 0, 2, 5}, 6);
}

/* Each of 251 values comes 2^24 + 2^20 times. */
static void comparator_past_32_bits(trial *t)
{
    const uint64_t n = UINT64_C(251) * 0x1100000;
    if (t->device.max_buffer_bytes < n || t->device.global_bytes < 3 * n)
        skip_trial(t, "the device has too little memory");
    const aw_view flag = device_items(t, AW_U32, &(uint32_t){0}, 1);
    const aw_function judge = aw_body("if (a != i / 0x1100000) *flag = 1;");
    expect_ok(t, aw_sort(t->aw, aw_map(AW_U8, aw_expr("a % 251"), aw_counting(AW_U64, 0, n)),
                         aw_sink(AW_U8, aw_bind_writable(judge, "flag", flag), n),
                         AW_SORT(.less = aw_expr("a < b"))));
    expect_number(t, "the flag", flag, 0);
}

static void refusals(trial *t)
{
    const aw_view keys = device_output(t, AW_U32, 300), pair = aw_zip(keys, aw_discard(AW_U8, 300));
    expect_error(
        t, aw_sort(t->aw, keys, keys, AW_SORT(.less = aw_expr("a < b"), .bits = aw_bits(0, 8))),
        AW_ERROR_ARGUMENT, "bits: cannot be given with a `less`");
    expect_error(
        t, aw_sort(t->aw, keys, keys, AW_SORT(.by = aw_zip(keys, keys), .bits = aw_bits(0, 8))),
        AW_ERROR_TYPE, "bits: the keys are");
    expect_error(t, aw_sort(t->aw, keys, keys, AW_SORT(.by = aw_slice(keys, 0, 5))), AW_ERROR_SIZE,
                 "by: has 5 items");
    expect_error(t, aw_sort(t->aw, keys, keys, AW_SORT(.indices = aw_discard(AW_U8, 300))),
                 AW_ERROR_TYPE, "indices: u8 is too narrow");
    expect_error(t, aw_sort(t->aw, keys, pair, NULL), AW_ERROR_TYPE, "out: its items are");
    expect_error(t, aw_sort(t->aw, keys, keys, AW_SORT(.by = aw_descending(aw_zip(keys, keys)))),
                 AW_ERROR_TYPE, "aw_descending: the keys are not scalars");
    expect_untouched(t, "keys", keys);
}

static const conformance_case cases[] = {
    {"sort/comparator", comparator_is_stable, EVERY_SETTING},
    {"sort/comparator-descending", comparator_descending, FIRST_SETTING},
    {"sort/comparator-sees-input", comparator_sees_only_input, ANY_SETTING},
    {"sort/comparator-wide", comparator_of_wide_pairs, EVERY_SETTING},
    {"sort/comparator-past-32-bits", comparator_past_32_bits, LARGE},
    {"sort/wide-zip", zip_of_wide_keys, FIRST_SETTING},
    {"sort/narrow-zip", zip_of_narrow_keys, FIRST_SETTING},
    {"sort/directions", each_key_has_its_direction, FIRST_SETTING},
    {"sort/by-key", by_extracted_key, FIRST_SETTING},
    {"sort/by-several-keys", large_values_by_several_keys, FIRST_SETTING},
    {"sort/large-keys", large_struct_keys, ANY_SETTING},
    {"sort/every-option", every_option_with_lengths_on_the_device, FIRST_SETTING},
    {"sort/argsort", argsort, FIRST_SETTING},
    {"sort/refusals", refusals, FIRST_SETTING},
};
SUITE(sort_forms, cases);
