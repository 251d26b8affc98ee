/* A look-back down each stripe of a matrix, whose parts are single tiles.
 *
 * As in engine/look_back.cl, it goes through a tree that the tiles' numbers alone fix, so timing
 * changes no bit. But a node here is a whole band of packets, so the work-group reads the nodes
 * together, a few for each band, and the tree is narrower so that there are fewer of them. In place
 * of the nearest COLUMNS_LAG nodes of level 1, which come later, it reads their tiles.
 */
#pragma once

#include "columns.cl"

enum {
    COLUMNS_DIGIT_BITS = 4,
    COLUMNS_RADIX = 1 << COLUMNS_DIGIT_BITS,
    COLUMNS_MOST_NODES = (COLUMNS_LAG + AW_DIVIDE_UP(32, COLUMNS_DIGIT_BITS)) * COLUMNS_RADIX
};

typedef struct columns_look_back_storage {
    bands_storage bands;
    uint slots[COLUMNS_MOST_NODES]; /* Of the nodes that are being read. */
} columns_look_back_storage;

/* Nodes share no sector. */
AW_INLINE uint columns_node_slots(columns_layout layout)
{
    return AW_DIVIDE_UP(layout.across, 4) * 4;
}

/* The slot of a node's first packet. The levels lie one after another. */
AW_INLINE uint columns_slot(columns_layout layout, columns_place at, uint level, uint node)
{
    AW_ROLLED
    for (uint below = 1; below <= level; below++)
        node += layout.parts >> (below - 1) * COLUMNS_DIGIT_BITS;
    return (node * layout.stripes + at.stripe) * columns_node_slots(layout);
}

/* `count` nodes that end before node `end` of `level`. The last `near` are of that level, and begin
 * a node of the next. Each digit of its number counts those of one level more. */
typedef struct columns_nodes {
    uint level, end, near, count;
} columns_nodes;

/* The slot of the node that is `back` before the last of them. */
AW_INLINE uint columns_slot_among(columns_layout layout, columns_place at, columns_nodes nodes,
                                  uint back)
{
    AW_ROLLED
    for (; back >= nodes.near; nodes.level++) {
        back -= nodes.near;
        nodes.end = (nodes.end - nodes.near) / COLUMNS_RADIX;
        nodes.near = nodes.end % COLUMNS_RADIX;
    }
    return columns_slot(layout, at, nodes.level, nodes.end - 1 - back);
}

/* Waits for the work-item's packet of the `count` nodes at `slots`, and returns their sum. A poll
 * takes as long as a load from a busy memory, so it polls a batch of them at once. */
AW_INLINE carry_t columns_await(const aw_env *env, columns_place at, carry_tile_state state,
                                local const uint *slots, uint count)
{
    enum { BATCH = AW_IS_CPU ? 1 : AW_DIVIDE_UP(8, carry_word_count) };
    carry_sum sum = carry_none();
    AW_ROLLED
    for (uint first = 0; first < count; first += BATCH) {
        carry_post posts[BATCH];
        carry_words split;
        AW_ROLLED
        for (uint missing = (1U << min(count - first, (uint)BATCH)) - 1; missing;) {
            AW_EACH(k, BATCH)
                if (missing >> k & 1)
                    carry_peek(state, slots[first + k] + at.within_band, &posts[k]);
            AW_EACH(k, BATCH)
                if (missing >> k & 1 && carry_untag(state, &posts[k], &split))
                    missing -= 1U << k;
            if (missing)
                aw_pause();
        }
        AW_EACH(k, BATCH)
            if (first + k < count) {
                carry_untag(state, &posts[k], &split);
                carry_append(env, &sum, split.item);
            }
    }
    return sum.value;
}

/* Waits for at least one node, and gives all work-items that have columns their sum. */
AW_INLINE carry_t columns_read(const aw_env *env, local columns_look_back_storage *storage,
                               columns_layout layout, columns_place at, carry_tile_state state,
                               columns_nodes nodes)
{
    for (uint k = aw_local_id(); k < nodes.count; k += AW_GROUP_SIZE)
        storage->slots[k] = columns_slot_among(layout, at, nodes, nodes.count - 1 - k);
    aw_group_sync(); /* The slots are listed before any is read. */
    const uint each = AW_DIVIDE_UP(nodes.count, layout.bands);
    const uint bands = AW_DIVIDE_UP(nodes.count, each);
    const uint first = at.width ? min(at.band * each, nodes.count) : nodes.count;
    const carry_t sum =
        columns_await(env, at, state, storage->slots + first, min(each, nodes.count - first));
    columns_scan_bands(env, &storage->bands, layout, at, bands, sum);
    return columns_through(&storage->bands, layout, at, bands);
}

/* Brings the slots that the tile will post into the cache. An early poll would otherwise miss, and
 * hold up the post and all later polls until the memory had answered. */
AW_INLINE void columns_prepare_posts(columns_layout layout, columns_place at,
                                     carry_tile_state state)
{
    AW_ROLLED
    for (uint level = 0, node = at.part;; level++, node /= COLUMNS_RADIX) {
        aw_prefetch((global const char *)carry_slot(state, columns_slot(layout, at, level, node)),
                    columns_node_slots(layout) * CARRY_SLOT_WORDS * sizeof(ulong));
        if (node % COLUMNS_RADIX != COLUMNS_RADIX - 1)
            break;
    }
}

/* Posts the tile's sum, and that of each node which it completes. */
AW_INLINE void columns_post(const aw_env *env, local columns_look_back_storage *storage,
                            columns_layout layout, columns_place at, carry_tile_state state,
                            carry_t sum)
{
    AW_ROLLED
    for (uint level = 0, node = at.part;; level++, node /= COLUMNS_RADIX) {
        if (columns_is_among(at, 1))
            carry_publish(state, columns_slot(layout, at, level, node) + at.within_band, sum);
        if (node % COLUMNS_RADIX != COLUMNS_RADIX - 1)
            break;
        const columns_nodes siblings = {level, node, COLUMNS_RADIX - 1, COLUMNS_RADIX - 1};
        const carry_t earlier = columns_read(env, storage, layout, at, state, siblings);
        if (columns_is_among(at, 1))
            sum = carry_op(env, earlier, sum);
    }
}

/* The nodes that cover all tiles above this one. */
AW_INLINE columns_nodes columns_nodes_above(columns_place at)
{
    const uint far = sub_sat(at.part / COLUMNS_RADIX, (uint)COLUMNS_LAG);
    const uint near = at.part - far * COLUMNS_RADIX;
    uint count = near;
    for (uint digits = far; digits; digits /= COLUMNS_RADIX)
        count += digits % COLUMNS_RADIX;
    return (columns_nodes){0, at.part, near, count};
}
