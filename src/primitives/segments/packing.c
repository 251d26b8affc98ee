#include "primitives/segments/packing.h"

#include "primitives/segments/spread.h"

awi_packing awi_plan_packing(awi_call *call, awi_segments segments, const awi_range *items)
{
    const awi_range *const places =
        awi_scratch(call, awi_count_type(items->capacity), items->capacity);
    const awi_range *const sums = awi_plan_indices_of_pieces(
        call, awi_begins(call, segments), awi_lengths(call, segments, items), places);

    const awi_function *sum_before = awi_expr(call, "a ? min(sums[a - 1], room) : 0");
    sum_before = awi_bind(call, sum_before, (awi_binding){"sums", AWI_PART_BOUND_TABLE, sums});
    sum_before = awi_bind_number(call, sum_before, "room", items->capacity);
    const awi_range *const numbers = awi_counting(call, AW_U64, 0, segments.each->capacity + 1);
    const awi_range *const count = awi_length(call, segments.each);
    awi_segments packed = awi_segments_of(call, awi_map(call, AW_U64, sum_before, &numbers, 1));
    packed.each = awi_as_long_as(call, packed.each, segments.each);
    return (awi_packing){awi_take(call, places, awi_map(call, AW_U64, sum_before, &count, 1)),
                         packed};
}
