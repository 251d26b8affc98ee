#include "primitives/chain.h"

#include "expr/footprint.h"
#include "primitives/core.h"
#include "runtime/residency.h"
#include "support/numbers.h"

#include <math.h>

uint64_t awi_tile_count(awi_tile tile, uint64_t capacity)
{
    return awi_max(1, awi_divide_up(capacity, tile.items));
}

uint64_t awi_chunk_count(awi_tile tile, uint64_t capacity)
{
    return awi_min(awi_tile_count(tile, capacity), tile.max_groups);
}

uint64_t awi_rounding_chunk_count(awi_tile tile, uint64_t capacity, uint32_t additions_a_tile)
{
    /* The additions within a chunk come in a row, and then those of the chunks' sums. Each can be
     * off by 2^-24 of an f32 sum. Past this many, the square root keeps both rows short. */
    enum { HARMLESS_ADDITIONS = 2048 };
    const uint64_t additions = awi_tile_count(tile, capacity) * additions_a_tile;
    const uint64_t chunks =
        awi_min(awi_divide_up(additions, HARMLESS_ADDITIONS), (uint64_t)sqrt((double)additions));
    return awi_max(chunks, awi_chunk_count(tile, capacity));
}

void awi_keep_resident(const awi_call *call, awi_program *program, awi_tile tile)
{
    /* One work-group always fits, and to ask costs a second run of the assembler. */
    const uint32_t groups = tile.max_groups / awi_facts_of(call)->info.compute_units;
    if (groups > 1 && !tile.is_bulky)
        awi_define(program, AWI_RESIDENT_GROUPS, groups);
}

aw_type awi_count_type(uint64_t largest)
{
    return largest <= UINT32_MAX ? AW_U32 : AW_U64;
}

aw_type awi_index_type(uint64_t largest)
{
    return largest <= INT32_MAX ? AW_U32 : AW_U64;
}

awi_tile_slots awi_carry_board(awi_call *call, awi_program *program, aw_type carry, uint64_t slots)
{
    const bool is_live = awi_is_single_pass(call, awi_size_of(carry));
    awi_define(program, "CARRY_IS_LIVE", is_live);
    if (slots == 1)
        return (awi_tile_slots){awi_arg_buffer(NULL), awi_arg_u32(0)};
    if (is_live)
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
    const bool is_live = awi_is_single_pass(call, awi_size_of(chain.carry));
    const uint64_t groups = is_live ? awi_tile_count(chain.tile, chain.capacity)
                            : chain.is_exact
                                ? awi_chunk_count(chain.tile, chain.capacity)
                                : awi_rounding_chunk_count(chain.tile, chain.capacity, 1);
    const awi_tile_slots board = awi_carry_board(call, program, chain.carry, groups);
    awi_define(program, "CARRY_IS_EXACT", chain.is_exact);
    if (chain.packs_in_place)
        awi_define(program, "CARRY_ORDERS_MEMORY", true);
    if (!is_live && groups > 1)
        AWI_LAUNCH(program, "chain_count", groups, board.words, board.epoch);
    AWI_LAUNCH(program, "chain_emit", groups, board.words, board.epoch);
}
