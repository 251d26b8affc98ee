/* Selection by rank in one launch: a work-group takes a row, and a batch of the ranks.
 * Slots: those of ranks.cl.
 *
 * If NTH_DEFERS, the results of rows of more than `longest` keys are left to narrow.cl, while
 * `deferred` has room. That starts as zeros, and gets their count, and then each one's number plus
 * one. */
#include "search.cl"

/* From this many ranks on, nearly all of a pool would be sorted anyway. */
enum { NTH_MANY_RANKS = 4 };

/* One ranking of a row that fits the pool gives all of its results. */
AW_INLINE void nth_from_pool(local top_block_pool *pool, top_row row, top_results results,
                             ulong begin, ulong end)
{
    const bool are_many = end - begin >= NTH_MANY_RANKS;
    uint lowest = are_many ? 0 : row.length, past = are_many ? row.length : 0;
    for (ulong place = begin; place < end && !are_many; place++) {
        const uint rank = nth_rank(row.env, place, row.length);
        lowest = min(lowest, rank);
        past = max(past, rank < row.length ? rank + 1 : 0);
    }
    top_draw_sample(pool, top_keys(row, 0, row.length), 1);
    top_block_rank_pool(row, pool, row.length, min(lowest, past), past);
    for (ulong place = begin + aw_local_id(); place < end; place += AW_GROUP_SIZE) {
        const uint rank = nth_rank(row.env, place, row.length);
        if (rank < row.length)
            top_emit(row, (top_results){results.first + place, results.end}, 0,
                     top_block_ranked(pool, rank));
        else
            nth_emit_none(row, results.first + place);
    }
}

AW_INLINE bool nth_defer(global ulong *deferred, uint room, ulong number)
{
    const uint place = atomic_inc((global uint *)deferred);
    if (place < room)
        deferred[1 + place] = number + 1;
    return place < room;
}

AW_KERNEL void nth_rows(AW_BINDINGS, ulong first_group, ulong row_length, uint batches,
                        ulong longest, global ulong *deferred, uint room)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_storage storage;
    local uint is_settled;
    const ulong group = first_group + get_group_id(0), asked = ranks_length(env);
    const top_row row = top_row_at(env, group / batches, row_length);
    const top_results results = top_results_at(env, group / batches * asked);
    const ulong each = AW_DIVIDE_UP(asked, batches), begin = group % batches * each;
    const ulong end = min(min(begin + each, asked), sub_sat(results.end, results.first));
    if (begin >= end)
        return;
    if (row.length <= TOP_POOL_ITEMS) {
        nth_from_pool(&storage.pool, row, results, begin, end);
        return;
    }
    AW_ROLLED
    for (ulong place = begin; place < end; place++) {
        const ulong number = results.first + place;
        const top_index rank = nth_rank(env, place, row.length);
        if (aw_local_id() == 0) {
            if (rank == row.length)
                nth_emit_none(row, number);
            is_settled = rank == row.length ||
                         (NTH_DEFERS && row.length > longest && nth_defer(deferred, room, number));
        }
        aw_group_sync(); /* Work-item 0's verdict is there. */
        if (!is_settled)
            nth_search(&storage, top_keys(row, 0, row.length), rank + 1, number);
        aw_group_sync(); /* All have read the verdict, and the pool. */
    }
}
