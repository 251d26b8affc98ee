#include "expr/copy.h"

#include "expr/footprint.h"
#include "expr/program.h"
#include "support/numbers.h"

void awi_plan_copy_where(awi_call *call, const awi_range *in, const awi_range *out,
                         const awi_range *where)
{
    const uint32_t item_bytes = (uint32_t)awi_max(awi_widest_item(in), awi_widest_item(out));
    const awi_tile tile =
        awi_choose_tile(call, AWI_FAMILY_COPY, (awi_demand){.item_bytes = item_bytes});
    awi_program *const program = awi_program_new(call, "device/engine/copy.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, in, out->type));
    awi_range_slot(program, "out", out);
    awi_define(program, "COPY_HAS_WHERE", where != NULL);
    if (where)
        awi_range_slot(program, "where",
                       awi_map(call, AW_BOOL, awi_builtin(call, AW_OPERATOR_NONZERO), &where, 1));
    const uint64_t tiles = awi_divide_up(in->capacity, tile.items);
    awi_launch(program, "copy", awi_min(tiles, tile.max_groups), NULL, 0);
}

void awi_plan_copy(awi_call *call, const awi_range *in, const awi_range *out)
{
    awi_plan_copy_where(call, in, out, NULL);
}

const awi_range *awi_plan_stash(awi_call *call, const awi_range *in)
{
    const awi_range *const stash = awi_scratch_like(call, in);
    awi_plan_copy(call, in, stash);
    return stash;
}

const awi_range *awi_plan_safe_input(awi_call *call, const awi_range *in, const awi_range *out)
{
    return in && out && awi_overlaps(call, in, out) ? awi_plan_stash(call, in) : in;
}
