/* Segments that lie anywhere, seen as if they lay end to end. */
#ifndef AWI_SEGMENTS_PACKING_H
#define AWI_SEGMENTS_PACKING_H

#include "primitives/engine/spans.h"

typedef struct awi_packing {
    const awi_range *places; /* The index of each item of each segment, to gather items by. */
    awi_segments segments;   /* Of `places`. */
} awi_packing;

/* Only the length of `items` is used. */
awi_packing awi_plan_packing(awi_call *call, awi_segments segments, const awi_range *items);

#endif
