/* Scans and reductions of one item a work-item, in order. A template; see warp/instance.cl.
 * Storage may be used again after the next aw_group_sync(). */

typedef struct {
    AW_TYPE totals[AW_WARPS];
} AW_NAMED(block_storage);

/* The first `count` work-items, at least one, have items. All get the result. */
AW_INLINE AW_TYPE AW_NAMED(block_reduce)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                         local AW_NAMED(block_storage) * storage, AW_TYPE item,
                                         uint count)
{
    const uint lanes_in_use = min(sub_sat(count, aw_warp() * AW_LANES), (uint)AW_LANES);
    item = AW_NAMED(warp_reduce)(AW_CONTEXT_ARGUMENT lanes, item, lanes_in_use);
    if (aw_lane() == 0)
        storage->totals[aw_warp()] = item;
    aw_group_sync(); /* Every warp's total is there. */
    AW_TYPE total = storage->totals[0];
    for (uint warp = 1; warp < AW_DIVIDE_UP(count, AW_LANES); warp++)
        total = AW_OP(total, storage->totals[warp]);
    return total;
}

/* `init`, then the items of all earlier work-items. */
AW_INLINE AW_TYPE AW_NAMED(block_exclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                 local AW_NAMED(block_storage) * storage,
                                                 AW_TYPE item, AW_TYPE init)
{
    item = AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_ARGUMENT lanes, item, AW_LANES);
    if (aw_lane() == AW_LANES - 1)
        storage->totals[aw_warp()] = item;
    const AW_TYPE before = AW_NAMED(shuffle_up)(lanes, item, 1);
    aw_group_sync(); /* Every warp's total is there. */
    for (uint warp = 0; warp < AW_WARPS - 1; warp++)
        if (warp < aw_warp())
            init = AW_OP(init, storage->totals[warp]);
    return aw_lane() ? AW_OP(init, before) : init;
}
