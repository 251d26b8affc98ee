/* Writing results. Slots: keys, found_keys and result_count; values and found_values if
 * TOP_HAS_VALUES; and found_indices if TOP_HAS_INDICES. */
#pragma once

#include "entry.cl"

typedef struct top_results {
    ulong first, end;       /* The place of the first, and the outputs' length. */
    global top_entry *list; /* If TOP_LISTS_RESULTS, they go here instead, for a later launch. */
} top_results;

#if !TOP_LISTS_RESULTS
/* This also reports outputs that are too short. */
AW_INLINE top_results top_results_at(const aw_env *env, ulong first)
{
    return (top_results){first, result_count_load(env, 0)};
}
#endif

/* `start` is the index that the result's own row starts at, if `row` is several. */
AW_INLINE void top_emit_from(top_row row, top_index start, top_results results, uint place,
                             top_entry entry)
{
    const ulong to = results.first + place;
#if TOP_LISTS_RESULTS
    results.list[to] = entry;
#else
    if (to >= results.end)
        return;
    const keys_t key = top_key_of(row, entry);
#if TOP_HAS_VALUES
    found_values_store(row.env, to, values_load(row.env, row.first + top_index_of(entry)));
#endif
#if TOP_HAS_INDICES
    found_indices_store(row.env, to, top_index_of(entry) - start);
#endif
    found_keys_store(row.env, to, key);
#endif
}

AW_INLINE void top_emit(top_row row, top_results results, uint place, top_entry entry)
{
    top_emit_from(row, 0, results, place, entry);
}
