/* A work-group finds the cuts that its tile needs, which saves a short merge the launch of cuts.cl.
 *
 * Those are the middle cuts of the spans that contain the tile, one for each level; see pieces.cl.
 * A team finds each. Work-groups that need the same cut make the same probes, so they agree even on
 * unsorted keys.
 */
#pragma once

#include "team_path.cl"

/* The cut before a tile is at the number of trailing zeros in the tile's number. */
typedef struct merge_own_cuts {
    merge_cut at[8 * sizeof(uint)];
} merge_own_cuts;

AW_INLINE merge_cut merge_own_cut(local const merge_own_cuts *own, uint tile)
{
    return own->at[popcount((tile - 1) & ~tile & INT_MAX)];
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
