/* Sorting segments whose lengths only the device knows. */
#ifndef AWI_SEGMENTS_RAGGED_SORT_H
#define AWI_SEGMENTS_RAGGED_SORT_H

#include "primitives/engine/load_balance.h"
#include "primitives/sort/radix.h"

void awi_plan_ragged_sort(awi_call *call, awi_radix_sort sort, awi_segments segments);

/* Whether that would merge the long segments, and not sort them by digits. */
bool awi_merges_long_segments(awi_call *call, const awi_radix_sort *sort, awi_segments segments);

#endif
