#include "reference.h"
#include "samples.h"

#include <string.h>

static aw_view suffixes_of(trial *t, const uint8_t *text, uint64_t n)
{
    const aw_view suffixes = device_output(t, AW_U32, n + 1);
    expect_ok(t, aw_suffix_array(t->aw, device_items(t, AW_U8, text, n), suffixes, NULL));
    return suffixes;
}

static void suffix_arrays(trial *t)
{
    for (sample s = LENGTHS(257, 0, 1, 2, 7, 8, 14, 15, 255, 256, 2501); next_sample(t, &s);)
        expect_items(t, "suffixes", suffixes_of(t, s.text, s.length),
                     serial_suffix_array(t, s.text, s.length), s.length);
}

static void long_suffix_arrays(trial *t)
{
    const uint64_t n = long_length(t);
    for (text_kind kind = 0; kind < kinds_to_try(t); kind++) {
        const uint8_t *const text = sample_text(t, kind, n);
        uint32_t *const suffixes = download(t, suffixes_of(t, text, n));
        expect(t, is_suffix_array(text, suffixes, n));
        const uint32_t middle = suffixes[n / 2];
        suffixes[n / 2] = suffixes[n / 2 + 1];
        suffixes[n / 2 + 1] = middle;
        expect(t, !is_suffix_array(text, suffixes, n));
    }
}

static void expect_string_order(trial *t, const uint8_t *text, uint64_t length,
                                const uint32_t *offsets, uint64_t count)
{
    const aw_view order = device_output(t, AW_U32, count + 1);
    expect_ok(t, aw_sort_strings(t->aw, device_items(t, AW_U8, text, length),
                                 device_items(t, AW_U32, offsets, count + 1), order, NULL));
    expect_items(t, "order", order, serial_string_order(t, text, offsets, count), count);
}

/* The first string starts past the start of the text, and the last ends before its end. */
static void expect_cuts_sorted(trial *t, text_kind kind, uint64_t count, uint64_t longest)
{
    uint32_t *const offsets = host_items(t, AW_U32, count + 1);
    offsets[0] = 3;
    for (uint64_t i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + (uint32_t)random_below(&t->random, longest + 1);
    const uint64_t length = offsets[count] + 2;
    expect_string_order(t, sample_text(t, kind, length), length, offsets, count);
}

static void strings(trial *t)
{
    expect_string_order(t, NULL, 0, (const uint32_t[]){0, 0, 0}, 2);
    for (text_kind kind = 0; kind < kinds_to_try(t); kind++) {
        for (uint64_t count = 0; count < 3; count++)
            expect_cuts_sorted(t, kind, count, 30);
        expect_cuts_sorted(t, kind, long_length(t) / 300, 200);
        expect_cuts_sorted(t, kind, long_length(t) / 10, 20);
    }
}

/* Copies of one long string, some with a byte changed. */
static void long_common_prefixes(trial *t)
{
    enum { COUNT = 6, MOST_LAUNCHES = 3000 };
    const uint64_t each = long_length(t);
    uint8_t *const text = sample_text(t, PROSE, COUNT * each);
    uint32_t offsets[COUNT + 1] = {0};
    for (uint64_t i = 1; i <= COUNT; i++)
        offsets[i] = (uint32_t)(i * each);
    for (uint64_t i = 1; i < COUNT; i++)
        memcpy(text + offsets[i], text, each);
    text[each - 1]++;
    text[offsets[2] + each / 3]++;
    text[offsets[4] + each / 2]--;

    aw_statistics before = {.size = sizeof before}, after = before;
    expect_ok(t, aw_get_statistics(t->aw, &before));
    expect_string_order(t, text, COUNT * each, offsets, COUNT);
    expect_ok(t, aw_get_statistics(t->aw, &after));
    expect(t, after.launches - before.launches < MOST_LAUNCHES);
}

static void lengths_on_the_device(trial *t)
{
    const aw_view text = device_items(t, AW_U8, "bananas", 7);
    const aw_view three = device_items(t, AW_U32, &(uint32_t){3}, 1);
    const aw_view suffixes = device_output(t, AW_U32, 7), order = device_output(t, AW_U32, 3);
    expect_ok(t, aw_suffix_array(t->aw, aw_take(text, three), suffixes, NULL));
    expect_items(t, "suffixes", suffixes, (const uint32_t[]){1, 0, 2}, 3);
    const aw_view offsets = device_items(t, AW_U32, (const uint32_t[]){0, 3, 5, 7}, 4);
    expect_ok(t, aw_sort_strings(t->aw, text, aw_take(offsets, three), order, NULL));
    expect_items(t, "order", order, (const uint32_t[]){1, 0}, 2);
}

static void bad_input_is_an_error(trial *t)
{
    static const uint32_t bad_offsets[][3] = {{0, 5, 4}, {0, 5, 10}, {0, UINT32_MAX, 9}};
    const aw_view text = device_items(t, AW_U8, "some text", 9), out = device_output(t, AW_U32, 2);
    for (size_t i = 0; i < COUNT_OF(bad_offsets); i++) {
        expect_ok(
            t, aw_sort_strings(t->aw, text, device_items(t, AW_U32, bad_offsets[i], 3), out, NULL));
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "aw_sort_strings: offsets: one is outside");
        download(t, out);
    }
    expect_error(t, aw_sort_strings(t->aw, text, aw_counting(AW_U32, 0, 4), out, NULL),
                 AW_ERROR_SIZE, "order: has 2 items, but there are 3 strings");
    expect_error(t, aw_suffix_array(t->aw, text, out, NULL), AW_ERROR_SIZE, "suffixes: has 2");
    expect_error(t, aw_suffix_array(t->aw, out, out, NULL), AW_ERROR_TYPE, "u32, not bytes");
    const uint64_t too_long = AW_MAX_TEXT_LENGTH + 1;
    expect_error(
        t,
        aw_suffix_array(t->aw, aw_counting(AW_U8, 0, too_long), aw_discard(AW_U64, too_long), NULL),
        AW_ERROR_LIMIT, "over the limit");
}

static const conformance_case cases[] = {
    {"suffix-array/short", suffix_arrays, ANY_SETTING},
    {"suffix-array/long", long_suffix_arrays, FIRST_SETTING},
    {"sort-strings/order", strings, ANY_SETTING},
    {"sort-strings/long-prefixes", long_common_prefixes, FIRST_SETTING},
    {"sort-strings/device-lengths", lengths_on_the_device, FIRST_SETTING},
    {"sort-strings/bad-input", bad_input_is_an_error, FIRST_SETTING},
};
SUITE(text_sorting, cases);
