/* Scans and reductions of one item a lane, in lane order. A template; see instance.cl.
 * The first `count` lanes have items. The operator never sees the others'. */

/* Hillis and Steele's scan. */
AW_INLINE AW_TYPE AW_NAMED(warp_inclusive_scan)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                AW_TYPE item, uint count)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE before = AW_NAMED(shuffle_up)(lanes, item, distance);
        if (aw_lane() >= distance && aw_lane() < count)
            item = AW_OP(before, item);
    }
    return item;
}

/* Lane 0 gets the result. */
AW_INLINE AW_TYPE AW_NAMED(warp_reduce)(AW_CONTEXT_PARAMETER local aw_lanes *lanes, AW_TYPE item,
                                        uint count)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const AW_TYPE after = AW_NAMED(shuffle_down)(lanes, item, distance);
        if (aw_lane() + distance < count)
            item = AW_OP(item, after);
    }
    return item;
}
