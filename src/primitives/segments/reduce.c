#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/segments/walk.h"

static const awi_tuning_row rows[] = {
    {"nvidia", 4, {256, 4, 16, 8}},
    {"serial", 4, {1, 2, 64, 4}},
};
static const awi_family family = AWI_FAMILY("segmented_reduce", rows);

static void plan(awi_call *call, const awi_range *in, awi_segments segments, const awi_range *out,
                 const awi_function *op, const awi_range *init)
{
    const awi_range *const items = awi_convert(call, in, out->type);
    const awi_walk walk =
        awi_sums_new(call, "device/segments/reduce.cl", &family, segments, items, op);
    awi_range_slot(walk.program, "out", out);
    awi_range_slot(walk.program, "init", init ? init : awi_identity(call, op, out->type));
    awi_define(walk.program, "REDUCE_INIT_IS_FALLBACK", !init);
    awi_launch_fold(call, walk, out->type);
}

aw_status aw_segmented_reduce(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                              const aw_segmented_reduce_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_segmented_reduce_options own;
    awi_options(&call, &own, sizeof own, options);
    const awi_range *const items = awi_input(&call, "in", &in);
    awi_segments segments = awi_segments_of(&call, awi_integers_input(&call, "offsets", &offsets));
    const awi_range *const sums = awi_output(&call, "out", &out);
    const awi_function *const op = awi_optional_operator(&call, "op", &own.op);
    const awi_range *const init = awi_optional_item(&call, "init", &own.init, sums->type);
    if (!init && !awi_identity(&call, op, sums->type))
        awi_refuse(
            &call, AW_ERROR_ARGUMENT,
            "init: is required, since `op` has no known identity and a segment may be empty");
    awi_fills(&call, sums, segments.each);
    segments.each = awi_fit(&call, segments.each, sums);
    if (awi_accept(&call))
        plan(&call, items, segments, sums, op, init);
    return awi_finish(&call);
}
