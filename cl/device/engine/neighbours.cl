/* Loads a strip of the slot `in` with each item's predecessor, for differences and head flags.
 *
 * A kernel that runs in place has a barrier between reading its tile and writing it. But another
 * work-group may already have overwritten the item before the tile. So the host then sets
 * NEIGHBOURS_HAS_EDGES, and first copies the last item of each tile to the slot `edges`.
 */
#pragma once

#include "tile.cl"
#include <anywarp/port/loads.cl>

#define AW_NAME neighbour
#define AW_TYPE in_t
#include <anywarp/warp.cl>

/* A strip's items, and the one before them if there is any. */
typedef struct neighbour_strip {
    in_t items[AW_ROWS][AW_PACKET];
    in_t edge;
} neighbour_strip;

AW_INLINE bool neighbour_is_outside_strip(uint row, uint k)
{
    return row == 0 && k == 0 && aw_lane() == 0;
}

/* Whether this lane's item is the very first, which has no neighbour. */
AW_INLINE bool neighbour_is_missing(aw_strip strip, uint row, uint k)
{
    return neighbour_is_outside_strip(row, k) && strip.first == 0;
}

AW_INLINE in_t neighbour_of_strip(const aw_env *env, aw_strip strip)
{
#if NEIGHBOURS_HAS_EDGES
    if (aw_warp() == 0)
        return edges_load(env, strip.first / AW_TILE_ITEMS - 1);
#endif
    return in_load(env, strip.first - 1);
}

/* The edge alone, for a kernel that has started the loads of the items in its own way. */
AW_INLINE void neighbour_load_edge(const aw_env *env, aw_strip strip, neighbour_strip *loaded)
{
    if (strip.first > 0 && strip.count > 0)
        loaded->edge = neighbour_of_strip(env, strip);
    aw_issue_loads();
}

AW_INLINE void neighbour_load(const aw_env *env, aw_strip strip, neighbour_strip *loaded)
{
    AW_LOAD_STRIP(in, env, strip, loaded->items);
    neighbour_load_edge(env, strip, loaded);
}

/* The item before this lane's packet in `row`. One shuffle rotates the lanes' last items up by a
 * lane. The last lane, whose item goes to lane 0, sends that of the previous row, or the edge. */
AW_INLINE in_t neighbour_of_packet(local aw_lanes *lanes, const neighbour_strip *loaded, uint row)
{
    /* Both are read before the choice, or LLVM would choose an index and keep the strip in memory.
     */
    in_t earlier = loaded->edge;
    if (row > 0)
        earlier = loaded->items[row - 1][AW_PACKET - 1];
    const in_t last =
        neighbour_choose(aw_lane() == AW_LANES - 1, earlier, loaded->items[row][AW_PACKET - 1]);
    return neighbour_shuffle(lanes, last, (aw_lane() - 1) % AW_LANES);
}
