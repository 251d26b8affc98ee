/* Sorts each tile by itself, stably, in one launch, with the block radix sort. Packets are one
 * item. Slots: length, and those of entry.cl. */
#include "entry.cl"
#include "key.cl"

#define AW_NAME small
#define AW_TYPE radix_entry
#define AW_ITEMS AW_ROWS
#define AW_KEY(entry) radix_bits_of((entry).key)
#define AW_DIGIT_BITS RADIX_DIGIT_BITS
#include <anywarp/block.cl>

AW_KERNEL void radix_sort_small(AW_BINDINGS, RADIX_BIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local small_radix_storage storage;
    const ulong length = length_load(env, 0);
    const aw_strip strip = aw_strip_of(get_group_id(0), length);
    radix_entry entries[AW_ROWS];
    radix_load(env, strip, entries);
    small_warp_put_striped(&storage.tile, entries, strip.count);
    small_radix_sort_stored(&lanes, &storage, aw_items_in_tile(get_group_id(0), length), begin_bit,
                            end_bit);
    aw_group_sync_global(); /* All have read the input, which may now be overwritten. */
    small_warp_get_striped(&storage.tile, entries, strip.count);
    AW_EACH_HELD(strip, row, k)
        radix_store(env, aw_index(strip, row, k), entries[row]);
}
