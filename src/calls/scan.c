#include <anywarp/scan.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/fixed_tree.h"
#include "primitives/scan.h"
#include "stream/stream.h"

aw_status aw_scan(aw_context *context, aw_view in, aw_view out, const aw_scan_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_scan_options *const own = AWI_OPTIONS(&call, options);
    awi_scan scan = {.exclusive = own->exclusive};
    scan.in = awi_input(&call, "in", &in);
    scan.out = awi_output(&call, "out", &out);
    scan.op = awi_optional_operator(&call, "op", &own->op);
    scan.init = awi_optional_item_as_is(&call, "init", &own->init);
    if (awi_given(&own->total.parts))
        scan.total = awi_item_output(&call, "total", &own->total);
    awi_allow_in_place(&call, scan.in, scan.out);
    awi_fills(&call, scan.out, scan.in);
    scan.in = awi_fit(&call, scan.in, scan.out);
    scan = awi_in_accumulator(&call, scan);
    if (!awi_stream_scan(&call, scan, own->reproducible) && awi_accept(&call))
        (own->reproducible ? awi_plan_reproducible_scan : awi_plan_scan)(&call, scan);
    return awi_finish(&call);
}
