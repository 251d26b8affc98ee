/* What a search gives for one needle. Slots: sorted, needles and out. The SEARCH_... macros say
 * which bounds the answer needs. */
#pragma once

#include <anywarp/device/engine/merge_path/order.cl>

/* Whether the first bound sought lies after `key`. */
AW_INLINE bool search_passes(const aw_env *env, merge_entry key, merge_entry needle)
{
    return SEARCH_FINDS_LOWER ? merge_precedes(env, key, needle)
                              : !merge_precedes(env, needle, key);
}

/* The end of the keys from `first` on that equal `needle`. They are usually few, so the search
 * doubles its step before it bisects. */
AW_INLINE merge_index search_end_of_equals(const aw_env *env, merge_entry needle, merge_index first,
                                           merge_index length)
{
    merge_index leap = 1;
    for (;
         leap <= length - first && !merge_precedes(env, needle, sorted_load(env, first + leap - 1));
         leap *= 2)
        first += leap;
    AW_BISECT(merge_index, first, min(first + leap - 1, length), i,
              !merge_precedes(env, needle, sorted_load(env, i)));
    return first;
}

AW_INLINE out_t search_answer(const aw_env *env, merge_entry needle, merge_index bound,
                              merge_index length)
{
#if SEARCH_FINDS_LOWER && SEARCH_FINDS_UPPER
    return (out_t)(bound, search_end_of_equals(env, needle, bound, length));
#elif SEARCH_TESTS_MEMBERSHIP
    return bound < length && !merge_precedes(env, needle, sorted_load(env, bound));
#else
    return bound;
#endif
}
