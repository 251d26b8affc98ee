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
    radix_stop from, to;
    uint spared_items; /* By which tiles are shorter than AW_TILE_ITEMS. */
} onesweep;

/* A pass lasts as long as its rounds of tiles, full or not. So tiles may lose the rows that those
 * rounds can spare. */
AW_INLINE uint onesweep_fitted_items(ulong length)
{
    const uint groups = get_num_groups(0);
    const uint rounds = AW_DIVIDE_UP((uint)aw_tile_count(length), groups);
    return radix_row_count((radix_tile){.count = AW_DIVIDE_UP(length, rounds * groups)}) *
           AW_GROUP_SIZE;
}

AW_INLINE radix_tile onesweep_tile(const onesweep *s, uint number, ulong length)
{
    const uint items = AW_TILE_ITEMS - s->spared_items;
    const ulong first = (ulong)number * items;
    return (radix_tile){first, aw_items_from(first, length, items)};
}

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
AW_INLINE void onesweep_sort_tile(const aw_env *env, const onesweep *s, ulong length, uint number,
                                  radix_rows *rows)
{
    local radix_pass_storage *const storage = &s->storage->pass;
    const radix_tile tile = onesweep_tile(s, number, length);
    global radix_count *const own_posts = s->posts + (size_t)number * RADIX_DIGITS;
    const radix_count aggregate_tag = onesweep_tag(s->pass, false);
    const radix_count inclusive_tag = onesweep_tag(s->pass, true);
    uint counts[radix_own_digits], starts[radix_own_digits];
    radix_count firsts[radix_own_digits];
    if (number == 0)
        onesweep_scan_histogram(s, firsts);
    radix_count_tile(storage, tile, s->field, rows, counts);
    AW_EACH_OWN_DIGIT(radix, k, digit)
        radix_post(own_posts + digit,
                   counts[k] + (number ? aggregate_tag : inclusive_tag + firsts[k]));
    const uint next_ticket = onesweep_take_ticket(s);
    radix_lay_out_runs(&storage->lanes, &storage->rank, counts, starts);
    radix_place_entries(storage, tile, s->field, rows);
    if (aw_local_id() == 0)
        s->storage->ticket = next_ticket;
    /* Work-item 0 alone makes a bulk prefetch. Any sooner, other tiles' stores would evict it. */
    if (AW_HAS_BULK_COPIES)
        radix_prefetch_from(env, s->from, onesweep_tile(s, next_ticket, length));
    AW_EACH_OWN_DIGIT(radix, k, digit) {
        if (number > 0) {
            firsts[k] = onesweep_look_back(s->posts + digit, number, s->pass);
            radix_post(own_posts + digit, inclusive_tag + firsts[k] + counts[k]);
        }
        storage->moves[digit] = firsts[k] - starts[k];
    }
}

/* Returns how many tiles this work-group moved. */
AW_INLINE uint onesweep_run(const aw_env *env, const onesweep *s, ulong length)
{
    const uint ticket = onesweep_take_ticket(s);
    if (aw_local_id() == 0)
        s->storage->ticket = ticket;
    radix_tile sorted = {0};
    radix_rows rows;
    for (uint moved = 0, written = 0;;) {
        aw_group_sync(); /* The ticket, a sorted stage and its moves are in local memory. */
        const uint number = s->storage->ticket, left = sorted.count - written;
        const radix_tile next = onesweep_tile(s, number, length);
        const bool is_last_stage = !RADIX_HAS_STAGES || left <= RADIX_STAGE_ITEMS;
        if (is_last_stage)
            radix_load_rows(env, s->from, next, s->field, &rows);
        radix_write_entries(env, s->to, &s->storage->pass, is_last_stage ? left : RADIX_STAGE_ITEMS,
                            s->field);
#if RADIX_HAS_STAGES
        written = is_last_stage ? 0 : written + RADIX_STAGE_ITEMS;
        if (!is_last_stage) {
            radix_place_stage(&s->storage->pass, sorted, written, &rows);
            continue;
        }
#endif
        if (next.count == 0)
            return moved;
        onesweep_sort_tile(env, s, length, number, &rows);
        sorted = next;
        moved++;
    }
}
