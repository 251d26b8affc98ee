/* Top-k of rows that fit a work-group's registers, for a small k and a built-in order.
 * Slots: those of entry.cl and results.cl.
 *
 * A work-item's leader is its first entry in order. The results cannot come after the k-th leader,
 * and only k work-items have entries that do not, so those always fit the pool. */
#include "pool.cl"
#include "results.cl"
#include "source.cl"

AW_KERNEL void top_one_tile(AW_BINDINGS, ulong first_row, ulong row_length, uint k, uint sorts)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_block_pool pool;
    local uint cursor;
    const ulong number = first_row + get_group_id(0);
    const top_row row = top_row_at(env, number, row_length);
    const top_source source = top_keys(row, 0, row.length);
    const top_results results = top_results_at(env, number * k);
    k = min(k, row.length);

    top_entry entries[AW_ROWS];
    uint set = top_load_tile(source, 0, entries);
    top_entry leader = entries[0];
    AW_EACH(j, AW_ROWS)
        if (j > 0 && aw_holds_striped(j, row.length) && top_precedes(row, entries[j], leader))
            leader = entries[j];
    pool.cells[aw_local_id()] = leader;
    if (aw_local_id() == 0)
        cursor = 0;
    top_block_rank_pool(row, &pool, min(row.length, (uint)AW_GROUP_SIZE), sub_sat(k, 1U), k);
    /* Working the indices out again spares a register each while the leaders are ranked. */
    const uint own = aw_opaque(aw_local_id());
    AW_EACH(j, AW_ROWS)
        entries[j] = top_with_index(entries[j], own + j * AW_GROUP_SIZE);
    if (k > 0)
        set = top_up_to(row, entries, set, top_block_ranked(&pool, k - 1));
    aw_group_sync(); /* All have read the k-th leader. */

    while (set)
        pool.cells[aw_local_increment(&cursor)] = top_take(source, 0, &set);
    aw_group_sync(); /* The pool is filled. */
    top_block_rank_pool(row, &pool, cursor, sorts ? 0 : sub_sat(k, 1U), k);
    TOP_EACH_SHARED(rank, k)
        top_emit(row, results, rank, top_block_ranked(&pool, rank));
}
