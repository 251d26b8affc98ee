/* What one work-item does in any merge sort or merge: it sorts its share of AW_ITEMS items, finds
 * where its share of a merge starts, and merges that share. A template; see instance.cl.
 *
 * Runs lie in a `tile_storage`, which has one cell more than the tile. The steps read it through
 * read_cell(storage, place * cell_stride); tile_storage.cl has the usual definitions. */
#include "merge_path.cl"

AW_INLINE bool AW_NAMED(goes_before)(AW_CONTEXT_PARAMETER AW_TYPE first, AW_TYPE second)
{
    return AW_BEFORE(first, second);
}

/* Orders each pair of neighbours from `first` on, among the first `count` items. */
AW_INLINE void AW_NAMED(sort_neighbours)(AW_CONTEXT_PARAMETER AW_TYPE *items, uint first,
                                         uint count)
{
    AW_EACH(pair, ((AW_ITEMS)-first) / 2) {
        const uint k = first + 2 * pair;
        const AW_TYPE left = items[k], right = items[k + 1];
        if (k + 1 < count && AW_NAMED(goes_before)(AW_CONTEXT_ARGUMENT right, left)) {
            items[k] = right;
            items[k + 1] = left;
        }
    }
}

/* Odd-even transposition. Shorter networks swap distant items, and so are not stable. */
AW_INLINE void AW_NAMED(sort_share)(AW_CONTEXT_PARAMETER AW_TYPE *items, uint count)
{
    AW_ROLLED
    for (uint phase = 1; phase < (AW_ITEMS); phase += 2) {
        AW_NAMED(sort_neighbours)(AW_CONTEXT_ARGUMENT items, 0, count);
        AW_NAMED(sort_neighbours)(AW_CONTEXT_ARGUMENT items, 1, count);
    }
    if ((AW_ITEMS) % 2)
        AW_NAMED(sort_neighbours)(AW_CONTEXT_ARGUMENT items, 0, count);
}

/* The place in the first run at which the task's share starts. */
AW_INLINE uint AW_NAMED(find_share)(AW_CONTEXT_PARAMETER local const AW_NAMED(tile_storage) *
                                        storage,
                                    aw_merge_task task)
{
    const uint stride = AW_NAMED(cell_stride), diagonal = task.place - task.begin;
    uint from_a;
    AW_MERGE_PATH(uint, from_a, task.middle - task.begin, task.end - task.middle, diagonal, i, j,
                  !AW_NAMED(goes_before)(
                      AW_CONTEXT_ARGUMENT AW_NAMED(read_cell)(storage, (task.middle + j) * stride),
                      AW_NAMED(read_cell)(storage, (task.begin + i) * stride)));
    return task.begin + from_a;
}

/* A `last_cell` of UINT_MAX, a constant, means that any cell may be read. */
AW_INLINE AW_TYPE AW_NAMED(read_ahead)(local const AW_NAMED(tile_storage) * storage, uint offset,
                                       uint last_cell)
{
    if (last_cell != UINT_MAX)
        offset = min(offset, last_cell * AW_NAMED(cell_stride));
    return AW_NAMED(read_cell)(storage, offset);
}

/* The serial merge of the share that starts at `start` in the first run. Returns where it ends in
 * that run. If the merge ends within the share, the rest of `merged` is junk.
 *
 * It reads ahead, up to the greater of `end` and `place + AW_ITEMS`, but never past `last_cell`.
 * What it reads past a run is not compared. */
AW_INLINE uint AW_NAMED(merge_share)(AW_CONTEXT_PARAMETER local const AW_NAMED(tile_storage) *
                                         storage,
                                     aw_merge_task task, uint start, uint last_cell,
                                     AW_TYPE *merged)
{
    const uint stride = AW_NAMED(cell_stride);
    const uint a_end = task.middle * stride, b_end = task.end * stride;
    uint a = start * stride, b = (task.middle + task.place - start) * stride;
    AW_TYPE a_head = AW_NAMED(read_ahead)(storage, a, last_cell);
    AW_TYPE b_head = AW_NAMED(read_ahead)(storage, b, last_cell);
    /* On the serial path, shares are long and often far from full. */
    AW_EACH(k, AW_IS_SERIAL ? min(task.end - task.place, (uint)(AW_ITEMS)) : (AW_ITEMS)) {
        const bool lacks_a = a >= a_end, has_both = !lacks_a & (b < b_end);
        const bool takes_b =
            lacks_a | (has_both && AW_NAMED(goes_before)(AW_CONTEXT_ARGUMENT b_head, a_head));
        merged[k] = a_head;
        if (takes_b)
            merged[k] = b_head;
        /* One load for all lanes has fewer bank conflicts than one for each side. */
        const uint moved = (takes_b ? b : a) + stride;
        const AW_TYPE next = AW_NAMED(read_ahead)(storage, moved, last_cell);
        if (takes_b)
            b_head = next;
        if (!takes_b)
            a_head = next;
        a = takes_b ? a : moved;
        b = takes_b ? moved : b;
    }
    return a / stride;
}
