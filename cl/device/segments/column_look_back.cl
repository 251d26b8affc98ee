/* A look-back down each stripe of a matrix, whose parts are single tiles.
 *
 * As in engine/look_back.cl, it goes through a tree that the tiles' numbers alone fix, so timing
 * changes no bit. But a node here is a whole band of packets, so the work-group reads the nodes
 * together, a few for each band, and the tree is narrower so that there are fewer of them.
 */
#pragma once

#include "columns.cl"

enum { COLUMNS_DIGIT_BITS = 3, COLUMNS_RADIX = 1 << COLUMNS_DIGIT_BITS };

/* The slot of this work-item's packet of a node. The levels lie one after another. */
AW_INLINE uint columns_slot(columns_layout layout, columns_place at, uint level, uint node)
{
    AW_ROLLED
    for (uint below = 1; below <= level; below++)
        node += layout.parts >> (below - 1) * COLUMNS_DIGIT_BITS;
    return (node * layout.stripes + at.stripe) * layout.across + at.within_band;
}

/* The last `count` of the fewest nodes that cover those of `level` before `end`. Each digit of
 * `end` counts the nodes of one level. */
typedef struct columns_nodes {
    uint level, end, count;
} columns_nodes;

/* The slot of the node that is `back` before the last of them. */
AW_INLINE uint columns_slot_among(columns_layout layout, columns_place at, columns_nodes nodes,
                                  uint back)
{
    for (; back >= nodes.end % COLUMNS_RADIX; nodes.level++, nodes.end /= COLUMNS_RADIX)
        back -= nodes.end % COLUMNS_RADIX;
    return columns_slot(layout, at, nodes.level, nodes.end - 1 - back);
}

/* Waits for at least one node, and gives all work-items that have columns their sum. */
AW_INLINE carry_t columns_read(const aw_env *env, local columns_storage *storage,
                               columns_layout layout, columns_place at, carry_tile_state state,
                               columns_nodes nodes)
{
    const uint each = AW_DIVIDE_UP(nodes.count, layout.bands);
    const uint bands = AW_DIVIDE_UP(nodes.count, each);
    carry_sum sum = carry_none();
    AW_ROLLED
    for (uint k = at.band * each; at.width && k < min((at.band + 1) * each, nodes.count); k++)
        carry_append(
            env, &sum,
            carry_await(state, columns_slot_among(layout, at, nodes, nodes.count - 1 - k)));
    columns_scan_bands(env, storage, layout, at, bands, sum.value);
    return columns_through(storage, layout, at, bands);
}

/* Posts the tile's sum, and that of each node which it completes. */
AW_INLINE void columns_post(const aw_env *env, local columns_storage *storage,
                            columns_layout layout, columns_place at, carry_tile_state state,
                            carry_t sum)
{
    AW_ROLLED
    for (uint level = 0, node = at.part;; level++, node /= COLUMNS_RADIX) {
        if (columns_is_among(at, 1))
            carry_publish(state, columns_slot(layout, at, level, node), sum);
        if (node % COLUMNS_RADIX != COLUMNS_RADIX - 1)
            break;
        const columns_nodes siblings = {level, node, COLUMNS_RADIX - 1};
        const carry_t earlier = columns_read(env, storage, layout, at, state, siblings);
        if (columns_is_among(at, 1))
            sum = carry_op(env, earlier, sum);
    }
}

/* The nodes that cover all tiles above this one. */
AW_INLINE columns_nodes columns_nodes_above(columns_place at)
{
    uint count = 0;
    for (uint digits = at.part; digits; digits /= COLUMNS_RADIX)
        count += digits % COLUMNS_RADIX;
    return (columns_nodes){0, at.part, count};
}
