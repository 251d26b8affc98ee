#include "primitives/segments/reduce.h"

#include "expr/operand.h"
#include "expr/widen.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/pairs.h"
#include "primitives/segments/matrix.h"
#include "support/numbers.h"

#include <anywarp/segments.h>

aw_type awi_held_type(awi_reduction sum)
{
    return sum.begins ? awi_scalar_at(sum.out->type, 0, NULL) : sum.out->type;
}

void awi_result_slots(awi_program *program, awi_reduction sum)
{
    awi_range_slot(program, "out", sum.out);
    awi_range_slot(program, "init", sum.init);
    awi_define(program, "REDUCE_INIT_IS_FALLBACK", sum.init_is_fallback);
    awi_define(program, "REDUCE_HAS_INDICES", sum.begins != NULL);
    if (!sum.begins)
        return;
    awi_range_slot(program, "origins", sum.begins);
    awi_function_slot(program, "beats", sum.beats, awi_comparison_of(awi_held_type(sum)));
}

awi_tile awi_teams_tile(awi_call *call, aw_type type)
{
    const uint32_t bytes = awi_size_of(type);
    awi_tile tile = awi_choose_tile(call, AWI_FAMILY_EVEN_REDUCE,
                                    (awi_demand){.item_bytes = bytes,
                                                 .local_per_warp = bytes,
                                                 .item_scalars = awi_scalar_count(type)});
    tile.group_size = (uint32_t)awi_floor_power_of_two(tile.group_size);
    return tile;
}

awi_program *awi_teams_program(awi_call *call, const char *file, awi_tile tile, awi_reduction sum)
{
    const aw_type type = sum.out->type;
    awi_program *const program = awi_program_new(call, file, tile);
    awi_range_slot(program, "in", awi_convert(call, sum.in, type));
    awi_function_slot(program, "op", sum.op, awi_operator_on(type));
    awi_define(program, "SUMS_COMMUTE", awi_commutes(sum.op, type));
    awi_result_slots(program, sum);
    return program;
}

static void plan(awi_call *call, awi_reduction sum, awi_segments segments)
{
    const awi_even even = awi_even_of(segments, sum.in);
    if (!even.length) {
        awi_plan_ragged_reduce(call, sum, segments);
        return;
    }
    const awi_lines lines = awi_even_lines(call, even, sum.in);
    if (!awi_plan_column_reduce(call, sum, even, lines) &&
        !awi_plan_row_reduce(call, sum, even, lines))
        awi_plan_even_reduce(call, sum, even, lines);
}

static awi_reduction of_sums(awi_call *call, awi_scan sum)
{
    sum = awi_in_accumulator(call, sum);
    const awi_range *const init = sum.init ? sum.init : awi_identity(call, sum.op, sum.out->type);
    if (!init)
        awi_refuse(
            call, AW_ERROR_ARGUMENT,
            "init: is required, since `op` has no known identity and a segment may be empty");
    return (awi_reduction){sum.in, sum.out, sum.op, init, !sum.init};
}

/* Picks by `order`, with NaNs last, and then by index. It has no branches. */
#define FIRST_BY(order)                                            \
    "const bool is_earlier = b.s1 < a.s1;"                         \
    "if ((b.s0 " order " a.s0) | ((b.s0 == a.s0) & is_earlier) |"  \
    "    ((a.s0 != a.s0) & ((b.s0 == b.s0) | is_earlier))) a = b;" \
    "return a;"

/* Sums pairs of an item and its index, by an operator that picks one. */
static awi_reduction of_extremes(awi_call *call, awi_scan sum, const awi_range *indices,
                                 awi_segments segments)
{
    const bool is_least = sum.op->builtin == AW_OPERATOR_MIN;
    if (!is_least && sum.op->builtin != AW_OPERATOR_MAX)
        awi_refuse(call, AW_ERROR_ARGUMENT, "indices: needs an `op` of AW_MIN or AW_MAX");
    if (sum.init)
        awi_refuse(call, AW_ERROR_ARGUMENT, "indices: cannot be given with `init`");
    if (!awi_scalar_of(sum.out->type))
        awi_refuse(call, AW_ERROR_TYPE, "out: its items are %s, but `indices` needs scalars",
                   awi_name_of(sum.out->type).chars);
    awi_require_integers(call, indices, awi_max(sum.in->capacity, 1) - 1);
    const aw_type item = awi_widened(call, sum.out->type);
    /* NVIDIA's compiler keeps a pair with padding between its members in memory. */
    const aw_type type = awi_size_of(item) < sizeof(int32_t) ? AW_I32 : item;
    const awi_range *const places = awi_indices_of(call, sum.in);
    const awi_function pick = {.label = "op",
                               .text = is_least ? FIRST_BY("<") : FIRST_BY(">"),
                               .is_body = true,
                               .is_order_free = true};
    const awi_range *const identity =
        awi_identity(call, awi_builtin(call, is_least ? AW_OPERATOR_MIN : AW_OPERATOR_MAX), item);
    return (awi_reduction){
        .in = awi_zip(call,
                      AWI_RANGES(awi_convert(call, awi_convert(call, sum.in, item), type), places)),
        .out = awi_zip(call, AWI_RANGES(awi_convert(call, sum.out, type),
                                        awi_convert(call, indices, places->type))),
        .op = awi_keep_function(call, pick),
        .init = awi_zip(call, AWI_RANGES(awi_convert(call, identity, type),
                                         awi_counting(call, places->type, 0, 1))),
        .init_is_fallback = true,
        .begins = awi_begins(call, segments),
        .beats = awi_builtin(call, is_least ? AW_OPERATOR_LESS : AW_OPERATOR_GREATER)};
}

aw_status aw_segmented_reduce(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                              const aw_segmented_reduce_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_segmented_reduce_options *const own = AWI_OPTIONS(&call, options);
    awi_scan sum = {.in = awi_input(&call, "in", &in)};
    awi_segments segments = awi_segments_input(&call, &offsets, &own->ends);
    sum.out = awi_output(&call, "out", &out);
    const awi_range *const indices = awi_optional_output(&call, "indices", &own->indices);
    sum.op = awi_optional_operator(&call, "op", &own->op);
    sum.init = awi_optional_item_as_is(&call, "init", &own->init);
    segments.each = awi_fit(&call, segments.each, sum.out);
    if (indices)
        segments.each = awi_fit(&call, segments.each, indices);
    awi_fills(&call, sum.out, segments.each);
    awi_fills(&call, indices, segments.each);
    const awi_reduction reduction =
        indices ? of_extremes(&call, sum, indices, segments) : of_sums(&call, sum);
    if (awi_accept(&call))
        plan(&call, reduction, segments);
    return awi_finish(&call);
}
