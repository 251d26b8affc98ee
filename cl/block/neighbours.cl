/* Shuffles, adjacent differences, and head and tail flags. A template; see warp/instance.cl. */

/* The item of work-item `source`, which is below AW_GROUP_SIZE. */
AW_INLINE AW_TYPE AW_NAMED(block_shuffle)(local AW_NAMED(tile_storage) * storage, AW_TYPE item,
                                          uint source)
{
    storage->cells[aw_local_id()] = item;
    aw_group_sync(); /* Every work-item's write comes before any work-item's read. */
    return storage->cells[source];
}

/* Sets `previous` to each item's predecessor in the blocked tile, or for the first, to `before`. */
AW_INLINE void AW_NAMED(block_previous)(local aw_lanes *lanes,
                                        local AW_NAMED(block_storage) * storage,
                                        const AW_TYPE *items, AW_TYPE before, AW_TYPE *previous)
{
    if (aw_lane() == AW_LANES - 1)
        storage->totals[aw_warp()] = items[(AW_ITEMS)-1];
    previous[0] = AW_NAMED(shuffle_up)(lanes, items[(AW_ITEMS)-1], 1);
    aw_group_sync(); /* Each warp writes its last item before the next warp reads it. */
    if (aw_lane() == 0 && aw_warp() > 0)
        previous[0] = storage->totals[aw_warp() - 1];
    if (aw_local_id() == 0)
        previous[0] = before;
    AW_EACH(k, AW_ITEMS)
        if (k > 0)
            previous[k] = items[k - 1];
}

/* Sets `next` to each item's successor, or for the last of the `count` items, to `after`. */
AW_INLINE void AW_NAMED(block_next)(local aw_lanes *lanes, local AW_NAMED(block_storage) * storage,
                                    const AW_TYPE *items, uint count, AW_TYPE after, AW_TYPE *next)
{
    if (aw_lane() == 0)
        storage->totals[aw_warp()] = items[0];
    AW_TYPE beyond = AW_NAMED(shuffle_down)(lanes, items[0], 1);
    aw_group_sync(); /* Each warp writes its first item before the previous warp reads it. */
    if (aw_lane() == AW_LANES - 1 && aw_warp() + 1 < AW_WARPS)
        beyond = storage->totals[aw_warp() + 1];
    AW_EACH(k, AW_ITEMS) {
        next[k] = beyond;
        if (k + 1 < (AW_ITEMS))
            next[k] = items[k + 1];
        if (AW_NAMED(block_blocked_place)(k) + 1 >= count)
            next[k] = after;
    }
}

/* In the rest, `outside` is the item just before or after the tile, if `has_outside`. */

#ifdef AW_DIFFERENCE
/* Replaces each item with AW_DIFFERENCE(it, the one before), if there is one. */
AW_INLINE void AW_NAMED(block_subtract_left)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                             local AW_NAMED(block_storage) * storage,
                                             AW_TYPE *items, uint count, bool has_outside,
                                             AW_TYPE outside)
{
    AW_TYPE previous[AW_ITEMS];
    AW_NAMED(block_previous)(lanes, storage, items, outside, previous);
    AW_EACH(k, AW_ITEMS) {
        const uint place = AW_NAMED(block_blocked_place)(k);
        if (place < count && (place > 0 || has_outside))
            items[k] = AW_DIFFERENCE(items[k], previous[k]);
    }
}

/* Replaces each item with AW_DIFFERENCE(it, the one after), if there is one. */
AW_INLINE void AW_NAMED(block_subtract_right)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                              local AW_NAMED(block_storage) * storage,
                                              AW_TYPE *items, uint count, bool has_outside,
                                              AW_TYPE outside)
{
    AW_TYPE next[AW_ITEMS];
    AW_NAMED(block_next)(lanes, storage, items, count, outside, next);
    AW_EACH(k, AW_ITEMS)
        if (AW_NAMED(block_blocked_place)(k) + !has_outside < count)
            items[k] = AW_DIFFERENCE(items[k], next[k]);
}
#endif

#ifdef AW_SAME
/* An item is a head unless AW_SAME(the one before, it). Flags from `count` on are false. */
AW_INLINE void AW_NAMED(block_flag_heads)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(block_storage) * storage,
                                          const AW_TYPE *items, uint count, bool has_outside,
                                          AW_TYPE outside, bool *is_head)
{
    AW_TYPE previous[AW_ITEMS];
    AW_NAMED(block_previous)(lanes, storage, items, outside, previous);
    AW_EACH(k, AW_ITEMS) {
        const uint place = AW_NAMED(block_blocked_place)(k);
        const bool has_previous = place > 0 || has_outside;
        is_head[k] = place < count && !(has_previous && (AW_SAME(previous[k], items[k])));
    }
}

/* An item is a tail unless AW_SAME(it, the one after). Flags from `count` on are false. */
AW_INLINE void AW_NAMED(block_flag_tails)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(block_storage) * storage,
                                          const AW_TYPE *items, uint count, bool has_outside,
                                          AW_TYPE outside, bool *is_tail)
{
    AW_TYPE next[AW_ITEMS];
    AW_NAMED(block_next)(lanes, storage, items, count, outside, next);
    AW_EACH(k, AW_ITEMS) {
        const uint place = AW_NAMED(block_blocked_place)(k);
        const bool has_next = place + 1 < count || has_outside;
        is_tail[k] = place < count && !(has_next && (AW_SAME(items[k], next[k])));
    }
}
#endif
