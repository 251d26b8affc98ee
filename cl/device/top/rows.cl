/* Top-k in one launch, with a work-group for each row. Slots: those of entry.cl and results.cl. */
#include "select.cl"

AW_KERNEL void top_rows(AW_BINDINGS, ulong first_row, ulong row_length, uint k, uint sorts)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_storage storage;
    const ulong number = first_row + get_group_id(0);
    const top_row row = top_row_at(env, number, row_length);
    top_select(&storage, top_keys(row, 0, row.length), k, sorts, top_results_at(env, number * k));
}
