#include "reference.h"
#include "samples.h"

static void expect_burrows_wheeler(trial *t, const uint8_t *text, uint64_t n)
{
    uint64_t primary;
    const uint8_t *const transform = serial_burrows_wheeler(t, text, n, &primary);
    const aw_view in_place = device_items(t, AW_U8, text, n), row = device_output(t, AW_U64, 1);
    expect_ok(t, aw_burrows_wheeler(t->aw, in_place, in_place, row, NULL));
    expect_items(t, "the transform", in_place, transform, n);
    expect_number(t, "primary", row, primary);
    const aw_view restored = device_output(t, AW_U8, n + 1);
    expect_ok(t, aw_undo_burrows_wheeler(t->aw, in_place, row, restored, NULL));
    expect_items(t, "the text", restored, text, n);
}

static void burrows_wheeler(trial *t)
{
    for (sample s = LENGTHS(257, 0, 1, 2, 31, 32, 33, 2501); next_sample(t, &s);)
        expect_burrows_wheeler(t, s.text, s.length);
}

static void long_burrows_wheeler(trial *t)
{
    expect_burrows_wheeler(t, sample_text(t, PROSE, long_length(t)), long_length(t));

    const aw_view banana = device_items(t, AW_U8, "banana", 6), row = device_output(t, AW_U64, 1);
    expect_ok(t, aw_burrows_wheeler(t->aw, banana, banana, row, NULL));
    expect_items(t, "the transform", banana, "annbaa", 6);
    expect_number(t, "primary", row, 4);
}

/* Most bytes are no transform, whatever the primary index, but a few are. */
static void undoes_only_transforms(trial *t)
{
    enum { LENGTH = 70 };
    for (int attempt = 0; attempt < 3; attempt++) {
        const uint8_t *const bytes = sample_text(t, attempt ? TWO_BYTES : ALL_ZEROS, LENGTH);
        const aw_view in = device_items(t, AW_U8, bytes, LENGTH);
        for (uint64_t primary = 0; primary <= LENGTH + 1; primary++) {
            const uint8_t *const text = serial_undo_burrows_wheeler(t, bytes, LENGTH, primary);
            const aw_view out = device_output(t, AW_U8, LENGTH);
            expect_ok(t, aw_undo_burrows_wheeler(t->aw, in, aw_u64(primary), out, NULL));
            if (!text)
                expect_error(t, aw_wait(t->aw), AW_ERROR_DATA,
                             primary && primary <= LENGTH ? "is not the transform of any text"
                                                          : "primary: is not from 1");
            expect_items(t, "the text", out, text ? text : download(t, out), LENGTH);
        }
    }
}

static void expect_move_to_front(trial *t, const uint8_t *text, uint64_t n, bool undoes)
{
    uint8_t *const expected = host_items(t, AW_U8, n);
    serial_move_to_front(text, expected, n, undoes);
    const aw_view out = device_output(t, AW_U8, n + 1);
    expect_ok(t, (undoes ? aw_undo_move_to_front
                         : aw_move_to_front)(t->aw, device_items(t, AW_U8, text, n), out, NULL));
    expect_items(t, undoes ? "symbols" : "places", out, expected, n);
}

static void move_to_front(trial *t)
{
    for (int undoes = 0; undoes < 2; undoes++) {
        for (sample s = LENGTHS(3073, 0, 1, 17, 1023, 1024, 1025, 2049, 7169, 8193, 13000);
             next_sample(t, &s);)
            expect_move_to_front(t, s.text, s.length, undoes);
        const uint64_t n = long_length(t);
        for (text_kind kind = 0; kind < kinds_to_try(t); kind++) {
            /* Rare bytes show whether the list's tail survives long stretches without them. */
            uint8_t *const text = sample_text(t, kind, n);
            for (uint64_t i = 0; i < n; i += 1 + random_below(&t->random, 700))
                text[i] = (uint8_t)random_bits(&t->random);
            expect_move_to_front(t, text, n, undoes);
        }
    }
}

static const conformance_case cases[] = {
    {"burrows-wheeler/round-trips", burrows_wheeler, ANY_SETTING},
    {"burrows-wheeler/long", long_burrows_wheeler, FIRST_SETTING},
    {"burrows-wheeler/not-a-transform", undoes_only_transforms, FIRST_SETTING},
    {"move-to-front/both-ways", move_to_front, EVERY_SETTING},
};
SUITE(text_transforms, cases);
