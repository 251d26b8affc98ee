/* A check that no item is in two segments, for calls that would then lose it. */
#ifndef AWI_SEGMENTS_DISJOINT_H
#define AWI_SEGMENTS_DISJOINT_H

#include "primitives/engine/spans.h"

/* `segments`, or if any overlap, none of them, and AW_ERROR_DATA surfaces. Only the length of
 * `items` is used. */
awi_segments awi_plan_disjoint(awi_call *call, awi_segments segments, const awi_range *items);

#endif
