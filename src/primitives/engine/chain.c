#include "primitives/engine/chain.h"

#include "expr/copy.h"
#include "expr/footprint.h"
#include "primitives/engine/tile.h"

awi_tile_slots awi_carry_tile_state(awi_call *call, awi_program *program, aw_type carry,
                                    uint64_t slots)
{
    const bool is_single_pass = awi_is_single_pass(call, awi_size_of(carry));
    awi_define(program, "CARRY_IS_SINGLE_PASS", is_single_pass);
    if (slots == 1)
        return (awi_tile_slots){awi_arg_buffer(NULL), awi_arg_u32(0)};
    if (is_single_pass)
        return awi_take_tile_slots(call, slots, awi_size_of(carry));
    return (awi_tile_slots){awi_arg_scratch(awi_scratch(call, carry, slots)), awi_arg_u32(0)};
}

const awi_range *awi_plan_packed_input(awi_call *call, awi_chain *chain, const awi_range *in,
                                       const awi_range *out)
{
    if (!in || !awi_overlaps(call, in, out))
        return in;
    chain->packs_in_place = awi_is_single_pass(call, awi_size_of(chain->carry)) &&
                            awi_facts_of(call)->terms.has_acquire_release;
    return chain->packs_in_place ? in : awi_plan_stash(call, in);
}

void awi_launch_chain(awi_call *call, awi_program *program, awi_chain chain)
{
    const bool is_single_pass = awi_is_single_pass(call, awi_size_of(chain.carry));
    const uint64_t groups = is_single_pass ? awi_tile_count(chain.tile, chain.capacity)
                            : chain.is_exact
                                ? awi_chunk_count(chain.tile, chain.capacity)
                                : awi_rounding_chunk_count(chain.tile, chain.capacity, 1);
    const awi_tile_slots state = awi_carry_tile_state(call, program, chain.carry, groups);
    awi_define(program, "CARRY_IS_EXACT", chain.is_exact);
    if (chain.packs_in_place)
        awi_define(program, "CARRY_ORDERS_MEMORY", true);
    if (!is_single_pass && groups > 1)
        AWI_LAUNCH(program, "chain_count", groups, state.words, state.epoch);
    AWI_LAUNCH(program, "chain_emit", groups, state.words, state.epoch);
}
