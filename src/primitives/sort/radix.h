/* Sorting by scalar keys, as a step of a larger call. */
#ifndef AWI_SORT_RADIX_H
#define AWI_SORT_RADIX_H

#include "primitives/engine/pairs.h"

/* A stable sort by scalar keys. Outputs have the inputs' types, and may overlap them in any way. */
typedef struct awi_radix_sort {
    awi_pairs in, out;
    bool descending;
    uint32_t begin_bit, end_bit;
    bool is_whole_call; /* If not, scratch keeps sizes that the call's other steps can reuse. */
} awi_radix_sort;

void awi_plan_radix_sort(awi_call *call, awi_radix_sort sort);

#endif
