#include <anywarp/memory.h>
#include <anywarp/transform.h>

#include "expr/operand.h"
#include "primitives/chain.h"
#include "primitives/core.h"
#include "primitives/streams/streams.h"
#include "support/numbers.h"

static const awi_tuning_row rows[] = {
    {"", 4, {256, 2, 16, 1024}},
    {"serial", 4, {1, 1, 64, 4}},
};
static const awi_family family = AWI_FAMILY("copy", rows);

void awi_plan_copy_where(awi_call *call, const awi_range *in, const awi_range *out,
                         const awi_range *where)
{
    const uint32_t item_bytes = (uint32_t)awi_max(awi_widest_item(in), awi_widest_item(out));
    const awi_tile tile = awi_choose_tile(call, &family, (awi_demand){.item_bytes = item_bytes});
    awi_program *const program = awi_program_new(call, "device/copy.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, in, out->type));
    awi_range_slot(program, "out", out);
    awi_define(program, "COPY_HAS_WHERE", where != NULL);
    if (where)
        awi_range_slot(program, "where",
                       awi_map(call, AW_BOOL, awi_builtin(call, AW_OPERATOR_NONZERO), &where, 1));
    awi_launch(program, "copy", in->capacity ? awi_chunk_count(tile, in->capacity) : 0, NULL, 0);
}

void awi_plan_copy(awi_call *call, const awi_range *in, const awi_range *out)
{
    awi_plan_copy_where(call, in, out, NULL);
}

const awi_range *awi_plan_stash(awi_call *call, const awi_range *in)
{
    const awi_range *const stash = awi_scratch_like(call, in);
    awi_plan_copy(call, in, stash);
    return stash;
}

aw_status aw_copy(aw_context *context, aw_view in, aw_view out)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_range *const from = awi_input(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_range *const fitting = awi_fit(&call, from, to);
    awi_allow_in_place(&call, from, to);
    awi_fills(&call, to, from);
    if (!awi_stream_copy(&call, fitting, to, NULL) && awi_accept(&call))
        awi_plan_copy(&call, fitting, to);
    return awi_finish(&call);
}

aw_status aw_transform(aw_context *context, aw_view in, aw_view out, aw_function function,
                       const aw_transform_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_transform_options own;
    awi_options(&call, &own, sizeof own, options);
    const awi_range *from = awi_input(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_function *const mapping = awi_function_input(&call, "function", &function);
    const awi_range *const where = awi_optional_input(&call, "where", &own.where);
    awi_allow_in_place(&call, from, to);
    awi_allow_in_place(&call, where, to);
    if (where)
        from = awi_pair_with(&call, from, where);
    else
        awi_fills(&call, to, from);
    from = awi_fit(&call, from, to);
    from = awi_map(&call, to->type, mapping, &from, 1);
    if (!awi_stream_copy(&call, from, to, where) && awi_accept(&call))
        awi_plan_copy_where(&call, from, to, where);
    return awi_finish(&call);
}
