/* The tiles of the sorted slots `a` and `b`. They lie between the `cuts` that cuts.cl found, or if
 * MERGE_FINDS_OWN_CUTS, those that own_cuts.cl does. If MERGE_PAIRS_EQUALS, the cuts lie on the
 * balanced path; see path.cl. */
#pragma once

#include "own_cuts.cl"

#include <anywarp/device/engine/merge_path/stage.cl>

#define MERGE_WAYS 2
typedef struct merge_cuts {
    merge_index a_length, b_length; /* The last cut. Neither it nor the first is stored. */
    merge_index tiles;              /* At most. */
    local const merge_own_cuts *own;
} merge_cuts;
#include <anywarp/device/engine/merge_path/pieces.cl>

/* The parts of both sides that make one tile. */
typedef struct merge_window {
    merge_run a, b;
} merge_window;

AW_INLINE ulong merge_length(const aw_env *env)
{
    return a_length(env) + b_length(env);
}

AW_INLINE merge_cut merge_cut_window(const aw_env *env, merge_window window, merge_index diagonal)
{
    const merge_cut cut = merge_path(env, window.a, window.b, diagonal);
    if (MERGE_PAIRS_EQUALS)
        return merge_balance(env, window.a, window.b, cut);
    return cut;
}

AW_INLINE merge_window merge_whole_sides(const aw_env *env)
{
    return (merge_window){{0, a_length(env), MERGE_SIDE_A}, {0, b_length(env), MERGE_SIDE_B}};
}

/* The load is unconditional, so that the loads of several cuts can overlap. */
AW_INLINE merge_index merge_taken_before(const aw_env *env, merge_cuts cuts, merge_index tile,
                                         uint way)
{
    const bool is_past = (ulong)tile * AW_TILE_ITEMS >= cuts.a_length + cuts.b_length;
#if MERGE_FINDS_OWN_CUTS
    const merge_cut stored = merge_own_cut(cuts.own, tile);
#else
    const cuts_t both = cuts_load(env, is_past ? 0 : tile);
    const merge_cut stored = {both.x, both.y};
#endif
    const merge_index inner = way ? stored.b : stored.a, all = way ? cuts.b_length : cuts.a_length;
    return is_past ? all : tile > 0 ? inner : 0;
}

/* The whole work-group calls this for the cuts that `tile` needs. */
AW_INLINE merge_cuts merge_cuts_for(const aw_env *env, local aw_lanes *lanes,
                                    local merge_own_cuts *own, merge_index tile)
{
    const merge_window all = merge_whole_sides(env);
#if MERGE_FINDS_OWN_CUTS
    merge_find_own_cuts(env, lanes, own, all.a, all.b, tile);
    return (merge_cuts){all.a.count, all.b.count, aw_tile_count(merge_length(env)), own};
#else
    return (merge_cuts){all.a.count, all.b.count, cuts_length(env)};
#endif
}

/* `level` is as in pieces.cl. At level 0, a balanced window may have one entry more than a tile. */
AW_INLINE merge_window merge_window_of(const aw_env *env, merge_cuts cuts, merge_index tile,
                                       uint level)
{
    merge_portion portion = merge_portion_of(tile, level, AW_TILE_ITEMS);
    portion.room += MERGE_PAIRS_EQUALS && level == 0;
    const merge_piece a = merge_take_piece(env, cuts, &portion, 0);
    const merge_piece b = merge_take_piece(env, cuts, &portion, 1);
    return (merge_window){{a.first, a.count, MERGE_SIDE_A}, {b.first, b.count, MERGE_SIDE_B}};
}

/* Loads `a` and then `b`, striped. The first `full_rows`, a constant, need no bounds test. */
AW_INLINE void merge_load_window(const aw_env *env, merge_window window, uint full_rows,
                                 merge_entry entries[AW_ROWS])
{
    const uint a_count = window.a.count, count = a_count + window.b.count;
    const ulong a_first = (ulong)window.a.first + aw_local_id();
    const ulong b_first = (ulong)window.b.first + aw_local_id() - a_count;
    /* From plain memory, a row can choose between two addresses, and need no branch. On an H200 the
     * set operations gain 2% by that, but merges lose 4%. */
    const bool is_plain = MERGE_PAIRS_EQUALS && AW_NATIVE_LANES && !AW_IS_CPU &&
                          a_word_bytes >= __alignof__(merge_entry) &&
                          b_word_bytes >= __alignof__(merge_entry);
    global const merge_entry *const a = (global const merge_entry *)a_bytes(env, a_first);
    global const merge_entry *const b = (global const merge_entry *)b_bytes(env, b_first);
    AW_EACH(row, merge_rows(count)) {
        if (is_plain && row < full_rows)
            entries[row] = (aw_holds_striped(row, a_count) ? a : b)[row * AW_GROUP_SIZE];
        else if (aw_holds_striped(row, a_count))
            entries[row] = a_load(env, a_first + row * AW_GROUP_SIZE);
        else if (row < full_rows || aw_holds_striped(row, count))
            entries[row] = b_load(env, b_first + row * AW_GROUP_SIZE);
    }
}

/* Copies the `window` of `tile` to the stage, `a` and then `b`, and returns it as it lies there.
 * The tile's cuts are checked while the loads are in flight. */
AW_INLINE merge_window merge_stage_window(const aw_env *env, local merge_entry *stage,
                                          local aw_merge_checks *checks, merge_cuts cuts,
                                          merge_index tile, merge_window window)
{
    const uint a_count = window.a.count, count = a_count + window.b.count;
    merge_entry entries[AW_ROWS];
    if (!AW_IS_CPU && count >= AW_TILE_ITEMS - AW_GROUP_SIZE)
        merge_load_window(env, window, AW_ROWS - 1, entries);
    else
        merge_load_window(env, window, 0, entries);
    if (MERGE_PAIRS_EQUALS && count > AW_TILE_ITEMS && aw_local_id() == 0) {
        if (a_count > AW_TILE_ITEMS)
            stage[AW_TILE_ITEMS] = merge_at(env, window.a, AW_TILE_ITEMS);
        else
            stage[AW_TILE_ITEMS] = merge_at(env, window.b, AW_TILE_ITEMS - a_count);
    }
    merge_clear_verdict(checks);
    const uint failure = merge_check_spans(env, cuts, tile, cuts.tiles);
    merge_fill_stage(stage, entries, count);
    aw_report_merge(checks->failures, failure);
    return (merge_window){merge_staged_run(stage, 0, a_count),
                          merge_staged_run(stage, a_count, count)};
}
