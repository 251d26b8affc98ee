/* Sorts each run of `run_items`, at most a tile, by itself, stably, in one launch, with the block
 * radix sort. Packets are one item. Slots: length, and those of entry.cl. */
#include "entry.cl"
#include "key.cl"

#define AW_NAME small
#define AW_TYPE radix_entry
#define AW_ITEMS AW_ROWS
#define AW_KEY(entry) radix_bits_of((entry).key)
#define AW_DIGIT_BITS RADIX_DIGIT_BITS
#include <anywarp/block.cl>

AW_KERNEL void radix_sort_small(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint run_items)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local small_radix_storage storage;
    const ulong first = (ulong)get_group_id(0) * run_items;
    const uint count = aw_items_from(first, length_load(env, 0), run_items);
    aw_strip strip = aw_strip_of(0, count);
    strip.first += first;
    radix_entry entries[AW_ROWS];
    radix_load(env, strip, entries);
    small_warp_put_striped(&storage.tile, entries, strip.count);
    small_radix_sort_stored(&lanes, &storage, count, begin_bit, end_bit);
    aw_group_sync_global(); /* All have read the input, which may now be overwritten. */
    small_warp_get_striped(&storage.tile, entries, strip.count);
    AW_EACH_HELD(strip, row, k)
        radix_store(env, aw_index(strip, row, k), entries[row]);
}
