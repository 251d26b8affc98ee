#include "primitives/engine/spans.h"

#include "expr/narrow.h"
#include "expr/operand.h"
#include "runtime/faults.h"
#include "support/numbers.h"

awi_segments awi_segments_of(awi_call *call, const awi_range *offsets)
{
    awi_range ends = *awi_window(call, offsets, awi_min(offsets->capacity, 1), 1,
                                 awi_max(offsets->capacity, 1) - 1);
    ends.label = "offsets[1..]";
    return (awi_segments){offsets, awi_keep_range(call, ends)};
}

awi_segments awi_segments_input(awi_call *call, const aw_view *offsets, const aw_view *ends)
{
    const awi_range *const begins = awi_integers_input(call, "offsets", offsets);
    if (!awi_given(&ends->parts))
        return awi_segments_of(call, begins);
    return (awi_segments){
        begins, awi_pair_with(call, awi_integers_input(call, "ends", ends), begins), true};
}

awi_segments awi_optional_segments(awi_call *call, const aw_view *offsets, const aw_view *ends)
{
    if (awi_given(&offsets->parts))
        return awi_segments_input(call, offsets, ends);
    if (awi_given(&ends->parts))
        awi_refuse(call, AW_ERROR_ARGUMENT, "offsets: is required with `ends`");
    return (awi_segments){0};
}

const awi_range *awi_begins(awi_call *call, awi_segments segments)
{
    return awi_as_long_as(call, awi_convert(call, segments.offsets, AW_U64), segments.each);
}

const char *awi_label_of_bounds(awi_segments segments)
{
    return segments.are_apart ? segments.each->label : segments.offsets->label;
}

static const char *cause_of(awi_segments segments)
{
    return segments.are_apart ? "a segment ends before it begins, or is outside the items"
                              : "an offset falls, or is outside the items";
}

const awi_range *awi_lengths(awi_call *call, awi_segments segments, const awi_range *items)
{
    const awi_range *const bounds[] = {awi_begins(call, segments),
                                       awi_convert(call, segments.each, AW_U64)};
    const awi_function *const is_good =
        awi_bind(call, awi_expr(call, "a <= b && b <= count"),
                 (awi_binding){"count", AWI_PART_BOUND_VALUE, awi_length(call, items)});
    awi_range lengths = *awi_map(call, AW_U64, awi_expr(call, "b - a"), bounds, 2);
    lengths.label = awi_label_of_bounds(segments);
    return awi_checked(call, awi_keep_range(call, lengths),
                       awi_map(call, AW_BOOL, is_good, bounds, 2), cause_of(segments));
}

uint64_t awi_mean_length(awi_segments segments, const awi_range *items)
{
    return items->capacity / awi_max(segments.each->capacity, 1);
}

void awi_count_slots(awi_call *call, awi_program *program, const awi_range *segments,
                     const awi_range *items)
{
    awi_range_slot(program, "segment_count", awi_length(call, segments));
    awi_range_slot(program, "item_count", awi_length(call, items));
}

void awi_span_slots(awi_call *call, awi_program *program, awi_segments segments,
                    const awi_range *items)
{
    awi_count_slots(call, program, segments.each, items);
    awi_range_slot(program, "offsets", awi_convert(call, segments.offsets, AW_U64));
    if (segments.are_apart)
        awi_range_slot(program, "ends", awi_convert(call, segments.each, AW_U64));
    awi_site_slot(
        call, program, "bad_offsets",
        awi_fault(call, AW_ERROR_DATA, awi_label_of_bounds(segments), cause_of(segments)));
    awi_define_type(program, "span_index", awi_index_type(items->capacity));
    awi_define(program, "SPANS_ARE_APART", segments.are_apart);
}
