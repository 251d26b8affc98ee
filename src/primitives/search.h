/* Looking up keys, as a step of a larger call. */
#ifndef AWI_SEARCH_H
#define AWI_SEARCH_H

#include "primitives/engine/spans.h"

#include <anywarp/search.h>

typedef struct awi_search {
    const awi_range *sorted, *needles; /* Of one type. */
    const awi_range *out;
    aw_search_answer answer;
    const awi_function *less; /* NULL for AW_LESS. */
    awi_segments segments;    /* One for each needle, or all zeros. */
} awi_search;

void awi_plan_search(awi_call *call, awi_search search);

#endif
