#include "primitives/reduce.h"

#include "expr/known.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"

/* For a sum that keeps its order, such as a maximum of floats, which takes shuffles in each row. */
static awi_tile with_fewer_rows(awi_tile tile, uint32_t item_bytes)
{
    enum { SHORT_PACKET_BYTES = 16, MOST_PACKET = 8 };
    if (tile.rows % 2 == 0 && tile.packet * item_bytes <= SHORT_PACKET_BYTES &&
        2 * tile.packet <= MOST_PACKET) {
        tile.rows /= 2;
        tile.packet *= 2;
    }
    return tile;
}

/* Items that are narrower than an integer sum get longer packets, so that loads stay wide. But too
 * many 64-bit sums of them would not fit in registers. */
static uint32_t packet_item_bytes(const awi_range *in, aw_type type, const awi_function *op)
{
    const uint32_t bytes = awi_size_of(type);
    if (!awi_is_integer(type) || !awi_commutes(op, type))
        return bytes;
    const uint64_t least = bytes > sizeof(uint32_t) ? sizeof(uint32_t) : 1;
    return (uint32_t)awi_max(least, awi_min(awi_widest_item(in), bytes));
}

void awi_plan_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_function *op, const awi_range *init)
{
    const aw_type type = out->type;
    const awi_range *const first = awi_empty_sum(call, (awi_scan){in, out, init, op});

    const uint32_t bytes = awi_size_of(type);
    awi_tile tile =
        awi_choose_tile(call, awi_searches(in) ? AWI_FAMILY_PROBE_REDUCE : AWI_FAMILY_REDUCE,
                        (awi_demand){.item_bytes = packet_item_bytes(in, type, op),
                                     .local_per_warp = 2 * bytes + awi_alignment_of(type),
                                     .item_scalars = awi_scalar_count(type)});
    const bool commutes = awi_commutes(op, type) && tile.group_size > 1;
    const bool is_exact = awi_is_exact(op, type);
    if (is_exact && !commutes)
        tile = with_fewer_rows(tile, bytes);
    awi_program *const program = awi_program_new(call, "device/reduce.cl", tile);
    /* A sum that rounds is not to depend on where its items lie. */
    awi_start_packets_at(program, is_exact ? awi_first_aligned(in, tile.packet) : 0);
    awi_range_slot(program, "in", awi_convert(call, in, type));
    awi_range_slot(program, "out", out);
    awi_function_slot(program, "op", op, awi_operator_on(type));
    if (first)
        awi_range_slot(program, "init", first);
    awi_define(program, "REDUCE_HAS_INIT", first != NULL);
    awi_define(program, "REDUCE_INIT_IS_FALLBACK", !init);
    awi_define(program, "REDUCE_COMMUTES", commutes);

    awi_keep_resident(call, program, tile);

    const uint64_t groups = is_exact ? awi_chunk_count(tile, in->capacity)
                                     : awi_rounding_chunk_count(tile, in->capacity, 1);
    /* Only one work-group waits, and only once, so a wide sum holds nothing up. */
    const bool is_single_pass = awi_is_single_pass(call, tile.is_bulky ? bytes : 0);
    const awi_tile_slots state =
        awi_tile_state_on_path(call, program, type, groups, is_single_pass);
    AWI_LAUNCH(program, "reduce", groups, state.words, state.epoch);
    if (groups > 1 && !is_single_pass)
        AWI_LAUNCH(program, "reduce_groups", 1, state.words, state.epoch,
                   awi_arg_u32((uint32_t)groups));
}
