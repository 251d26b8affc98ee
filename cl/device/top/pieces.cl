/* Top-k of long rows for a small k, in two launches. The first, with TOP_LISTS_RESULTS, lists the
 * first k entries of each piece of a row as `finalists`, as sieve.cl can too. The second finds the
 * row's among those. Slots: those of entry.cl and results.cl. */
#include "select.cl"

AW_KERNEL void top_pieces(AW_BINDINGS, ulong row_length, uint k, uint sorts, uint pieces,
                          ulong piece_length, global top_entry *finalists)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_storage storage;
    const uint group = get_group_id(0);
    const top_index each = piece_length;
#if TOP_LISTS_RESULTS
    const top_row row = top_row_at(env, group / pieces, row_length);
    const top_index begin = min(group % pieces * each, row.length);
    top_select(&storage, top_keys(row, begin, min(row.length - begin, each)), k, false,
               (top_results){.first = group * k, .list = finalists});
#else
    const top_row row = top_row_at(env, group, row_length);
    const uint count = top_finalists(row, each, k);
    top_select(&storage, top_list(row, finalists + group * pieces * k, count), k, sorts,
               top_results_at(env, group * k));
#endif
}
