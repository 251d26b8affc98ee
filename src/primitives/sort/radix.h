/* Sorting by scalar keys, as a step of a larger call. */
#ifndef AWI_SORT_RADIX_H
#define AWI_SORT_RADIX_H

#include "primitives/engine/pairs.h"

#include <anywarp/sort.h>

/* A stable sort by scalar keys. Outputs have the inputs' types, and may overlap them in any way. */
typedef struct awi_radix_sort {
    awi_pairs in, out;
    bool descending;
    uint32_t begin_bit, end_bit;
    bool is_whole_call; /* If not, scratch keeps sizes that the call's other steps can reuse. */
    const awi_range *method;        /* Gets an aw_sort_method, unless it is NULL. */
    const awi_range *out_as_words;  /* From awi_scratch_to_sort(), if `out` is; or NULL. */
    const awi_range *needed_digits; /* NULL, or a count: the sort may ignore higher digits. */
} awi_radix_sort;

void awi_plan_radix_sort(awi_call *call, awi_radix_sort sort);

/* Writes `method` to `out`, unless that is NULL. */
void awi_plan_report_method(awi_call *call, aw_sort_method method, const awi_range *out);

#endif
