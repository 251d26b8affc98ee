/* aw_select() as a step of a larger call. */
#ifndef AWI_SELECT_H
#define AWI_SELECT_H

#include "expr/range.h"

typedef struct awi_select {
    const awi_range *in, *out; /* Of one type. `out` may be too short. */
    const awi_range *count;    /* One u64. */
    const awi_range *stencil;  /* Or NULL. */
    const awi_function *predicate;
    bool invert;
} awi_select;

void awi_plan_select(awi_call *call, awi_select select);

#endif
