/* aw_segmented_sort() as a step of a larger call. */
#ifndef AWI_SEGMENTS_SORT_H
#define AWI_SEGMENTS_SORT_H

#include "expr/range.h"
#include "primitives/sort/radix.h"

/* Outputs have the inputs' types, and overlap them only item for item. */
void awi_plan_segmented_sort(awi_call *call, awi_radix_sort sort, const awi_range *offsets);

#endif
