/* The host's side of cl/device/engine/carry.cl and chain.cl. */
#ifndef AWI_ENGINE_CHAIN_H
#define AWI_ENGINE_CHAIN_H

#include "expr/program.h"
#include "runtime/tile_state.h"

/* Defines CARRY_IS_SINGLE_PASS, and gives the arguments behind CARRY_TILE_STATE_PARAMETERS. A lone
 * work-group needs no tile state, and gets none. */
awi_tile_slots awi_carry_tile_state(awi_call *call, awi_program *program, aw_type carry,
                                    uint64_t slots);

/* The same, for a kernel that has chosen for itself whether work-groups wait for each other. */
awi_tile_slots awi_tile_state_on_path(awi_call *call, awi_program *program, aw_type carry,
                                      uint64_t slots, bool is_single_pass);

typedef struct awi_chain {
    awi_tile tile;
    uint64_t capacity; /* Of the slot `in`, and the padding of any head. */
    aw_type carry;
    bool is_exact;       /* See awi_is_exact(). */
    bool keeps_input;    /* No output overlaps what it reads, unless it `packs_in_place`. */
    bool packs_in_place; /* Set by awi_plan_packed_input(). */
} awi_chain;

/* What a chain should read, if it packs `in` towards the start of `out`: a tile then overwrites the
 * input of earlier tiles. Where it cannot wait for their reads, this is a copy. `in` may be NULL.
 */
const awi_range *awi_plan_packed_input(awi_call *call, awi_chain *chain, const awi_range *in,
                                       const awi_range *out);

/* Starts the packets at item `head`; see awi_start_packets_at(). The items before it take a tile of
 * their own, so an input that has only one tile is left as it is. */
void awi_start_chain_at(awi_program *program, awi_chain *chain, uint32_t head);

/* Launches a program whose kernel file includes chain.cl. */
void awi_launch_chain(awi_call *call, awi_program *program, awi_chain chain);

#endif
