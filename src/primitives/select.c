#include "primitives/select.h"

#include "expr/known.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/marks.h"
#include "primitives/engine/tile.h"

/* The items before the first packet that is aligned in both the input and the stencil. */
static uint32_t head_of(awi_select select, uint32_t packet)
{
    const awi_range *const stencil = select.stencil ? select.stencil : select.in;
    const uint32_t head =
        (uint32_t)awi_max(awi_first_aligned(select.in, packet), awi_first_aligned(stencil, packet));
    return awi_aligns_packets(select.in, head, packet) && awi_aligns_packets(stencil, head, packet)
               ? head
               : 0;
}

void awi_plan_select(awi_call *call, awi_select select)
{
    awi_chain chain = {.capacity = select.in->capacity,
                       .carry = awi_count_type(select.in->capacity),
                       .is_exact = true,
                       .keeps_input = true};
    select.in = awi_plan_packed_input(call, &chain, select.in, select.out);
    select.stencil = awi_plan_packed_input(call, &chain, select.stencil, select.out);
    const awi_range *const tested = select.stencil ? select.stencil : select.in;
    const uint32_t bytes = awi_size_of(select.in->type);
    const aw_type widest = awi_wider_type(select.in->type, tested->type);
    const bool probes = awi_searches(select.in) || awi_searches(select.stencil);
    chain.tile = awi_choose_tile(call, probes ? AWI_FAMILY_PROBE_SELECT : AWI_FAMILY_SELECT,
                                 (awi_demand){.item_bytes = awi_size_of(widest),
                                              .local_per_item = bytes,
                                              .max_packet = AWI_MAX_MARKED_PACKET,
                                              .item_scalars = awi_scalar_count(widest)});
    chain.tile = awi_suit_tile(call, chain.tile, chain.capacity);
    awi_program *const program = awi_program_new(call, "device/select.cl", chain.tile);
    awi_start_chain_at(program, &chain, head_of(select, chain.tile.packet));
    awi_define_type(program, "carry_t", chain.carry);
    awi_range_slot(program, "in", select.in);
    AWI_COUNTED_OUTPUT_SLOT(program, "out", select.out, select.in->capacity);
    awi_range_slot(program, "count", select.count);
    if (select.stencil)
        awi_range_slot(program, "stencil", select.stencil);
    awi_function_slot(program, "predicate", select.predicate, awi_predicate_of(tested->type));
    awi_define(program, "SELECT_HAS_STENCIL", select.stencil != NULL);
    awi_define(program, "SELECT_INVERTS", select.invert);
    awi_keep_resident(call, program, chain.tile);
    awi_launch_chain(call, program, chain);
}
