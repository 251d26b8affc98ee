/* A work-group finds the cuts that its tile needs, which saves a short merge the launch of cuts.cl.
 *
 * Those are the middle cuts of the spans that contain the tile, one for each level; see pieces.cl.
 * A team of lanes finds each, with a probe a lane, so a search waits for memory only a few times.
 * Work-groups that need the same cut make the same probes, so they agree even on unsorted keys.
 */
#pragma once

#include <anywarp/device/engine/merge_path/path.cl>

/* With emulated lanes, the barriers of a vote would cost more than the team saves. */
#define MERGE_TEAM_LANES (!AW_NATIVE_LANES ? 1 : AW_LANES < 16 ? AW_LANES : 16)

/* The cut before a tile is at the number of trailing zeros in the tile's number. */
typedef struct merge_own_cuts {
    merge_cut at[8 * sizeof(uint)];
} merge_own_cuts;

AW_INLINE merge_cut merge_own_cut(local const merge_own_cuts *own, uint tile)
{
    return own->at[popcount((tile - 1) & ~tile & INT_MAX)];
}

/* merge_path() by a team. Its steps depend only on the runs' lengths, so all teams keep in step. */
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

AW_INLINE void merge_find_own_cuts(const aw_env *env, local aw_lanes *lanes,
                                   local merge_own_cuts *own, merge_run a, merge_run b, uint tile)
{
    const merge_index length = a.count + b.count;
    const uint levels = 32 - clz((uint)aw_tile_count(length) - 1);
    for (uint done = 0; done < levels; done += AW_GROUP_SIZE / MERGE_TEAM_LANES) {
        const uint level = done + aw_local_id() / MERGE_TEAM_LANES;
        const ulong middle = (ulong)((tile >> level | 1) << level) * AW_TILE_ITEMS;
        const bool is_needed = level < levels && middle < length;
        merge_cut cut = merge_team_path(env, lanes, a, b, is_needed ? middle : 0);
        if (is_needed && aw_lane() % MERGE_TEAM_LANES == 0) {
            if (MERGE_PAIRS_EQUALS)
                cut = merge_balance(env, a, b, cut);
            own->at[level] = cut;
        }
    }
    aw_group_sync(); /* The cuts are written before they are read. */
}
