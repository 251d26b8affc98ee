/* The stable merge. Slots: those of sides.cl, out, and truncated (a fault site). */
#define MERGE_STORES_STAGE
#include "sides.cl"

/* After a failed check, stages `a` and then `b`. */
AW_INLINE void merge_stage_unmerged(const aw_env *env, local merge_entry *stage,
                                    merge_window window)
{
    AW_ROLLED
    for (uint i = aw_local_id(); i < window.a.count + window.b.count; i += AW_GROUP_SIZE) {
        if (i < window.a.count)
            stage[i] = merge_at(env, window.a, i);
        else
            stage[i] = merge_at(env, window.b, i - window.a.count);
    }
    aw_group_sync(); /* The stage is written before it is stored. */
}

/* Work-group g merges tile `first_tile` + g, and writes it as tile g of `out`. */
AW_KERNEL void merge_tiles(AW_BINDINGS, ulong first_tile)
{
    AW_OPEN_ENVIRONMENT(env);
    local stage_tile_storage stage;
    local aw_lanes lanes;
    local merge_own_cuts own_cuts;
    const ulong tile = get_group_id(0);
    const merge_cuts cuts = merge_cuts_for(env, &lanes, &own_cuts, first_tile + tile);
    merge_window window = merge_window_of(env, cuts, first_tile + tile, 0);
    window = merge_stage_window(env, stage.cells, &stage.checks, cuts, first_tile + tile, window);
    const uint middle = window.a.count, end = middle + window.b.count;
    merge_round(env, &stage, (aw_merge_task){0, middle, end, aw_local_id() * AW_ROWS});
    if (merge_verdict(&stage.checks)) {
        window = merge_window_of(env, cuts, first_tile + tile, merge_verdict(&stage.checks) - 1);
        merge_stage_unmerged(env, stage.cells, window);
    }
    const uint count = window.a.count + window.b.count;
    const uint fitting = aw_items_from(tile * AW_TILE_ITEMS, out_length(env), count);
    merge_store_stage(env, &stage, tile * AW_TILE_ITEMS, fitting);
    if (fitting < count && aw_local_id() == 0)
        aw_fault_against(env, truncated_load(env, 0), merge_length(env), out_length(env));
}
