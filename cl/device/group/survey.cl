/* The fewer keys a task has, the more copies each can have in a table, so that lanes seldom meet.
 *
 * Copies decide how sums round, so they follow only from counts that timing cannot change. A task
 * first *surveys* a sample, whose keys get the copies. Some cells are kept for keys that it meets
 * later, and if those run out, it starts again with the table's usual copies. */
#pragma once

#include "tables.cl"

typedef struct survey {
    bool goes_on;
    uint count;
} survey;

/* Moves the task's `span` on to this warp's sample. The warps' strips lie evenly from its first
 * tile to its last, so that keys which drift show. */
AW_INLINE survey survey_start(group_span *span)
{
    if (GROUP_SURVEYS && span->step == AW_TILE_ITEMS && span->begin < span->end) {
        const uint later_tiles = (span->end - span->begin - 1) / AW_TILE_ITEMS;
        span->begin += (ulong)(later_tiles * aw_warp() / max(AW_WARPS - 1U, 1U)) * AW_TILE_ITEMS;
    }
    return (survey){GROUP_SURVEYS};
}

AW_INLINE group_copies survey_copies_for(uint count)
{
    const uint kept = min(GROUP_CELLS / 8, sub_sat(GROUP_COUNT, count));
    return (group_copies){count, clamp((GROUP_CELLS - kept) / max(count, 1U), 1U, (uint)AW_LANES)};
}

/* Takes the `count` of keys after a round of insertions. Returns whether the task must now start
 * from its first item. */
AW_INLINE bool survey_fit_copies(survey *s, group_adder *adder, uint count)
{
    const bool ends = s->goes_on && count == s->count;
    const bool outgrows = GROUP_SURVEYS && count <= GROUP_COUNT &&
                          group_cell_of(adder->copies, count, 0) > GROUP_CELLS;
    if (ends)
        group_set_copies(adder, survey_copies_for(count));
    if (outgrows)
        group_clear(adder);
    *s = (survey){s->goes_on && !ends, count};
    return ends || outgrows;
}
