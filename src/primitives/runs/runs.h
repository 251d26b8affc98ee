/* The primitives of runs.h as steps of a larger call.
 * A NULL `equal` is AW_EQUAL, a NULL `op` is AW_PLUS, and `count` is one u64. */
#ifndef AWI_RUNS_RUNS_H
#define AWI_RUNS_RUNS_H

#include "primitives/engine/accumulator.h"
#include "primitives/engine/pairs.h"

typedef struct awi_unique {
    awi_pairs in, out; /* Of the same types. Outputs may be too short. */
    const awi_range *count;
    const awi_range *starts, *lengths; /* Integers, or NULL. */
    const awi_function *equal;
    bool ends_starts; /* With one more item: the input's length. */
} awi_unique;

void awi_plan_unique(awi_call *call, awi_unique unique);

/* It computes in the type of `out.values`. Outputs may be too short. */
typedef struct awi_reduce_by_key {
    awi_pairs in, out;
    const awi_range *count;
    const awi_function *op, *equal;
} awi_reduce_by_key;

void awi_plan_reduce_by_key(awi_call *call, awi_reduce_by_key reduce);

void awi_plan_scan_by_key(awi_call *call, const awi_range *keys, const awi_function *equal,
                          awi_scan scan);

#endif
