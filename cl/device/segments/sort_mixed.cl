/* A work-group takes its share of the segments in batches: as many at a time as it has workers for
 * (see merge_runs.cl). Among segments that lie end to end, it stops at a bad one, and the long ones
 * are then left as they are. */
#pragma once

#include "sort_shares.cl"

/* Takes segments from the share's next on, up to one that is long or bad, or lacks workers. */
AW_INLINE sort_batch sort_choose_batch(const aw_env *env, local sort_storage *storage,
                                       sort_share share)
{
    const sort_index first_item = sort_segment_of(env, share, 0).begin;
    const uint first_own = aw_local_id() * AW_ROWS;
    uint lengths[AW_ROWS], own_workers = 0;
    AW_EACH(row, AW_ROWS) {
        const sort_segment segment = sort_segment_of(env, share, first_own + row);
        const bool is_short = first_own + row < share.end - share.next && segment.is_good &&
                              segment.end - segment.begin <= AW_TILE_ITEMS;
        lengths[row] = is_short ? segment.end - segment.begin : AW_TILE_ITEMS + 1;
        own_workers += AW_DIVIDE_UP(lengths[row], AW_PACKET);
        storage->places[first_own + row + 1] = segment.end - first_item;
    }
    if (aw_local_id() == 0)
        storage->places[0] = storage->first_workers[0] = storage->longest = 0;
    uint worker = aw_block_sum_before(&storage->lanes, &storage->tally, own_workers);
    AW_EACH(row, AW_ROWS) {
        const uint number = first_own + row, next = worker + AW_DIVIDE_UP(lengths[row], AW_PACKET);
        const bool is_taken = next <= SORT_WORKERS;
        storage->first_workers[number + 1] = min(next, SORT_WORKERS + 1U);
        if (is_taken ? number == SORT_WORKERS - 1 : worker <= SORT_WORKERS)
            storage->taken = number + is_taken;
        if (is_taken && lengths[row] > AW_PACKET)
            atomic_max(&storage->longest, lengths[row]);
        worker = next;
    }
    aw_group_sync(); /* The batch is laid out. */
    return (sort_batch){first_item, storage->taken, storage->places[storage->taken],
                        storage->longest};
}

AW_INLINE runs_worker sort_find_worker(const aw_env *env, local sort_storage *storage,
                                       sort_share share, uint number)
{
    uint segment = 0;
    AW_UNROLL
    for (uint rest = SORT_WORKERS; rest > 1; rest -= rest / 2)
        segment += storage->first_workers[segment + rest / 2] <= number ? rest / 2 : 0;
    runs_worker worker = {0};
    const uint first = storage->first_workers[segment], next = storage->first_workers[segment + 1];
    const uint skipped = (number - first) * AW_PACKET;
    const bool works = number < next && next <= SORT_WORKERS;
#if SPANS_ARE_APART
    const sort_segment own = sort_segment_of(env, share, segment);
    const uint begin = first * AW_PACKET, end = begin + (uint)(own.end - own.begin);
    storage->sources.firsts[number] = own.begin + skipped;
    storage->sources.counts[number] = works ? min(end - begin - skipped, (uint)AW_PACKET) : 0;
#else
    const uint begin = storage->places[segment], end = storage->places[segment + 1];
#endif
    if (works)
        worker = (runs_worker){begin, end, begin + skipped};
    return worker;
}

AW_INLINE void sort_batch_of_segments(const aw_env *env, local sort_storage *storage,
                                      sort_share share, sort_batch batch)
{
    keys_t keys[SORT_STRIPED_ROWS] = {0};
    if (!SPANS_ARE_APART)
        sort_read_batch(env, batch, keys);
    runs_worker workers[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        workers[row] = sort_find_worker(env, storage, share, aw_striped_place(row));
#if SPANS_ARE_APART
    aw_group_sync(); /* Every run has its source. */
    batch.items = storage->first_workers[batch.segments] * AW_PACKET;
    batch.has_gaps = true;
    batch.sources = &storage->sources;
    sort_read_batch(env, batch, keys);
#endif
    sort_stage_batch(env, &storage->runs, keys);
    sort_staged(env, storage, batch, workers);
    sort_write_batch(env, &storage->runs, batch);
}

AW_INLINE void sort_own_share(const aw_env *env, local sort_storage *storage, sort_share share,
                              global sort_list_header *header, global sort_stretch *list)
{
    while (share.next < share.end) {
        const sort_batch batch = sort_choose_batch(env, storage, share);
        sort_batch_of_segments(env, storage, share, batch);
        const sort_segment first = sort_segment_of(env, share, 0);
        sort_list_segment(env, storage, first, !batch.segments, header, list);
        share.next =
            first.is_good || SPANS_ARE_APART ? share.next + max(batch.segments, 1U) : share.end;
    }
}
