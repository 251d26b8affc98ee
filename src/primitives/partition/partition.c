#include <anywarp/partition.h>

#include "expr/copy.h"
#include "expr/effects.h"
#include "expr/operand.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/marks.h"
#include "primitives/engine/tile.h"
#include "primitives/reduce.h"

/* The arguments of the kernel. Those of the middle part are NULL if there is none. */
typedef struct partition {
    const awi_range *in, *stencil, *counts;
    const awi_function *predicate, *second;
    const awi_range *out, *middle, *rest;
    const awi_range *middle_start, *rest_start;
} partition;

static aw_type sizes_type(const partition *split)
{
    const aw_type count = awi_count_type(split->in->capacity);
    return split->second ? AW_VECTOR(count, 2) : count;
}

static const awi_range *tested(const partition *split)
{
    return split->stencil ? split->stencil : split->in;
}

static void plan_split(awi_call *call, const partition *split)
{
    const aw_type tested_type = tested(split)->type, carry = sizes_type(split);
    const uint32_t bytes = awi_size_of(split->in->type);
    const uint64_t most = split->in->capacity;
    const aw_type widest = awi_wider_type(split->in->type, tested_type);
    const awi_tile tile = awi_choose_tile(
        call, split->stencil || split->second ? AWI_FAMILY_PARTITION_HEAVY : AWI_FAMILY_PARTITION,
        (awi_demand){.item_bytes = awi_size_of(widest),
                     .local_per_item = bytes,
                     .local_per_warp = awi_size_of(carry),
                     .max_packet = AWI_MAX_MARKED_PACKET,
                     .item_scalars = awi_scalar_count(widest)});
    awi_chain chain = {tile, most, carry, .is_exact = true, .keeps_input = true};
    const awi_range *const in = awi_plan_packed_input(call, &chain, split->in, split->out);
    const awi_range *const stencil =
        awi_plan_packed_input(call, &chain, split->stencil, split->out);

    awi_program *const program = awi_program_new(call, "device/partition/partition.cl", tile);
    awi_define_type(program, "carry_t", carry);
    awi_range_slot(program, "in", in);
    awi_range_slot(program, "counts", split->counts);
    awi_function_slot(program, "predicate", split->predicate, awi_predicate_of(tested_type));
    AWI_COUNTED_OUTPUT_SLOT(program, "out", split->out, most);
    AWI_COUNTED_OUTPUT_SLOT(program, "rest", split->rest, most);
    awi_range_slot(program, "rest_start", split->rest_start);
    awi_define(program, "PARTITION_HAS_STENCIL", stencil != NULL);
    awi_define(program, "PARTITION_HAS_MIDDLE", split->second != NULL);
    if (stencil)
        awi_range_slot(program, "stencil", stencil);
    if (split->second) {
        awi_function_slot(program, "second", split->second, awi_predicate_of(tested_type));
        AWI_COUNTED_OUTPUT_SLOT(program, "middle", split->middle, most);
        awi_range_slot(program, "middle_start", split->middle_start);
    }
    awi_keep_resident(call, program, tile);
    awi_launch_chain(call, program, chain);
}

/* Counts the parts, to start each where the one before it ends. */
static void plan_starts(awi_call *call, partition *split)
{
    const awi_function *const plus = awi_builtin(call, AW_OPERATOR_PLUS);
    const awi_range *const items = awi_as_long_as(call, tested(split), split->in);
    const awi_range *const is_first = awi_map(call, AW_BOOL, split->predicate, &items, 1);
    const awi_range *const ends = awi_scratch(call, sizes_type(split), 1);
    if (!split->second) {
        awi_plan_reduce(call, is_first, ends, plus, NULL);
        split->rest_start = ends;
        return;
    }
    const awi_range *const is_second = awi_map(call, AW_BOOL, split->second, &items, 1);
    awi_plan_reduce(call,
                    awi_map(call, AW_VECTOR(AW_U8, 2), awi_expr(call, "(uchar2)(a, a || b)"),
                            AWI_RANGES(is_first, is_second)),
                    ends, plus, NULL);
    split->middle_start = awi_field(call, ends, "x");
    split->rest_start = awi_field(call, ends, "y");
}

static void plan_partition(awi_call *call, partition split, bool reverses_rest)
{
    const awi_range *const zero = awi_number(call, 0);
    split.middle_start = split.rest_start = zero;
    if (!split.rest) {
        split.in = awi_plan_safe_input(call, split.in, split.out);
        split.stencil = awi_plan_safe_input(call, split.stencil, split.out);
        split.middle = split.rest = split.out;
        if (split.second || !reverses_rest)
            plan_starts(call, &split);
    }
    if (reverses_rest) {
        split.rest = awi_reverse(call, awi_as_long_as(call, split.out, split.in));
        split.rest_start = zero;
    }
    plan_split(call, &split);
}

/* For predicates with side effects, which several passes would each run again. This evaluates them
 * once, into a stencil with a bit for each predicate. */
static void evaluate_into_stencil(awi_call *call, partition *split)
{
    const awi_range *const items = awi_as_long_as(call, tested(split), split->in);
    const awi_range *flags = awi_map(call, AW_BOOL, split->predicate, &items, 1);
    split->predicate = awi_expr(call, "a & 1");
    if (split->second) {
        flags = awi_map(call, AW_U8, awi_expr(call, "a | b << 1"),
                        AWI_RANGES(flags, awi_map(call, AW_BOOL, split->second, &items, 1)));
        split->second = awi_expr(call, "a & 2");
    }
    split->stencil = awi_evaluate_once(call, flags);
}

static void take_outputs(awi_call *call, const aw_partition_options *options, partition *split)
{
    split->middle = awi_optional_output(call, "middle", &options->middle);
    split->rest = awi_optional_output(call, "rest", &options->rest);
    if (!split->middle != !(split->second && split->rest))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "middle: is needed with both `second` and `rest`, and only then");
    if (split->rest && options->reverse_rest)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "reverse_rest: does not go with `rest`; use aw_reverse()");
    if (split->middle)
        split->middle = awi_same_items(call, split->in, split->middle);
    if (split->rest) {
        awi_fills_counted(call, split->out, awi_slice(call, split->counts, 0, 1));
        split->rest = awi_same_items(call, split->in, split->rest);
    } else {
        awi_fills(call, split->out, split->in);
        split->in = awi_fit(call, split->in, split->out);
    }
    split->out = awi_same_items(call, split->in, split->out);
}

aw_status aw_partition(aw_context *context, aw_view in, aw_view out, aw_view counts,
                       aw_function predicate, const aw_partition_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_partition_options *const own = AWI_OPTIONS(&call, options);
    partition split = {.in = awi_input(&call, "in", &in)};
    split.out = awi_output(&call, "out", &out);
    split.predicate = awi_mapping_input(&call, "predicate", &predicate);
    if (awi_given(&own->second.parts))
        split.second = awi_mapping_input(&call, "second", &own->second);
    split.counts = awi_items_output(&call, "counts", &counts, split.second ? 2 : 1);
    split.stencil = awi_optional_input(&call, "stencil", &own->stencil);
    awi_require_integers(&call, split.counts, split.in->capacity);
    awi_allow_in_place(&call, split.in, split.out);
    awi_allow_in_place(&call, split.stencil, split.out);
    if (split.stencil)
        split.in = awi_pair_with(&call, split.in, split.stencil);
    take_outputs(&call, own, &split);
    if (awi_function_writes(split.predicate) || (split.second && awi_function_writes(split.second)))
        evaluate_into_stencil(&call, &split);
    if (awi_accept(&call)) {
        const awi_backup *const backup = awi_plan_backup(
            &call, split.in->capacity, AWI_RANGES(split.out, split.middle, split.rest));
        plan_partition(&call, split, own->reverse_rest);
        awi_plan_restore(&call, backup);
    }
    return awi_finish(&call);
}
