#include "primitives/segments/even.h"

#include "expr/known.h"

awi_even awi_even_of(awi_segments segments, const awi_range *items)
{
    const awi_progression offsets = awi_progression_of(segments.offsets);
    const uint64_t count = segments.each->capacity;
    const bool fits = !segments.are_apart && count && !items->dynamic &&
                      offsets.first + count * offsets.step <= items->capacity;
    return (awi_even){offsets.first, fits ? offsets.step : 0, segments.each};
}

const awi_range *awi_even_span(awi_call *call, awi_even even, const awi_range *items)
{
    return awi_slice(call, items, even.first, even.each->capacity * even.length);
}

awi_lines awi_even_lines(awi_call *call, awi_even even, const awi_range *items)
{
    items = awi_even_span(call, even, items);
    const awi_lines lines = awi_lines_of(items, items->capacity);
    return lines.length == even.length ? lines : (awi_lines){0};
}

awi_even_rows awi_even_rows_of(awi_call *call, awi_even even, const awi_range *items)
{
    const awi_lines lines = awi_even_lines(call, even, items);
    items = awi_even_span(call, even, items);
    return lines.count && !lines.are_columns
               ? (awi_even_rows){awi_as_stored(call, items, lines), lines.leading}
               : (awi_even_rows){items, even.length};
}

const awi_range *awi_even_items(awi_call *call, awi_even even, const awi_range *items)
{
    items = awi_even_span(call, even, items);
    if (!even.each->dynamic)
        return items;
    return awi_take(
        call, items,
        awi_map(call, AW_U64, awi_expr(call, "a * b"),
                AWI_RANGES(awi_length(call, even.each), awi_number(call, even.length))));
}

awi_pairs awi_even_pairs(awi_call *call, awi_even even, awi_pairs pairs)
{
    return (awi_pairs){awi_even_items(call, even, pairs.keys),
                       pairs.values ? awi_even_items(call, even, pairs.values) : NULL};
}
