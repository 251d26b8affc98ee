#include <anywarp/reduce.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/fixed_tree.h"
#include "primitives/reduce.h"
#include "stream/stream.h"

aw_status aw_reduce(aw_context *context, aw_view in, aw_view out, const aw_reduce_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_reduce_options *const own = AWI_OPTIONS(&call, options);
    /* The fixed tree reads its last items twice. */
    awi_scan sum = {.in = (own->reproducible ? awi_input : awi_input_read_once)(&call, "in", &in)};
    sum.out = awi_item_output(&call, "out", &out);
    sum.op = awi_optional_operator(&call, "op", &own->op);
    sum.init = awi_optional_item_as_is(&call, "init", &own->init);
    sum = awi_in_accumulator(&call, sum);
    if (!awi_stream_reduce(&call, sum, own->reproducible) && awi_accept(&call))
        (own->reproducible ? awi_plan_reproducible_reduce : awi_plan_reduce)(&call, sum.in, sum.out,
                                                                             sum.op, sum.init);
    return awi_finish(&call);
}
