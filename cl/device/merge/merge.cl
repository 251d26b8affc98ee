/* The stable merge. Slots: those of sides.cl, out, and truncated (a fault site). */
#define MERGE_STORES_STAGE
#include "sides.cl"

/* Stages `a` and then `b`. A work-item writes just the places that it will store. */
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
}

/* A tile for each work-group, from `first_tile`, goes to the start of `out`. */
AW_KERNEL void merge_tiles(AW_BINDINGS, ulong first_tile)
{
    AW_OPEN_ENVIRONMENT(env);
    local merge_entry stage[MERGE_STAGE_ITEMS];
    local merge_checks checks;
    const ulong tile = get_group_id(0);
    merge_window window = merge_window_of(env, first_tile + tile, 0);
    window = merge_stage_window(env, stage, &checks, first_tile + tile, window);
    const uint middle = window.a.count, end = middle + window.b.count;
    merge_round(env, stage, &checks, (merge_task){0, middle, end, aw_local_id() * AW_ROWS});
    if (checks.failure) {
        window = merge_window_of(env, first_tile + tile, checks.failure - 1);
        merge_stage_unmerged(env, stage, window);
    }
    const uint count = window.a.count + window.b.count;
    const uint fitting = aw_items_from(tile * AW_TILE_ITEMS, out_length(env), count);
    merge_store_stage(env, stage, tile * AW_TILE_ITEMS, fitting);
    if (fitting < count && aw_local_id() == 0)
        aw_fault(env, truncated_load(env, 0));
}
