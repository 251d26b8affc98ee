/* Sorts each segment that fits in a tile, and lists the others. Slots: those of load_balance.cl and
 * sort_batch.cl.
 *
 * A work-group takes its chunk's segments in batches: as many at a time as it has workers for (see
 * merge_runs.cl).
 *
 * Offsets that fall would make segments overlap, and a sort in place would then lose items. So a
 * work-group moves only items that lie between its own two cuts, and stops at its first bad
 * segment. The long segments are then left as they are.
 */
#include <anywarp/block/vote.cl>
#include <anywarp/device/engine/load_balance.cl>

typedef balance_index sort_index;

#include "sort_batch.cl"
#include "sort_lists.cl"

typedef struct sort_storage {
    runs_tile_storage runs;
    /* For each segment that the batch might take: its first place, and its first worker. */
    ushort places[SORT_WORKERS + 1], first_workers[SORT_WORKERS + 1];
    uint taken, longest;
    uint first_stretch;
    sort_index cuts[2]; /* For sort_merges.cl. */
    aw_lanes lanes;
    aw_tally tally;
} sort_storage;

AW_INLINE bool sort_is_good(balance_cuts chunk, balance_index begin, balance_index end)
{
    return chunk.first.offset <= begin && begin <= end && end <= chunk.last.offset;
}

/* Takes segments from the chunk's first on, up to one that is long or bad, or lacks workers. */
AW_INLINE sort_batch sort_choose_batch(const aw_env *env, local sort_storage *storage,
                                       balance_cuts chunk)
{
    const balance_index first_item = balance_offset(env, chunk.first.segment);
    const uint first_own = aw_local_id() * AW_ROWS;
    uint lengths[AW_ROWS], own_workers = 0;
    AW_EACH(row, AW_ROWS) {
        const balance_index segment = chunk.first.segment + first_own + row;
        const balance_index begin = balance_offset(env, min(segment, chunk.last.segment));
        const balance_index end = balance_offset(env, min(segment + 1, chunk.last.segment));
        const bool is_short = segment < chunk.last.segment && sort_is_good(chunk, begin, end) &&
                              end - begin <= AW_TILE_ITEMS;
        lengths[row] = is_short ? end - begin : AW_TILE_ITEMS + 1;
        own_workers += AW_DIVIDE_UP(lengths[row], AW_PACKET);
        storage->places[first_own + row + 1] = end - first_item;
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

AW_INLINE runs_worker sort_find_worker(local const sort_storage *storage, uint number)
{
    uint segment = 0;
    AW_UNROLL
    for (uint rest = SORT_WORKERS; rest > 1; rest -= rest / 2)
        segment += storage->first_workers[segment + rest / 2] <= number ? rest / 2 : 0;
    runs_worker worker = {0};
    const uint next = storage->first_workers[segment + 1];
    if (number < next && next <= SORT_WORKERS) {
        worker.begin = storage->places[segment];
        worker.end = storage->places[segment + 1];
        worker.own = worker.begin + (number - storage->first_workers[segment]) * AW_PACKET;
    }
    return worker;
}

AW_INLINE void sort_batch_of_segments(const aw_env *env, local sort_storage *storage,
                                      sort_batch batch, radix_bits sorted_bits)
{
    keys_t keys[SORT_STRIPED_ROWS] = {0};
    sort_read_batch(env, batch, keys);
    runs_worker workers[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        workers[row] = sort_find_worker(storage, aw_striped_place(row));
    sort_stage_batch(&storage->runs, keys, sorted_bits);
    runs_sort(&storage->runs, workers, batch.longest);
    sort_write_batch(env, &storage->runs, batch);
}

/* If `is_left_over`, no batch takes the chunk's first segment: it is listed as long, or reported as
 * bad. Returns whether it is bad. */
AW_INLINE bool sort_list_segment(const aw_env *env, local sort_storage *storage, balance_cuts chunk,
                                 bool is_left_over, global sort_list_header *header,
                                 global sort_stretch *list)
{
    const balance_index begin = balance_offset(env, chunk.first.segment),
                        end = balance_offset(env, chunk.first.segment + 1);
    const bool is_bad = !sort_is_good(chunk, begin, end);
    const uint count = is_left_over && !is_bad ? AW_DIVIDE_UP(end - begin, SORT_STRETCH_ITEMS) : 0;
    if (is_bad && aw_local_id() == 0) {
        balance_complain(env);
        atomic_or(&header->has_bad_offsets, true);
    }
    if (count && aw_local_id() == 0) {
        storage->first_stretch = atomic_add(&header->stretches, count);
        atomic_max(&header->most_stretches, count);
    }
    aw_group_sync(); /* The segment has its place in the list. */
    const ulong first = storage->first_stretch;
    for (ulong i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        list[first + i] = (sort_stretch){{begin, end - begin, first}};
    return is_bad;
}

AW_INLINE void sort_chunk(const aw_env *env, local sort_storage *storage, balance_path path,
                          uint number, radix_bits sorted_bits, global sort_list_header *header,
                          global sort_stretch *list)
{
    balance_cuts chunk = balance_find_cuts(env, &storage->lanes, path, number);
    while (chunk.first.segment < chunk.last.segment) {
        const sort_batch batch = sort_choose_batch(env, storage, chunk);
        sort_batch_of_segments(env, storage, batch, sorted_bits);
        const bool is_bad = sort_list_segment(env, storage, chunk, !batch.segments, header, list);
        chunk.first.segment =
            is_bad ? chunk.last.segment : chunk.first.segment + max(batch.segments, 1U);
    }
}

#if !SORT_HAS_PHASES
AW_KERNEL void sort_short(AW_BINDINGS, ulong sorted_bits, global sort_list_header *header,
                          global sort_stretch *list)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_storage storage;
    sort_chunk(env, &storage, balance_path_of(env, get_num_groups(0)), get_group_id(0), sorted_bits,
               header, list);
}
#endif
