#include "primitives/segments/sums.h"

#include "primitives/engine/chain.h"
#include "primitives/engine/load_balance.h"
#include "primitives/engine/tile.h"

awi_balance awi_sums_new(awi_call *call, const char *file, awi_family family, awi_segments segments,
                         const awi_range *items, const awi_function *op)
{
    const uint32_t bytes = awi_size_of(items->type);
    awi_tile tile = awi_balance_tile(call, family,
                                     (awi_demand){.item_bytes = bytes,
                                                  .local_per_item = bytes,
                                                  .local_per_warp = awi_marks_bytes(call) + bytes,
                                                  .item_scalars = awi_scalar_count(items->type)});
    if (awi_leaves_units_idle(call, tile, segments.each->capacity + items->capacity))
        tile = awi_shorten_tile(call, tile);
    const bool is_exact = awi_is_exact(op, items->type);
    /* A warp adds to its running sum once a row. */
    if (!is_exact)
        tile.max_groups = (uint32_t)awi_rounding_chunk_count(
            tile, segments.each->capacity + items->capacity, tile.rows);
    const awi_balance balance =
        awi_balance_of(call, awi_program_new(call, file, tile), tile, segments, items);
    awi_range_slot(balance.program, "in", items);
    awi_function_slot(balance.program, "op", op, awi_operator_on(items->type));
    awi_define(balance.program, "SUMS_ARE_EXACT", is_exact);
    awi_define(balance.program, "SUMS_COMMUTE", awi_commutes(op, items->type));
    return balance;
}

void awi_launch_sums(awi_call *call, awi_balance balance, aw_type type)
{
    const awi_tile_slots tails = awi_carry_tile_state(call, balance.program, type, balance.groups);
    if (awi_is_single_pass(call, awi_size_of(type))) {
        AWI_LAUNCH(balance.program, "sums_in_one_pass", balance.groups, tails.words, tails.epoch);
        return;
    }
    /* Each warp leaves up to two cuts and two sums for the second pass. */
    const awi_argument cuts = awi_arg_scratch(awi_scratch(call, balance.index, 2 * balance.warps));
    const awi_argument sums = awi_arg_scratch(awi_scratch(call, type, 2 * balance.warps));
    AWI_LAUNCH(balance.program, "sums_first_launch", balance.groups, tails.words, tails.epoch, cuts,
               sums);
    AWI_LAUNCH(balance.program, "sums_second_launch", balance.groups, tails.words, tails.epoch,
               cuts, sums);
}
