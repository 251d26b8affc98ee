/* Argmin and argmax. */
#include <anywarp/query.h>

#include "expr/operand.h"
#include "primitives/engine/tile.h"
#include "primitives/query/arg_reduce.h"

typedef struct extremes {
    bool of_least, of_greatest;
    const awi_range *in, *indices, *values;
    const awi_function *less;
} extremes;

static void plan_extremes(awi_call *call, extremes sought)
{
    const aw_type type = sought.in->type, index = awi_count_type(sought.in->capacity);
    const uint32_t ends = (uint32_t)sought.indices->capacity;
    const aw_type candidate = ends == 1
                                  ? awi_zip_type(call, (aw_type[]){index, type}, 2)
                                  : awi_zip_type(call, (aw_type[]){index, index, type, type}, 4);
    const awi_tile tile =
        awi_choose_tile(call, AWI_FAMILY_EXTREMES,
                        (awi_demand){.item_bytes = awi_widest_item(sought.in),
                                     .local_per_warp = 2 * awi_size_of(candidate)});
    awi_program *const program = awi_program_new(call, "device/query/extremes.cl", tile);
    awi_define_type(program, "index_t", index);
    awi_define(program, "EXTREMES_OF_LEAST", sought.of_least);
    awi_define(program, "EXTREMES_OF_GREATEST", sought.of_greatest);
    awi_range_slot(program, "in", sought.in);
    awi_range_slot(program, "indices", sought.indices);
    awi_range_slot(program, "values", sought.values);
    awi_function_slot(program, "less", sought.less, awi_comparison_of(type));

    /* A built-in order puts NaNs last, so swapping its operands would make them the greatest. */
    const aw_operator order = sought.less->builtin;
    const bool has_greater = order == AW_OPERATOR_LESS || order == AW_OPERATOR_GREATER;
    awi_define(program, "EXTREMES_HAS_GREATER", has_greater);
    if (has_greater)
        awi_function_slot(
            program, "greater",
            awi_builtin(call, order == AW_OPERATOR_LESS ? AW_OPERATOR_GREATER : AW_OPERATOR_LESS),
            awi_comparison_of(type));

    const uint64_t groups = awi_chunk_count(tile, sought.in->capacity);
    const awi_tile_slots state = awi_carry_tile_state(call, program, candidate, groups);
    AWI_LAUNCH(program, "extremes", groups, state.words, state.epoch);
    awi_launch_arg_reduce(call, program, state, candidate, groups);
}

static aw_status find_extremes(awi_call call, extremes sought, const aw_view *in,
                               const aw_view *indices, const aw_extreme_options *options)
{
    const aw_extreme_options *const own = AWI_OPTIONS(&call, options);
    const uint32_t ends = sought.of_least && sought.of_greatest ? 2 : 1;
    sought.in = awi_input(&call, "in", in);
    sought.indices = awi_items_output(&call, ends > 1 ? "indices" : "index", indices, ends);
    sought.values =
        awi_given(&own->value.parts)
            ? awi_same_items(&call, sought.in, awi_items_output(&call, "value", &own->value, ends))
            : awi_discard(&call, sought.in->type, ends);
    sought.less = awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS);
    awi_require_integers(&call, sought.indices, sought.in->capacity);
    awi_fills(&call, sought.indices, sought.indices);
    if (awi_accept(&call))
        plan_extremes(&call, sought);
    return awi_finish(&call);
}

aw_status aw_argmin(aw_context *context, aw_view in, aw_view index,
                    const aw_extreme_options *options)
{
    return find_extremes(awi_call_open(context, __func__), (extremes){.of_least = true}, &in,
                         &index, options);
}

aw_status aw_argmax(aw_context *context, aw_view in, aw_view index,
                    const aw_extreme_options *options)
{
    return find_extremes(awi_call_open(context, __func__), (extremes){.of_greatest = true}, &in,
                         &index, options);
}

aw_status aw_argminmax(aw_context *context, aw_view in, aw_view indices,
                       const aw_extreme_options *options)
{
    return find_extremes(awi_call_open(context, __func__),
                         (extremes){.of_least = true, .of_greatest = true}, &in, &indices, options);
}
