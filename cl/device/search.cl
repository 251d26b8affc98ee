/* Searches for many needles, one a work-item. Slots: sorted, needles, out, and if
 * SEARCH_IS_INDEXED, index. The SEARCH_... macros say which bounds the answer needs.
 *
 * A plain binary search misses the cache at most of its steps, and uses one key of each sector that
 * it fetches. The index is a search tree whose nodes are packets. Level 0 is `sorted` itself, and
 * each level above has the last key of each whole node of the one below. Levels from 1 up lie end
 * to end in `index`, and each work-group keeps the top one in local memory. */
#include <anywarp/device/engine/merge_path/order.cl>

#define SEARCH_NODE_BITS (31 - clz((uint)AW_PACKET))

/* Whether the first bound sought lies after `key`. */
AW_INLINE bool search_passes(const aw_env *env, merge_entry key, merge_entry needle)
{
    return SEARCH_FINDS_LOWER ? merge_precedes(env, key, needle)
                              : !merge_precedes(env, needle, key);
}

/* The end of the keys from `first` on that equal `needle`. They are usually few, so the search
 * doubles its step before it bisects. */
AW_INLINE merge_index search_end_of_equals(const aw_env *env, merge_entry needle, merge_index first,
                                           merge_index length)
{
    merge_index leap = 1;
    for (;
         leap <= length - first && !merge_precedes(env, needle, sorted_load(env, first + leap - 1));
         leap *= 2)
        first += leap;
    AW_BISECT(merge_index, first, min(first + leap - 1, length), i,
              !merge_precedes(env, needle, sorted_load(env, i)));
    return first;
}

AW_INLINE out_t search_answer(const aw_env *env, merge_entry needle, merge_index bound,
                              merge_index length)
{
#if SEARCH_FINDS_LOWER && SEARCH_FINDS_UPPER
    return (out_t)(bound, search_end_of_equals(env, needle, bound, length));
#elif SEARCH_TESTS_MEMBERSHIP
    return bound < length && !merge_precedes(env, needle, sorted_load(env, bound));
#else
    return bound;
#endif
}

#if SEARCH_IS_INDEXED

/* A bisection's probes are powers of two apart, so gaps keep them out of each other's banks. */
#define SEARCH_PADDED(place) ((place) + (place) / 32)

AW_INLINE merge_index search_level_keys(merge_index length, uint level)
{
    return length >> level * SEARCH_NODE_BITS;
}

AW_INLINE merge_index search_level_room(merge_index length, uint level)
{
    return AW_DIVIDE_UP(search_level_keys(length, level), AW_PACKET) * AW_PACKET;
}

AW_KERNEL void search_build_index(AW_BINDINGS, uint levels)
{
    AW_OPEN_ENVIRONMENT(env);
    const merge_index length = sorted_length(env);
    for (ulong node = get_global_id(0); node < length / AW_PACKET; node += get_global_size(0)) {
        merge_index keys = (node + 1) * AW_PACKET, level_start = 0;
        const merge_entry last = sorted_load(env, keys - 1);
        for (uint level = 1; level <= levels && keys % AW_PACKET == 0; level++) {
            keys /= AW_PACKET;
            index_store(env, level_start + keys - 1, last);
            level_start += search_level_room(length, level);
        }
    }
}

/* Moves `bound` from a level to the one below, whose `count` keys are at `start` in `slot`.
 * The last key of a whole node was compared in the level above, so it is skipped. */
#define SEARCH_DESCEND(slot, start, count)                                        \
    {                                                                             \
        const merge_index first = bound *= AW_PACKET, end = count;                \
        if (end - first >= AW_PACKET) {                                           \
            merge_entry node[AW_PACKET];                                          \
            slot##_load_packet(env, (start) + first, node);                       \
            AW_EACH(k, AW_PACKET - 1)                                             \
                bound += search_passes(env, node[k], needle);                     \
        } else {                                                                  \
            AW_BISECT(merge_index, bound, end, i,                                 \
                      search_passes(env, slot##_load(env, (start) + i), needle)); \
        }                                                                         \
    }

/* From a `bound` in the top level, which is at `start`, to one in `sorted`. */
AW_INLINE merge_index search_index(const aw_env *env, merge_entry needle, merge_index bound,
                                   merge_index length, uint levels, merge_index start)
{
    for (uint level = levels - 1; level > 0; level--) {
        start -= search_level_room(length, level);
        SEARCH_DESCEND(index, start, search_level_keys(length, level));
    }
    SEARCH_DESCEND(sorted, 0, length);
    return bound;
}

AW_KERNEL void search(AW_BINDINGS, uint levels)
{
    AW_OPEN_ENVIRONMENT(env);
    local merge_entry top[SEARCH_PADDED(SEARCH_TOP_KEYS)];
    const merge_index length = sorted_length(env), top_keys = search_level_keys(length, levels);
    merge_index top_start = 0;
    for (uint level = 1; level < levels; level++)
        top_start += search_level_room(length, level);
    for (uint i = aw_local_id(); i < top_keys; i += AW_GROUP_SIZE) {
        if (levels)
            top[SEARCH_PADDED(i)] = index_load(env, top_start + i);
        else
            top[SEARCH_PADDED(i)] = sorted_load(env, i);
    }
    aw_group_sync(); /* The top level is there. */

    const ulong count = needles_length(env);
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        const merge_entry needle = needles_load(env, i);
        merge_index bound = 0;
        AW_BISECT(merge_index, bound, top_keys, at,
                  search_passes(env, top[SEARCH_PADDED(at)], needle));
        if (levels)
            bound = search_index(env, needle, bound, length, levels, top_start);
        out_store(env, i, search_answer(env, needle, bound, length));
    }
}

#else

AW_KERNEL void search(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    const merge_index length = sorted_length(env);
    const ulong count = needles_length(env);
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        const merge_entry needle = needles_load(env, i);
        merge_index bound = 0;
        AW_BISECT(merge_index, bound, length, at, search_passes(env, sorted_load(env, at), needle));
        out_store(env, i, search_answer(env, needle, bound, length));
    }
}

#endif
