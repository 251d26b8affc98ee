/* aw_move(), aw_for_each() and aw_differences(). Copies and transforms are in calls/transform.c. */
#include <anywarp/move.h>

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/engine/neighbours.h"
#include "primitives/engine/tile.h"

static bool is_same_memory(const awi_range *a, const awi_range *b)
{
    return a->kind == AWI_MEMORY && b->kind == AWI_MEMORY && awi_same_type(a->type, b->type) &&
           a->step == b->step && a->memory->space == b->memory->space &&
           a->memory->origin + a->start == b->memory->origin + b->start;
}

/* A reversal in place swaps the two halves. Any other overlap goes through scratch. */
static void plan_move(awi_call *call, const awi_range *in, const awi_range *out)
{
    const awi_range *const mirror = awi_reverse(call, awi_as_long_as(call, out, in));
    if (!is_same_memory(in, mirror)) {
        awi_plan_copy(call, awi_plan_safe_input(call, in, out), out);
        return;
    }
    const awi_range *const front = awi_slice(call, out, 0, in->capacity / 2);
    const awi_range *const back = awi_slice(call, mirror, 0, in->capacity / 2);
    awi_plan_copy(call, awi_zip(call, AWI_RANGES(back, front)),
                  awi_zip(call, AWI_RANGES(front, back)));
}

aw_status aw_move(aw_context *context, aw_view in, aw_view out)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_range *const from = awi_input(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_range *const fitting = awi_fit(&call, from, to);
    awi_allow_overlap(&call, from, to);
    awi_fills(&call, to, from);
    if (awi_accept(&call))
        plan_move(&call, fitting, to);
    return awi_finish(&call);
}

aw_status aw_for_each(aw_context *context, aw_view in, aw_function function)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_range *const items = awi_input_read_once(&call, "in", &in);
    const awi_function *const visit = awi_mapping_input(&call, "function", &function);
    if (awi_accept(&call))
        awi_plan_copy(&call, items, awi_sink(&call, items->type, visit, items->capacity));
    return awi_finish(&call);
}

static void plan_differences(awi_call *call, const awi_range *in, const awi_range *out,
                             const awi_function *op)
{
    const uint32_t bytes = awi_size_of(out->type);
    const awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_DIFFERENCES,
        (awi_demand){.item_bytes = bytes, .local_per_warp = bytes, .local_per_packet_item = bytes});
    awi_program *const program = awi_program_new(call, "device/transform.cl", tile);
    awi_neighbour_slots(call, program, tile, awi_convert(call, in, out->type), out);
    awi_range_slot(program, "out", out);
    awi_function_slot(program, "op", op, awi_operator_on(out->type));
    awi_launch(program, "differences", awi_chunk_count(tile, in->capacity), NULL, 0);
}

aw_status aw_differences(aw_context *context, aw_view in, aw_view out,
                         const aw_differences_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_differences_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const from = awi_input(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    const awi_function *const op = awi_optional_mapping(&call, "op", &own->op, AW_OPERATOR_MINUS);
    const awi_range *const fitting = awi_fit(&call, from, to);
    awi_allow_in_place(&call, from, to);
    awi_fills(&call, to, from);
    if (awi_accept(&call))
        plan_differences(&call, fitting, to, op);
    return awi_finish(&call);
}
