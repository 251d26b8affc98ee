/* An in-place call that has no result keeps its input. */
#include "samples.h"

#include <string.h>

enum { ROOM = 600 };

/* ROOM bytes, on the host or the device. */
typedef struct area {
    aw_view view;
    const uint8_t *host; /* NULL for the device. */
    const uint8_t *original;
} area;

static area make_area(trial *t, const uint8_t *bytes, bool is_host)
{
    if (t->rehearses)
        skip_trial(t, "it depends on results");
    if (!is_host)
        return (area){device_items(t, AW_U8, bytes, ROOM), NULL, bytes};
    uint8_t *const copy = memcpy(host_items(t, AW_U8, ROOM), bytes, ROOM);
    return (area){aw_host(AW_U8, copy, ROOM), copy, bytes};
}

static const uint8_t *bytes_of(trial *t, const area *a)
{
    return a->host ? a->host : download(t, a->view);
}

static void expect_kept(trial *t, const area *a, aw_status status, aw_status expected,
                        const char *words)
{
    expect_error(t, status == AW_OK ? aw_wait(t->aw) : status, expected, words);
    expect_same(t, "the memory", AW_U8, bytes_of(t, a), a->original, ROOM);
}

static void keeps_what_does_not_fit(trial *t)
{
    enum { LENGTH = 400 };
    const aw_compress_options *const options = AW_COMPRESS(.huffman_only = true);
    uint64_t size = 0;
    const aw_view sized = aw_host(AW_U64, &size, 1);
    for (int is_host = 0; is_host < 2; is_host++) {
        const area noise = make_area(t, sample_text(t, NOISE, ROOM), is_host);
        /* The output is the input, and then overlaps its end. */
        for (uint64_t start = 0; start <= ROOM - LENGTH; start += ROOM - LENGTH) {
            size = 0;
            expect_kept(t, &noise,
                        aw_compress(t->aw, aw_slice(noise.view, 0, LENGTH),
                                    aw_slice(noise.view, start, LENGTH), sized, options),
                        AW_ERROR_TRUNCATED, "out: is too short");
            expect(t, size > LENGTH && size <= aw_compress_bound(LENGTH));
        }

        const area text = make_area(t, sample_text(t, TWO_BYTES, ROOM), is_host);
        expect_ok(t, aw_compress(t->aw, text.view, text.view, sized, options));
        const area packed = make_area(t, bytes_of(t, &text), is_host);
        const aw_view stream = aw_slice(packed.view, 0, size);
        expect_kept(t, &packed,
                    aw_decompress(t->aw, stream, aw_slice(packed.view, 0, ROOM - 1), sized, NULL),
                    AW_ERROR_TRUNCATED, "out: is too short");
        expect(t, size == ROOM);
        expect_ok(t, aw_decompress(t->aw, stream, packed.view, sized, NULL));
        expect_same(t, "the text", AW_U8, bytes_of(t, &packed), text.original, ROOM);
    }
}

static void stages_keep_their_input(trial *t)
{
    const aw_view length = device_items(t, AW_U32, (uint32_t[]){200}, 1),
                  row = device_output(t, AW_U64, 1);
    for (int is_host = 0; is_host < 2; is_host++) {
        const area a = make_area(t, sample_text(t, PROSE, ROOM), is_host);
        expect_kept(t, &a, aw_undo_burrows_wheeler(t->aw, a.view, aw_u64(0), a.view, NULL),
                    AW_ERROR_DATA, "primary");
        expect_kept(t, &a,
                    aw_undo_burrows_wheeler(t->aw, aw_slice(a.view, 0, ROOM - 9), aw_u64(1),
                                            aw_slice(a.view, 9, ROOM - 9), NULL),
                    AW_ERROR_DATA, "is not the transform");

        const aw_view in = aw_take(aw_slice(a.view, 0, 250), length),
                      out = aw_slice(a.view, 0, 199);
        expect_kept(t, &a, aw_burrows_wheeler(t->aw, in, out, row, NULL), AW_ERROR_TRUNCATED,
                    "out");
        expect_kept(t, &a, aw_move_to_front(t->aw, in, out, NULL), AW_ERROR_TRUNCATED, "out");
        expect_kept(t, &a, aw_suffix_array(t->aw, in, out, NULL), AW_ERROR_TRUNCATED, "suffixes");

        /* Prose, as offsets, falls somewhere. */
        const aw_view offsets = aw_slice(a.view, 0, 50);
        expect_kept(t, &a, aw_sort_strings(t->aw, a.view, offsets, offsets, NULL), AW_ERROR_DATA,
                    "offsets");
    }
}

static const conformance_case cases[] = {
    {"compress/in-place", keeps_what_does_not_fit, FIRST_SETTING},
    {"text/in-place", stages_keep_their_input, FIRST_SETTING},
};
SUITE(text_in_place, cases);
