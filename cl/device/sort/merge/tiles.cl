/* The first launch of a merge sort: sorts each tile with the public block merge sort.
 * Slots: in, out, length. */
#define MERGE_STORES_STAGE
#include <anywarp/device/engine/merge_path/stage.cl>

AW_KERNEL void sort_tiles(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local stage_tile_storage stage;
    const ulong first = get_group_id(0) * (ulong)AW_TILE_ITEMS;
    const uint count = aw_items_in_tile(get_group_id(0), length_load(env, 0));
    merge_entry entries[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            entries[row] = in_load(env, first + aw_local_id() + row * AW_GROUP_SIZE);
    merge_fill_stage(stage.cells, entries, count);

    /* No barrier is needed on either side of the sort: before its first and after its last, a
     * work-item touches only the cells of its own share. */
    local merge_entry *const share = stage.cells + aw_local_id() * AW_ROWS;
    AW_EACH(k, AW_ROWS)
        entries[k] = share[k];
    stage_block_merge_sort(env, &stage, entries, count);
    merge_put_share(share, entries, AW_ROWS);
    aw_group_sync_global(); /* The tile is sorted, and its input may be overwritten. */
    merge_store_stage(env, &stage, first, count);
}
