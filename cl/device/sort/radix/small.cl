/* Sorts each tile by itself, stably, in one launch. Slots: length, and those of tile_sort.cl. */
#include "tile_sort.cl"

AW_KERNEL void radix_sort_small(AW_BINDINGS, RADIX_BIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_storage storage;
    const aw_strip strip = aw_strip_of(get_group_id(0), length_load(env, 0));
    radix_entry entries[AW_ROWS];
    radix_load(env, strip, entries);
    AW_ROLLED
    for (uint pass = 0; begin_bit + pass * RADIX_DIGIT_BITS < end_bit; pass++) {
        const radix_field field = radix_field_of(pass, begin_bit, end_bit);
        uint counts[RADIX_SHARE], starts[RADIX_SHARE];
        radix_count_tile(&storage, strip, field, entries, counts);
        radix_lay_out_runs(&storage, counts, starts);
        radix_place_entries(&storage, strip, field, entries);
        aw_group_sync_global(); /* The tile is sorted, and the input may be overwritten. */
        AW_EACH(row, AW_ROWS)
            if (aw_holds(strip, row, 0))
                entries[row] = storage.entries[aw_warp() * AW_STRIP_ITEMS + aw_place(row, 0)];
    }
    AW_EACH(row, AW_ROWS)
        if (aw_holds(strip, row, 0))
            radix_store(env, aw_index(strip, row, 0), entries[row]);
}
