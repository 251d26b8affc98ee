/* Checks that a merge in local memory takes each item once, which is certain only if the runs are
 * sorted by a strict weak order.
 *
 * Each work-item searches for where its share starts, and merges on from there. If every share ends
 * where the next starts, no item is lost or doubled, whatever the comparisons said. If not, the
 * caller drops the merge and keeps the items unmerged. */
#pragma once

#include <anywarp/port/port.cl>

typedef struct aw_merge_checks {
    /* One for each warp, if warps merge separately, and otherwise only the first. 0 means sound. */
    uint failures[AW_WARPS];
    ushort starts[AW_GROUP_SIZE]; /* A tile has fewer than 2^16 items. */
} aw_merge_checks;

/* `start` is any number that differs between the places where this share could start. */
AW_INLINE void aw_note_share_start(local aw_merge_checks *checks, ushort start)
{
    checks->starts[aw_local_id()] = start;
}

/* Whether the next work-item's share fails to start at `end`. `has_next` says that it is part of
 * the same merge. A barrier must come between noting the starts and this. */
AW_INLINE bool aw_misses_next_share(local const aw_merge_checks *checks, bool has_next, ushort end)
{
    return AW_GROUP_SIZE > 1 && (checks->starts[aw_local_id() + has_next] != end) & has_next;
}

/* Keeps the greatest `failure` reported. On a CPU even 0 is reported, as PoCL miscompiles a branch
 * straight after a barrier on a value from before it. */
AW_INLINE void aw_report_merge(local uint *greatest, uint failure)
{
    if (AW_IS_CPU || failure)
        atomic_max(greatest, failure);
}
