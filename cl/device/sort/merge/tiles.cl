/* Opens a merge sort: makes a sorted run of each tile. Slots: in, out, length. */
#define MERGE_STORES_STAGE
#include <anywarp/device/engine/merge_path/stage.cl>

/* Orders the neighbours from `first` on, two by two, among the first `count` entries. */
AW_INLINE void sort_neighbours(const aw_env *env, merge_entry entries[AW_ROWS], uint first,
                               uint count)
{
    AW_EACH(pair, AW_ROWS / 2) {
        const uint k = first + 2 * pair;
        const merge_entry left = entries[k], right = entries[k + 1];
        if (k + 1 < count && merge_precedes(env, right, left)) {
            entries[k] = right;
            entries[k + 1] = left;
        }
    }
}

/* Odd-even transposition. Faster networks swap distant entries, and so are not stable. */
AW_INLINE void sort_share(const aw_env *env, local merge_entry *share, uint count)
{
    merge_entry entries[AW_ROWS];
    AW_EACH(k, AW_ROWS)
        entries[k] = share[k];
    AW_ROLLED
    for (uint phase = 1; phase < AW_ROWS; phase += 2) {
        sort_neighbours(env, entries, 0, count);
        sort_neighbours(env, entries, 1, count);
    }
    sort_neighbours(env, entries, 0, count);
    merge_put_share(share, entries, AW_ROWS);
}

AW_INLINE void sort_stage_tile(const aw_env *env, local merge_entry *stage, ulong first, uint count)
{
    merge_entry entries[AW_ROWS];
    AW_EACH(turn, AW_ROWS)
        if (merge_has_turn(turn, count))
            entries[turn] = in_load(env, first + aw_local_id() + turn * AW_GROUP_SIZE);
    merge_fill_stage(stage, entries, count);
}

AW_KERNEL void sort_tiles(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local merge_entry stage[MERGE_STAGE_ITEMS];
    local merge_checks checks;
    const ulong first = get_group_id(0) * (ulong)AW_TILE_ITEMS;
    const uint count = aw_items_in_tile(get_group_id(0), length_load(env, 0));
    const uint place = aw_local_id() * AW_ROWS;
    merge_clear_checks(&checks);
    sort_stage_tile(env, stage, first, count);
    if (count == AW_TILE_ITEMS) /* A copy in which the bounds tests fold away. */
        sort_share(env, stage + place, AW_ROWS);
    else if (place < count)
        sort_share(env, stage + place, count - place);
    aw_group_sync(); /* Each share is a run. */

    AW_ROLLED
    for (uint shares = 1; shares * AW_ROWS < count; shares *= 2) {
        const uint begin = (aw_local_id() & -(2 * shares)) * AW_ROWS, run = shares * AW_ROWS;
        merge_round(
            env, stage, &checks,
            (merge_task){begin, min(begin + run, count), min(begin + 2 * run, count), place});
    }
    if (checks.failure) {
        AW_ROLLED
        for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
            stage[i] = in_load(env, first + i);
    }
    aw_group_sync_global(); /* The input may be overwritten. */
    merge_store_stage(env, stage, first, count);
}
