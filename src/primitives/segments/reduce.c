#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"
#include "primitives/segments/even.h"
#include "primitives/segments/sums.h"

static void plan(awi_call *call, awi_scan sum, awi_segments segments)
{
    const awi_even even = awi_even_of(segments, sum.in);
    if (even.length) {
        awi_plan_even_reduce(call, sum, even);
        return;
    }
    const aw_type type = sum.out->type;
    const awi_range *const items = awi_convert(call, sum.in, type);
    const awi_balance balance = awi_sums_new(call, "device/segments/reduce.cl",
                                             AWI_FAMILY_SEGMENTED_REDUCE, segments, items, sum.op);
    awi_result_slots(call, balance.program, sum);
    awi_launch_fold(call, balance, type);
}

aw_status aw_segmented_reduce(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                              const aw_segmented_reduce_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_segmented_reduce_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_scan sum = {.in = awi_input(&call, "in", &in)};
    awi_segments segments = awi_segments_of(&call, awi_integers_input(&call, "offsets", &offsets));
    sum.out = awi_output(&call, "out", &out);
    sum.op = awi_optional_operator(&call, "op", &own.op);
    sum.init = awi_optional_item_as_is(&call, "init", &own.init);
    if (!sum.init && !awi_identity(&call, sum.op, sum.out->type))
        awi_refuse(
            &call, AW_ERROR_ARGUMENT,
            "init: is required, since `op` has no known identity and a segment may be empty");
    awi_fills(&call, sum.out, segments.each);
    segments.each = awi_fit(&call, segments.each, sum.out);
    sum = awi_in_accumulator(&call, sum);
    if (awi_accept(&call))
        plan(&call, sum, segments);
    return awi_finish(&call);
}
