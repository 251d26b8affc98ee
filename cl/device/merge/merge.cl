/* The stable merge. Slots: those of sides.cl, out, and truncated (a fault site). */
#define MERGE_STORES_STAGE
#include "sides.cl"

/* A tile for each work-group, from `first_tile`, goes to the start of `out`. */
AW_KERNEL void merge_tiles(AW_BINDINGS, ulong first_tile)
{
    AW_OPEN_ENVIRONMENT(env);
    local merge_entry stage[MERGE_STAGE_ITEMS];
    const ulong tile = get_group_id(0), room = out_length(env);
    const ulong length = min(sub_sat(merge_length(env), first_tile * AW_TILE_ITEMS),
                             (ulong)get_num_groups(0) * AW_TILE_ITEMS);
    const merge_window window =
        merge_stage_window(env, stage, merge_window_of(env, first_tile + tile));
    const uint middle = window.a.count, end = middle + window.b.count;
    merge_round(env, stage, (merge_task){0, middle, end, aw_local_id() * AW_ROWS});
    merge_store_stage(env, stage, tile * AW_TILE_ITEMS, aw_items_in_tile(tile, min(length, room)));
    if (length > room && get_global_id(0) == 0)
        aw_fault(env, truncated_load(env, 0));
}
