/* Which piece of each run goes into a tile of a merge, such that each entry goes into one tile.
 *
 * A tile's pieces lie between its cut and the next. But each cut is found alone, so if a run is not
 * sorted, or `less` is no strict weak order, cuts may cross: a later one takes less of some run.
 *
 * Take the tiles as the leaves of a binary tree, whose nodes at `level` are aligned spans of
 * 2^level tiles. The root's outer cuts are the ends of the runs. If a span's middle cut lies
 * between its outer ones, it divides the span's entries between the two halves. If not, the span
 * crosses. Each tile checks all the spans that contain it. If some cross, it ignores the inner cuts
 * of the largest, and takes its part of that span's entries by position. All the tiles of that span
 * come to the same decision, so they need not communicate.
 *
 * The including file defines MERGE_WAYS, the type `merge_cuts`, and merge_taken_before(). */
#pragma once

#include "order.cl"

/* How many entries of run `way` go before `tile`; past the last tile, all of them. */
AW_INLINE merge_index merge_taken_before(const aw_env *env, merge_cuts cuts, merge_index tile,
                                         uint way);

/* Checks the spans that contain `tile`, one of at most `tiles`. The group's first work-items share
 * that work. Each returns 1 + the level of the largest crossing span that it saw, or 0. */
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

/* A tile's part of a span's entries, which are counted through one run after another. */
typedef struct merge_portion {
    merge_index first_tile, end_tile;
    merge_index skipped; /* Entries yet to pass, which go to earlier tiles. */
    uint room;           /* Entries yet to take. */
} merge_portion;

typedef struct merge_piece {
    merge_index first;
    uint count;
} merge_piece;

/* At level 0, the portion is all that lies between the tile's own cuts, but at most `tile_items`.
 */
AW_INLINE merge_portion merge_portion_of(merge_index tile, uint level, uint tile_items)
{
    const merge_index span = (merge_index)1 << level, first = tile & -span;
    return (merge_portion){first, first + span, (tile - first) * tile_items, tile_items};
}

/* The portion's piece of run `way`. Call it for each run, in order. */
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
