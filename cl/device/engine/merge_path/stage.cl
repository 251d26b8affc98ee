/* Merging within a tile that lies in local memory, the stage.
 *
 * A work-item makes AW_ROWS consecutive entries of a merge. AW_ROWS is odd, so that lanes write
 * theirs to different banks. */
#pragma once

#include "checks.cl"
#include "path.cl"

/* A merge reads one entry past a run, and never looks at it. */
#define MERGE_STAGE_ITEMS (AW_TILE_ITEMS + 1)

/* The bound of a loop over a work-item's share of `count` entries: a constant, so that the loop
 * unrolls, except on the serial path, whose tiles are long and often far from full. */
AW_INLINE uint merge_turns(uint count)
{
    return AW_IS_SERIAL ? min(count, (uint)AW_ROWS) : AW_ROWS;
}

/* A work-item's place in each turn of a coalesced access. */
AW_INLINE uint merge_striped(uint turn)
{
    return turn * AW_GROUP_SIZE + aw_local_id();
}

/* Whether that place is below `count`. Written so, all turns' tests share one register. */
AW_INLINE bool merge_has_turn(uint turn, uint count)
{
    return (int)(turn * AW_GROUP_SIZE) < (int)(count - aw_local_id());
}

/* Stages what the work-group loaded in turns. Nothing looks at what lands past `count`. */
AW_INLINE void merge_fill_stage(local merge_entry *stage, const merge_entry entries[AW_ROWS],
                                uint count)
{
    AW_EACH(turn, merge_turns(count))
        stage[merge_striped(turn)] = entries[turn];
    aw_group_sync(); /* The stage is full. */
}

/* Neighbouring runs of the stage, and where this work-item's share of their merge starts. `place`
 * is at most aw_local_id() * AW_ROWS; from `end` on, the work-item has no share. */
typedef struct merge_task {
    uint begin, middle, end, place;
} merge_task;

/* Counting in bytes spares each step of a merge a multiplication. */
AW_INLINE merge_entry merge_at_byte(local const merge_entry *stage, uint offset)
{
    return *(local const merge_entry *)((local const char *)stage + offset);
}

/* Notes where the share starts in the first run, and returns where it ends. */
AW_INLINE uint merge_share(const aw_env *env, local const merge_entry *stage,
                           local merge_checks *checks, merge_task task, merge_entry merged[AW_ROWS])
{
    const merge_cut cut =
        merge_path(env, merge_staged_run(stage, task.begin, task.middle),
                   merge_staged_run(stage, task.middle, task.end), task.place - task.begin);
    merge_note_start(checks, task.begin + (uint)cut.a);
    const uint size = sizeof(merge_entry), a_end = task.middle * size, b_end = task.end * size;
    uint a = (task.begin + (uint)cut.a) * size, b = (task.middle + (uint)cut.b) * size;
    merge_entry a_head = merge_at_byte(stage, a), b_head = merge_at_byte(stage, b);
    AW_EACH(k, merge_turns(task.end - task.place)) {
        const bool lacks_a = a >= a_end, has_both = !lacks_a & (b < b_end);
        const bool takes_b = lacks_a | (has_both && merge_precedes(env, b_head, a_head));
        merged[k] = a_head;
        if (takes_b)
            merged[k] = b_head;
        /* One load for all lanes has fewer bank conflicts than one for each side. */
        const uint moved = (takes_b ? b : a) + size;
        const merge_entry next = merge_at_byte(stage, moved);
        if (takes_b)
            b_head = next;
        if (!takes_b)
            a_head = next;
        a = takes_b ? a : moved;
        b = takes_b ? moved : b;
    }
    return a / size;
}

AW_INLINE void merge_put_share(local merge_entry *share, const merge_entry entries[AW_ROWS],
                               uint count)
{
    if (count >= AW_ROWS) {
        AW_EACH(k, AW_ROWS)
            share[k] = entries[k];
    } else {
        AW_EACH(k, merge_turns(count))
            if (k < count)
                share[k] = entries[k];
    }
}

/* The whole work-group replaces pairs of runs with their merges. */
AW_INLINE void merge_round(const aw_env *env, local merge_entry *stage, local merge_checks *checks,
                           merge_task task)
{
    merge_entry merged[AW_ROWS];
    uint end = 0;
    if (task.place < task.end)
        end = merge_share(env, stage, checks, task, merged);
    aw_group_sync(); /* The runs have been read, and every start is noted. */
    const bool is_torn = merge_seam_is_torn(checks, task.place + AW_ROWS < task.end, end);
    if (task.place < task.end)
        merge_put_share(stage + task.place, merged, task.end - task.place);
    merge_report(checks, is_torn);
    aw_group_sync(); /* The merges are there, and every seam is checked. */
}

#ifdef MERGE_STORES_STAGE
/* Writes the stage's first `count` entries to the slot `out`. */
AW_INLINE void merge_store_stage(const aw_env *env, local const merge_entry *stage, ulong first,
                                 uint count)
{
    AW_EACH(turn, merge_turns(count))
        if (merge_has_turn(turn, count))
            out_store(env, first + aw_local_id() + turn * AW_GROUP_SIZE,
                      stage[merge_striped(turn)]);
}
#endif
