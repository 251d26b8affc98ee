/* What the kernels of a ragged sort share. Slots: those of spans.cl and sort_batch.cl, and if
 * SPANS_ARE_APART, overlap (a fault site). */
#pragma once

#include <anywarp/block/vote.cl>
#include <anywarp/device/engine/load_balance.cl>

typedef balance_index sort_index;

#include "sort_batch.cl"
#include "sort_lists.cl"
#if SORT_MOST_MERGED
#include "sort_digits.cl"
#endif

typedef struct sort_segment {
    sort_index number, begin, end;
    bool is_good;
} sort_segment;

typedef struct sort_storage {
    runs_tile_storage runs;
#if !SORT_BY_SEGMENTS
    /* For each segment that the batch might take: its first place, and its first worker. */
    ushort places[SORT_WORKERS + 1], first_workers[SORT_WORKERS + 1];
#if SPANS_ARE_APART
    sort_runs sources;
#endif
    uint taken, longest;
#endif
#if SORT_MOST_MERGED
    digits_rank_storage ranker;
#endif
    uint first_stretch;
    sort_index cuts[2]; /* For sort_merges.cl. */
    aw_lanes lanes;
    aw_tally tally;
} sort_storage;

/* Sorts a staged batch. SORT_MOST_MERGED is 0, or the longest lone segment that merges suit. */
AW_INLINE void sort_staged(const aw_env *env, local sort_storage *storage, sort_batch batch,
                           const runs_worker workers[AW_ROWS])
{
#if SORT_MOST_MERGED
    if (batch.segments == 1 && batch.longest > SORT_MOST_MERGED) {
        digits_sort(&storage->lanes, &storage->ranker, &storage->runs, batch.longest,
                    sorted_bits_load(env, 0) << RUNS_SHIFT);
        return;
    }
#endif
    runs_sort(&storage->runs, workers, batch.longest);
}

AW_INLINE runs_worker sort_worker_of_stretch(uint row, uint count)
{
    const uint own = aw_striped_place(row) * AW_PACKET;
    return (runs_worker){0, own < count ? count : 0, own < count ? own : 0};
}

/* Sorts a batch of one segment or stretch, and leaves it in the storage. */
AW_INLINE void sort_lone_batch(const aw_env *env, local sort_storage *storage, sort_batch batch)
{
    keys_t keys[SORT_STRIPED_ROWS] = {0};
    sort_read_batch(env, batch, keys);
    runs_worker workers[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        workers[row] = sort_worker_of_stretch(row, batch.items);
    sort_stage_batch(env, &storage->runs, keys);
    sort_staged(env, storage, batch, workers);
}

/* If `is_left_over`, no batch takes the segment: it is listed as long, or reported as bad. */
AW_INLINE void sort_list_segment(const aw_env *env, local sort_storage *storage,
                                 sort_segment segment, bool is_left_over,
                                 global sort_list_header *header, global sort_stretch *list)
{
    const sort_index length = segment.end - segment.begin;
    uint count = is_left_over && segment.is_good ? AW_DIVIDE_UP(length, SORT_STRETCH_ITEMS) : 0;
    if (!segment.is_good && aw_local_id() == 0) {
        balance_complain(env, segment.number);
        if (header && !SPANS_ARE_APART)
            atomic_or(&header->has_bad_offsets, true);
    }
    if (count && aw_local_id() == 0) {
        storage->first_stretch = atomic_add(&header->stretches, count);
        atomic_max(&header->most_stretches, count);
    }
    aw_group_sync(); /* The segment has its place in the list. */
    const ulong first = storage->first_stretch;
#if SPANS_ARE_APART
    if (count && first + count > sort_most_stretches(item_count_load(env, 0))) {
        aw_fault_in(env, overlap_load(env, 0), segment.number);
        atomic_or(&header->has_bad_offsets, true);
        count = 0;
    }
#endif
    for (ulong i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        list[first + i] = (sort_stretch){{segment.begin, length, first}};
}
