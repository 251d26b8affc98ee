/* The type in which a reduction or scan computes. It is the output's, but with f32 for short
 * floats: a sum in bf16 would stall after 256 ones. */
#ifndef AWI_ACCUMULATOR_H
#define AWI_ACCUMULATOR_H

#include "primitives/core.h"

/* `sum`, with `out` and `init` converted to that type. `init` comes as the caller typed it. The new
 * `out` is no operand, so this goes after what is said about overlap and filling. */
awi_scan awi_in_accumulator(awi_call *call, awi_scan sum);

#endif
