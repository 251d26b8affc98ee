/* Sorting with less scratch memory than the data takes. */
#ifndef AWI_SORT_PIECES_H
#define AWI_SORT_PIECES_H

#include "primitives/sort/radix.h"
#include "runtime/call.h"

/* awi_plan_radix_sort(), in pieces if it does not otherwise fit awi_scratch_room(). */
void awi_plan_bounded_sort(awi_call *call, awi_radix_sort sort);

#endif
