/* Selection by rank from rows that have been sorted, with a work-item for each result.
 * Slots: those of ranks.cl, and if TOP_HAS_INDICES, order: each key's index in the whole input. */
#include "ranks.cl"

AW_KERNEL void nth_sorted(AW_BINDINGS, ulong row_length)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong asked = ranks_length(env), count = result_count_load(env, 0);
    for (ulong number = get_global_id(0); number < count; number += get_global_size(0)) {
        const top_row row = top_row_at(env, number / asked, row_length);
        const top_index rank = nth_rank(env, number % asked, row.length);
        if (rank == row.length) {
            nth_emit_none(row, number);
            continue;
        }
        found_keys_store(env, number, keys_load(env, row.first + rank));
#if TOP_HAS_INDICES
        found_indices_store(env, number, order_load(env, row.first + rank) - row.first);
#endif
    }
}
