#include "primitives/engine/neighbours.h"

#include "expr/copy.h"
#include "expr/footprint.h"

void awi_neighbour_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *in,
                         const awi_range *out)
{
    const bool has_edges = awi_overlaps(call, in, out);
    awi_range_slot(program, "in", in);
    awi_define(program, "NEIGHBOURS_HAS_EDGES", has_edges);
    if (has_edges) {
        const awi_range *const edges =
            awi_window(call, in, tile.items - 1, tile.items, in->capacity / tile.items);
        awi_range_slot(program, "edges", awi_plan_stash(call, edges));
    }
}
