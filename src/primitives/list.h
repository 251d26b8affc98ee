/* List ranking as a step of a larger call. */
#ifndef AWI_LIST_H
#define AWI_LIST_H

#include "expr/range.h"

typedef struct awi_list {
    const awi_range *next, *head;
    const awi_range *ranks; /* Gets valid indices, even if the list is bad. */
    /* Fault sites: for a head or link outside the list, and for links that are not one list. */
    uint32_t bad_head, bad_link, broken;
} awi_list;

void awi_plan_list_rank(awi_call *call, awi_list list);

#endif
