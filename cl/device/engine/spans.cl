/* Segments that are read one by one. Slots: offsets, ends if SPANS_ARE_APART, segment_count,
 * item_count, and bad_offsets (a fault site). The type `span_index` holds twice the item count. */
#pragma once

#include <anywarp/port/port.cl>

typedef struct span_bounds {
    span_index begin, length;
    span_index is_bad;
} span_bounds;

/* Segments past the last are empty. So is one that is not within the items, which is reported. */
AW_INLINE span_bounds span_at(const aw_env *env, ulong segment)
{
    if (segment >= segment_count_load(env, 0))
        return (span_bounds){0};
    const ulong begin = offsets_load(env, segment);
#if SPANS_ARE_APART
    const ulong end = ends_load(env, segment);
#else
    const ulong end = offsets_load(env, segment + 1);
#endif
    if (begin <= end && end <= item_count_load(env, 0))
        return (span_bounds){begin, end - begin};
    if (begin <= end)
        aw_fault_against(env, bad_offsets_load(env, 0), end, item_count_load(env, 0));
    else
        aw_fault_in(env, bad_offsets_load(env, 0), segment);
    return (span_bounds){.is_bad = true};
}
