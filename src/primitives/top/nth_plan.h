/* What the planners of selection by rank share. */
#ifndef AWI_TOP_NTH_PLAN_H
#define AWI_TOP_NTH_PLAN_H

#include "primitives/top/plan.h"

typedef struct awi_nth {
    awi_top top;               /* It has no `k`, and no values. */
    const awi_range *ranks;    /* Of 64-bit integers, f32 or f64. */
    const awi_range *fallback; /* Or NULL. */
} awi_nth;

/* Narrowing reads the keys once for each rank. For more than this many, a sort is faster. */
enum { AWI_NTH_MOST_NARROWED = 8 };

/* Adds the slots of cl/device/top/nth/ranks.cl to a program of top-k's. */
void awi_nth_slots(awi_call *call, const awi_nth *nth, awi_program *program);

/* The longest row that one work-group should search by itself. */
uint64_t awi_longest_unnarrowed(const awi_nth *nth, awi_top_team team);

/* The method of cl/device/top/nth/readers.cl, for rows longer than that. `wanted` has the number of
 * each result plus one, or else 0. */
void awi_plan_narrowing(awi_call *call, const awi_nth *nth, awi_top_team team,
                        const awi_range *wanted);

#endif
