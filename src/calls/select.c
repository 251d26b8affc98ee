#include <anywarp/select.h>

#include "expr/effects.h"
#include "expr/operand.h"
#include "primitives/select.h"
#include "stream/stream.h"

/* Evaluates a predicate with side effects into a stencil, since two passes would run it twice. */
static void evaluate_into_stencil(awi_call *call, awi_select *select)
{
    const awi_range *const tested =
        select->stencil ? awi_as_long_as(call, select->stencil, select->in) : select->in;
    select->stencil =
        awi_evaluate_once(call, awi_map(call, AW_BOOL, select->predicate, &tested, 1));
    select->predicate = awi_builtin(call, AW_OPERATOR_NONZERO);
}

aw_status aw_select(aw_context *context, aw_view in, aw_view out, aw_view count,
                    aw_function predicate, const aw_select_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_select_options *const own = AWI_OPTIONS(&call, options);
    awi_select select = {.invert = own->invert};
    select.in = awi_input(&call, "in", &in);
    select.out = awi_output(&call, "out", &out);
    select.count = awi_count_output(&call, "count", &count, select.in->capacity);
    select.predicate = awi_mapping_input(&call, "predicate", &predicate);
    select.stencil = awi_optional_input(&call, "stencil", &own->stencil);
    awi_allow_in_place(&call, select.in, select.out);
    awi_allow_in_place(&call, select.stencil, select.out);
    awi_fills_counted(&call, select.out, select.count);
    select.out = awi_same_items(&call, select.in, select.out);
    if (select.stencil)
        select.in = awi_pair_with(&call, select.in, select.stencil);
    if (awi_function_writes(select.predicate))
        evaluate_into_stencil(&call, &select);
    if (!awi_stream_select(&call, select) && awi_accept(&call))
        awi_plan_select(&call, select);
    return awi_finish(&call);
}
