/* The host's side of cl/device/engine/tile.cl. */
#ifndef AWI_ENGINE_TILE_H
#define AWI_ENGINE_TILE_H

#include "expr/program.h"

/* Of two kinds of item that a tile holds, the one that decides its shape. */
static inline aw_type awi_wider_type(aw_type a, aw_type b)
{
    return awi_size_of(b) > awi_size_of(a) ? b : a;
}

/* Whether `capacity` items give most compute units no `tile`. A launch then takes as long as one
 * tile does, however few there are, so a shorter tile is faster. */
bool awi_leaves_units_idle(const awi_call *call, awi_tile tile, uint64_t capacity);

/* `tile` with about a quarter of its rows. */
awi_tile awi_shorten_tile(awi_call *call, awi_tile tile);

/* `tile` with half its rows, and half as many work-groups again on each compute unit. */
awi_tile awi_halve_tile(awi_call *call, awi_tile tile);

/* `tile`, shortened if it would leave a GPU's units idle. A CPU would not repay the second program.
 */
awi_tile awi_suit_tile(awi_call *call, awi_tile tile, uint64_t capacity);

/* The work-groups for `capacity` items, if each takes one tile, or if they loop over tiles. */
uint64_t awi_tile_count(awi_tile tile, uint64_t capacity);
uint64_t awi_chunk_count(awi_tile tile, uint64_t capacity);

/* awi_chunk_count() for work-groups that keep a running sum that rounds. It gives more of them if
 * each would otherwise make so many additions that rounding errors build up. */
uint64_t awi_rounding_chunk_count(awi_tile tile, uint64_t capacity, uint32_t additions_a_tile);

/* Limits registers so that the tile shape's `groups_per_unit` work-groups fit a compute unit at
 * once, like the second argument of CUDA's __launch_bounds__. */
void awi_keep_resident(const awi_call *call, awi_program *program, awi_tile tile);

#endif
