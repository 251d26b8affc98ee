/* Searches for many needles through an index. Slots: those of index.cl.
 *
 * Needles that are sorted, or nearly so, or clustered, share most of their way. So a warp takes a
 * strip of them, and looks up only the least and the greatest. If those bounds are close, it
 * searches just the window of keys between them for the rest.
 */
#include "index.cl"

#define AW_NAME search_key
#define AW_TYPE merge_entry
#include <anywarp/warp.cl>

#define AW_NAME search_bound
#define AW_TYPE merge_index
#include <anywarp/warp.cl>

/* A strip has a needle for each lane in each row. */
#define SEARCH_STRIP_NEEDLES (AW_ROWS * AW_LANES)

/* A window is worth searching if it stays in the cache, beside those of the other warps. If the
 * needles are nearly as many as the keys, wide windows overlap, and so may be wider still. */
#define SEARCH_WINDOW_BYTES (28 * SEARCH_STRIP_NEEDLES)
#define SEARCH_SHARED_WINDOW_BYTES 32768
#define SEARCH_MOST_KEYS_A_DENSE_NEEDLE 3

/* After a strip whose needles are far apart, a warp tries no window for this many. */
#define SEARCH_PAUSE_STRIPS 7

/* The bounds of a strip's needles are all from `first` to `first` + `keys`. */
typedef struct search_window {
    merge_index first, keys;
} search_window;

AW_INLINE uint search_widest_window(const aw_env *env)
{
    const bool is_dense =
        needles_length(env) * SEARCH_MOST_KEYS_A_DENSE_NEEDLE >= sorted_length(env);
    return (is_dense ? SEARCH_SHARED_WINDOW_BYTES : SEARCH_WINDOW_BYTES) /
           (uint)sizeof(merge_entry);
}

AW_INLINE merge_entry search_extreme(const aw_env *env, bool is_greatest, merge_entry a,
                                     merge_entry b)
{
    return search_key_choose(is_greatest ? merge_precedes(env, a, b) : merge_precedes(env, b, a), b,
                             a);
}

/* The even lanes get the strip's least needle, and the odd lanes its greatest. */
AW_INLINE merge_entry search_strip_end(const aw_env *env, local aw_lanes *lanes,
                                       const merge_entry needles[AW_ROWS])
{
    const bool is_odd = aw_lane() % 2;
    merge_entry least = needles[0], greatest = needles[0];
    AW_EACH(row, AW_ROWS - 1) {
        least = search_extreme(env, false, least, needles[row + 1]);
        greatest = search_extreme(env, true, greatest, needles[row + 1]);
    }
    /* A lane first offers its neighbour the end that it does not seek itself. */
    merge_entry end = search_key_choose(is_odd, greatest, least);
    merge_entry offer = search_key_choose(is_odd, least, greatest);
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2)
        offer = end = search_extreme(env, is_odd, end,
                                     search_key_shuffle(lanes, offer, aw_lane() ^ distance));
    return end;
}

/* If the top level already shows the ends to be far apart, the window is all the keys. */
AW_INLINE search_window search_window_of(const aw_env *env, local aw_lanes *lanes, search_tree tree,
                                         const merge_entry needles[AW_ROWS])
{
    const merge_entry end = search_strip_end(env, lanes, needles);
    merge_index bound = search_top(env, tree, end);
    const merge_index apart = abs_diff(bound, search_bound_shuffle(lanes, bound, aw_lane() ^ 1));
    const bool is_far = apart > 1 + search_level_keys(search_widest_window(env), tree.top);
    bound = is_far ? aw_lane() % 2 * tree.length : search_below_top(env, tree, end, bound);
    const merge_index first = search_bound_shuffle(lanes, bound, 0);
    return (search_window){first, sub_sat(search_bound_shuffle(lanes, bound, 1), first)};
}

/* The window is cut into a piece for each lane, which fetches that piece's last key. So the first
 * steps of each bisection are shuffles, and the rest find their keys in the cache. */
AW_INLINE void search_in_window(const aw_env *env, local aw_lanes *lanes, search_window window,
                                const merge_entry needles[AW_ROWS], merge_index bounds[AW_ROWS])
{
    const uint keys = window.keys, piece = keys / AW_LANES + 1;
    merge_entry splitter = needles[0];
    if (keys > 0)
        splitter = sorted_load(env, window.first + min((aw_lane() + 1) * piece, keys) - 1);
    AW_EACH(row, AW_ROWS) {
        uint passed = 0;
        AW_UNROLL
        for (uint leap = AW_LANES / 2; leap > 0; leap /= 2)
            if (search_passes(env, search_key_shuffle(lanes, splitter, passed + leap - 1),
                              needles[row]))
                passed += leap;
        /* The last piece is moved back to end with the window, so all take the same steps. */
        bounds[row] = window.first + min(passed * piece, keys + 1 - piece);
    }
    for (uint choices = piece; choices > 1; choices -= choices / 2)
        AW_EACH(row, AW_ROWS) {
            const merge_index middle = bounds[row] + choices / 2;
            if (search_passes(env, sorted_load(env, middle - 1), needles[row]))
                bounds[row] = middle;
        }
}

/* Finds the bounds of a strip's needles if they are close together, and returns whether they are.
 */
AW_INLINE bool search_if_close(const aw_env *env, local aw_lanes *lanes, search_tree tree,
                               const merge_entry needles[AW_ROWS], merge_index bounds[AW_ROWS])
{
    search_window window = search_window_of(env, lanes, tree, needles);
    const bool is_close = window.keys <= search_widest_window(env);
    if (!is_close)
        window.keys = 0; /* Emulated lanes must all reach the shuffles. */
    search_in_window(env, lanes, window, needles, bounds);
    return is_close;
}

AW_INLINE merge_index search_alone(const aw_env *env, search_tree tree, merge_entry needle)
{
    return search_below_top(env, tree, needle, search_top(env, tree, needle));
}

/* Answers a whole strip, and returns whether it `tries` a window and finds one. The strip is loaded
 * and stored at once, which memory serves faster than rows that come far apart in time. */
AW_INLINE bool search_strip(const aw_env *env, local aw_lanes *lanes, search_tree tree, ulong first,
                            bool tries)
{
    merge_entry needles[AW_ROWS];
    merge_index bounds[AW_ROWS] = {0};
    AW_EACH(row, AW_ROWS)
        needles[row] = needles_load(env, first + aw_lane() + row * AW_LANES);
    const bool is_close = tries && search_if_close(env, lanes, tree, needles, bounds);
    /* The rows rotate, so that one copy of the search serves all, and they stay in registers. */
    AW_ROLLED
    for (uint turn = 0; turn < (is_close ? 0 : AW_ROWS); turn++) {
        const merge_entry needle = needles[0];
        AW_EACH(row, AW_ROWS - 1) {
            needles[row] = needles[row + 1];
            bounds[row] = bounds[row + 1];
        }
        needles[AW_ROWS - 1] = needle;
        bounds[AW_ROWS - 1] = search_alone(env, tree, needle);
    }
    AW_EACH(row, AW_ROWS)
        out_store(env, first + aw_lane() + row * AW_LANES,
                  search_answer(env, needles[row], bounds[row], tree.length));
    return is_close;
}

/* The warps go through the needles side by side, so that they share the cache. */
AW_KERNEL void search(AW_BINDINGS, uint lowest, uint top)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local search_top_level copy;
    const search_tree tree = search_open_tree(env, &copy, lowest, top);
    const ulong count = needles_length(env), step = get_global_size(0) * AW_ROWS;
    const ulong strip = (get_group_id(0) * AW_WARPS + aw_warp()) * SEARCH_STRIP_NEEDLES;
    ulong done = 0;
    /* Keys that are all in local memory need no window. */
    for (uint pause = 0; AW_LANES > 1 && top > 0 && count - done >= step; done += step) {
        /* Emulated lanes need the whole work-group to take the same way, so they never pause. */
        const bool tries = pause == 0 || !AW_NATIVE_LANES;
        const bool is_close = search_strip(env, &lanes, tree, done + strip, tries);
        pause = tries && !is_close ? SEARCH_PAUSE_STRIPS : sub_sat(pause, 1U);
    }
    AW_ROLLED
    for (ulong i = done + get_global_id(0); i < count; i += get_global_size(0)) {
        const merge_entry needle = needles_load(env, i);
        out_store(env, i, search_answer(env, needle, search_alone(env, tree, needle), tree.length));
    }
}
