/* The second launch of a round of readers.cl. Slots: ranks, and those of entry.cl. */
#include "readers.cl"

#include <anywarp/block/vote.cl>

typedef struct nth_filter_storage {
    aw_tally tally;
    uint start;
    top_counts_block_storage counts;
    aw_lanes lanes;
} nth_filter_storage;

/* A job's readers take its tiles in turn, so that they share the window even if the keys are in
 * order. */
AW_INLINE top_counts nth_read(local nth_filter_storage *storage, top_source source,
                              global nth_reader *reader, global top_entry *entries)
{
    const nth_job job = reader->job;
    const top_window window = {entries[job.window], entries[job.window + 1], job.has_low,
                               job.has_high};
    global uint *const cursor = &(reader - reader->member)->cursor;
    const top_index step = (top_index)reader->members * AW_TILE_ITEMS;
    top_counts own = {0, 0};
    AW_ROLLED
    for (top_index begin = (top_index)reader->member * AW_TILE_ITEMS; begin < source.count;
         begin += step) {
        top_entry tile[AW_ROWS];
        const uint set = top_load_window(source, begin, &window, tile, &own);
        const uint before = aw_block_sum_before(&storage->lanes, &storage->tally, popcount(set));
        if (aw_local_id() == AW_GROUP_SIZE - 1)
            storage->start = before || set ? atomic_add(cursor, before + popcount(set)) : 0;
        aw_group_sync(); /* The tile has its place in the list, and all have read the tally. */
        const ulong place = (ulong)storage->start + before;
        const uint fitting = place + popcount(set) <= job.room ? set : 0;
        global top_entry *next = entries + job.window + NTH_BOUNDS + place;
        AW_EACH(row, AW_ROWS)
            if (fitting >> row & 1)
                *next++ = tile[row];
    }
    return top_counts_block_reduce(&storage->lanes, &storage->counts, own, AW_GROUP_SIZE);
}

AW_KERNEL void nth_filter(AW_BINDINGS, ulong row_length, global nth_reader *readers,
                          global top_entry *entries, uint begin)
{
    AW_OPEN_ENVIRONMENT(env);
    local nth_filter_storage storage;
    global nth_reader *const reader = readers + begin + get_group_id(0);
    if (!reader->members)
        return;
    const top_row row = nth_row_of(env, reader->job.number, row_length);
    const top_source source = NTH_READS_LISTS
                                  ? top_list(row, entries + reader->job.source, reader->job.count)
                                  : top_keys(row, 0, row.length);
    const top_counts counts = nth_read(&storage, source, reader, entries);
    if (aw_local_id() == 0) {
        reader->before = counts.before;
        reader->within = counts.within;
    }
}
