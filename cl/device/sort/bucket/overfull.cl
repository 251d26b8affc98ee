/* A bucket that is too full for a tile is sorted in pieces, which the local sort leaves in the
 * spare buffer. Here each of their keys searches the other pieces for the number that go before it.
 * AW_ROWS is even. Slots: those of radix/entry.cl, spare_keys, and if there are values,
 * spare_values. */
#pragma once

#include "plan.cl"

#include <anywarp/device/sort/radix/entry.cl>

/* A work-group takes half of a piece at a time. */
enum { OVERFULL_ROWS = AW_ROWS / 2, OVERFULL_ITEMS = OVERFULL_ROWS * AW_GROUP_SIZE };

/* Adds to `places` how many of the `count` keys from `first` on go before each of `own`. It
 * searches a copy of them in `other`. */
AW_INLINE void overfull_search(const aw_env *env, local radix_bits *other, bucket_map map,
                               uint first, uint count, bool ties_go_before, const radix_bits *own,
                               uint *places)
{
#pragma unroll 8
    for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        other[i] = bucket_bits_of(map, spare_keys_load(env, first + i));
    aw_group_sync(); /* The copy is there. */
    uint before[OVERFULL_ROWS] = {0};
    AW_ROLLED
    for (uint choices = count + 1; choices > 1; choices -= choices / 2)
        AW_EACH(row, OVERFULL_ROWS) {
            const radix_bits bits = other[before[row] + choices / 2 - 1];
            const bool goes_before = (bits < own[row]) | ((bits == own[row]) & ties_go_before);
            before[row] += goes_before ? choices / 2 : 0;
        }
    AW_EACH(row, OVERFULL_ROWS)
        places[row] += before[row];
    aw_group_sync(); /* All have searched it. */
}

/* Moves the keys of `piece` from place `begin` on, up to OVERFULL_ITEMS of them. */
AW_INLINE void overfull_merge(const aw_env *env, local radix_bits *other, bucket_map map,
                              bucket_tile piece, uint begin)
{
    radix_bits own[OVERFULL_ROWS];
    uint places[OVERFULL_ROWS];
    AW_EACH(row, OVERFULL_ROWS) {
        const uint place = min(begin + aw_striped_place(row), piece.count - 1);
        own[row] = bucket_bits_of(map, spare_keys_load(env, piece.first + place));
        places[row] = piece.whole_first + place;
    }
    const uint end = piece.whole_first + piece.whole_count;
    for (uint k = 0; k < (piece.whole_count - 1) / AW_TILE_ITEMS; k++) {
        uint first = piece.whole_first + k * AW_TILE_ITEMS;
        first += first >= piece.first ? AW_TILE_ITEMS : 0;
        overfull_search(env, other, map, first, min(end - first, (uint)AW_TILE_ITEMS),
                        first < piece.first, own, places);
    }
    radix_entry entries[OVERFULL_ROWS];
    AW_EACH(row, OVERFULL_ROWS) {
        const uint index = piece.first + min(begin + aw_striped_place(row), piece.count - 1);
        entries[row].key = BUCKET_IS_STABLE ? spare_keys_load(env, index) : bucket_key_of(own[row]);
#if RADIX_HAS_VALUES
        spare_values_load_packet(env, index, &entries[row].value);
#endif
    }
    AW_EACH(row, OVERFULL_ROWS)
        if (aw_holds_striped(row, piece.count - begin))
            radix_store(env, places[row], entries[row]);
}

/* There are as many shares as work-groups. `other` has room for a tile. */
AW_INLINE void overfull_merge_share(const aw_env *env, local radix_bits *other, bucket_map map,
                                    global const bucket_tile *pieces, uint piece_count, uint share)
{
    for (uint number = share; number < 2 * piece_count; number += get_num_groups(0)) {
        const bucket_tile piece = pieces[number / 2];
        if (number % 2 * OVERFULL_ITEMS < piece.count)
            overfull_merge(env, other, map, piece, number % 2 * OVERFULL_ITEMS);
        aw_group_sync(); /* For PoCL, which needs a barrier after any branch that has one. */
    }
}
