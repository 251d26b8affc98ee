/* Votes and counts within a work-group. Storage is as in warp/instance.cl. */
#pragma once

#include <anywarp/warp/vote.cl>

typedef struct aw_tally {
    uint totals[AW_WARPS];
} aw_tally;

/* The sum of the totals of the first `warps` warps, once they are there. */
AW_INLINE uint aw_tally_sum(local const aw_tally *tally, uint warps)
{
    uint sum = 0;
    AW_EACH(warp, AW_WARPS)
        sum += warp < warps ? tally->totals[warp] : 0;
    return sum;
}

/* The sum of all earlier work-items' numbers. aw_tally_total() then gives the sum of all. */
AW_INLINE uint aw_block_sum_before(local aw_lanes *lanes, local aw_tally *tally, uint number)
{
    uint sum = number;
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const uint before = aw_scan_step(lanes, sum, distance);
        sum += aw_scan_joins(distance) ? before : 0;
    }
    if (aw_lane() == AW_LANES - 1)
        tally->totals[aw_warp()] = sum;
    aw_group_sync(); /* Every warp's total is there. */
    return aw_tally_sum(tally, aw_warp()) + sum - number;
}

/* How many earlier work-items vote true. aw_tally_total() then gives how many do in all. */
AW_INLINE uint aw_block_count_before(local aw_lanes *lanes, local aw_tally *tally, bool vote)
{
    const aw_mask voters = aw_ballot(lanes, vote);
    if (aw_lane() == 0)
        tally->totals[aw_warp()] = aw_count_lanes(voters);
    aw_group_sync(); /* Every warp's total is there. */
    return aw_tally_sum(tally, aw_warp()) + aw_count_lanes(voters & aw_lanes_below(aw_lane()));
}

AW_INLINE uint aw_tally_total(local const aw_tally *tally)
{
    return aw_tally_sum(tally, AW_WARPS);
}

/* Every work-item gets the result of these three. */
AW_INLINE uint aw_block_count(local aw_lanes *lanes, local aw_tally *tally, bool vote)
{
    aw_block_count_before(lanes, tally, vote);
    return aw_tally_total(tally);
}

AW_INLINE bool aw_block_any(local aw_lanes *lanes, local aw_tally *tally, bool vote)
{
    return aw_block_count(lanes, tally, vote) != 0;
}

AW_INLINE bool aw_block_all(local aw_lanes *lanes, local aw_tally *tally, bool vote)
{
    return aw_block_count(lanes, tally, !vote) == 0;
}
