/* Reductions and scans that start again at each run of keys. */
#include <anywarp/runs.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/marks.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/runs/heads.h"
#include "primitives/runs/runs.h"

/* The most padding that a lane adds to a row that is fetched; see read.cl. */
enum { ROW_PADDING_BYTES = 16 };

/* What sums.cl needs to add up `values`, in the type of `out`, by the runs of `keys`. */
typedef struct run_sums {
    const awi_range *values;
    const awi_function *op;
    awi_chain chain; /* The planner adds the tile. */
    awi_demand demand;
} run_sums;

static run_sums describe_sums(awi_call *call, awi_pairs in, const awi_range *out,
                              const awi_function *op)
{
    const aw_type carry =
        awi_zip_type(call, (aw_type[]){awi_count_type(in.keys->capacity), out->type}, 2);
    const aw_type widest = awi_wider_type(in.keys->type, out->type);
    op = op ? op : awi_builtin(call, AW_OPERATOR_PLUS);
    return (run_sums){
        awi_convert(call, in.values, out->type),
        op,
        {.capacity = in.keys->capacity, .carry = carry, .is_exact = awi_is_exact(op, out->type)},
        {.item_bytes = awi_size_of(widest),
         .local_per_warp = 2 * awi_size_of(carry),
         .local_fixed = awi_size_of(carry),
         .max_packet = AWI_MAX_MARKED_PACKET,
         .item_scalars = awi_scalar_count(widest)}};
}

static void launch_sums(awi_call *call, awi_program *program, const run_sums *sums)
{
    const aw_type type = sums->values->type;
    awi_define_type(program, "carry_t", sums->chain.carry);
    awi_range_slot(program, "values", sums->values);
    awi_function_slot(program, "op", sums->op, awi_operator_on(type));
    awi_keep_resident(call, program, sums->chain.tile);
    awi_launch_chain(call, program, sums->chain);
}

void awi_plan_reduce_by_key(awi_call *call, awi_reduce_by_key reduce)
{
    run_sums sums = describe_sums(call, reduce.in, reduce.out.values, reduce.op);
    sums.chain.keeps_input = true;
    const awi_range *const keys =
        awi_plan_packed_input(call, &sums.chain, reduce.in.keys, reduce.out.keys);
    sums.values = awi_plan_packed_input(call, &sums.chain, sums.values, reduce.out.values);
    sums.demand.local_per_item = awi_size_of(keys->type) + awi_size_of(sums.values->type);
    sums.demand.local_per_warp += awi_facts_of(call)->info.lane_width * ROW_PADDING_BYTES;
    const awi_tile tile = sums.chain.tile = awi_suit_tile(
        call, awi_choose_tile(call, AWI_FAMILY_REDUCE_BY_KEY, sums.demand), keys->capacity);

    awi_program *const program = awi_program_new(call, "device/runs/reduce_by_key.cl", tile);
    awi_head_slots(call, program, tile, keys, reduce.equal, reduce.out.keys);
    AWI_COUNTED_OUTPUT_SLOT(program, "out", reduce.out.keys, keys->capacity);
    AWI_COUNTED_OUTPUT_SLOT(program, "values_out", reduce.out.values, keys->capacity);
    awi_range_slot(program, "count", reduce.count);
    launch_sums(call, program, &sums);
}

void awi_plan_scan_by_key(awi_call *call, const awi_range *keys, const awi_function *equal,
                          awi_scan scan)
{
    run_sums sums = describe_sums(call, (awi_pairs){keys, scan.in}, scan.out, scan.op);
    const awi_range *const init = awi_scan_seed(call, scan);
    sums.chain.keeps_input =
        !awi_overlaps(call, keys, scan.out) && !awi_overlaps(call, scan.in, scan.out);
    sums.demand.local_per_packet_item = sums.demand.item_bytes;
    const awi_tile tile = sums.chain.tile = awi_suit_tile(
        call, awi_choose_tile(call, AWI_FAMILY_SCAN_BY_KEY, sums.demand), keys->capacity);

    awi_program *const program = awi_program_new(call, "device/runs/scan_by_key.cl", tile);
    awi_head_slots(call, program, tile, keys, equal, scan.out);
    awi_range_slot(program, "out", scan.out);
    if (init)
        awi_range_slot(program, "init", init);
    awi_define(program, "SCAN_HAS_INIT", init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    launch_sums(call, program, &sums);
}

aw_status aw_reduce_by_key(aw_context *context, aw_view keys, aw_view values, aw_view keys_out,
                           aw_view values_out, aw_view count,
                           const aw_reduce_by_key_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_reduce_by_key_options *const own = AWI_OPTIONS(&call, options);
    awi_reduce_by_key reduce = {.in.keys = awi_input(&call, "keys", &keys)};
    reduce.in.values = awi_input(&call, "values", &values);
    reduce.out.keys = awi_output(&call, "keys_out", &keys_out);
    reduce.out.values = awi_output(&call, "values_out", &values_out);
    reduce.count = awi_count_output(&call, "count", &count, reduce.in.keys->capacity);
    reduce.equal = awi_optional_function(&call, "equal", &own->equal, AW_OPERATOR_EQUAL);
    reduce.op = awi_optional_operator(&call, "op", &own->op);
    awi_allow_in_place(&call, reduce.in.keys, reduce.out.keys);
    awi_allow_in_place(&call, reduce.in.values, reduce.out.values);
    awi_fills_counted(&call, reduce.out.keys, reduce.count);
    awi_fills_counted(&call, reduce.out.values, reduce.count);
    reduce.out.keys = awi_same_items(&call, reduce.in.keys, reduce.out.keys);
    reduce.in.keys = awi_pair_with(&call, reduce.in.keys, reduce.in.values);
    const awi_scan sum = {.in = reduce.in.values, .out = reduce.out.values, .op = reduce.op};
    reduce.out.values = awi_in_accumulator(&call, sum).out;
    if (awi_accept(&call)) {
        const awi_backup *const backup =
            awi_plan_backup(&call, reduce.in.keys->capacity, AWI_RANGES(reduce.out.keys, sum.out));
        awi_plan_reduce_by_key(&call, reduce);
        awi_plan_restore(&call, backup);
    }
    return awi_finish(&call);
}

aw_status aw_scan_by_key(aw_context *context, aw_view keys, aw_view values, aw_view out,
                         const aw_scan_by_key_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_scan_by_key_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *by = awi_input(&call, "keys", &keys);
    awi_scan scan = {.in = awi_input(&call, "values", &values), .exclusive = own->exclusive};
    scan.out = awi_output(&call, "out", &out);
    const awi_function *const equal =
        awi_optional_function(&call, "equal", &own->equal, AW_OPERATOR_EQUAL);
    scan.op = awi_optional_operator(&call, "op", &own->op);
    scan.init = awi_optional_item_as_is(&call, "init", &own->init);
    awi_allow_in_place(&call, by, scan.out);
    awi_allow_in_place(&call, scan.in, scan.out);
    by = awi_pair_with(&call, by, scan.in);
    awi_fills(&call, scan.out, by);
    by = awi_fit(&call, by, scan.out);
    scan = awi_in_accumulator(&call, scan);
    if (awi_accept(&call))
        awi_plan_scan_by_key(&call, by, equal, scan);
    return awi_finish(&call);
}
