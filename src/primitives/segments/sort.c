#include "primitives/segments/sort.h"

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/search.h"
#include "primitives/segments/disjoint.h"
#include "primitives/segments/even.h"
#include "primitives/segments/packing.h"
#include "primitives/segments/ragged_sort.h"
#include "primitives/sort/operands.h"
#include "support/numbers.h"

#include <anywarp/segments.h>

static awi_pairs gathered(awi_call *call, awi_pairs pairs, const awi_range *indices)
{
    const bool is_dropped = pairs.keys->kind == AWI_DISCARD;
    return (awi_pairs){is_dropped ? pairs.keys : awi_gather(call, pairs.keys, indices),
                       pairs.values ? awi_gather(call, pairs.values, indices) : NULL};
}

void awi_plan_segmented_radix_sort(awi_call *call, awi_radix_sort sort, awi_segments segments)
{
    if (!awi_ok(call))
        return;
    const uint64_t mark = awi_scratch_mark(call);
    const awi_even even = awi_even_of(segments, sort.in.keys);
    if (even.length)
        awi_plan_even_sort(call, sort, even);
    else
        awi_plan_ragged_sort(call, sort, segments);
    awi_scratch_release(call, mark);
}

/* Sorts all the segments' items by their keys, and then, being stable, by their segments. */
static void plan_regrouping(awi_call *call, awi_sort sort, awi_segments segments)
{
    const awi_packing packing = awi_plan_packing(call, segments, sort.in.keys);
    const awi_range *const places = packing.places, *const numbers = awi_indices_of(call, places);
    const awi_range *const owners = awi_as_long_as(
        call, awi_scratch(call, awi_count_type(segments.each->capacity), places->capacity), places);
    awi_plan_search(call, (awi_search){packing.segments.each, awi_convert(call, numbers, AW_U64),
                                       owners, AW_UPPER_BOUND});

    const awi_range *const order = awi_scratch_like(call, numbers);
    const awi_pairs keys = {awi_gather(call, sort.in.keys, places), numbers};
    const awi_pairs sorted = {awi_discard(call, keys.keys->type, places->capacity), order};
    awi_plan_sort(call, (awi_sort){keys, sorted, sort.less, sort.descending});
    /* The sort would read a gather twice, and be many times slower to compile with one. */
    const awi_range *const ordered_owners = awi_plan_stash(call, awi_gather(call, owners, order));
    awi_plan_radix_sort(
        call, (awi_radix_sort){.in = {ordered_owners, order},
                               .out = {awi_discard(call, owners->type, places->capacity), order},
                               .end_bit = awi_bit_width(segments.each->capacity)});

    const awi_range *const to = awi_entries(call, gathered(call, sort.out, places));
    const awi_range *const from =
        awi_gather(call, awi_entries(call, sort.in), awi_gather(call, places, order));
    awi_plan_copy(call, awi_plan_safe_input(call, from, to), to);
}

void awi_plan_segmented_sort(awi_call *call, awi_sort sort, awi_segments segments)
{
    if (awi_takes_scalar_sort(sort))
        awi_plan_segmented_radix_sort(call,
                                      (awi_radix_sort){sort.in, sort.out, awi_descends(sort), 0,
                                                       8 * awi_size_of(sort.in.keys->type)},
                                      segments);
    else
        plan_regrouping(call, sort, segments);
}

aw_status aw_segmented_sort(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                            const aw_segmented_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_segmented_sort_options *const own = AWI_OPTIONS(&call, options);
    const awi_sort sort = awi_take_sort(&call, AWI_SORT_ARGUMENTS(in, out, own), false);
    awi_segments segments = awi_segments_input(&call, &offsets, &own->ends);
    const bool is_radix = awi_takes_scalar_sort(sort);
    awi_radix_sort by_bits = {sort.in, sort.out, awi_descends(sort)};
    if (is_radix)
        awi_take_bits(&call, own->bits, &by_bits);
    if (!awi_accept(&call))
        return awi_finish(&call);

    /* In place, segments that overlap would lose items. The radix sort checks those end to end. */
    if ((segments.are_apart || !is_radix) && !awi_even_of(segments, sort.in.keys).length &&
        awi_pairs_overlap(&call, sort.in, sort.out))
        segments = awi_plan_disjoint(&call, segments, sort.in.keys);
    if (is_radix)
        awi_plan_segmented_radix_sort(&call, by_bits, segments);
    else
        plan_regrouping(&call, sort, segments);
    return awi_finish(&call);
}
