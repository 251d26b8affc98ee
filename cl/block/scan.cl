/* Scans and reductions of one item a work-item, in order. A template; see warp/instance.cl. */

/* After a reduction or scan of `count` work-items, at least one: the sum of all their items. */
AW_INLINE AW_TYPE AW_NAMED(block_total)(AW_CONTEXT_PARAMETER local AW_NAMED(block_storage) *
                                            storage,
                                        uint count)
{
    AW_TYPE total = storage->totals[0];
    for (uint warp = 1; warp < AW_DIVIDE_UP(count, AW_LANES); warp++)
        total = AW_OP(total, storage->totals[warp]);
    return total;
}

/* The first `count` work-items, at least one, have items. All get the result. */
AW_INLINE AW_TYPE AW_NAMED(block_reduce)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                         local AW_NAMED(block_storage) * storage, AW_TYPE item,
                                         uint count)
{
    item = AW_NAMED(warp_reduce)(AW_CONTEXT_ARGUMENT lanes, item, aw_warp_share(count, 1));
    if (aw_lane() == 0)
        storage->totals[aw_warp()] = item;
    aw_group_sync(); /* Each warp writes its aggregate before other warps read it. */
    return AW_NAMED(block_total)(AW_CONTEXT_ARGUMENT storage, count);
}

/* Each work-item gets the sum of `init` and the items of all earlier ones. All must have items. */
AW_INLINE AW_TYPE AW_NAMED(block_exclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                 local AW_NAMED(block_storage) * storage,
                                                 AW_TYPE item, AW_TYPE init)
{
    item = AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_ARGUMENT lanes, item, AW_LANES);
    if (aw_lane() == AW_LANES - 1)
        storage->totals[aw_warp()] = item;
    const AW_TYPE before = AW_NAMED(shuffle_up)(lanes, item, 1);
    aw_group_sync(); /* Each warp writes its aggregate before other warps read it. */
    AW_EACH(warp, AW_WARPS - 1)
        if (warp < aw_warp())
            init = AW_OP(init, storage->totals[warp]);
    if (aw_lane() > 0)
        init = AW_OP(init, before);
    return init;
}

/* An exclusive scan with no `init`: unspecified for work-item 0, and from `count` on. */
AW_INLINE AW_TYPE AW_NAMED(block_prefix)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                         local AW_NAMED(block_storage) * storage, AW_TYPE item,
                                         uint count)
{
    const uint lanes_in_use = aw_warp_share(count, 1);
    item = AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_ARGUMENT lanes, item, lanes_in_use);
    if (aw_lane() + 1 == lanes_in_use)
        storage->totals[aw_warp()] = item;
    AW_TYPE prefix = AW_NAMED(shuffle_up)(lanes, item, 1);
    aw_group_sync(); /* Each warp writes its aggregate before other warps read it. */
    if (aw_warp() > 0 && aw_lane() < lanes_in_use) {
        const AW_TYPE earlier_lanes = prefix;
        prefix = AW_NAMED(block_total)(AW_CONTEXT_ARGUMENT storage, aw_warp() * AW_LANES);
        if (aw_lane() > 0)
            prefix = AW_OP(prefix, earlier_lanes);
    }
    return prefix;
}

AW_INLINE AW_TYPE AW_NAMED(block_inclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                 local AW_NAMED(block_storage) * storage,
                                                 AW_TYPE item, uint count)
{
    const AW_TYPE prefix = AW_NAMED(block_prefix)(AW_CONTEXT_ARGUMENT lanes, storage, item, count);
    if (aw_local_id() > 0 && aw_local_id() < count)
        item = AW_OP(prefix, item);
    return item;
}
