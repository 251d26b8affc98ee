/* Where to cut two sorted runs so that the pieces can be merged apart.
 * The type `merge_index` can hold twice their combined length. */
#pragma once

#include "order.cl"

/* Runs in the slots `a` and `b` need MERGE_HAS_SIDES. */
typedef enum merge_source { MERGE_STAGE, MERGE_SIDE_A, MERGE_SIDE_B } merge_source;

/* `source` is a constant wherever a run is used, so choosing by it costs nothing. */
typedef struct merge_run {
    merge_index first, count;
    merge_source source;
    local const merge_entry *stage;
} merge_run;

/* How many entries of each run lie before a cut. */
typedef struct merge_cut {
    merge_index a, b;
} merge_cut;

AW_INLINE merge_run merge_staged_run(local const merge_entry *stage, uint begin, uint end)
{
    return (merge_run){begin, end - begin, MERGE_STAGE, stage};
}

AW_INLINE merge_entry merge_at(const aw_env *env, merge_run run, merge_index i)
{
#ifdef MERGE_HAS_SIDES
    if (run.source != MERGE_STAGE)
        return run.source == MERGE_SIDE_A ? a_load(env, run.first + i) : b_load(env, run.first + i);
#endif
    return run.stage[run.first + i];
}

/* The cut after `rank` entries of the stable merge: Merge Path (Odeh and others, 2012). */
AW_INLINE merge_cut merge_path(const aw_env *env, merge_run a, merge_run b, merge_index rank)
{
    merge_index from_a = rank - min(rank, b.count);
    MERGE_BISECT(from_a, min(rank, a.count), i,
                 !merge_precedes(env, merge_at(env, b, rank - 1 - i), merge_at(env, a, i)));
    return (merge_cut){from_a, rank - from_a};
}

/* How many of the entries just before `end` equal `key`, which none of them follows. They are
 * usually few, so the search gallops. */
AW_INLINE merge_index merge_equals_before(const aw_env *env, merge_run run, merge_index end,
                                          merge_entry key)
{
    merge_index high = end, leap = 1;
    for (; leap <= high && !merge_precedes(env, merge_at(env, run, high - leap), key); leap *= 2)
        high -= leap;
    merge_index first = leap <= high ? high - leap + 1 : 0;
    MERGE_BISECT(first, high, i, merge_precedes(env, merge_at(env, run, i), key));
    return end - first;
}

/* Set operations pair the nth of some equal keys in `a` with the nth in `b`. This is the cut after
 * `rank` entries when partners are side by side, or after one more if that would part two:
 * Balanced Path (Baxter, 2013). */
AW_INLINE merge_cut merge_balanced_path(const aw_env *env, merge_run a, merge_run b,
                                        merge_index rank)
{
    merge_cut cut = merge_path(env, a, b, rank);
    if (cut.b < b.count) {
        const merge_entry key = merge_at(env, b, cut.b);
        const merge_index in_a = merge_equals_before(env, a, cut.a, key);
        if (in_a > 0) {
            const merge_index in_b = merge_equals_before(env, b, cut.b, key);
            const merge_index equals = in_a + in_b, b_first = cut.b - in_b;
            MERGE_BISECT(cut.b, min(b_first + (equals + 1) / 2, b.count), i,
                         !merge_precedes(env, key, merge_at(env, b, i)));
            const merge_index from_b = cut.b - b_first;
            cut.a -= in_a - min(max(equals - from_b, from_b), in_a);
        }
    }
    return cut;
}
