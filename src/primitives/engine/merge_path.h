/* The host's side of cl/device/engine/merge_path/. */
#ifndef AWI_ENGINE_MERGE_PATH_H
#define AWI_ENGINE_MERGE_PATH_H

#include "expr/program.h"
#include "primitives/engine/pairs.h"

/* Larger entries stay in global memory: too few of them would fit in local memory. */
enum { AWI_MAX_STAGED_BYTES = 64 };

/* A tile for entries of `type`, with an odd number of rows. On the serial path awi_merge_tile()
 * gives a long one, so that its lone work-item spends little of its time searching for cuts. */
awi_tile awi_stage_tile(awi_call *call, awi_family family, aw_type type);
awi_tile awi_merge_tile(awi_call *call, awi_family family, aw_type type);

/* A tile for kernels in which each work-item makes one search among keys of `type`. */
awi_tile awi_seeker_tile(awi_call *call, aw_type type);

typedef struct awi_order {
    const awi_function *less; /* NULL for AW_LESS. */
    bool reverses;
    const awi_range *keys; /* If not NULL, entries' keys are indices into these. */
} awi_order;

/* A program for a file that includes order.cl, for entries like `model`. */
awi_program *awi_order_program(awi_call *call, const char *file, awi_tile tile, awi_order order,
                               awi_pairs model, aw_type index_type);

#endif
