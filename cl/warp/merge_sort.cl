/* A stable sort of a blocked tile by AW_BEFORE. A template; see team.cl and instance.cl.
 *
 * Each work-item sorts its own items, and then each round merges pairs of runs. A round that would
 * lose items, as it may under a faulty order, is undone; see merge_checks.cl. */

/* This work-item's task in the round that merges runs of `members` shares each. */
AW_INLINE aw_merge_task AW_TEAMED(merge_task)(uint count, uint members)
{
    const uint first = (aw_local_id() - AW_TEAM_MEMBER) * (AW_ITEMS), run = members * (AW_ITEMS);
    const uint begin = (AW_TEAM_MEMBER & -(2 * members)) * (AW_ITEMS);
    return (aw_merge_task){first + min(begin, count), first + min(begin + run, count),
                           first + min(begin + 2 * run, count),
                           first + min(AW_TEAMED(blocked_place)(0), count)};
}

AW_INLINE void AW_TEAMED(merge_sort)(AW_CONTEXT_PARAMETER local AW_NAMED(tile_storage) * storage,
                                     AW_TYPE *items, uint count)
{
    const bool is_whole_group = AW_TEAM_SIZE == AW_GROUP_SIZE;
    const uint place = aw_local_id() * (AW_ITEMS);
    uint own = AW_ITEMS;
    if (count < AW_TEAMED(tile_items)) /* Folds away for a constant, whole tile. */
        own = min(sub_sat(count, AW_TEAMED(blocked_place)(0)), own);
    /* The cell past a warp's tile is the next warp's. */
    const uint last_cell = is_whole_group ? UINT_MAX : (aw_warp() + 1) * AW_TEAMED(tile_items) - 1;
    local aw_merge_checks *const checks = &storage->checks;
    local uint *const failure = &checks->failures[is_whole_group ? 0 : aw_warp()];
    if (AW_TEAM_MEMBER == 0)
        *failure = 0;
    if (own == (AW_ITEMS)) /* A copy in which the bounds tests fold away. */
        AW_NAMED(sort_share)(AW_CONTEXT_ARGUMENT items, AW_ITEMS);
    else if (own > 1)
        AW_NAMED(sort_share)(AW_CONTEXT_ARGUMENT items, own);

    /* Warps' counts differ, and with plain lanes all must reach the same barriers. */
    const uint longest = is_whole_group ? count : AW_TEAMED(tile_items);
    AW_ROLLED
    for (uint members = 1; members < AW_TEAM_SIZE && members * (AW_ITEMS) < longest; members *= 2) {
        AW_EACH(k, AW_ITEMS)
            *AW_NAMED(cell_at)(storage, place + k) = items[k];
        AW_TEAM_SYNC(); /* Every run is there. */
        const aw_merge_task task = AW_TEAMED(merge_task)(count, members);
        const uint start = AW_NAMED(find_share)(AW_CONTEXT_ARGUMENT storage, task);
        aw_note_share_start(checks, start);
        const uint end =
            AW_NAMED(merge_share)(AW_CONTEXT_ARGUMENT storage, task, start, last_cell, items);
        AW_TEAM_SYNC(); /* Every start is noted, and all have read the runs. */
        aw_report_merge(failure, aw_misses_next_share(checks, place + (AW_ITEMS) < task.end, end));
        AW_TEAM_SYNC(); /* Every share is checked. */
        /* Take back what lies past `count`, or after a failure, everything. */
        const uint kept = *failure ? 0 : own;
        if (kept < (AW_ITEMS))
            AW_EACH(k, AW_ITEMS)
                if (k >= kept)
                    items[k] = *AW_NAMED(cell_at)(storage, place + k);
    }
}
