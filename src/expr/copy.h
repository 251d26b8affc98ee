/* Evaluating a range into another. Each item is read once and stored once. */
#ifndef AWI_EXPR_COPY_H
#define AWI_EXPR_COPY_H

#include "expr/range.h"

/* Converts to the type of `out`, which has room. `where` may be NULL. */
void awi_plan_copy(awi_call *call, const awi_range *in, const awi_range *out);
void awi_plan_copy_where(awi_call *call, const awi_range *in, const awi_range *out,
                         const awi_range *where);

/* A copy of `in` in scratch memory. */
const awi_range *awi_plan_stash(awi_call *call, const awi_range *in);

/* `in`, or a copy of it if writing `out` could change it. Either may be NULL. */
const awi_range *awi_plan_safe_input(awi_call *call, const awi_range *in, const awi_range *out);

#endif
