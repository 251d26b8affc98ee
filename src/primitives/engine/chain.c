#include "primitives/engine/chain.h"

#include "expr/copy.h"
#include "expr/footprint.h"
#include "primitives/engine/tile.h"

awi_tile_slots awi_tile_state_on_path(awi_call *call, awi_program *program, aw_type carry,
                                      uint64_t slots, bool is_single_pass)
{
    awi_define(program, "CARRY_IS_SINGLE_PASS", is_single_pass);
    if (slots == 1)
        return (awi_tile_slots){awi_arg_buffer(NULL), awi_arg_u32(0)};
    if (is_single_pass)
        return awi_take_tile_slots(call, slots, awi_size_of(carry));
    return (awi_tile_slots){awi_arg_scratch(awi_scratch(call, carry, slots)), awi_arg_u32(0)};
}

awi_tile_slots awi_carry_tile_state(awi_call *call, awi_program *program, aw_type carry,
                                    uint64_t slots)
{
    return awi_tile_state_on_path(call, program, carry, slots,
                                  awi_is_single_pass(call, awi_size_of(carry)));
}

/* Whether a work-group that may not wait can look back all the same, and compute what is late. With
 * emulated lanes one of them would read all the sums in turn. */
static bool can_give_up(const awi_call *call, const awi_chain *chain)
{
    const aw_device_info *const info = &awi_facts_of(call)->info;
    return info->path == AW_PATH_MULTI_PASS && chain->keeps_input && info->has_atomics64 &&
           info->backend != AW_BACKEND_PLAIN;
}

/* Each tile reads about a hundred sums. On an H100, that is faster than a second pass over the
 * input for sums of 72 bytes, and slower for 100. */
static bool looks_back(const awi_call *call, const awi_chain *chain)
{
    enum { MAX_CARRY_BYTES = 72 };
    return (awi_is_single_pass(call, 0) || can_give_up(call, chain)) &&
           awi_size_of(chain->carry) <= MAX_CARRY_BYTES;
}

const awi_range *awi_plan_packed_input(awi_call *call, awi_chain *chain, const awi_range *in,
                                       const awi_range *out)
{
    if (!in || !awi_overlaps(call, in, out))
        return in;
    chain->packs_in_place = looks_back(call, chain) && awi_posts_order_memory(call, 0);
    return chain->packs_in_place ? in : awi_plan_stash(call, in);
}

void awi_start_chain_at(awi_program *program, awi_chain *chain, uint32_t head)
{
    if (!head || chain->capacity <= chain->tile.items)
        return;
    awi_start_packets_at(program, head);
    chain->capacity += chain->tile.items - head;
}

/* At least as many as the tree of look_back.cl has, in which a level is 1/32 of the one below. */
static uint64_t look_back_nodes(uint64_t tiles)
{
    return tiles + tiles / 31;
}

void awi_launch_chain(awi_call *call, awi_program *program, awi_chain chain)
{
    const bool is_single_pass = looks_back(call, &chain);
    const uint64_t groups = is_single_pass ? awi_tile_count(chain.tile, chain.capacity)
                            : chain.is_exact
                                ? awi_chunk_count(chain.tile, chain.capacity)
                                : awi_rounding_chunk_count(chain.tile, chain.capacity, 1);
    const uint64_t slots = is_single_pass ? look_back_nodes(groups) : groups;
    const awi_tile_slots state =
        awi_tile_state_on_path(call, program, chain.carry, slots, is_single_pass);
    const bool gives_up = is_single_pass && can_give_up(call, &chain);
    awi_define(program, "LOOK_BACK_GIVES_UP", gives_up);
    if (gives_up)
        awi_define(program, "AW_CLEARS_STRIPS", true);
    if (chain.packs_in_place)
        awi_define(program, "CARRY_ORDERS_MEMORY", true);
    if (!is_single_pass && groups > 1)
        AWI_LAUNCH(program, "chain_count", groups, state.words, state.epoch);
    AWI_LAUNCH(program, "chain_emit", groups, state.words, state.epoch);
}
