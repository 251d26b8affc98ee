/* The merge path by a team of MERGE_TEAM_LANES lanes. With a probe a lane, a search waits for
 * memory only a few times. */
#pragma once

#include <anywarp/device/engine/merge_path/path.cl>

/* The steps depend only on the runs' lengths, so all teams keep in step. */
AW_INLINE merge_cut merge_team_path(const aw_env *env, local aw_lanes *lanes, merge_run a,
                                    merge_run b, merge_index diagonal)
{
    if (MERGE_TEAM_LANES == 1)
        return merge_path(env, a, b, diagonal);
    const uint member = aw_lane() % MERGE_TEAM_LANES;
    const aw_mask team = aw_lanes_below(MERGE_TEAM_LANES) << (aw_lane() - member);
    merge_index low = diagonal - min(diagonal, b.count), high = min(diagonal, a.count);
    for (merge_index left = min(a.count, b.count); left > 0; left /= MERGE_TEAM_LANES + 1) {
        const merge_index stride = (high - low) / (MERGE_TEAM_LANES + 1) + 1;
        const merge_index i = low + (member + 1) * stride - 1;
        const bool a_goes_first =
            i < high &&
            !merge_precedes(env, merge_at(env, b, diagonal - 1 - i), merge_at(env, a, i));
        low += aw_count_lanes(aw_ballot(lanes, a_goes_first) & team) * stride;
        high = min(high, low + stride - 1);
    }
    return (merge_cut){low, diagonal - low};
}
