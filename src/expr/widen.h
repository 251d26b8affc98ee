/* Types with f32 in the place of short floats. */
#ifndef AWI_EXPR_WIDEN_H
#define AWI_EXPR_WIDEN_H

#include "expr/range.h"

/* A type with the same row of scalars, but f32 for each f16 and bf16. A struct that has any becomes
 * a zip. */
aw_type awi_widened(awi_call *call, aw_type type);

#endif
