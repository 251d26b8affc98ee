/* Votes within a warp. Every lane gets the result. */
#pragma once

#include <anywarp/port/port.cl>

AW_INLINE bool aw_warp_any(local aw_lanes *lanes, bool vote)
{
    return aw_any_lane(lanes, vote);
}

AW_INLINE bool aw_warp_all(local aw_lanes *lanes, bool vote)
{
    return !aw_any_lane(lanes, !vote);
}

AW_INLINE uint aw_warp_count(local aw_lanes *lanes, bool vote)
{
    return aw_count_lanes(aw_ballot(lanes, vote));
}
