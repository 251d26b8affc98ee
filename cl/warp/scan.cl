/* Scans and reductions of one item a lane, in lane order. A template; see instance.cl.
 * Only the first `count` lanes have items, and the operator is applied to no others. */

/* Hillis and Steele's scan, or the back end's own pattern. */
AW_INLINE AW_TYPE AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                AW_TYPE item, uint count)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE before = AW_NAMED(scan_step)(lanes, item, distance);
        if (aw_scan_joins(distance) && aw_lane() < count)
            item = AW_OP(before, item);
    }
    return item;
}

/* Each lane gets the sum of `init` and the items of all earlier lanes. */
AW_INLINE AW_TYPE AW_NAMED(warp_exclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                AW_TYPE item, uint count, AW_TYPE init)
{
    item = AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_ARGUMENT lanes, item, count);
    const AW_TYPE before = AW_NAMED(shuffle_up)(lanes, item, 1);
    if (aw_lane() > 0 && aw_lane() < count)
        init = AW_OP(init, before);
    return init;
}

/* Lane 0 gets the result. */
AW_INLINE AW_TYPE AW_NAMED(warp_reduce)(AW_CONTEXT_PARAMETER local aw_lanes *lanes, AW_TYPE item,
                                        uint count)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE after = AW_NAMED(reduce_step)(lanes, item, distance);
        if (aw_lane() + distance < count)
            item = AW_OP(item, after);
    }
    return item;
}

/* A segment starts at lane 0 and at each head. The scan is inclusive. */
AW_INLINE AW_TYPE AW_NAMED(warp_segmented_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                AW_TYPE item, uint count, bool is_head)
{
    const aw_mask heads = aw_ballot(lanes, is_head) | 1;
    const uint first = aw_last_lane(heads & ~(~(aw_mask)1 << aw_lane()));
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE before = AW_NAMED(scan_step)(lanes, item, distance);
        if (aw_scan_joins_from(first, distance) && aw_lane() < count)
            item = AW_OP(before, item);
    }
    return item;
}

/* The first lane of each segment gets its result. */
AW_INLINE AW_TYPE AW_NAMED(warp_segmented_reduce)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                  AW_TYPE item, uint count, bool is_head)
{
    const aw_mask later_heads = aw_ballot(lanes, is_head) & ~(aw_mask)1 << aw_lane();
    const uint end = later_heads ? min(aw_first_lane(later_heads), count) : count;
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE after = AW_NAMED(shuffle_down)(lanes, item, distance);
        if (aw_lane() + distance < end)
            item = AW_OP(item, after);
    }
    return item;
}
