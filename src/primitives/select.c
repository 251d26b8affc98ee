#include <anywarp/select.h>

#include "expr/effects.h"
#include "expr/operand.h"
#include "primitives/chain.h"
#include "primitives/core.h"
#include "primitives/streams/streams.h"
#include "support/numbers.h"

/* A packet's verdicts are the bits of one word. */
enum { MAX_PACKET = 16 };

static const awi_tuning_row rows[] = {
    {"sm_90", 4, {256, 20, 16, 2}},
    {"sm_90", 1, {256, 2, 16, 4}},
    {"nvidia", 4, {256, 8, 16, 4}},
    {"nvidia", 1, {256, 2, 16, 4}},
};
static const awi_family family = AWI_FAMILY("select", rows);

void awi_plan_select(awi_call *call, awi_select select)
{
    awi_chain chain = {.capacity = select.in->capacity,
                       .carry = awi_count_type(select.in->capacity),
                       .is_exact = true};
    select.in = awi_plan_packed_input(call, &chain, select.in, select.out);
    select.stencil = awi_plan_packed_input(call, &chain, select.stencil, select.out);
    const awi_range *const judged = select.stencil ? select.stencil : select.in;
    const uint32_t bytes = awi_size_of(select.in->type);
    chain.tile = awi_choose_tile(
        call, &family,
        (awi_demand){.item_bytes = (uint32_t)awi_max(bytes, awi_size_of(judged->type)),
                     .local_per_item = bytes,
                     .max_packet = MAX_PACKET});
    awi_program *const program = awi_program_new(call, "device/select.cl", chain.tile);
    awi_define_type(program, "carry_t", chain.carry);
    awi_range_slot(program, "in", select.in);
    awi_range_slot(program, "out", select.out);
    awi_range_slot(program, "count", select.count);
    if (select.stencil)
        awi_range_slot(program, "stencil", select.stencil);
    awi_function_slot(program, "predicate", select.predicate, awi_predicate_of(judged->type));
    awi_define(program, "SELECT_HAS_STENCIL", select.stencil != NULL);
    awi_define(program, "SELECT_INVERTS", select.invert);
    awi_truncation_slot(program, "truncated", select.out, select.in->capacity);
    awi_keep_resident(call, program, chain.tile);
    awi_launch_chain(call, program, chain);
}

/* Two passes would judge each item twice, so the verdicts become the stencil. */
static void judge_beforehand(awi_call *call, awi_select *select)
{
    const awi_range *const judged =
        select->stencil ? awi_as_long_as(call, select->stencil, select->in) : select->in;
    select->stencil =
        awi_evaluate_once(call, awi_map(call, AW_BOOL, select->predicate, &judged, 1));
    select->predicate = awi_builtin(call, AW_OPERATOR_NONZERO);
}

aw_status aw_select(aw_context *context, aw_view in, aw_view out, aw_view count,
                    aw_function predicate, const aw_select_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_select_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_select select = {.invert = own.invert};
    select.in = awi_input(&call, "in", &in);
    select.out = awi_output(&call, "out", &out);
    select.count = awi_count_output(&call, "count", &count, select.in->capacity);
    select.predicate = awi_mapping_input(&call, "predicate", &predicate);
    select.stencil = awi_optional_input(&call, "stencil", &own.stencil);
    awi_allow_in_place(&call, select.in, select.out);
    awi_allow_in_place(&call, select.stencil, select.out);
    awi_fills_counted(&call, select.out, select.count);
    select.out = awi_same_items(&call, select.in, select.out);
    if (select.stencil)
        select.in = awi_pair_with(&call, select.in, select.stencil);
    if (awi_function_writes(select.predicate))
        judge_beforehand(&call, &select);
    if (!awi_stream_select(&call, select) && awi_accept(&call))
        awi_plan_select(&call, select);
    return awi_finish(&call);
}
