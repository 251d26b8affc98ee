/* Group-by on many keys: a sort, and a reduce by key. */
#ifndef AWI_GROUP_SORTING_H
#define AWI_GROUP_SORTING_H

#include "primitives/group/tables.h"

typedef struct awi_grouping {
    awi_group_input in;
    awi_pairs out;
    const awi_range *count;
} awi_grouping;

/* No more groups than this can be written. */
uint64_t awi_most_groups(awi_grouping g);

/* If keys are far fewer than items, a first sort by only some digits of a hash brings nearly all
 * equal ones together, and the sums of those runs are far fewer to sort by all digits. */
typedef struct awi_first_sort {
    uint32_t digits; /* Or 0, for no such sort. */
    /* NULL if the outputs' length shows that it gains. Otherwise cl/device/group/census.cl must
     * write here whether it does, and with how many of those digits. */
    const awi_range *chosen;
} awi_first_sort;

awi_first_sort awi_choose_first_sort(awi_call *call, awi_grouping g, bool has_census);

/* The keys are integers, or words. */
void awi_plan_group_by_sorting(awi_call *call, awi_grouping g, awi_first_sort first);

#endif
