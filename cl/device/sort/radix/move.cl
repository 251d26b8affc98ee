/* Sorting a tile by one digit, and writing each digit's run where it belongs in the output.
 * Slots: those of tile_sort.cl. Places in the output have the type `radix_count`. */
#pragma once

#include "tile_sort.cl"

#if RADIX_COUNTS_ARE_WIDE
typedef long radix_move;
#else
typedef int radix_move;
#endif

typedef struct radix_pass_storage {
    radix_storage tile;
    radix_move moves[RADIX_DIGITS]; /* From a place in the sorted tile to one in the output. */
} radix_pass_storage;

AW_INLINE void radix_write_tile(const aw_env *env, local radix_pass_storage *storage,
                                aw_strip strip, uint count, radix_field field)
{
    AW_EACH(row, AW_ROWS)
        if (strip.is_whole || aw_holds_striped(row, count)) {
            const radix_entry entry = storage->tile.entries[aw_striped_place(row)];
            radix_store(env, aw_striped_index(storage->moves[radix_digit(entry.key, field)], row),
                        entry);
        }
}

/* `firsts` has where the next key of each of this work-item's digits goes, and moves on. */
AW_INLINE void radix_move_tile(const aw_env *env, local radix_pass_storage *storage, aw_strip strip,
                               uint count, radix_field field, radix_count firsts[RADIX_SHARE])
{
    radix_entry entries[AW_ROWS];
    radix_load(env, strip, entries);
#if AW_GROUP_SIZE == 1
    /* One work-item keeps the order just by going through its items. */
    AW_EACH(row, AW_ROWS)
        if (aw_holds(strip, row, 0))
            radix_store(env, firsts[radix_digit(entries[row].key, field)]++, entries[row]);
#else
    uint counts[RADIX_SHARE], starts[RADIX_SHARE];
    radix_count_tile(&storage->tile, strip, field, entries, counts);
    radix_lay_out_runs(&storage->tile, counts, starts);
    radix_place_entries(&storage->tile, strip, field, entries);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        storage->moves[digit] = firsts[k] - starts[k];
        firsts[k] += counts[k];
    }
    aw_group_sync(); /* The tile is sorted, and its moves are known. */
    radix_write_tile(env, storage, strip, count, field);
#endif
}
