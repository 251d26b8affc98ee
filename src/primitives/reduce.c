#include <anywarp/reduce.h>

#include "expr/operand.h"
#include "primitives/accumulator.h"
#include "primitives/chain.h"
#include "primitives/core.h"
#include "primitives/limits/fixed_tree.h"
#include "primitives/streams/streams.h"

static const awi_tuning_row rows[] = {
    {"nvidia", 4, {512, 8, 16, 2}},
    {"nvidia", 1, {256, 2, 16, 4}},
    {"serial", 4, {1, 8, 256, 4}},
};
static const awi_family family = AWI_FAMILY("reduce", rows);

void awi_plan_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_function *op, const awi_range *init)
{
    const aw_type type = out->type;
    const awi_range *const first = init ? init : awi_identity(call, op, type);
    if (!first && (in->dynamic || !in->capacity))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "init: is required, since `%s` has no known identity and `%s` %s", op->label,
                   in->label, in->dynamic ? "may be empty" : "is empty");

    const uint32_t bytes = awi_size_of(type);
    const awi_tile tile = awi_choose_tile(
        call, &family,
        (awi_demand){.item_bytes = bytes, .local_per_warp = 2 * bytes + awi_alignment_of(type)});
    awi_program *const program = awi_program_new(call, "device/reduce.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, in, type));
    awi_range_slot(program, "out", out);
    awi_function_slot(program, "op", op, awi_operator_on(type));
    if (first)
        awi_range_slot(program, "init", first);
    awi_define(program, "REDUCE_HAS_INIT", first != NULL);
    awi_define(program, "REDUCE_INIT_IS_FALLBACK", !init);
    awi_define(program, "REDUCE_COMMUTES", awi_commutes(op, type) && tile.group_size > 1);

    awi_keep_resident(call, program, tile);

    const uint64_t groups = awi_is_exact(op, type)
                                ? awi_chunk_count(tile, in->capacity)
                                : awi_rounding_chunk_count(tile, in->capacity, 1);
    const awi_tile_slots board = awi_carry_board(call, program, type, groups);
    AWI_LAUNCH(program, "reduce", groups, board.words, board.epoch);
    if (groups > 1 && !awi_is_single_pass(call, bytes))
        AWI_LAUNCH(program, "reduce_groups", 1, board.words, board.epoch,
                   awi_arg_u32((uint32_t)groups));
}

aw_status aw_reduce(aw_context *context, aw_view in, aw_view out, const aw_reduce_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_reduce_options own;
    awi_options(&call, &own, sizeof own, options);
    /* The fixed tree reads its last items twice. */
    awi_scan sum = {.in = (own.reproducible ? awi_input : awi_input_read_once)(&call, "in", &in)};
    sum.out = awi_item_output(&call, "out", &out);
    sum.op = awi_optional_operator(&call, "op", &own.op);
    sum.init = awi_optional_item_as_is(&call, "init", &own.init);
    sum = awi_in_accumulator(&call, sum);
    if (!awi_stream_reduce(&call, sum, own.reproducible) && awi_accept(&call))
        (own.reproducible ? awi_plan_reproducible_reduce : awi_plan_reduce)(&call, sum.in, sum.out,
                                                                            sum.op, sum.init);
    return awi_finish(&call);
}
