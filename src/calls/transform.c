#include <anywarp/memory.h>
#include <anywarp/transform.h>

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/dense/transpose.h"
#include "stream/stream.h"

aw_status aw_copy(aw_context *context, aw_view in, aw_view out)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_range *const from = awi_input_read_once(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_range *const fitting = awi_fit(&call, from, to);
    awi_allow_in_place(&call, from, to);
    awi_fills(&call, to, from);
    if (!awi_stream_copy(&call, fitting, to, NULL) && awi_accept(&call))
        awi_plan_coalesced_copy(&call, fitting, to, NULL);
    return awi_finish(&call);
}

aw_status aw_transform(aw_context *context, aw_view in, aw_view out, aw_function function,
                       const aw_transform_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_transform_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *from = awi_input_read_once(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_function *const mapping = awi_mapping_input(&call, "function", &function);
    const awi_range *const where = awi_optional_input(&call, "where", &own->where);
    awi_allow_in_place(&call, from, to);
    awi_allow_in_place(&call, where, to);
    if (where)
        from = awi_pair_with(&call, from, where);
    else
        awi_fills(&call, to, from);
    from = awi_fit(&call, from, to);
    from = awi_map(&call, to->type, mapping, &from, 1);
    if (!awi_stream_copy(&call, from, to, where) && awi_accept(&call))
        awi_plan_coalesced_copy(&call, from, to, where);
    return awi_finish(&call);
}
