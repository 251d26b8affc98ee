/* Sorts each run of `run_items`, at most a tile, by itself, in one launch.
 * Slots: length, and those of entry.cl. */
#define RADIX_RUN_ROWS AW_ROWS
#include "run_sort.cl"

AW_KERNEL void radix_sort_small(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint run_items)
{
    AW_OPEN_ENVIRONMENT(env);
    local run_storage storage;
    const ulong first = (ulong)get_group_id(0) * run_items;
    radix_sort_run(env, &storage, first, aw_items_from(first, length_load(env, 0), run_items),
                   begin_bit, end_bit);
}
