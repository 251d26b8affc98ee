/* An index of the sorted keys. Slots: those of answer.cl, and index.
 *
 * A plain binary search misses the cache at most of its steps, and uses one key of each sector that
 * it fetches. The index is a search tree whose nodes are packets. Level 0 is `sorted` itself, and
 * each level above has the last key of each whole node of the one below. The levels from `lowest`
 * to `top` lie end to end in `index`, and each work-group keeps the top one in local memory.
 * Levels below `lowest` would cost more to build than they save, so their keys are read in place.
 */
#pragma once

#include "answer.cl"

#define SEARCH_NODE_BITS (31 - clz((uint)AW_PACKET))

/* A bisection's probes are powers of two apart, so gaps keep them out of each other's banks. */
#define SEARCH_PADDED(place) ((place) + (place) / 32)

typedef struct search_top_level {
    merge_entry keys[SEARCH_PADDED(SEARCH_TOP_KEYS)];
} search_top_level;

typedef struct search_tree {
    local const search_top_level *copy;
    merge_index length, top_start; /* The top level is at `top_start` in `index`. */
    uint lowest, top;
} search_tree;

AW_INLINE merge_index search_level_keys(merge_index length, uint level)
{
    return length >> level * SEARCH_NODE_BITS;
}

AW_INLINE merge_index search_level_room(merge_index length, uint level)
{
    return AW_DIVIDE_UP(search_level_keys(length, level), AW_PACKET) * AW_PACKET;
}

AW_INLINE merge_entry search_key_in_place(const aw_env *env, uint level, merge_index i)
{
    return sorted_load(env, ((i + 1) << level * SEARCH_NODE_BITS) - 1);
}

/* Stores key `i` of the lowest level, there and in the levels above that have it too. */
AW_INLINE void search_store_key(const aw_env *env, uint lowest, uint top, merge_index i,
                                merge_entry key)
{
    merge_index start = 0, end = i + 1;
    index_store(env, i, key);
    for (uint level = lowest; level < top && end % AW_PACKET == 0; level++) {
        start += search_level_room(sorted_length(env), level);
        end /= AW_PACKET;
        index_store(env, start + end - 1, key);
    }
}

AW_KERNEL void search_build_index(AW_BINDINGS, uint lowest, uint top)
{
    AW_OPEN_ENVIRONMENT(env);
    const merge_index length = search_level_keys(sorted_length(env), lowest);
    const ulong tile_keys = AW_ROWS * AW_GROUP_SIZE;
    for (ulong tile = get_group_id(0); tile * tile_keys < length; tile += get_num_groups(0)) {
        const merge_index first = tile * tile_keys;
        const uint count = aw_items_from(first, length, tile_keys);
        merge_entry keys[AW_ROWS];
        AW_EACH(row, AW_ROWS)
            if (aw_holds_striped(row, count))
                keys[row] = search_key_in_place(env, lowest, first + aw_striped_place(row));
        AW_EACH(row, AW_ROWS)
            if (aw_holds_striped(row, count))
                search_store_key(env, lowest, top, first + aw_striped_place(row), keys[row]);
    }
}

/* The whole work-group copies the top level. */
AW_INLINE search_tree search_open_tree(const aw_env *env, local search_top_level *copy, uint lowest,
                                       uint top)
{
    search_tree tree = {copy, sorted_length(env), 0, lowest, top};
    for (uint level = lowest; level < top; level++)
        tree.top_start += search_level_room(tree.length, level);
    for (uint i = aw_local_id(); i < search_level_keys(tree.length, top); i += AW_GROUP_SIZE) {
        if (top > 0)
            copy->keys[SEARCH_PADDED(i)] = index_load(env, tree.top_start + i);
        else
            copy->keys[SEARCH_PADDED(i)] = sorted_load(env, i);
    }
    aw_group_sync(); /* The top level is written before it is searched. */
    return tree;
}

AW_INLINE merge_index search_top(const aw_env *env, search_tree tree, merge_entry needle)
{
    merge_index bound = 0;
    AW_BISECT(merge_index, bound, search_level_keys(tree.length, tree.top), at,
              search_passes(env, tree.copy->keys[SEARCH_PADDED(at)], needle));
    return bound;
}

/* A node of narrow keys is one sector, which is read whole. One of wider keys is bisected. */
#define SEARCH_BISECTS_NODES (sizeof(merge_entry) >= 16)

/* Moves `bound` from a level to the one below, whose `count` keys are at `start` in `slot`.
 * The last key of a whole node was compared in the level above, so it is skipped. */
#define SEARCH_DESCEND(slot, start, count)                                                    \
    {                                                                                         \
        const merge_index first = bound *= AW_PACKET, end = count;                            \
        if (end - first >= AW_PACKET && SEARCH_BISECTS_NODES) {                               \
            AW_UNROLL                                                                         \
            for (uint leap = AW_PACKET / 2; leap > 0; leap /= 2)                              \
                if (search_passes(env, slot##_load(env, (start) + bound + leap - 1), needle)) \
                    bound += leap;                                                            \
        } else if (end - first >= AW_PACKET) {                                                \
            merge_entry node[AW_PACKET];                                                      \
            slot##_load_packet(env, (start) + first, node);                                   \
            AW_EACH(k, AW_PACKET - 1)                                                         \
                bound += search_passes(env, node[k], needle);                                 \
        } else {                                                                              \
            AW_BISECT(merge_index, bound, end, i,                                             \
                      search_passes(env, slot##_load(env, (start) + i), needle));             \
        }                                                                                     \
    }

/* From a `bound` in the top level to one in `sorted`. */
AW_INLINE merge_index search_below_top(const aw_env *env, search_tree tree, merge_entry needle,
                                       merge_index bound)
{
    if (tree.top == 0)
        return bound;
    merge_index start = tree.top_start;
    for (uint level = tree.top - 1; level >= tree.lowest; level--) {
        start -= search_level_room(tree.length, level);
        SEARCH_DESCEND(index, start, search_level_keys(tree.length, level));
    }
    const merge_index nodes = (merge_index)1 << (tree.lowest - 1) * SEARCH_NODE_BITS;
    bound *= nodes;
    AW_BISECT(merge_index, bound, min(bound + nodes - 1, search_level_keys(tree.length, 1)), i,
              search_passes(env, search_key_in_place(env, 1, i), needle));
    SEARCH_DESCEND(sorted, 0, tree.length);
    return bound;
}
