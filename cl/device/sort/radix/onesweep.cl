/* One pass of Onesweep (Adinets and Merrill, 2022): a tile finds where its runs go by looking back,
 * digit by digit. Slots: length, and those of tile_sort.cl.
 *
 * Short runs write slowly, so tiles are as large as local memory allows. Then too few work-groups
 * are resident to hide each other's latency, so each reads its next tile while it writes the last.
 * Tiles are taken in order, by an atomic ticket.
 */
#pragma once

#include "onesweep_state.cl"
#include "tile_sort.cl"

#define AW_NAME radix_total
#define AW_TYPE radix_count
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/block.cl>

typedef struct onesweep_storage {
    radix_pass_storage pass;
    radix_total_block_storage scan;
    uint ticket;
} onesweep_storage;

typedef struct onesweep {
    local onesweep_storage *storage;
    global onesweep_state *state;
    global radix_count *posts;
    uint pass; /* How many have gone before. */
    global const radix_count *histogram;
    radix_field field;
} onesweep;

AW_INLINE uint onesweep_take_ticket(const onesweep *s)
{
    return aw_local_id() == 0 ? aw_increment_early(&s->state->tickets[s->pass]) : 0;
}

/* Where each of this work-item's own digits starts in the whole output. */
AW_INLINE void onesweep_scan_histogram(const onesweep *s, radix_count firsts[radix_own_digits])
{
    radix_count own = 0;
    AW_EACH_OWN_DIGIT(radix, k, digit)
        own += s->histogram[digit];
    radix_count first =
        radix_total_block_exclusive_scan(&s->storage->pass.lanes, &s->storage->scan, own, 0);
    AW_EACH_OWN_DIGIT(radix, k, digit) {
        firsts[k] = first;
        first += s->histogram[digit];
    }
}

/* Leaves the tile sorted in local memory, with its moves and the next ticket. */
AW_INLINE void onesweep_sort_tile(const onesweep *s, uint tile, aw_strip strip,
                                  const radix_rows *rows)
{
    local radix_pass_storage *const storage = &s->storage->pass;
    global radix_count *const own_posts = s->posts + (size_t)tile * RADIX_DIGITS;
    const radix_count aggregate_tag = onesweep_tag(s->pass, false);
    const radix_count inclusive_tag = onesweep_tag(s->pass, true);
    uint counts[radix_own_digits], starts[radix_own_digits];
    radix_count firsts[radix_own_digits];
    if (tile == 0)
        onesweep_scan_histogram(s, firsts);
    radix_count_tile(storage, strip, s->field, rows, counts);
    AW_EACH_OWN_DIGIT(radix, k, digit)
        radix_post(own_posts + digit,
                   counts[k] + (tile ? aggregate_tag : inclusive_tag + firsts[k]));
    const uint next_ticket = onesweep_take_ticket(s);
    radix_lay_out_runs(&storage->lanes, &storage->rank, counts, starts);
    radix_place_entries(storage, strip, s->field, rows);
    if (aw_local_id() == 0)
        s->storage->ticket = next_ticket;
    AW_EACH_OWN_DIGIT(radix, k, digit) {
        if (tile > 0) {
            firsts[k] = onesweep_look_back(s->posts + digit, tile, s->pass);
            radix_post(own_posts + digit, inclusive_tag + firsts[k] + counts[k]);
        }
        storage->moves[digit] = firsts[k] - starts[k];
    }
}

/* Returns the next tile, which may be past the end. */
AW_INLINE uint onesweep_read_next(const aw_env *env, const onesweep *s, ulong length,
                                  radix_rows *rows)
{
    aw_group_sync(); /* The ticket, the last sorted tile and its moves are in local memory. */
    const uint tile = s->storage->ticket;
    aw_strip strip = aw_strip_of(tile, length);
    AW_SPECIALISE(strip, radix_load_rows(env, strip, s->field, rows));
    return tile;
}

AW_INLINE void onesweep_run(const aw_env *env, const onesweep *s, ulong length)
{
    const uint tiles = AW_DIVIDE_UP(length, AW_TILE_ITEMS), ticket = onesweep_take_ticket(s);
    if (aw_local_id() == 0)
        s->storage->ticket = ticket;
    radix_rows rows;
    for (uint tile = onesweep_read_next(env, s, length, &rows); tile < tiles;) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, onesweep_sort_tile(s, tile, strip, &rows));
        const uint count = aw_items_in_tile(tile, length);
        tile = onesweep_read_next(env, s, length, &rows);
        AW_SPECIALISE(strip, radix_write_tile(env, &s->storage->pass, strip, count, s->field));
    }
}
