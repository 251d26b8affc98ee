/* A bucket that is too full for a tile is sorted in pieces, which the local sort leaves in the
 * spare buffer. Here each of their keys searches the other pieces for the number that go before it.
 * Slots: those of radix/entry.cl, spare_keys, and if there are values, spare_values. */
#pragma once

#include "plan.cl"

#include <anywarp/device/sort/radix/entry.cl>

AW_INLINE void overfull_store(const aw_env *env, ulong index, radix_entry entry)
{
    spare_keys_store(env, index, entry.key);
#if RADIX_HAS_VALUES
    spare_values_store(env, index, entry.value);
#endif
}

/* The keys before the one at `index`, in a few pieces from `first` on. The searches go side by
 * side, so that their loads overlap. */
enum { OVERFULL_BATCH = 4 };
AW_INLINE uint overfull_search(const aw_env *env, bucket_map map, uint first, uint end, uint index,
                               radix_bits own)
{
    uint counts[OVERFULL_BATCH] = {0}, sum = 0;
    AW_ROLLED
    for (uint choices = AW_TILE_ITEMS + 1; choices > 1; choices -= choices / 2)
        AW_EACH(k, OVERFULL_BATCH) {
            const uint probe = first + k * AW_TILE_ITEMS + counts[k] + choices / 2 - 1;
            const radix_bits other = bucket_bits_of(map, spare_keys_load(env, min(probe, end - 1)));
            const bool goes_before = (other < own) | ((other == own) & (probe < index));
            counts[k] += goes_before & (probe < end) ? choices / 2 : 0;
        }
    AW_EACH(k, OVERFULL_BATCH)
        sum += counts[k];
    return sum;
}

AW_KERNEL void bucket_merge_pieces(AW_BINDINGS, global const bucket_plan *plan,
                                   global const bucket_tile *pieces)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint rows = plan->method == BUCKET_BY_BUCKETS ? plan->piece_count * AW_ROWS : 0;
    for (uint row = get_group_id(0); row < rows; row += get_num_groups(0)) {
        const bucket_tile piece = pieces[row / AW_ROWS];
        if (!aw_holds_striped(row % AW_ROWS, piece.count))
            continue;
        const uint index = piece.first + aw_striped_place(row % AW_ROWS);
        radix_entry entry = {spare_keys_load(env, index)};
#if RADIX_HAS_VALUES
        entry.value = spare_values_load(env, index);
#endif
        const uint end = piece.whole_first + piece.whole_count;
        uint place = piece.whole_first;
        for (uint first = place; first < end; first += OVERFULL_BATCH * AW_TILE_ITEMS)
            place += overfull_search(env, plan->map, first, end, index,
                                     bucket_bits_of(plan->map, entry.key));
        radix_store(env, place, entry);
    }
}
