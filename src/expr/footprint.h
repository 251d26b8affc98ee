/* The memory that ranges and functions touch, and whether two of them overlap. */
#ifndef AWI_EXPR_FOOTPRINT_H
#define AWI_EXPR_FOOTPRINT_H

#include "expr/range.h"

/* `count` items of one memory leaf, from its byte `start` in steps of `step` bytes. */
typedef struct awi_footprint {
    struct awi_footprint *next;
    const awi_range *leaf;
    uint64_t start, count;
    int64_t step;
    /* If `pitch` is not 0, only the first `width` of each `pitch` items, as in a matrix with gaps.
     */
    uint64_t width, pitch;
    uint64_t route; /* A hash of the grids, reversals, shuffles and drops above it; 0 if none. */
    bool written;
    bool scattered; /* Item i may be any of them. */
    bool one_item;  /* Feeds a single value, such as a length or a bound parameter. */
} awi_footprint;

/* Lists are in no particular order, and leave out what is empty. */
awi_footprint *awi_range_footprints(awi_call *call, const awi_range *range, bool written,
                                    bool one_item);
awi_footprint *awi_function_footprints(awi_call *call, const awi_function *function);

/* Whether `range` is memory, or a zip of such ranges. Its first n items are then the first n of
 * each of its footprints. */
bool awi_is_plain_memory(const awi_range *range);

/* The lowest byte, and one past the highest, counted as `start` is. */
uint64_t awi_footprint_begin(const awi_footprint *footprint);
uint64_t awi_footprint_end(const awi_footprint *footprint);

static inline uint64_t awi_footprint_span(const awi_footprint *footprint)
{
    return awi_footprint_end(footprint) - awi_footprint_begin(footprint);
}

/* Interleaved fields, strides and rows do not overlap. */
bool awi_footprints_overlap(const awi_footprint *a, const awi_footprint *b);

/* Whether item i of one overlaps only item i of the other. */
bool awi_footprints_coincide(const awi_footprint *a, const awi_footprint *b);

/* Whether writing `out` could change what `in` reads. */
bool awi_overlaps(awi_call *call, const awi_range *in, const awi_range *out);

#endif
