/* Sorts a run of up to RADIX_RUN_ROWS rows by all its digits, stably, with the block radix sort.
 * Slots: those of entry.cl. */
#pragma once

#include "entry.cl"
#include "key.cl"

#define AW_NAME run
#define AW_TYPE radix_entry
#define AW_ITEMS RADIX_RUN_ROWS
#define AW_KEY(entry) radix_bits_of((entry).key)
#define AW_DIGIT_BITS RADIX_DIGIT_BITS
#include <anywarp/block.cl>

typedef struct run_storage {
    run_radix_storage sort;
    aw_lanes lanes;
} run_storage;

AW_INLINE void radix_sort_run(const aw_env *env, local run_storage *storage, ulong first,
                              uint count, RADIX_BIT_PARAMETERS)
{
    const uint held = aw_warp_share(count, RADIX_RUN_ROWS);
    first += aw_warp() * run_warp_tile_items + aw_lane();
    radix_entry entries[RADIX_RUN_ROWS] = {{0}};
    AW_EACH(row, RADIX_RUN_ROWS)
        if (run_warp_striped_place(row) < held)
            entries[row] = radix_entry_at(env, first + row * AW_LANES);
    run_warp_put_striped(&storage->sort.tile, entries, held);
    run_radix_sort_stored(&storage->lanes, &storage->sort, count, begin_bit, end_bit);
    aw_group_sync_global(); /* All have read the input, which may now be overwritten. */
    run_warp_get_striped(&storage->sort.tile, entries, held);
    AW_EACH(row, RADIX_RUN_ROWS)
        if (run_warp_striped_place(row) < held)
            radix_store(env, first + row * AW_LANES, entries[row]);
}
