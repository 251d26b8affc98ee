/* The item before each item of the slot `in`, with no second read of it.
 *
 * Where a call overwrites its input, a strip's neighbour may be gone before the strip is read. Then
 * NEIGHBOURS_HAS_EDGES is set, and the slot `edges` has a copy of the last item of each strip.
 */
#pragma once

#include <anywarp/device/tile.cl>

#define AW_NAME neighbour
#define AW_TYPE in_t
#include <anywarp/warp.cl>

/* A strip's items, and the one before them if there is any. */
typedef struct neighbour_strip {
    in_t items[AW_ROWS][AW_PACKET];
    in_t edge;
} neighbour_strip;

AW_INLINE void neighbour_load(const aw_env *env, aw_strip strip, neighbour_strip *loaded)
{
    AW_LOAD_STRIP(in, env, strip, loaded->items);
    if (strip.first > 0 && strip.count > 0)
#if NEIGHBOURS_HAS_EDGES
        loaded->edge = edges_load(env, strip.first / AW_STRIP_ITEMS - 1);
#else
        loaded->edge = in_load(env, strip.first - 1);
#endif
}

/* Whether this lane's item is the very first, which has no neighbour. */
AW_INLINE bool neighbour_is_missing(aw_strip strip, uint row, uint k)
{
    return aw_place(row, k) == 0 && strip.first == 0;
}

/* The item before this lane's packet in `row`. The lanes pass their last items round in a ring, in
 * which the last lane's comes from the row above. */
AW_INLINE in_t neighbour_of_packet(local aw_lanes *lanes, const neighbour_strip *loaded, uint row)
{
    in_t last = loaded->items[row][AW_PACKET - 1];
    if (aw_lane() == AW_LANES - 1 && row > 0)
        last = loaded->items[row - 1][AW_PACKET - 1];
    if (aw_lane() == AW_LANES - 1 && row == 0)
        last = loaded->edge;
    return neighbour_shuffle(lanes, last, (aw_lane() - 1) % AW_LANES);
}
