/* Selection by rank from rows of a few dozen keys in a true order. Each key has a work-item, which
 * counts the row's keys before it. Slots: those of ranks.cl. */
#include "ranks.cl"

AW_KERNEL void nth_short_rows(AW_BINDINGS, uint row_length)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint rows_a_group = max(AW_GROUP_SIZE / row_length, 1U);
    const ulong asked = ranks_length(env), step = get_num_groups(0) * rows_a_group;
    TOP_EACH_SHARED(key, rows_a_group * row_length) {
        const uint index = key % row_length;
        for (ulong number = get_group_id(0) * rows_a_group + key / row_length;; number += step) {
            const top_row row = top_row_at(env, number, row_length);
            if (row.length == 0)
                break;
            const top_results results = top_results_at(env, number * asked);
            const top_entry own = top_entry_of(keys_load(env, row.first + index), index);
            uint before = 0;
            for (uint i = 0; i < row_length; i++)
                before += top_precedes(row, top_entry_of(keys_load(env, row.first + i), i), own);
            for (ulong place = 0; place < asked && results.first + place < results.end; place++) {
                const uint rank = nth_rank(env, place, row_length);
                if (rank == before)
                    top_emit(row, (top_results){results.first + place, results.end}, 0, own);
                else if (rank == row_length && index == 0)
                    nth_emit_none(row, results.first + place);
            }
        }
    }
}
