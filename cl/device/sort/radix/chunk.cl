/* A stable pass by one digit, in which no work-group waits for another. The upsweep counts the
 * digits of each chunk of tiles into a table, a scan turns the counts into places, and the
 * downsweep moves each chunk. Sorts, segmented sorts and multisplit all use it. Slots: those of
 * tile_sort.cl.
 */
#pragma once

#include "tile_sort.cl"

typedef struct radix_chunk {
    ulong first, length; /* Of the range that is being sorted. */
    aw_chunk tiles;      /* Of that range. */
    ulong cell, stride;  /* The chunk's count of a digit is at `cell + digit * stride`. */
} radix_chunk;

/* For a table with a row for each digit, and in it a column for each work-group. */
AW_INLINE radix_chunk radix_own_chunk(ulong length)
{
    return (radix_chunk){0, length, aw_own_chunk(length), get_group_id(0), get_num_groups(0)};
}

AW_INLINE aw_strip radix_strip_of(radix_chunk chunk, ulong tile)
{
    aw_strip strip = aw_strip_of(tile, chunk.length);
    strip.first += chunk.first;
    return strip;
}

#if AW_GROUP_SIZE == 1
#include "serial_pass.cl"
#else
typedef uint radix_counter;
typedef radix_pass_storage radix_downsweep_storage;

AW_INLINE void radix_count_strip(const aw_env *env, local uint *counts, aw_strip strip,
                                 radix_field field)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    AW_EACH_HELD(strip, row, k)
        atomic_inc(&counts[radix_digit_at(field, keys[row][k], aw_index(strip, row, k))]);
}

/* `places` has where the next entry of each of this work-item's own digits goes, and moves on. */
AW_INLINE void radix_move_tile(const aw_env *env, local radix_pass_storage *storage,
                               radix_tile tile, radix_field field, radix_count *places)
{
    radix_rows rows;
    uint counts[radix_own_digits], starts[radix_own_digits];
    radix_load_rows(env, RADIX_END, tile, field, &rows);
    radix_count_tile(storage, tile, field, &rows, counts);
    radix_lay_out_runs(&storage->lanes, &storage->rank, counts, starts);
    radix_place_entries(storage, tile, field, &rows);
    AW_EACH_OWN_DIGIT(radix, k, digit) {
        storage->moves[digit] = places[k] - starts[k];
        places[k] += counts[k];
    }
    aw_group_sync(); /* The tile is sorted, and its moves are known. */
    radix_write_entries(env, RADIX_END, storage, tile.count, field);
}
#endif

AW_INLINE void radix_upsweep_chunk(const aw_env *env, local radix_counter counts[radix_digits],
                                   radix_chunk chunk, radix_field field, global radix_count *table)
{
    AW_EACH_OWN_DIGIT(radix, k, digit)
        counts[digit] = 0;
    aw_group_sync(); /* The counters are zero. */
    for (ulong tile = chunk.tiles.begin; tile < chunk.tiles.end; tile++) {
        aw_strip strip = radix_strip_of(chunk, tile);
        AW_SPECIALISE(strip, radix_count_strip(env, counts, strip, field));
    }
    aw_group_sync(); /* The counters are final. */
    AW_EACH_OWN_DIGIT(radix, k, digit)
        table[chunk.cell + digit * chunk.stride] = counts[digit];
}

/* `offset` turns the scanned table's sums into places in the output. */
AW_INLINE void radix_downsweep_chunk(const aw_env *env, local radix_downsweep_storage *storage,
                                     radix_chunk chunk, radix_field field,
                                     global const radix_count *table, radix_count offset)
{
    radix_count places[radix_own_digits];
    AW_EACH_OWN_DIGIT(radix, k, digit)
        places[k] = table[chunk.cell + digit * chunk.stride] + offset;
#ifdef RADIX_BURST
    AW_EACH_OWN_DIGIT(radix, k, digit)
        storage->arrivals[digit] = 0;
#endif
    for (ulong tile = chunk.tiles.begin; tile < chunk.tiles.end; tile++) {
        const radix_tile own = {chunk.first + tile * AW_TILE_ITEMS,
                                aw_items_in_tile(tile, chunk.length)};
        radix_move_tile(env, storage, own, field, places);
    }
#ifdef RADIX_BURST
    radix_flush_queues(env, storage, places);
#endif
}
