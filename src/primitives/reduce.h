/* aw_reduce() as a step of a larger call. */
#ifndef AWI_REDUCE_H
#define AWI_REDUCE_H

#include "expr/range.h"

/* It computes in the type of `out`. `init` has that type, or is NULL. */
void awi_plan_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_function *op, const awi_range *init);

#endif
