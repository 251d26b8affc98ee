/* Top-k of rows that fit a work-group's registers, in a built-in order. Slots: those of entry.cl
 * and results.cl.
 *
 * It pools a few more entries than the results, and ranks those. It finds them by leaders, which
 * suit a small k, or if TOP_BY_DIGITS, by radix selection. */
#include "pool.cl"
#include "results.cl"
#include "source.cl"
#if TOP_BY_DIGITS
#include "digits.cl"
#endif

/* A work-item's leader is its first entry in order. The results cannot come after the k-th leader,
 * and only k work-items have entries that do not, so those always fit the pool. Returns the part of
 * `set` that they are. */
AW_INLINE uint top_follow_leaders(top_row row, local top_block_pool *pool,
                                  top_entry entries[AW_ROWS], uint set, uint k)
{
    top_entry leader = entries[0];
    AW_EACH(j, AW_ROWS)
        if (j > 0 && aw_holds_striped(j, row.length) && top_precedes(row, entries[j], leader))
            leader = entries[j];
    pool->cells[aw_local_id()] = leader;
    top_block_rank_pool(row, pool, min(row.length, (uint)AW_GROUP_SIZE), k - 1, k);
    /* Working the indices out again spares a register each while the leaders are ranked. */
    const uint own = aw_opaque(aw_local_id());
    AW_EACH(j, AW_ROWS)
        entries[j] = top_with_index(entries[j], own + j * AW_GROUP_SIZE);
    set = top_up_to(row, entries, set, top_block_ranked(pool, k - 1));
    aw_group_sync(); /* All have read the k-th leader. */
    return set;
}

AW_KERNEL void top_one_tile(AW_BINDINGS, ulong first_row, ulong row_length, uint k, uint sorts)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_block_pool pool;
    local uint cursor;
#if TOP_BY_DIGITS
    local top_counters counters;
#endif
    const ulong number = first_row + get_group_id(0);
    const top_row row = top_row_at(env, number, row_length);
    const top_source source = top_keys(row, 0, row.length);
    const top_results results = top_results_at(env, number * k);
    k = min(k, row.length);
    if (k == 0)
        return;

    top_entry entries[AW_ROWS];
    uint set = top_load_tile(source, 0, entries);
    if (aw_local_id() == 0)
        cursor = 0; /* Either way to narrow the set has barriers. */
#if TOP_BY_DIGITS
    /* To sort a few more entries costs less than another pass. */
    set &= top_select_digits(&counters, entries, row.length, k,
                             sorts ? min(k + k / 8 + 8, (uint)TOP_POOL_ITEMS) : k);
#else
    set = top_follow_leaders(row, &pool, entries, set, k);
#endif
    while (set)
        pool.cells[aw_local_increment(&cursor)] = top_take(source, 0, &set);
    aw_group_sync(); /* The pool is filled. */
    const bool ranks = sorts || !TOP_BY_DIGITS;
    if (ranks)
        top_block_rank_pool(row, &pool, cursor, sorts ? 0 : k - 1, k);
    TOP_EACH_SHARED(rank, k)
        top_emit(row, results, rank, ranks ? top_block_ranked(&pool, rank) : pool.cells[rank]);
}
