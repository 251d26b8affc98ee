/* Reading the slot `in` together with the item before each packet.
 *
 * That item is read again, from the cache. Passing it between lanes instead leads NVIDIA's
 * assembler to put off each load until its row is due, and so to wait for memory many times.
 *
 * A kernel that overwrites its input has a barrier between reading a tile and writing it. The item
 * before a tile may still be gone, so NEIGHBOURS_HAS_EDGES is set, and the slot `edges` has a copy
 * of the last item of each tile.
 */
#pragma once

#include <anywarp/device/tile.cl>

typedef struct neighbour_strip {
    in_t items[AW_ROWS][AW_PACKET];
    in_t before[AW_ROWS];
} neighbour_strip;

/* Whether this lane's item is the very first, which has no neighbour. */
AW_INLINE bool neighbour_is_missing(aw_strip strip, uint row, uint k)
{
    return aw_place(row, k) == 0 && strip.first == 0;
}

AW_INLINE in_t neighbour_of_packet(const aw_env *env, aw_strip strip, uint row)
{
#if NEIGHBOURS_HAS_EDGES
    if (row == 0 && aw_local_id() == 0)
        return edges_load(env, strip.first / AW_TILE_ITEMS - 1);
#endif
    return in_load(env, aw_index(strip, row, 0) - 1);
}

AW_INLINE void neighbour_load(const aw_env *env, aw_strip strip, neighbour_strip *loaded)
{
    AW_LOAD_STRIP(in, env, strip, loaded->items);
    AW_EACH(row, AW_ROWS)
        if (aw_holds(strip, row, 0) && !neighbour_is_missing(strip, row, 0))
            loaded->before[row] = neighbour_of_packet(env, strip, row);
}
