/* The host's side of cl/device/engine/load_balance.cl. */
#ifndef AWI_ENGINE_LOAD_BALANCE_H
#define AWI_ENGINE_LOAD_BALANCE_H

#include "primitives/engine/spans.h"

/* A load-balanced program, with what its launches need. */
typedef struct awi_balance {
    awi_program *program;
    awi_tile tile;
    aw_type index;
    uint64_t groups, warps;
} awi_balance;

/* The local memory in which a warp marks its items. */
uint32_t awi_marks_bytes(const awi_call *call);

/* A tile for kernels in which each warp takes a chunk of its own. */
awi_tile awi_balance_tile(awi_call *call, awi_family family, awi_demand demand);

/* Gives `program` the slots of load_balance.cl. The offsets index `items`, of which only the length
 * is used. */
awi_balance awi_balance_of(awi_call *call, awi_program *program, awi_tile tile,
                           awi_segments segments, const awi_range *items);

/* The same for a kernel that defines offsets_load() and bad_offsets_load() itself. Only the lengths
 * of the two ranges are used. */
awi_balance awi_balance_counts(awi_call *call, awi_program *program, awi_tile tile,
                               const awi_range *segments, const awi_range *items);

#endif
