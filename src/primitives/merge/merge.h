/* Merges and set operations as steps of a larger call. */
#ifndef AWI_MERGE_MERGE_H
#define AWI_MERGE_MERGE_H

#include "primitives/engine/pairs.h"

#include <anywarp/merge.h>

/* Keys have one type, and so do values. `out` overlaps neither input. If it turns out too short it
 * gets what fits, and AW_ERROR_TRUNCATED surfaces. */
typedef struct awi_merge {
    awi_pairs a, b, out;
    const awi_function *less; /* NULL for AW_LESS. */
} awi_merge;

void awi_plan_merge(awi_call *call, awi_merge merge);

/* The same in steps, for entries of up to AWI_MAX_STAGED_BYTES. The cuts have room for a merge of
 * `longest` entries, so that a series of merges can reuse one block of scratch.
 * awi_plan_merge_tiles() writes `count` tiles, from tile `first`, to the start of `out`, and reads
 * only the entries that go there. */
awi_tile awi_tile_of_merge(awi_call *call, awi_pairs model);
const awi_range *awi_plan_merge_cuts(awi_call *call, awi_merge merge, awi_tile tile,
                                     uint64_t longest);
void awi_plan_merge_tiles(awi_call *call, awi_merge merge, awi_tile tile, const awi_range *cuts,
                          uint64_t first, uint64_t count);

/* `count` is one u64. */
void awi_plan_set_operation(awi_call *call, awi_merge merge, aw_set_operation operation,
                            const awi_range *count);

#endif
