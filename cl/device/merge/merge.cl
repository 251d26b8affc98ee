/* The stable merge. Slots: those of sides.cl, out, and truncated (a fault site). */
#define MERGE_STORES_STAGE
#include "sides.cl"

/* A tile for each work-group, from `first_tile`, goes to the start of `out`. */
AW_KERNEL void merge_tiles(AW_BINDINGS, ulong first_tile)
{
    AW_OPEN_ENVIRONMENT(env);
    local merge_entry stage[MERGE_STAGE_ITEMS];
    local merge_seams seams;
    local uint crossing;
    const ulong tile = get_group_id(0);
    const merge_window window =
        merge_stage_window(env, stage, merge_window_of(env, first_tile + tile, &crossing));
    const uint middle = window.a.count, end = middle + window.b.count;
    merge_round(env, stage, &seams, (merge_task){0, middle, end, aw_local_id() * AW_ROWS});
    const uint fitting = aw_items_from(tile * AW_TILE_ITEMS, out_length(env), end);
    merge_store_stage(env, stage, tile * AW_TILE_ITEMS, fitting);
    if (fitting < end && aw_local_id() == 0)
        aw_fault(env, truncated_load(env, 0));
}
