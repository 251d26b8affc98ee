/* Which piece of each run goes into a tile of a merge, such that each entry goes into one tile.
 *
 * A tile's pieces lie between its cut and the next. But each cut is found alone, so if a run is not
 * sorted, or `less` is no strict weak order, cuts may cross: a later one takes less of some run.
 *
 * Take the tiles as the leaves of a binary tree, whose nodes at `level` are aligned spans of
 * 2^level tiles. The root's outer cuts are the ends of the runs. If a span's middle cut lies
 * between its outer ones, it parts the span's entries between the two halves. If not, the span
 * crosses. The tiles of a crossing span that has none above it ignore its inner cuts, and share out
 * its entries by position. They agree without talking, as each checks all the spans above itself.
 *
 * The including file defines MERGE_WAYS, the type `merge_cuts`, and merge_taken_before(). */
#pragma once

#include "order.cl"

/* How many entries of run `way` go before `tile`; past the last tile, all of them. */
AW_INLINE merge_index merge_taken_before(const aw_env *env, merge_cuts cuts, merge_index tile,
                                         uint way);

/* The level of the highest crossing span above `tile`, one of at most `tiles`; or 0, its own.
 * For the whole work-group, which makes all the checks at once. */
AW_INLINE uint merge_crossing_level(const aw_env *env, merge_cuts cuts, merge_index tile,
                                    merge_index tiles, local uint *highest)
{
    if (aw_local_id() == 0)
        *highest = 0;
    aw_group_sync(); /* The level is cleared. */
    const uint levels = 8 * sizeof tiles - clz(tiles - 1);
    AW_ROLLED
    for (uint check = aw_local_id(); check < levels * MERGE_WAYS; check += AW_GROUP_SIZE) {
        const uint level = check / MERGE_WAYS + 1, way = check % MERGE_WAYS;
        const merge_index span = (merge_index)1 << level, first = tile & -span;
        const merge_index begin = merge_taken_before(env, cuts, first, way);
        const merge_index middle = merge_taken_before(env, cuts, first + span / 2, way);
        const merge_index end = merge_taken_before(env, cuts, first + span, way);
        if ((middle < begin) | (middle > end))
            atomic_max(highest, level);
    }
    aw_group_sync(); /* Every span is checked. */
    return *highest;
}

typedef struct merge_piece {
    merge_index first;
    uint count;
} merge_piece;

/* The pieces of `tile`, which has up to `tile_items`. At level 0 its cuts alone decide. */
AW_INLINE void merge_find_pieces(const aw_env *env, merge_cuts cuts, merge_index tile, uint level,
                                 uint tile_items, merge_piece pieces[MERGE_WAYS])
{
    const merge_index span = (merge_index)1 << level, first = tile & -span;
    merge_index skipped = (tile - first) * tile_items;
    uint room = level ? tile_items : UINT_MAX;
    AW_EACH(way, MERGE_WAYS) {
        const merge_index begin = merge_taken_before(env, cuts, first, way);
        const merge_index count = merge_taken_before(env, cuts, first + span, way) - begin;
        const merge_index passed = min(skipped, count);
        pieces[way] = (merge_piece){begin + passed, aw_items_from(skipped, count, room)};
        skipped -= passed;
        room -= pieces[way].count;
    }
}
