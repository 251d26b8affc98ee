#include "primitives/segments/sort.h"

#include "expr/operand.h"
#include "primitives/segments/even.h"
#include "primitives/segments/ragged_sort.h"
#include "primitives/sort/sort.h"

#include <anywarp/segments.h>

void awi_plan_segmented_sort(awi_call *call, awi_radix_sort sort, const awi_range *offsets)
{
    if (!awi_ok(call))
        return;
    const awi_segments segments = awi_segments_of(call, offsets);
    const uint64_t mark = awi_scratch_mark(call);
    const awi_even even = awi_even_of(segments, sort.in.keys);
    if (even.length)
        awi_plan_even_sort(call, sort, even);
    else
        awi_plan_ragged_sort(call, sort, segments);
    awi_scratch_release(call, mark);
}

static void take_values(awi_call *call, const aw_segmented_sort_options *options,
                        awi_radix_sort *sort)
{
    const awi_range *const in = awi_optional_input(call, "values_in", &options->values_in);
    const awi_range *const out = awi_optional_output(call, "values_out", &options->values_out);
    awi_require_both(call, "values_in", in, "values_out", out);
    if (!in || !out)
        return;
    awi_allow_in_place(call, in, out);
    awi_allow_in_place(call, in, sort->out.keys);
    awi_allow_in_place(call, sort->in.keys, out);
    sort->in.keys = awi_fit(call, awi_pair_with(call, sort->in.keys, in), out);
    sort->in.values = in;
    sort->out.values = awi_same_items(call, in, out);
}

aw_status aw_segmented_sort(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                            const aw_segmented_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_segmented_sort_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_radix_sort sort = {.descending = own.descending};
    sort.in.keys = awi_input(&call, "in", &in);
    const awi_range *const bounds = awi_integers_input(&call, "offsets", &offsets);
    sort.out.keys = awi_output(&call, "out", &out);
    awi_allow_in_place(&call, sort.in.keys, sort.out.keys);
    take_values(&call, &own, &sort);
    sort.in.keys = awi_fit(&call, sort.in.keys, sort.out.keys);
    sort.out.keys = awi_same_items(&call, sort.in.keys, sort.out.keys);
    if (!awi_scalar_of(sort.in.keys->type))
        awi_refuse(&call, AW_ERROR_TYPE, "in: its items are %s, not scalars",
                   awi_name_of(sort.in.keys->type).chars);
    awi_take_bits(&call, own.bits, &sort);
    if (awi_accept(&call))
        awi_plan_segmented_sort(&call, sort, bounds);
    return awi_finish(&call);
}
