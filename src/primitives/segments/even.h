/* Segments that the host knows to have one length, such as those of aw_even_offsets(). They need no
 * search, and no check on the device. */
#ifndef AWI_SEGMENTS_EVEN_H
#define AWI_SEGMENTS_EVEN_H

#include "expr/grid.h"
#include "primitives/engine/spans.h"
#include "primitives/sort/radix.h"

typedef struct awi_even {
    uint64_t first, length; /* In items. */
    const awi_range *each;  /* Its length is the number of segments. */
} awi_even;

/* `length` is 0 unless there are segments, and they are even, not empty, and all within `items`. */
awi_even awi_even_of(awi_segments segments, const awi_range *items);

/* The part of `items` that the segments cover: all that there may be, or those that there are. */
const awi_range *awi_even_span(awi_call *call, awi_even even, const awi_range *items);
const awi_range *awi_even_items(awi_call *call, awi_even even, const awi_range *items);
awi_pairs awi_even_pairs(awi_call *call, awi_even even, awi_pairs pairs);

/* How the segments are stored, if they are a matrix's lines; otherwise all zeros. */
awi_lines awi_even_lines(awi_call *call, awi_even even, const awi_range *items);

/* Items in their stored places, in rows that start `leading` apart. */
typedef struct awi_even_rows {
    const awi_range *items;
    uint64_t leading;
} awi_even_rows;

/* The segments as rows: those of the matrix that they are, or else with no gaps. */
awi_even_rows awi_even_rows_of(awi_call *call, awi_even even, const awi_range *items);

void awi_plan_even_sort(awi_call *call, awi_radix_sort sort, awi_even even);

#endif
