#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/accumulator.h"
#include "primitives/core.h"
#include "primitives/segments/walk.h"

static const awi_tuning_row rows[] = {
    {"nvidia", 4, {256, 4, 16, 8}},
    {"serial", 4, {1, 2, 64, 4}},
};
static const awi_family family = AWI_FAMILY("segmented_scan", rows);

static void plan(awi_call *call, awi_scan scan, awi_segments segments)
{
    const aw_type type = scan.out->type;
    const awi_range *const items = awi_convert(call, scan.in, type);
    const awi_walk walk =
        awi_sums_new(call, "device/segments/scan.cl", &family, segments, items, scan.op);
    awi_range_slot(walk.program, "out", scan.out);
    if (scan.init)
        awi_range_slot(walk.program, "init", scan.init);
    awi_define(walk.program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(walk.program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    const awi_argument cuts = awi_arg_scratch(awi_scratch(call, walk.index, 2 * walk.warps));
    const awi_argument tails = awi_arg_scratch(awi_scratch(call, type, walk.warps));
    AWI_LAUNCH(walk.program, "scan_tails", walk.groups, cuts, tails);
    AWI_LAUNCH(walk.program, "scan_chunks", walk.groups, cuts, tails);
}

aw_status aw_segmented_scan(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                            const aw_segmented_scan_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_segmented_scan_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_scan scan = {.exclusive = own.exclusive};
    scan.in = awi_input(&call, "in", &in);
    const awi_segments segments =
        awi_segments_of(&call, awi_integers_input(&call, "offsets", &offsets));
    scan.out = awi_output(&call, "out", &out);
    scan.op = awi_optional_operator(&call, "op", &own.op);
    scan.init = awi_optional_item_as_is(&call, "init", &own.init);
    awi_allow_in_place(&call, scan.in, scan.out);
    scan.in = awi_fit(&call, scan.in, scan.out);
    scan = awi_in_accumulator(&call, scan);
    if (scan.exclusive && !scan.init)
        scan.init = awi_identity(&call, scan.op, scan.out->type);
    if (scan.exclusive && !scan.init)
        awi_refuse(&call, AW_ERROR_ARGUMENT,
                   "init: is required for an exclusive scan, since `op` has no known identity");
    if (awi_accept(&call))
        plan(&call, scan, segments);
    return awi_finish(&call);
}
