/* The host's side of cl/device/carry.cl and chain.cl. */
#ifndef AWI_CHAIN_H
#define AWI_CHAIN_H

#include "expr/program.h"
#include "runtime/tile_state.h"

/* The work-groups for `capacity` items, if each takes one tile, or if they loop over tiles. */
uint64_t awi_tile_count(awi_tile tile, uint64_t capacity);
uint64_t awi_chunk_count(awi_tile tile, uint64_t capacity);

/* The same for work-groups that loop and keep a running sum that rounds: more of them, if that sum
 * would otherwise take so many additions that it drifts. */
uint64_t awi_rounding_chunk_count(awi_tile tile, uint64_t capacity, uint32_t additions_a_tile);

/* Has the compiler leave registers for the tile shape's `groups_per_unit` work-groups at once. */
void awi_keep_resident(const awi_call *call, awi_program *program, awi_tile tile);

/* The narrower of u32 and u64 that counts to `largest`. */
aw_type awi_count_type(uint64_t largest);

/* The same, with room to spare for the sum of two indices. */
aw_type awi_index_type(uint64_t largest);

/* Defines CARRY_IS_LIVE, and gives the arguments behind CARRY_BOARD_PARAMETERS. A lone work-group
 * has no use for a board, and gets none. */
awi_tile_slots awi_carry_board(awi_call *call, awi_program *program, aw_type carry, uint64_t slots);

typedef struct awi_chain {
    awi_tile tile;
    uint64_t capacity; /* Of the slot `in`. */
    aw_type carry;
    bool is_exact;       /* See awi_is_exact(). */
    bool packs_in_place; /* Set by awi_plan_packed_input(). */
} awi_chain;

/* What a chain should read, if it packs `in` towards the start of `out`: a tile then overwrites the
 * input of earlier tiles. Where it cannot wait for their reads, this is a copy. `in` may be NULL.
 */
const awi_range *awi_plan_packed_input(awi_call *call, awi_chain *chain, const awi_range *in,
                                       const awi_range *out);

/* Launches a program whose kernel file includes chain.cl. */
void awi_launch_chain(awi_call *call, awi_program *program, awi_chain chain);

#endif
