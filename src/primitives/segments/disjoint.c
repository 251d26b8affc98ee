#include "primitives/segments/disjoint.h"

#include "expr/narrow.h"
#include "primitives/reduce.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

/* Each of `bounds` if it is above its limit, and otherwise 0. */
static const awi_range *excesses(awi_call *call, const awi_range *bounds, const awi_range *limits)
{
    return awi_map(call, AW_U64, awi_expr(call, "a > b ? a : 0"),
                   AWI_RANGES(awi_as_long_as(call, bounds, limits), limits));
}

/* In the order of their begins, if any two segments overlap then two neighbours do. Empty and bad
 * ones go last, and end at 0. */
static const awi_range *plan_overruns(awi_call *call, awi_segments segments, const awi_range *items)
{
    const aw_type place = awi_count_type(items->capacity);
    const awi_range *const bounds[] = {awi_begins(call, segments),
                                       awi_lengths(call, segments, items)};
    const awi_function *const begin =
        awi_bind_number(call, awi_expr(call, "b ? a : last"), "last", items->capacity);
    const awi_pairs spans = {awi_map(call, place, begin, bounds, 2),
                             awi_map(call, place, awi_expr(call, "b ? a + b : 0"), bounds, 2)};
    const awi_pairs sorted = awi_scratch_pairs(call, spans);
    awi_plan_radix_sort(call,
                        (awi_radix_sort){spans, sorted, .end_bit = awi_bit_width(items->capacity)});
    const awi_range *const begins = awi_as_long_as(call, sorted.keys, segments.each);
    return excesses(call, sorted.values, awi_segments_of(call, begins).each);
}

awi_segments awi_plan_disjoint(awi_call *call, awi_segments segments, const awi_range *items)
{
    if (segments.each->capacity < 2 || !items->capacity)
        return segments;
    const awi_range *const count = awi_length(call, segments.each);
    const awi_range *const kept = awi_scratch(call, AW_U64, 1);
    const uint64_t mark = awi_scratch_mark(call);
    const awi_range *const offences =
        segments.are_apart
            ? plan_overruns(call, segments, items)
            : excesses(call, awi_begins(call, segments), awi_convert(call, segments.each, AW_U64));
    awi_range votes = *awi_constant(call, count, offences->capacity);
    votes.label = awi_label_of_bounds(segments);
    /* An offending item reads as 0. */
    awi_plan_reduce(
        call,
        awi_unless_offending(call, awi_keep_range(call, votes), offences,
                             segments.are_apart ? "segments overlap" : "an offset falls"),
        kept, awi_builtin(call, AW_OPERATOR_MIN), count);
    awi_scratch_release(call, mark);
    segments.each = awi_take(call, segments.each, kept);
    return segments;
}
