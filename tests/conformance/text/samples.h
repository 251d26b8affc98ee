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

/* The first this many kinds are worth the device's time: on a simulator, only prose. */
text_kind kinds_to_try(const trial *t);

typedef struct sample {
    const uint64_t *lengths;
    size_t length_count, turn;
    uint8_t *text;
    uint64_t length;
} sample;

#define LENGTHS(...)                                                               \
    {                                                                              \
        .lengths = (const uint64_t[]){__VA_ARGS__},                                \
        .length_count = sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t) \
    }

/* Goes through each kind at each length. A simulator gets only prose, at the first length. */
bool next_sample(trial *t, sample *s);

#endif
