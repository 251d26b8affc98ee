#include "primitives/runs/strips.h"

#include "expr/footprint.h"

const awi_range *awi_plan_safe_input(awi_call *call, const awi_range *in, const awi_range *out)
{
    return in && out && awi_overlaps(call, in, out) ? awi_plan_stash(call, in) : in;
}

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

void awi_head_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *keys,
                    const awi_function *equal, const awi_range *out)
{
    awi_neighbour_slots(call, program, tile, keys, out);
    awi_function_slot(program, "equal", equal ? equal : awi_builtin(call, AW_OPERATOR_EQUAL),
                      awi_comparison_of(keys->type));
}

void awi_launch_poll(awi_program *program, awi_argument of_group, uint64_t groups)
{
    if (groups > 1)
        AWI_LAUNCH(program, "poll_groups", 1, of_group, awi_arg_u32((uint32_t)groups));
}
