/* Offsets for the cases of segmented primitives. */
#ifndef CONFORMANCE_LAYOUTS_H
#define CONFORMANCE_LAYOUTS_H

#include "fixtures.h"

typedef enum layout_kind {
    ONE_SEGMENT,
    TINY_SEGMENTS,    /* Of 0 to 2 items. */
    ALIGNED_SEGMENTS, /* Whose ends fall on the edges of packets, strips and tiles. */
    MIXED_SEGMENTS,   /* Of every size, with long rows of empty ones, and items left over. */
    LAYOUT_KINDS
} layout_kind;

typedef struct layout {
    uint64_t count;    /* Of segments. */
    uint32_t *offsets; /* One more than that. */
    aw_view view;      /* The same on the device. */
} layout;

/* Segments within `n` items. */
layout make_layout(trial *t, layout_kind kind, uint64_t n);

/* Offsets over `n` items that are wrong in the way that `which` numbers, as u32. */
enum { BAD_LAYOUTS = 4 };
layout make_bad_layout(trial *t, int which, uint64_t n);

/* The launches of a sum that work-groups share: one if they may wait for each other. */
uint64_t launches_of_a_sum(const trial *t);

/* What device_output() holds. */
void *guard_items(trial *t, aw_type type, uint64_t count);

#endif
