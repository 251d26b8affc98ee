/* The host's side of cl/device/engine/tile.cl. */
#ifndef AWI_ENGINE_TILE_H
#define AWI_ENGINE_TILE_H

#include "expr/program.h"

/* The work-groups for `capacity` items, if each takes one tile, or if they loop over tiles. */
uint64_t awi_tile_count(awi_tile tile, uint64_t capacity);
uint64_t awi_chunk_count(awi_tile tile, uint64_t capacity);

/* The same for work-groups that loop and keep a running sum that rounds: more of them, if that sum
 * would otherwise take so many additions that it drifts. */
uint64_t awi_rounding_chunk_count(awi_tile tile, uint64_t capacity, uint32_t additions_a_tile);

/* Has the compiler leave registers for the tile shape's `groups_per_unit` work-groups at once. */
void awi_keep_resident(const awi_call *call, awi_program *program, awi_tile tile);

#endif
