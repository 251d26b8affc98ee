/* Each work-item, or if MERGE_SEEKS_BY_TEAMS each team, finds where one tile of `tile_items`
 * starts. Slots: those of sides.cl. */
#include "sides.cl"

AW_KERNEL void merge_find_cuts(AW_BINDINGS, uint tile_items)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const merge_window all = merge_whole_sides(env);
    const uint team = MERGE_SEEKS_BY_TEAMS ? MERGE_TEAM_LANES : 1;
    const ulong tile = get_global_id(0) / team + 1;
    const merge_index diagonal = tile * tile_items < merge_length(env) ? tile * tile_items : 0;
    merge_cut cut = MERGE_SEEKS_BY_TEAMS ? merge_team_path(env, &lanes, all.a, all.b, diagonal)
                                         : merge_path(env, all.a, all.b, diagonal);
    if (diagonal == 0 || aw_lane() % team)
        return;
    if (MERGE_PAIRS_EQUALS)
        cut = merge_balance(env, all.a, all.b, cut);
    cuts_store(env, tile, (cuts_t)(cut.a, cut.b));
}
