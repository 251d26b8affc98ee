/* Reduce and scan with the `reproducible` option. */
#ifndef AWI_ENGINE_FIXED_TREE_H
#define AWI_ENGINE_FIXED_TREE_H

#include "primitives/engine/accumulator.h"

void awi_plan_reproducible_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                                  const awi_function *op, const awi_range *init);
void awi_plan_reproducible_scan(awi_call *call, awi_scan scan);

#endif
