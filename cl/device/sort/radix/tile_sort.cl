/* Sorts a tile stably by one digit, in local memory, and writes each digit's run to its place in
 * the output. Slots: those of entry.cl. Packets are one item, and places in the output have the
 * type `radix_count`.
 *
 * A digit is a field of the key's radix bits, unless the including file defines RADIX_USERS_DIGIT.
 * It then supplies RADIX_DIGIT_BITS, the type `radix_field`, and the two functions below.
 */
#pragma once

#include "entry.cl"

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

#if RADIX_COUNTS_ARE_WIDE
typedef long radix_move;
#else
typedef int radix_move;
#endif

typedef struct radix_pass_storage {
    radix_entry entries[AW_TILE_ITEMS];
    radix_rank_storage rank;
    radix_move moves[radix_digits]; /* From a place in the sorted tile to one in the output. */
    aw_lanes lanes;
#ifdef RADIX_USERS_DIGIT
    uchar digits[AW_TILE_ITEMS]; /* Kept, since they may depend on an item's index in the input. */
#endif
} radix_pass_storage;

/* A work-item's entries. A user's digits are asked for once and kept, but a key's are found again
 * at each use, which leaves the registers to the entries. */
typedef struct radix_rows {
    radix_entry entries[AW_ROWS];
#ifdef RADIX_USERS_DIGIT
    uint digits[AW_ROWS];
#endif
} radix_rows;

AW_INLINE void radix_load_rows(const aw_env *env, aw_strip strip, radix_field field,
                               radix_rows *rows)
{
    radix_load(env, strip, rows->entries);
#ifdef RADIX_USERS_DIGIT
    AW_EACH_HELD(strip, row, k)
        rows->digits[row] = radix_digit_at(field, rows->entries[row].key, aw_index(strip, row, k));
#endif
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
AW_INLINE void radix_count_tile(local radix_pass_storage *storage, aw_strip strip,
                                radix_field field, const radix_rows *rows,
                                uint counts[radix_own_digits])
{
    radix_clear_runs(&storage->rank);
    AW_EACH_HELD(strip, row, k)
        radix_count_digit(&storage->rank, radix_digit_in(rows, row, field));
    radix_sum_counts(&storage->rank, counts);
}

/* The third step, which leaves the tile sorted in local memory. */
AW_INLINE void radix_place_entries(local radix_pass_storage *storage, aw_strip strip,
                                   radix_field field, const radix_rows *rows)
{
#ifndef RADIX_USERS_DIGIT
    field.shift =
        aw_opaque(field.shift); /* Or the compiler would keep the digits that it counted. */
#endif
    AW_EACH(row, AW_ROWS) {
        const bool holds = aw_holds(strip, row, 0);
        const uint digit = holds ? radix_digit_in(rows, row, field) : radix_digits - 1;
        const uint rank = radix_next_rank(&storage->lanes, &storage->rank, digit);
        if (holds) {
            storage->entries[rank] = rows->entries[row];
#ifdef RADIX_USERS_DIGIT
            storage->digits[rank] = digit;
#endif
        }
    }
}

AW_INLINE void radix_write_tile(const aw_env *env, local radix_pass_storage *storage,
                                aw_strip strip, uint count, radix_field field)
{
    AW_EACH(row, AW_ROWS)
        if (strip.is_whole || aw_holds_striped(row, count)) {
#ifdef RADIX_USERS_DIGIT
            const uint rank = aw_opaque(aw_local_id()) + row * AW_GROUP_SIZE;
            radix_store(env, radix_confine(field, storage->moves[storage->digits[rank]] + rank),
                        storage->entries[rank]);
#else
            const radix_entry entry = storage->entries[aw_striped_place(row)];
            radix_store(env, aw_striped_index(storage->moves[radix_digit(entry.key, field)], row),
                        entry);
#endif
        }
}
