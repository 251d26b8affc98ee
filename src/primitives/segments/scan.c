#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"
#include "primitives/segments/sums.h"

static void plan(awi_call *call, awi_scan scan, awi_segments segments)
{
    const aw_type type = scan.out->type;
    const awi_range *const items = awi_convert(call, scan.in, type);
    const awi_balance balance = awi_sums_new(call, "device/segments/scan.cl",
                                             AWI_FAMILY_SEGMENTED_SCAN, segments, items, scan.op);
    awi_range_slot(balance.program, "out", scan.out);
    if (scan.init)
        awi_range_slot(balance.program, "init", scan.init);
    awi_define(balance.program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(balance.program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    const awi_argument cuts = awi_arg_scratch(awi_scratch(call, balance.index, 2 * balance.warps));
    const awi_argument tails = awi_arg_scratch(awi_scratch(call, type, balance.warps));
    AWI_LAUNCH(balance.program, "scan_tails", balance.groups, cuts, tails);
    AWI_LAUNCH(balance.program, "scan_chunks", balance.groups, cuts, tails);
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
    scan.init = awi_scan_seed(&call, scan);
    if (awi_accept(&call))
        plan(&call, scan, segments);
    return awi_finish(&call);
}
