/* Merging a tile in local memory, the stage, by the steps of the public merge sort.
 *
 * A work-item makes a share of AW_ROWS consecutive entries. AW_ROWS is odd, so lanes write their
 * shares to different banks, and the stage's cells need no padding.
 *
 * A work-group merges as if the runs were sorted and `less` a strict weak order, and checks that on
 * the side: pieces.cl the cuts between tiles, and warp/merge_checks.cl those between work-items.
 * Only the final store waits for the verdict. After a failure it copies the entries unmerged. */
#pragma once

#include "order.cl"

#include <anywarp/device/engine/write.cl>

#define AW_NAME stage
#define AW_TYPE merge_entry
#define AW_ITEMS AW_ROWS
#define AW_CONTEXT const aw_env *
#define AW_BEFORE(a, b) merge_precedes(context, a, b)
#include <anywarp/block.cl>

/* The verdict is 0 while all is well. Otherwise it is 1 + the level, as in pieces.cl, from which to
 * take the entries. A barrier must come between this and the first report. */
AW_INLINE void merge_clear_verdict(local aw_merge_checks *checks)
{
    if (aw_local_id() == 0)
        checks->failures[0] = 0;
}

AW_INLINE uint merge_verdict(local const aw_merge_checks *checks)
{
    return checks->failures[0];
}

/* The bound of a loop over a work-item's part of `count` entries: a constant, so that the loop
 * unrolls, except on the serial path, whose tiles are long and often far from full. */
AW_INLINE uint merge_rows(uint count)
{
    return AW_IS_SERIAL ? min(count, (uint)AW_ROWS) : AW_ROWS;
}

/* Stages the striped `entries`. What lands past `count` is junk. */
AW_INLINE void merge_fill_stage(local merge_entry *cells, const merge_entry entries[AW_ROWS],
                                uint count)
{
    AW_EACH(row, merge_rows(count))
        cells[aw_striped_place(row)] = entries[row];
    aw_group_sync(); /* The stage is full. */
}

AW_INLINE void merge_put_share(local merge_entry *share, const merge_entry entries[AW_ROWS],
                               uint count)
{
    if (count >= AW_ROWS) {
        AW_EACH(k, AW_ROWS)
            share[k] = entries[k];
    } else {
        AW_EACH(k, merge_rows(count))
            if (k < count)
                share[k] = entries[k];
    }
}

/* The whole work-group replaces pairs of runs with their merges. A task's `place` is at most
 * aw_local_id() * AW_ROWS; if it is not below `end`, the work-item is idle. */
AW_INLINE void merge_round(const aw_env *env, local stage_tile_storage *stage, aw_merge_task task)
{
    local aw_merge_checks *const checks = &stage->checks;
    merge_entry merged[AW_ROWS];
    uint end = 0;
    if (task.place < task.end) {
        const uint start = stage_find_share(env, stage, task);
        aw_note_share_start(checks, start);
        end = stage_merge_share(env, stage, task, start, UINT_MAX, merged);
    }
    aw_group_sync(); /* The runs have been read, and every start is noted. */
    const bool fails = aw_misses_next_share(checks, task.place + AW_ROWS < task.end, end);
    if (task.place < task.end)
        merge_put_share(stage->cells + task.place, merged, task.end - task.place);
    aw_report_merge(checks->failures, fails);
    aw_group_sync(); /* The merges are there, and every share is checked. */
}

#ifdef MERGE_STORES_STAGE
/* Writes the stage's first `count` entries to the slot `out`. A barrier must follow the last write
 * to the stage. Entries of several words are copied a word a lane, so that the stores coalesce. */
AW_INLINE void merge_store_stage(const aw_env *env, local const stage_tile_storage *stage,
                                 ulong first, uint count)
{
    const uint word_bytes = min((uint)out_word_bytes, (uint) __alignof__(merge_entry));
    if (AW_LANES > 1 && word_bytes > 0 && word_bytes < sizeof(merge_entry)) {
        const uint start = aw_warp() * AW_STRIP_ITEMS;
        const uint bytes = aw_items_from(start, count, AW_STRIP_ITEMS) * sizeof(merge_entry);
        aw_write_words(out_bytes(env, first + start), (local const char *)(stage->cells + start),
                       bytes / word_bytes, word_bytes);
        return;
    }
    AW_EACH(row, merge_rows(count))
        if (aw_holds_striped(row, count))
            out_store(env, first + aw_local_id() + row * AW_GROUP_SIZE,
                      stage->cells[aw_striped_place(row)]);
}
#endif
