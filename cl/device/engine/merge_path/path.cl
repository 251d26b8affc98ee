/* Cutting two sorted runs of entries, which lie in the slots `a` and `b` or in local memory.
 * The type `merge_index` can hold twice their combined length. */
#pragma once

#include "order.cl"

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
    if (run.source != MERGE_STAGE)
        return run.source == MERGE_SIDE_A ? a_load(env, run.first + i) : b_load(env, run.first + i);
    return run.stage[run.first + i];
}

/* The cut after `diagonal` entries of the stable merge. */
AW_INLINE merge_cut merge_path(const aw_env *env, merge_run a, merge_run b, merge_index diagonal)
{
    merge_index from_a;
    AW_MERGE_PATH(merge_index, from_a, a.count, b.count, diagonal, i, j,
                  !merge_precedes(env, merge_at(env, b, j), merge_at(env, a, i)));
    return (merge_cut){from_a, diagonal - from_a};
}

/* How many of the entries just before `end` equal `key`, given that none is greater. They are
 * usually few, so the search doubles its step backwards from `end` before it bisects. */
AW_INLINE merge_index merge_equals_before(const aw_env *env, merge_run run, merge_index end,
                                          merge_entry key)
{
    merge_index high = end, leap = 1;
    for (; leap <= high && !merge_precedes(env, merge_at(env, run, high - leap), key); leap *= 2)
        high -= leap;
    merge_index first = leap <= high ? high - leap + 1 : 0;
    AW_BISECT(merge_index, first, high, i, merge_precedes(env, merge_at(env, run, i), key));
    return end - first;
}

/* The balanced path (Baxter, 2013). Among equal keys, set operations pair the nth of `a` with the
 * nth of `b`. This moves a `cut` of the stable merge to the same diagonal of a merge that puts such
 * pairs side by side, or to the next if that would split a pair. */
AW_INLINE merge_cut merge_balance(const aw_env *env, merge_run a, merge_run b, merge_cut cut)
{
    if (cut.b < b.count) {
        const merge_entry key = merge_at(env, b, cut.b);
        const merge_index in_a = merge_equals_before(env, a, cut.a, key);
        if (in_a > 0) {
            const merge_index in_b = merge_equals_before(env, b, cut.b, key);
            const merge_index equals = in_a + in_b, b_first = cut.b - in_b;
            AW_BISECT(merge_index, cut.b, min(b_first + (equals + 1) / 2, b.count), i,
                      !merge_precedes(env, key, merge_at(env, b, i)));
            const merge_index from_b = cut.b - b_first;
            cut.a -= in_a - min(max(equals - from_b, from_b), in_a);
        }
    }
    return cut;
}
