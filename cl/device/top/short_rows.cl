/* Top-k of rows too short to keep a warp busy. The pool takes as many as fit, and each is a run
 * that is sorted by counting. Slots: those of entry.cl and results.cl. */
#include "results.cl"
#include "sample.cl"

AW_KERNEL void top_short_rows(AW_BINDINGS, uint row_length, uint k, uint rows_a_group)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_block_pool pool;
    const ulong first_row = (ulong)get_group_id(0) * rows_a_group;
    const top_results results = top_results_at(env, first_row * k);
    const uint rows =
        aw_items_from(first_row * row_length, length_load(env, 0), rows_a_group * row_length) /
        row_length;
    const top_row all = {env, first_row * row_length, rows * row_length};

    top_draw_sample(&pool, top_keys(all, 0, all.length), 1);
    top_block_clear_claims(&pool, all.length);
    aw_group_sync(); /* The cells are filled, and no rank is claimed. */
    TOP_EACH_SHARED(place, all.length) {
        const uint begin = place - place % row_length;
        top_block_rank_in_run(all, &pool, place, begin, begin + row_length, false);
    }
    top_block_settle_ranks(&pool, all.length);
    TOP_EACH_SHARED(result, rows * k) {
        const uint begin = result / k * row_length;
        top_emit_from(all, begin, results, result, top_block_ranked(&pool, begin + result % k));
    }
}
