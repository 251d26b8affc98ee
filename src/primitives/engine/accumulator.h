/* The initial value of a reduction or scan, and its accumulator type. That is the output's type,
 * but with f32 for short floats: a sum of ones in bf16 would stop growing at 256. */
#ifndef AWI_ENGINE_ACCUMULATOR_H
#define AWI_ENGINE_ACCUMULATOR_H

#include "expr/range.h"

/* The operands of a scan or a reduction. */
typedef struct awi_scan {
    const awi_range *in, *out, *init;
    const awi_function *op; /* NULL for a sum. */
    bool exclusive;
    const awi_range *total; /* Of a whole scan, or NULL. One item, of the type of `out`. */
} awi_scan;

/* `sum`, with `out`, `init` and `total` converted to the accumulator type; the last two come in the
 * caller's own types. The new `out` is not an operand, so call awi_allow_in_place() and awi_fills()
 * first. */
awi_scan awi_in_accumulator(awi_call *call, awi_scan sum);

/* What a scan starts from: its `init`, or if it is exclusive the identity of its `op`, or NULL.
 * Refuses an exclusive scan that has neither. */
const awi_range *awi_scan_seed(awi_call *call, awi_scan scan);

/* The reduction of no items: `init`, or the identity of `op`, or NULL. Refuses a reduction that has
 * neither, if it may be of no items. */
const awi_range *awi_empty_sum(awi_call *call, awi_scan sum);

#endif
