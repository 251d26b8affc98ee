/* What reductions and scans start from, and the type in which they compute: the output's, but with
 * f32 for short floats: a sum in bf16 would stall after 256 ones. */
#ifndef AWI_ENGINE_ACCUMULATOR_H
#define AWI_ENGINE_ACCUMULATOR_H

#include "expr/range.h"

/* The operands of a scan or a reduction. */
typedef struct awi_scan {
    const awi_range *in, *out, *init;
    const awi_function *op; /* NULL for a sum. */
    bool exclusive;
} awi_scan;

/* `sum`, with `out` and `init` converted to that type. `init` comes as the caller typed it. The new
 * `out` is no operand, so this goes after what is said about overlap and filling. */
awi_scan awi_in_accumulator(awi_call *call, awi_scan sum);

/* What a scan starts from: its `init`, or if it is exclusive the identity of its `op`, or NULL.
 * Refuses an exclusive scan that has neither. */
const awi_range *awi_scan_seed(awi_call *call, awi_scan scan);

/* The reduction of no items: `init`, or the identity of `op`, or NULL. Refuses a reduction that has
 * neither, if it may be of no items. */
const awi_range *awi_empty_sum(awi_call *call, awi_scan sum);

#endif
