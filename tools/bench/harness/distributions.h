/* How the numbers of a draw are spread: what its `data=` names. */
#ifndef BENCH_DISTRIBUTIONS_H
#define BENCH_DISTRIBUTIONS_H

#include "items.h"

typedef struct sampler {
    uint64_t random, count, parameter;
    uint64_t greatest; /* The greatest whole number that the items can be. */
    uint64_t latest;
} sampler;

typedef enum sample_kind {
    FRACTION, /* As for bits_of_fraction(). */
    CENTRED,  /* The same, but floats go through [-8, 8). */
    WHOLE
} sample_kind;

typedef struct distribution {
    const char *name;
    uint64_t (*sample)(sampler *s, uint64_t i);
    sample_kind kind;
    bool needs_64_bits;
    uint64_t greatest_parameter; /* 0 if it has none. */
} distribution;

/* These return NULL if there is no such distribution. */
const distribution *distribution_at(size_t index);
const distribution *distribution_named(const char *name);

uint64_t greatest_whole(const item_type *type);

/* Add an input of the draw's item type: spread as the draw says, and by the named distribution. */
items add_drawn_items(job *j, uint64_t count);
items add_items_like(job *j, const char *name, uint64_t count);

/* Adds an input of uniform items of any type. */
items add_random_items(job *j, const item_type *type, uint64_t count);

/* One of the draw's `bins` for a drawn item, so that bins are spread as the items are. */
uint64_t bin_of(const draw *d, const items *drawn, uint64_t i);

/* An objection, if the draw's items cannot number its bins. */
const char *too_many_bins(const draw *d);

#endif
