/* Serial references for the text primitives. */
#ifndef CONFORMANCE_TEXT_REFERENCE_H
#define CONFORMANCE_TEXT_REFERENCE_H

#include "trial.h"

/* Whether string `a` goes before string `b`, as memcmp() would say it; the earlier of equals does.
 */
typedef struct text_string {
    const uint8_t *bytes;
    uint64_t length;
    uint32_t number;
} text_string;

int compare_strings(const void *a, const void *b);

/* These two sort by comparisons, so long repeats make them slow. */
uint32_t *serial_string_order(trial *t, const uint8_t *text, const uint32_t *offsets,
                              uint64_t count);
uint32_t *serial_suffix_array(trial *t, const uint8_t *text, uint64_t length);

/* In linear time. */
bool is_suffix_array(const uint8_t *text, const uint32_t *suffixes, uint64_t length);

uint8_t *serial_burrows_wheeler(trial *t, const uint8_t *text, uint64_t length, uint64_t *primary);

/* NULL if `primary` and `in` are not a transform. */
uint8_t *serial_undo_burrows_wheeler(trial *t, const uint8_t *in, uint64_t length,
                                     uint64_t primary);

/* `out` may be `in`. */
void serial_move_to_front(const uint8_t *in, uint8_t *out, uint64_t length, bool undoes);

/* A reader written from docs/compression.md. It trusts the stream but for its checksum. */
uint8_t *serial_decompress(trial *t, const uint8_t *stream, uint64_t size, uint64_t *length);

#endif
