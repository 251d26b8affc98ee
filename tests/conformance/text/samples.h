/* The kinds of text that cases go through. */
#ifndef CONFORMANCE_SAMPLES_H
#define CONFORMANCE_SAMPLES_H

#include "trial.h"

typedef enum text_kind {
    PROSE,
    NOISE,
    ALL_ZEROS, /* One repeated byte, and the one that padding is made of. */
    TWO_BYTES, /* 0 and 255, at random. */
    FIBONACCI, /* Its suffixes take the most rounds to tell apart. */
    SKEWED,    /* Each byte is half as frequent as the last, so Huffman codes grow long. */
    TEXT_KINDS
} text_kind;

uint8_t *sample_text(trial *t, text_kind kind, uint64_t length);

#endif
