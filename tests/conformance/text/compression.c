#include "formulas.h"
#include "reference.h"
#include "samples.h"

#include <string.h>

enum { HEADER_BYTES = 32, VERSION_AT = 4, SIZE_AT = 8, BLOCK_BYTES = 65536 };

typedef struct bytes {
    uint8_t *at;
    uint64_t count;
} bytes;

static bytes compressed(trial *t, const uint8_t *text, uint64_t n, bool huffman_only)
{
    const aw_view out = device_output(t, AW_U8, aw_compress_bound(n));
    const aw_view size = device_output(t, AW_U64, 1);
    expect_ok(t, aw_compress(t->aw, device_items(t, AW_U8, text, n), out, size,
                             AW_COMPRESS(.huffman_only = huffman_only)));
    if (t->rehearses) {
        /* There is no stream, but a warm-up needs none to build the reader. */
        aw_decompress(aw_warm_up(t->aw), out, out, size, NULL);
        skip_trial(t, "the rest depends on results");
    }
    const bytes stream = {download(t, out), *(const uint64_t *)download(t, size)};
    expect_items(t, "the stream", out, stream.at, stream.count);
    return stream;
}

static void expect_text(trial *t, const uint8_t *stream, uint64_t count, const void *text,
                        uint64_t n)
{
    const aw_view in = device_items(t, AW_U8, stream, count);
    const aw_view out = device_output(t, AW_U8, n + 1), size = device_output(t, AW_U64, 1);
    uint64_t length;
    expect_ok(t, aw_decompressed_length(t->aw, in, &length));
    expect(t, length == n);
    expect_ok(t, aw_decompress(t->aw, in, out, size, NULL));
    expect_number(t, "size", size, n);
    expect_items(t, "the text", out, text, n);
}

/* Returns the stream's size. */
static uint64_t expect_restored(trial *t, const uint8_t *text, uint64_t n, bool huffman_only)
{
    const bytes stream = compressed(t, text, n, huffman_only);
    uint64_t length;
    const uint8_t *const read = serial_decompress(t, stream.at, stream.count, &length);
    expect(t, length == n);
    expect_same(t, "the serial reader's text", AW_U8, read, text, n);
    expect_text(t, stream.at, stream.count, text, n);
    return stream.count;
}

static uint64_t expect_round_trip(trial *t, text_kind kind, uint64_t n, bool huffman_only)
{
    return expect_restored(t, sample_text(t, kind, n), n, huffman_only);
}

static void huffman_only(trial *t)
{
    for (sample s = LENGTHS(1025, 0, 1, 2, 17, 1023, 1024, BLOCK_BYTES, BLOCK_BYTES + 1);
         next_sample(t, &s);)
        expect_restored(t, s.text, s.length, true);
    /* Bits a byte: the entropy, or for prose a little more, and then 2% of 8 for the tables. */
    static const double entropies[TEXT_KINDS] = {[PROSE] = 4.2,   [NOISE] = 8,     [ALL_ZEROS] = 0,
                                                 [TWO_BYTES] = 1, [FIBONACCI] = 1, [SKEWED] = 2};
    const uint64_t n = long_length(t);
    for (text_kind kind = 0; kind < kinds_to_try(t); kind++)
        expect(t, 8 * (double)expect_round_trip(t, kind, n, true) <
                      (entropies[kind] + 0.16) * (double)n + 8 * 200);
}

static void all_stages(trial *t)
{
    const uint64_t n = long_length(t);
    for (uint64_t length = 0; length < 3; length++)
        expect_round_trip(t, NOISE, length, false);
    expect_round_trip(t, NOISE, n, false);
    expect(t, expect_round_trip(t, ALL_ZEROS, n, false) < n / 200 + 200);
    expect(t, expect_round_trip(t, PROSE, n, false) < expect_round_trip(t, PROSE, n, true));
}

/* What version 1 of the format made of this text. Every later release must read it. */
static const char stored_text[] = "a stored stream, a stored stream: \0\xff";
static const uint8_t stored_stream[] = {
#include "stream_v1.inc"
};

static void reads_version_1(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it depends on results");
    expect_text(t, stored_stream, sizeof stored_stream, stored_text, sizeof stored_text - 1);
}

static void short_outputs_get_what_fits(trial *t)
{
    enum { LENGTH = 5000, ROOM = 300 };
    const uint8_t *const text = sample_text(t, PROSE, LENGTH);
    const bytes stream = compressed(t, text, LENGTH, false);
    const aw_view out = device_output(t, AW_U8, ROOM), size = device_output(t, AW_U64, 1);
    expect_ok(t, aw_compress(t->aw, device_items(t, AW_U8, text, LENGTH), out, size, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_compress: out: is too short");
    expect_number(t, "size", size, stream.count);
    expect_items(t, "the stream", out, stream.at, ROOM);

    const aw_view in = device_items(t, AW_U8, stream.at, stream.count);
    expect_ok(t, aw_decompress(t->aw, in, out, size, NULL));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_decompress: out: is too short");
    expect_number(t, "size", size, LENGTH);
    expect_items(t, "the text", out, text, ROOM);
    expect_error(t, aw_decompress(t->aw, in, out, device_output(t, AW_U8, 1), NULL), AW_ERROR_TYPE,
                 "size: u8 is too narrow to hold 5000");
}

static void expect_rejected(trial *t, const uint8_t *stream, uint64_t count, aw_view out,
                            aw_view size, const char *words)
{
    const bool is_later = count >= HEADER_BYTES && memcmp(stream, "AWBZ", VERSION_AT) == 0 &&
                          stream[VERSION_AT] + 256 * stream[VERSION_AT + 1] > 1;
    expect_error(t, aw_decompress(t->aw, aw_host_const(AW_U8, stream, count), out, size, NULL),
                 is_later ? AW_ERROR_UNSUPPORTED : AW_ERROR_DATA, words);
}

static void names_the_damage(trial *t)
{
    enum { LENGTH = 3000 };
    const bytes stream = compressed(t, sample_text(t, PROSE, LENGTH), LENGTH, false);
    const aw_view out = device_output(t, AW_U8, LENGTH), size = device_output(t, AW_U64, 1);
    for (uint64_t count = 0; count < stream.count; count += count < 40 ? 1 : 97)
        expect_rejected(t, stream.at, count, out, size, "aw_decompress: in: is cut short");
    expect_rejected(t, stream.at, stream.count + 1, out, size, "goes on past the stream's end");
    static const struct {
        size_t at;
        const char *words;
    } flips[] = {{0, "is not a stream"},
                 {VERSION_AT, "is in version 3 of the format"},
                 {6, "contradicts itself"},
                 {22, "contradicts itself"},
                 {28, "checksum"},
                 {HEADER_BYTES, "table is not a prefix code"},
                 {160, "do not fit their sizes"}};
    for (size_t i = 0; i < COUNT_OF(flips); i++) {
        stream.at[flips[i].at] ^= 2;
        expect_rejected(t, stream.at, stream.count, out, size, flips[i].words);
        stream.at[flips[i].at] ^= 2;
    }
    expect_untouched(t, "out", out);
    expect_untouched(t, "size", size);
}

/* Half of the places are in the header, tables and sizes, which are a small part of a stream. */
static uint64_t random_place(trial *t, uint64_t count)
{
    enum { FRONT = 200 };
    return random_below(&t->random, random_bits(&t->random) % 2 && count > FRONT ? FRONT : count);
}

static void damage(trial *t, bytes *stream)
{
    const uint64_t at = random_place(t, stream->count), other = random_place(t, stream->count);
    const uint8_t byte = stream->at[at];
    switch (random_below(&t->random, 6)) {
    case 0:
        stream->at[at] = (uint8_t)random_bits(&t->random);
        break;
    case 1: /* Keeps a table a prefix code, and the sizes' sum, if both places are in them. */
        stream->at[at] = stream->at[other];
        stream->at[other] = byte;
        break;
    case 2:
        memset(stream->at + at, byte % 2 ? UINT8_MAX : 0,
               1 + random_below(&t->random, stream->count - at) % 16);
        break;
    case 3: /* Cut, with a header that agrees. */
        stream->count = at > HEADER_BYTES ? at : HEADER_BYTES;
        memcpy(stream->at + SIZE_AT, &stream->count, sizeof stream->count);
        break;
    default:
        stream->at[at] ^= (uint8_t)(1U << random_below(&t->random, 8));
    }
}

/* A damaged stream is refused with nothing written, or else it still holds the same text. */
static void fuzz_stream(trial *t, text_kind kind, uint64_t n, bool huffman_only, int attempts)
{
    const uint8_t *const text = sample_text(t, kind, n);
    const bytes sound = compressed(t, text, n, huffman_only);
    uint8_t *const copy = host_items(t, AW_U8, sound.count);
    aw_view out = device_output(t, AW_U8, n);
    const aw_view size = device_output(t, AW_U64, 1);
    int refused = 0;
    for (int attempt = 0; attempt < attempts; attempt++) {
        bytes stream = {memcpy(copy, sound.at, sound.count), sound.count};
        for (int blows = 1 + attempt % 3; blows; blows--)
            damage(t, &stream);
        const aw_status status =
            aw_decompress(t->aw, aw_host_const(AW_U8, stream.at, stream.count), out, size, NULL);
        if (status == AW_OK) {
            expect_number(t, "size", size, n);
            expect_items(t, "the text", out, text, n);
            out = device_output(t, AW_U8, n);
            continue;
        }
        expect_error(t, status, status == AW_ERROR_UNSUPPORTED ? status : AW_ERROR_DATA,
                     "aw_decompress: in: ");
        expect_untouched(t, "out", out);
        refused++;
    }
    expect(t, refused > attempts / 2);
}

static void fuzzed_streams(trial *t)
{
    const int attempts = (int)(long_length(t) / 500) + 20;
    fuzz_stream(t, PROSE, 2500, false, attempts);
    fuzz_stream(t, SKEWED, 2500, true, attempts);
    fuzz_stream(t, ALL_ZEROS, BLOCK_BYTES + 5, false, attempts / 4);
}

static uint64_t kernels_of(trial *t, aw_context *aw)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(aw, &statistics));
    return statistics.kernels_created;
}

/* Both calls wait for the device many times, and their sorts shrink from round to round. */
static void warm_up_covers_every_stage(trial *t)
{
    aw_context *const aw = open_beside(t, 0, (aw_open_options){0});
    const uint64_t n = long_length(t);
    const uint8_t *const text = sample_text(t, PROSE, n);
    const aw_view in = device_items(t, AW_U8, text, n), out = device_output(t, AW_U8, n);
    const aw_view stream = device_output(t, AW_U8, aw_compress_bound(n));
    const aw_view size = device_output(t, AW_U64, 1), length = device_output(t, AW_U64, 1);
    expect_ok(t, aw_compress(aw_warm_up(aw), in, stream, size, NULL));
    expect_ok(t, aw_decompress(aw_warm_up(aw), aw_take(stream, size), out, length, NULL));
    expect_untouched(t, "stream", stream);
    expect_untouched(t, "out", out);

    const uint64_t warmed = kernels_of(t, aw);
    expect_ok(t, aw_compress(aw, in, stream, size, NULL));
    expect_ok(t, aw_decompress(aw, aw_take(stream, size), out, length, NULL));
    expect_ok(t, aw_wait(aw));
    expect_items(t, "the text", out, text, n);
    expect(t, kernels_of(t, aw) == warmed);
}

static void longest_text(trial *t)
{
    static const char formula[] = "(i * i >> 9) % 251 & i >> 12";
    const uint64_t n = AW_MAX_TEXT_LENGTH;
    const aw_view text = device_blank(t, AW_U8, n), restored = device_blank(t, AW_U8, n);
    const aw_view stream = device_blank(t, AW_U8, aw_compress_bound(n));
    const aw_view size = device_output(t, AW_U64, 1);
    fill_by_formula(t, text, formula, n);
    expect_ok(t, aw_move_to_front(t->aw, text, text, NULL));
    expect_ok(t, aw_compress(t->aw, text, stream, size, AW_COMPRESS(.huffman_only = true)));
    expect_ok(t, aw_decompress(t->aw, aw_take(stream, size), restored, size, NULL));
    expect_ok(t, aw_undo_move_to_front(t->aw, restored, restored, NULL));
    expect_number(t, "size", size, n);
    expect_formula(t, "the text", restored, n, formula, n);
}

static const conformance_case cases[] = {
    {"compress/huffman", huffman_only, EVERY_SETTING},
    {"compress/round-trip", all_stages, FIRST_SETTING},
    {"compress/stored-stream", reads_version_1, FIRST_SETTING},
    {"compress/short-output", short_outputs_get_what_fits, FIRST_SETTING},
    {"compress/damage", names_the_damage, FIRST_SETTING},
    {"compress/fuzz", fuzzed_streams, FIRST_SETTING},
    {"compress/warm-up", warm_up_covers_every_stage, FIRST_SETTING},
    {"compress/longest-text", longest_text, LARGE},
};
SUITE(compression, cases);
