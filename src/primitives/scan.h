/* aw_scan() as a step of a larger call. */
#ifndef AWI_SCAN_H
#define AWI_SCAN_H

#include "primitives/engine/accumulator.h"

/* It computes in the type of `out`. `init` has that type, or is NULL. */
void awi_plan_scan(awi_call *call, awi_scan scan);

#endif
