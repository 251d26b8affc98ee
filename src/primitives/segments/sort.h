/* aw_segmented_sort() as a step of a larger call. */
#ifndef AWI_SEGMENTS_SORT_H
#define AWI_SEGMENTS_SORT_H

#include "primitives/engine/spans.h"
#include "primitives/sort/sort.h"

void awi_plan_segmented_sort(awi_call *call, awi_sort sort, awi_segments segments);

/* The same, of scalar keys by some of their bits. */
void awi_plan_segmented_radix_sort(awi_call *call, awi_radix_sort sort, awi_segments segments);

#endif
