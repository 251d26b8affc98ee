/* An enumeration sort of at most one tile: a key's place is the number of keys that go before it.
 * That takes a comparison for every pair, but they spread over the whole device, and no work-group
 * waits for another. The output must not overlap the input. Slots: length, and those of entry.cl.
 *
 * A work-group places one row of keys, a key for each lane. Its warps share out the other rows.
 */
#include "entry.cl"
#include "key.cl"

typedef struct below_storage {
    radix_bits bits[AW_TILE_ITEMS] __attribute__((aligned(16)));
    uint counts[AW_WARPS][AW_LANES];
} below_storage;

/* How many keys of a row go before `own`. Of equal keys, those among the first `earlier` do. */
AW_INLINE uint below_in_row(local const radix_bits *row, radix_bits own, uint earlier)
{
    uint count = 0;
    AW_EACH(k, AW_LANES)
        count += k < earlier ? row[k] <= own : row[k] < own;
    return count;
}

AW_KERNEL void radix_count_below(AW_BINDINGS, RADIX_BIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local below_storage storage;
    const uint length = length_load(env, 0), own_row = get_group_id(0);
    const uint index = own_row * AW_LANES + aw_lane();
    AW_EACH(row, AW_ROWS) {
        radix_bits bits = RADIX_HIGHEST_BITS;
        if (aw_holds_striped(row, length))
            bits = radix_sorted_bits(keys_load(env, aw_striped_place(row)), begin_bit, end_bit);
        storage.bits[aw_striped_place(row)] = bits;
    }
    aw_group_sync(); /* Every key is there. */

    const radix_bits own = storage.bits[index];
    uint place = 0;
    for (uint row = aw_warp(); row * AW_LANES < length; row += AW_WARPS) {
        local const radix_bits *const others = storage.bits + row * AW_LANES;
        place += row < own_row   ? below_in_row(others, own, AW_LANES)
                 : row > own_row ? below_in_row(others, own, 0)
                                 : below_in_row(others, own, aw_lane());
    }
    storage.counts[aw_warp()][aw_lane()] = place;
    aw_group_sync(); /* Every warp has counted. */

    if (aw_warp() == 0 && index < length) {
        AW_EACH(warp, AW_WARPS - 1)
            place += storage.counts[warp + 1][aw_lane()];
        radix_store(env, place, radix_entry_at(env, index));
    }
}
