/* The core primitives as steps of a larger call. They trust their arguments: outputs have room
 * (see awi_fit()), and overlap is as the public call allows. */
#ifndef AWI_CORE_H
#define AWI_CORE_H

#include "expr/copy.h"

/* These two compute in the type of `out`. `init` has that type, or is NULL. */
void awi_plan_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_function *op, const awi_range *init);

typedef struct awi_scan {
    const awi_range *in, *out, *init;
    const awi_function *op; /* NULL for a sum. */
    bool exclusive;
} awi_scan;

void awi_plan_scan(awi_call *call, awi_scan scan);

typedef struct awi_select {
    const awi_range *in, *out; /* Of one type. `out` may be too short. */
    const awi_range *count;    /* One u64. */
    const awi_range *stencil;  /* Or NULL. */
    const awi_function *predicate;
    bool invert;
} awi_select;

void awi_plan_select(awi_call *call, awi_select select);

/* Keys, and values of the same length or NULL. */
typedef struct awi_pairs {
    const awi_range *keys, *values;
} awi_pairs;

void awi_plan_copy_pairs(awi_call *call, awi_pairs in, awi_pairs out);

/* A stable sort by scalar keys. Outputs have the inputs' types, and may overlap them in any way. */
typedef struct awi_radix_sort {
    awi_pairs in, out;
    bool descending;
    uint32_t begin_bit, end_bit;
    bool is_whole_call; /* So no other step needs scratch blocks of the same sizes. */
} awi_radix_sort;

void awi_plan_radix_sort(awi_call *call, awi_radix_sort sort);

#endif
