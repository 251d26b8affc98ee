/* Sorts a tile stably by one digit, in local memory, and writes each digit's run to its place in
 * the output. Slots: those of stops.cl. Packets are one item, and places in the output have the
 * type `radix_count`.
 *
 * A digit is a field of the key's radix bits, unless the including file defines RADIX_USERS_DIGIT.
 * It then supplies RADIX_DIGIT_BITS, the type `radix_field`, and the two functions below.
 */
#pragma once

#include "cell.cl"
#include "stops.cl"

#ifndef RADIX_USERS_DIGIT
#include "key.cl"

AW_INLINE uint radix_digit_at(radix_field field, keys_t key, ulong index)
{
    return radix_digit(key, field);
}

/* `place`, kept within the output. */
AW_INLINE radix_count radix_confine(radix_field field, radix_count place)
{
    return place;
}
#endif

#define AW_NAME radix
#define AW_TYPE uint
#define AW_ITEMS AW_ROWS
#define AW_KEY(digit) (digit)
#define AW_DIGIT_BITS RADIX_DIGIT_BITS
#include <anywarp/block.cl>

/* Short runs write slowly. So where local memory is scarce, a kernel may keep a longer tile in
 * registers, and pass it through local memory a stage of this many ranks at a time. */
#ifndef RADIX_STAGE_ITEMS
#define RADIX_STAGE_ITEMS AW_TILE_ITEMS
#endif
#define RADIX_HAS_STAGES (RADIX_STAGE_ITEMS < AW_TILE_ITEMS)

typedef struct radix_pass_storage {
    radix_cell entries[RADIX_STAGE_ITEMS];
    radix_rank_storage rank;
    radix_count moves[radix_digits]; /* From a place in the sorted tile to one in the output. */
    aw_lanes lanes;
#ifdef RADIX_USERS_DIGIT
    /* Kept, since they may depend on an item's index in the input. */
#if RADIX_DIGIT_BITS > 8
    ushort digits[AW_TILE_ITEMS];
#else
    uchar digits[AW_TILE_ITEMS];
#endif
#endif
} radix_pass_storage;

/* A short tile takes fewer rows, in batches of this many, so that it is shared among all the warps
 * and takes less time. Padding with the highest digit fills the last batch, and is counted too. */
enum { RADIX_BATCH_ROWS = 4, RADIX_BATCH_ITEMS = RADIX_BATCH_ROWS * AW_GROUP_SIZE };

AW_INLINE uint radix_row_count(radix_tile tile)
{
    return min(AW_DIVIDE_UP(tile.count, RADIX_BATCH_ITEMS) * RADIX_BATCH_ROWS, (uint)AW_ROWS);
}

/* clang-format off */
#define RADIX_EACH_ROW(row, tile) \
    AW_EACH(row, AW_ROWS) \
        if (row % RADIX_BATCH_ROWS == 0 && row * AW_GROUP_SIZE >= tile.count) break; else
/* clang-format on */

/* A work-item's entries. A user's digits are asked for once and kept, but a key's are found again
 * at each use, which leaves the registers to the entries. */
typedef struct radix_rows {
    radix_entry entries[AW_ROWS];
#ifdef RADIX_USERS_DIGIT
    uint digits[AW_ROWS];
#endif
#if RADIX_HAS_STAGES
    uint rank_pairs[AW_DIVIDE_UP(AW_ROWS, 2)];
#endif
} radix_rows;

/* A key that is computed under a bounds test would wait for its load before the next is issued. So
 * places past the end load the last entry again. */
AW_INLINE void radix_load_computed(const aw_env *env, aw_strip strip, radix_rows *rows)
{
    AW_EACH(row, AW_ROWS) {
        const keys_t padding = rows->entries[row].key;
        rows->entries[row] =
            radix_entry_at(env, strip.first + min(aw_place(row, 0), strip.count - 1));
        if (!aw_holds(strip, row, 0))
            rows->entries[row].key = padding;
    }
}

AW_INLINE void radix_load_strip(const aw_env *env, radix_stop from, radix_tile tile, aw_strip strip,
                                radix_field field, radix_rows *rows)
{
#ifndef RADIX_USERS_DIGIT
    AW_EACH(row, AW_ROWS)
        rows->entries[row].key = radix_key_of(RADIX_HIGHEST_BITS, RADIX_HIGHEST_BITS);
#endif
    if (RADIX_STOPS > 1 && RADIX_KEYS_ARE_COMPUTED && from == RADIX_END) {
        if (strip.count)
            radix_load_computed(env, strip, rows);
    } else if (aw_holds(strip, 0, 0)) { /* So that the first row's address serves all. */
        RADIX_FOR_STOP(from, {
            RADIX_EACH_ROW(row, tile)
                if (aw_holds(strip, row, 0))
                    rows->entries[row] = radix_load_from(env, from, aw_index(strip, row, 0));
        });
    }
#ifdef RADIX_USERS_DIGIT
    RADIX_EACH_ROW(row, tile) {
        rows->digits[row] = radix_digits - 1;
        if (aw_holds(strip, row, 0))
            rows->digits[row] =
                radix_digit_at(field, rows->entries[row].key, aw_index(strip, row, 0));
    }
#endif
}

/* Whole tiles get a copy without bounds tests, unless there is a copy for each stop already. */
AW_INLINE void radix_load_rows(const aw_env *env, radix_stop from, radix_tile tile,
                               radix_field field, radix_rows *rows)
{
    const uint skipped = aw_warp() * radix_row_count(tile) * AW_LANES;
    aw_strip strip = {tile.first + skipped, sub_sat(tile.count, skipped),
                      RADIX_STOPS == 1 && tile.count == AW_TILE_ITEMS};
    AW_SPECIALISE(strip, radix_load_strip(env, from, tile, strip, field, rows));
}

AW_INLINE uint radix_digit_in(const radix_rows *rows, uint row, radix_field field)
{
#ifdef RADIX_USERS_DIGIT
    return rows->digits[row];
#else
    return radix_digit(rows->entries[row].key, field);
#endif
}

/* The first step of block/radix.cl. The caller then takes the second, radix_lay_out_runs(). */
AW_INLINE void radix_count_tile(local radix_pass_storage *storage, radix_tile tile,
                                radix_field field, const radix_rows *rows,
                                uint counts[radix_own_digits])
{
    radix_clear_runs(&storage->rank);
    RADIX_EACH_ROW(row, tile)
        radix_count_digit(&storage->rank, radix_digit_in(rows, row, field));
    radix_sum_counts(&storage->rank, counts);
}

/* The third step, which leaves the tile, or its first stage, sorted in local memory. */
AW_INLINE void radix_place_entries(local radix_pass_storage *storage, radix_tile tile,
                                   radix_field field, radix_rows *rows)
{
#ifndef RADIX_USERS_DIGIT
    field.shift =
        aw_opaque(field.shift); /* Or the compiler would keep the digits that it counted. */
#endif
    RADIX_EACH_ROW(row, tile) {
        const uint digit = radix_digit_in(rows, row, field);
        const uint rank = radix_next_rank(&storage->lanes, &storage->rank, digit);
#if RADIX_HAS_STAGES
        rows->rank_pairs[row / 2] =
            aw_opaque(row % 2 ? rows->rank_pairs[row / 2] + (rank << 16) : rank);
#endif
        if (!RADIX_HAS_STAGES || rank < RADIX_STAGE_ITEMS)
            radix_put(&storage->entries[rank], rows->entries[row]);
#ifdef RADIX_USERS_DIGIT
        storage->digits[rank] = digit;
#endif
    }
}

#if RADIX_HAS_STAGES
/* Replaces the stage with the one that follows the first `written` ranks. */
AW_INLINE void radix_place_stage(local radix_pass_storage *storage, radix_tile tile, uint written,
                                 const radix_rows *rows)
{
    aw_group_sync(); /* The stage has been written out. */
    RADIX_EACH_ROW(row, tile) {
        const uint pair = aw_opaque(rows->rank_pairs[row / 2]);
        const uint rank = (row % 2 ? pair >> 16 : pair & 0xffff) - written;
        if (rank < RADIX_STAGE_ITEMS)
            radix_put(&storage->entries[rank], rows->entries[row]);
    }
    AW_EACH_OWN_DIGIT(radix, k, digit)
        storage->moves[digit] += RADIX_STAGE_ITEMS;
}
#endif

/* How many neighbours in the output one warp stores together: those that share a 32-byte sector of
 * memory. That takes more instructions, which pays only where memory is the bottleneck: for wide
 * entries in short runs. */
AW_INLINE uint radix_sector_entries(radix_stop to)
{
    if (sizeof(radix_cell) < 8 || RADIX_DIGIT_BITS < 8 || AW_LANES < 32)
        return 1;
#ifdef RADIX_HAS_WIDE_WORDS /* Where a key may be a zip, only the host knows its members. */
    const bool has_wide_words = RADIX_HAS_WIDE_WORDS;
#else
    const bool has_wide_words = sizeof(keys_t) >= 8 && sizeof(radix_cell) % 8 == 0;
#endif
    const bool is_joined =
        (RADIX_SPARE_IS_JOINED && to == RADIX_SPARE) || (RADIX_REST_IS_JOINED && to == RADIX_REST);
    return has_wide_words || is_joined ? 4 : 8;
}

AW_INLINE void radix_write_entry(const aw_env *env, radix_stop to,
                                 local const radix_pass_storage *storage, uint rank,
                                 radix_field field)
{
    const radix_entry entry = radix_get(&storage->entries[rank]);
#ifdef RADIX_USERS_DIGIT
    const uint digit = storage->digits[rank];
#else
    const uint digit = radix_digit(entry.key, field);
#endif
    const radix_count place = storage->moves[digit] + rank;
    const uint sector = radix_sector_entries(to);
    if (sector == 1 || aw_lane() - min((uint)place % sector, rank) <= AW_LANES - sector)
        radix_store_to(env, to, radix_confine(field, place), entry);
}

/* Writes the first `count` in local memory.
 *
 * A store that fills only part of a sector is slow. So the ranks that warps take at each step
 * overlap a little, and a warp stores the sectors that start before the next warp's ranks do. */
AW_INLINE void radix_write_entries(const aw_env *env, radix_stop to,
                                   local const radix_pass_storage *storage, uint count,
                                   radix_field field)
{
    enum { AT_ONCE = sizeof(radix_cell) > 8 || RADIX_HAS_STAGES ? 4 : 8 };
    RADIX_FOR_STOP(to, {
        const uint pitch = AW_LANES + 1 - radix_sector_entries(to);
        const uint step = AW_WARPS * pitch;
        uint rank = aw_warp() * pitch + aw_lane();
        AW_ROLLED
        for (; rank + (AT_ONCE - 1) * step < count; rank += AT_ONCE * step)
            AW_EACH(row, AT_ONCE)
                radix_write_entry(env, to, storage, rank + row * step, field);
        AW_ROLLED
        for (; rank < count; rank += step)
            radix_write_entry(env, to, storage, rank, field);
    });
}
