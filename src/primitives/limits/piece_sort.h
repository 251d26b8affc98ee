/* Sorting with less scratch memory than the data takes. */
#ifndef AWI_PIECE_SORT_H
#define AWI_PIECE_SORT_H

#include "primitives/core.h"

/* awi_plan_radix_sort(), in pieces if it does not otherwise fit awi_scratch_room(). */
void awi_plan_bounded_sort(awi_call *call, awi_radix_sort sort);

#endif
