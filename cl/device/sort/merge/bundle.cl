/* The geometry of a merge sort's pass, in which each bundle of `ways` sorted runs, at most
 * SORT_WAYS, becomes one run. A cut says how much of each run goes before a tile of the bundle's
 * output, or before its end, so a bundle has one cut more than it has tiles. */
#pragma once

#include <anywarp/device/engine/merge_path/order.cl>

#define SORT_PASS_PARAMETERS ulong run_items, uint ways, uint tile_items, ulong bundle_tiles
#define SORT_PASS ((sort_pass){run_items, ways, tile_items, bundle_tiles})

typedef struct sort_pass {
    ulong run_items;
    uint ways;
    uint tile_items; /* Short enough that every pair of pieces can have work-items of its own. */
    ulong bundle_tiles;
} sort_pass;

/* A place in the output. */
typedef struct sort_cut {
    ulong bundle_first, bundle_items;
    ulong rank; /* How many of the bundle's entries go before it. */
} sort_cut;

/* How many of `length` entries lie in the stretch of `each` that starts at `first`. */
AW_INLINE ulong sort_items_in(ulong first, ulong each, ulong length)
{
    return min(first + each, length) - min(first, length);
}

AW_INLINE sort_cut sort_cut_at(const aw_env *env, sort_pass pass, ulong number)
{
    const ulong each = pass.bundle_tiles + 1, bundle = number / each;
    const ulong whole = pass.ways * pass.run_items;
    return (sort_cut){bundle * whole, sort_items_in(bundle * whole, whole, length_load(env, 0)),
                      (number - bundle * each) * pass.tile_items};
}

AW_INLINE merge_index sort_run_length(sort_pass pass, sort_cut cut, uint way)
{
    return sort_items_in(way * pass.run_items, pass.run_items, cut.bundle_items);
}
