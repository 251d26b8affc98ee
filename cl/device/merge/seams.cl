/* Checks that the work-items' shares of a merge fit together.
 *
 * Each work-item searches for where its share starts, and walks on from there. Only sorted runs and
 * a strict weak order make that walk end where the next share starts. If every walk does, each
 * entry is taken once, whatever `less` said. If not, the caller must drop what the walks found. */
#pragma once

#include <anywarp/port/port.cl>

typedef struct merge_seams {
    ushort starts[AW_GROUP_SIZE + 1]; /* A tile has fewer than 2^16 entries. */
    uint is_torn;
} merge_seams;

/* Any number will do for `start` that tells the possible starts of this share apart. */
AW_INLINE void merge_note_start(local merge_seams *seams, ushort start)
{
    seams->starts[aw_local_id()] = start;
}

/* For the whole work-group. `has_next` is whether the next work-item's share should start at `end`.
 * The seams are free again after the caller's next barrier. */
AW_INLINE bool merge_shares_meet(local merge_seams *seams, bool has_next, ushort end)
{
    if (AW_GROUP_SIZE == 1)
        return true;
    if (aw_local_id() == 0)
        seams->is_torn = false;
    aw_group_sync(); /* Every start is noted. */
    /* All load: after a barrier, PoCL miscompiles a branch on a value from before it. */
    if ((seams->starts[aw_local_id() + 1] != end) & has_next)
        atomic_or(&seams->is_torn, true);
    aw_group_sync(); /* Every seam is checked, and every walk is over. */
    return !seams->is_torn;
}
