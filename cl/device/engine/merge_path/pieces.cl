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

/* Checks the spans above `tile`, one of at most `tiles`. The group's first work-items share that
 * work. Each returns 1 + the level of the highest crossing span that it saw, or 0. */
AW_INLINE uint merge_check_spans(const aw_env *env, merge_cuts cuts, merge_index tile,
                                 merge_index tiles)
{
    const uint levels = 8 * sizeof tiles - clz(tiles - 1);
    uint failure = 0;
    AW_ROLLED
    for (uint i = aw_local_id(); i < levels * MERGE_WAYS; i += AW_GROUP_SIZE) {
        const uint level = i / MERGE_WAYS + 1, way = i % MERGE_WAYS;
        const merge_index span = (merge_index)1 << level, first = tile & -span;
        const merge_index begin = merge_taken_before(env, cuts, first, way);
        const merge_index middle = merge_taken_before(env, cuts, first + span / 2, way);
        const merge_index end = merge_taken_before(env, cuts, first + span, way);
        if ((middle < begin) | (middle > end))
            failure = 1 + level;
    }
    return failure;
}

/* A tile's part of a span's entries, run by run. */
typedef struct merge_portion {
    merge_index first_tile, end_tile;
    merge_index skipped; /* Entries yet to pass, which go to earlier tiles. */
    uint room;           /* Entries yet to take. */
} merge_portion;

typedef struct merge_piece {
    merge_index first;
    uint count;
} merge_piece;

/* At level 0, that is all between the tile's own cuts, or as much as fits if those cross. */
AW_INLINE merge_portion merge_portion_of(merge_index tile, uint level, uint tile_items)
{
    const merge_index span = (merge_index)1 << level, first = tile & -span;
    return (merge_portion){first, first + span, (tile - first) * tile_items, tile_items};
}

/* For each `way` in turn. */
AW_INLINE merge_piece merge_take_piece(const aw_env *env, merge_cuts cuts, merge_portion *portion,
                                       uint way)
{
    const merge_index begin = merge_taken_before(env, cuts, portion->first_tile, way);
    const merge_index end = merge_taken_before(env, cuts, portion->end_tile, way);
    const merge_index first = begin + min(portion->skipped, end - begin);
    const merge_piece piece = {first, aw_items_from(first, end, portion->room)};
    portion->skipped -= first - begin;
    portion->room -= piece.count;
    return piece;
}
