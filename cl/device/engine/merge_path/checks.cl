/* A work-group merges its tile as if the runs were sorted and `less` a strict weak order, and
 * checks on the side that this takes each entry once. If not, it drops the merge and keeps the
 * tile's entries as they lie. Nothing waits for a check until then.
 *
 * pieces.cl checks the cuts between tiles, and this file the seams between work-items. Each
 * searches for where its share of a merge starts, and walks on from there. If every walk ends where
 * the next starts, each entry is taken once, whatever `less` said. */
#pragma once

#include <anywarp/port/port.cl>

typedef struct merge_checks {
    /* 0 while all is well. Otherwise 1 + the level, as in pieces.cl, to take the entries from. */
    uint failure;
    ushort starts[AW_GROUP_SIZE + 1]; /* A tile has fewer than 2^16 entries. */
} merge_checks;

/* A barrier must come between this and the first report. */
AW_INLINE void merge_clear_checks(local merge_checks *checks)
{
    if (aw_local_id() == 0)
        checks->failure = 0;
}

/* `failure` may be 0. On a CPU all report, as PoCL miscompiles a branch straight after a barrier on
 * a value from before it. */
AW_INLINE void merge_report(local merge_checks *checks, uint failure)
{
    if (AW_IS_CPU || failure)
        atomic_max(&checks->failure, failure);
}

/* Any number will do for `start` that tells the possible starts of this share apart. */
AW_INLINE void merge_note_start(local merge_checks *checks, ushort start)
{
    checks->starts[aw_local_id()] = start;
}

/* After a barrier. `has_next` is whether the next work-item's share should start at `end`. */
AW_INLINE bool merge_seam_is_torn(local const merge_checks *checks, bool has_next, ushort end)
{
    return AW_GROUP_SIZE > 1 && (checks->starts[aw_local_id() + 1] != end) & has_next;
}
