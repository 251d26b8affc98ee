/* What is merged or sorted, and its order. Needs the slot `less` and the type `merge_entry`.
 *
 * An entry is a key; or if MERGE_HAS_VALUES, a key and a value; or if MERGE_BY_INDEX, the index of
 * a key in the slot `keys`. MERGE_REVERSES turns the order round.
 *
 * Nothing in this directory relies on `less` being an order for its bounds or for ending. Nor does
 * a merge, for taking each entry once: see checks.cl. */
#pragma once

#include <anywarp/device/engine/tile.cl>

#if MERGE_BY_INDEX
#define MERGE_KEY(entry) keys_load(env, entry)
#elif MERGE_HAS_VALUES
#define MERGE_KEY(entry) (entry).s0
#else
#define MERGE_KEY(entry) (entry)
#endif

AW_INLINE bool merge_precedes(const aw_env *env, merge_entry first, merge_entry second)
{
    return MERGE_REVERSES ? less_apply(env, MERGE_KEY(second), MERGE_KEY(first))
                          : less_apply(env, MERGE_KEY(first), MERGE_KEY(second));
}

/* Binary search: raises `low` to the first index `at` below `high` where `passes` fails, or to
 * `high`. `passes` is an expression in `at`. */
#define MERGE_BISECT(low, high, at, passes)                  \
    for (merge_index bisect_end = high; low < bisect_end;) { \
        const merge_index at = (low + bisect_end) / 2;       \
        if (passes)                                          \
            low = at + 1;                                    \
        else                                                 \
            bisect_end = at;                                 \
    }
