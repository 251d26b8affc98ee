/* The first launch of a round of readers.cl, and the launch after the last.
 * Slots: those of ranks.cl, and wanted, which has the number of each result plus one, or else 0.
 *
 * The first round has a work-group for each item of `wanted`, and later ones for each reader of the
 * round before. */
#include "readers.cl"
#include "search.cl"

/* The round's readers are those from `begin` up to `end`. Each reads up to `share` entries, and
 * adds `room` to its job's list. */
typedef struct nth_round {
    uint begin, end;
    ulong share, room, first_entry;
} nth_round;

/* As the planner's window_gaps() has it. */
AW_INLINE top_ranks nth_safe_ranks(top_index k, top_index spacing, uint held)
{
    const uint centre = min((uint)(k / spacing), held);
    const float variance = native_divide((float)centre * (held - centre), (float)held);
    const int margin = (int)(5.5f * native_sqrt(variance)) + 8;
    return (top_ranks){(int)centre - margin, centre + margin};
}

/* Chooses a window, and hands it to the `members` readers from the round's `first`. */
AW_INLINE void nth_set_readers(local top_block_pool *pool, top_source source, nth_job job,
                               nth_round round, uint first, uint members,
                               global nth_reader *readers, global top_entry *entries)
{
    const top_index spacing = AW_DIVIDE_UP(source.count, TOP_POOL_ITEMS);
    const uint held = top_draw_sample(pool, source, spacing);
    const top_ranks ranks = nth_safe_ranks(job.k, spacing, held);
    top_block_rank_pool(source.row, pool, held, max(ranks.low, 0), min(ranks.high + 1U, held));
    job.count = source.count;
    job.window = round.first_entry + first * round.room;
    job.room = min(members * round.room - NTH_BOUNDS, (ulong)INT_MAX);
    job.has_low = ranks.low >= 0;
    job.has_high = ranks.high < held;
    if (aw_local_id() == 0) {
        entries[job.window] = top_block_ranked(pool, max(ranks.low, 0));
        entries[job.window + 1] = top_block_ranked(pool, min((uint)ranks.high, held - 1));
    }
    TOP_EACH_SHARED(member, members) {
        global nth_reader *const reader = readers + round.begin + first + member;
        reader->job = job;
        reader->member = member;
        reader->members = members;
    }
}

AW_INLINE top_counts nth_sum_counts(local top_storage *storage, global const nth_reader *first,
                                    uint members)
{
    top_counts own = {0, 0};
    TOP_EACH_SHARED(member, members) {
        own.before += first[member].before;
        own.within += first[member].within;
    }
    return top_counts_block_reduce(&storage->lanes, &storage->counts, own, AW_GROUP_SIZE);
}

AW_KERNEL void nth_narrow(AW_BINDINGS, ulong row_length, global nth_reader *readers,
                          global top_entry *entries, ulong longest, uint earlier, uint begin,
                          uint end, ulong share, ulong room, ulong first_entry)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_storage storage;
    local uint claimed;
    global const nth_reader *const last = readers + earlier + get_group_id(0);
    const bool is_first = begin == 0;
    const uint last_members = is_first || last->member > 0 ? 0 : last->members;
    nth_job job = {is_first       ? wanted_load(env, get_group_id(0)) - 1
                   : last_members ? last->job.number
                                  : ULONG_MAX};
    if (job.number >= result_count_load(env, 0))
        return;
    const top_row row = nth_row_of(env, job.number, row_length);
    job.k = nth_rank(env, job.number % ranks_length(env), row.length) + 1;
    if (job.k > row.length) {
        if (aw_local_id() == 0)
            nth_emit_none(row, job.number);
        return;
    }

    top_source source = top_keys(row, 0, row.length);
    const top_counts counts = nth_sum_counts(&storage, last, last_members);
    if (!is_first && top_has_rank(counts, last->job.k) && counts.within <= last->job.room) {
        job.source = last->job.window + NTH_BOUNDS;
        job.k = last->job.k - counts.before;
        source = top_list(row, entries + job.source, counts.within);
    }
    const uint members = AW_DIVIDE_UP(source.count, share);
    const bool narrows = begin < end && source.count > longest && (is_first || source.is_list);
    if (aw_local_id() == 0)
        claimed = narrows ? atomic_add(&readers[begin].claimed, members) : 0;
    aw_group_sync(); /* The claim is there, and all have read the counts. */
    if (narrows && claimed + members <= end - begin)
        nth_set_readers(&storage.pool, source, job,
                        (nth_round){begin, end, share, room, first_entry}, claimed, members,
                        readers, entries);
    else
        nth_search(&storage, source, job.k, job.number);
}
