#include <anywarp/runs.h>

#include "expr/operand.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/marks.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/runs/heads.h"
#include "primitives/runs/runs.h"
#include "primitives/select.h"
#include "support/numbers.h"

static awi_tile choose_tile(awi_call *call, const awi_unique *unique, aw_type carry)
{
    const uint32_t key_bytes = awi_size_of(unique->in.keys->type);
    const uint32_t value_bytes = awi_value_bytes(unique->in);
    const aw_type widest = (value_bytes > key_bytes ? unique->in.values : unique->in.keys)->type;
    const uint32_t place_bytes = unique->starts || unique->lengths ? sizeof(uint16_t) : 0;
    return awi_choose_tile(call,
                           value_bytes   ? AWI_FAMILY_UNIQUE_PAIRS
                           : place_bytes ? AWI_FAMILY_RUN_LENGTHS
                                         : AWI_FAMILY_UNIQUE,
                           (awi_demand){.item_bytes = awi_size_of(widest),
                                        .local_per_item = key_bytes + value_bytes + place_bytes,
                                        .local_per_warp = awi_size_of(carry),
                                        .max_packet = AWI_MAX_MARKED_PACKET,
                                        .item_scalars = awi_scalar_count(widest)});
}

void awi_plan_unique(awi_call *call, awi_unique unique)
{
    const uint64_t most = unique.in.keys->capacity;
    const aw_type index = awi_count_type(most);
    const aw_type carry = awi_zip_type(call, (aw_type[]){index, index}, unique.lengths ? 2 : 1);
    const awi_tile tile = awi_suit_tile(call, choose_tile(call, &unique, carry), most);
    awi_chain chain = {tile, most, carry, .is_exact = true, .keeps_input = true};
    awi_pairs in = {awi_plan_packed_input(call, &chain, unique.in.keys, unique.out.keys)};
    in.values = awi_plan_packed_input(call, &chain, unique.in.values, unique.out.values);

    awi_program *const program = awi_program_new(call, "device/runs/unique.cl", tile);
    awi_define_type(program, "carry_t", carry);
    awi_head_slots(call, program, tile, in.keys, unique.equal, unique.out.keys);
    AWI_COUNTED_OUTPUT_SLOT(program, "out", unique.out.keys, most);
    awi_range_slot(program, "count", unique.count);
    awi_define(program, "UNIQUE_HAS_VALUES", in.values != NULL);
    awi_define(program, "UNIQUE_HAS_STARTS", unique.starts != NULL);
    awi_define(program, "UNIQUE_ENDS_STARTS", unique.ends_starts);
    awi_define(program, "UNIQUE_HAS_LENGTHS", unique.lengths != NULL);
    if (in.values) {
        awi_range_slot(program, "values", in.values);
        AWI_COUNTED_OUTPUT_SLOT(program, "values_out", unique.out.values, most);
    }
    if (unique.starts)
        AWI_COUNTED_OUTPUT_SLOT(program, "starts", unique.starts, most + unique.ends_starts);
    if (unique.lengths)
        AWI_COUNTED_OUTPUT_SLOT(program, "lengths", unique.lengths, most);
    awi_keep_resident(call, program, tile);
    awi_launch_chain(call, program, chain);
}

/* Scratch to stand in for `out`, unless that is NULL or discards its items. */
static const awi_range *stand_in(awi_call *call, const awi_range *out, uint64_t most)
{
    return out && out->kind != AWI_DISCARD ? awi_scratch(call, out->type, most) : out;
}

/* Finds all runs, and then selects the long ones for one output at a time. */
static void plan_long_runs(awi_call *call, awi_unique wanted, uint64_t min_length)
{
    const uint64_t most = wanted.in.keys->capacity;
    const aw_type index = awi_count_type(most);
    awi_unique all = wanted;
    all.out.keys = stand_in(call, wanted.out.keys, most);
    all.out.values = stand_in(call, wanted.out.values, most);
    all.starts = stand_in(call, wanted.starts, most);
    all.lengths = awi_scratch(call, index, most);
    all.count = awi_scratch(call, AW_U64, 1);
    awi_plan_unique(call, all);

    const awi_range *const lengths = awi_take(call, all.lengths, all.count);
    awi_select select = {
        .in = lengths,
        .out = wanted.lengths ? awi_convert(call, wanted.lengths, index)
                              : awi_discard(call, index, most),
        .count = wanted.count,
        .predicate = awi_bind_number(call, awi_expr(call, "a >= least"), "least", min_length)};
    awi_plan_select(call, select);

    const awi_range *const columns[][2] = {{all.out.keys, wanted.out.keys},
                                           {all.out.values, wanted.out.values},
                                           {all.starts, wanted.starts}};
    select.stencil = lengths;
    select.count = awi_discard(call, AW_U64, 1);
    for (size_t i = 0; i < AWI_COUNT_OF(columns); i++)
        if (columns[i][0] != columns[i][1]) {
            select.in = awi_take(call, columns[i][0], all.count);
            select.out = columns[i][1];
            awi_plan_select(call, select);
        }
}

static const awi_range *index_output(awi_call *call, const char *label, const aw_view *view,
                                     const awi_unique *unique)
{
    const awi_range *const out = awi_optional_output(call, label, view);
    if (out)
        awi_require_integers(call, out, unique->in.keys->capacity);
    awi_fills_counted(call, out, unique->count);
    return out;
}

static void take_offsets(awi_call *call, const aw_unique_options *options, awi_unique *unique)
{
    const awi_range *const offsets = awi_optional_output(call, "offsets", &options->offsets);
    if (!offsets)
        return;
    if (unique->starts)
        awi_refuse(call, AW_ERROR_ARGUMENT, "offsets and starts: give only one");
    if (options->min_length > 1)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "offsets: cannot leave out runs, as min_length asks; use starts and lengths");
    awi_require_integers(call, offsets, unique->in.keys->capacity);
    awi_fills_counted(call, offsets, NULL);
    unique->starts = offsets;
    unique->ends_starts = true;
}

static void take_values(awi_call *call, const aw_unique_options *options, awi_unique *unique)
{
    const awi_range *const in = awi_optional_input(call, "values_in", &options->values_in);
    const awi_range *const out = awi_optional_output(call, "values_out", &options->values_out);
    if (!in != !out)
        awi_refuse(call, AW_ERROR_ARGUMENT, "values_in and values_out: give both or neither");
    if (!in || !out)
        return;
    awi_allow_in_place(call, in, out);
    awi_fills_counted(call, out, unique->count);
    unique->in = (awi_pairs){awi_pair_with(call, unique->in.keys, in), in};
    unique->out.values = awi_same_items(call, in, out);
}

aw_status aw_unique(aw_context *context, aw_view in, aw_view out, aw_view count,
                    const aw_unique_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_unique_options *const own = AWI_OPTIONS(&call, options);
    awi_unique unique = {.in.keys = awi_input(&call, "in", &in)};
    unique.out.keys = awi_output(&call, "out", &out);
    unique.count = awi_count_output(&call, "count", &count, unique.in.keys->capacity);
    unique.equal = awi_optional_function(&call, "equal", &own->equal, AW_OPERATOR_EQUAL);
    unique.starts = index_output(&call, "starts", &own->starts, &unique);
    unique.lengths = index_output(&call, "lengths", &own->lengths, &unique);
    take_offsets(&call, own, &unique);
    awi_allow_in_place(&call, unique.in.keys, unique.out.keys);
    awi_fills_counted(&call, unique.out.keys, unique.count);
    unique.out.keys = awi_same_items(&call, unique.in.keys, unique.out.keys);
    take_values(&call, own, &unique);
    if (awi_accept(&call)) {
        /* Offsets have room for the starts of one run fewer than their length. */
        const awi_range *const starts =
            unique.ends_starts
                ? awi_slice(&call, unique.starts, 0, awi_max(unique.starts->capacity, 1) - 1)
                : unique.starts;
        const awi_backup *const backup =
            awi_plan_backup(&call, unique.in.keys->capacity,
                            AWI_RANGES(unique.out.keys, unique.out.values, starts, unique.lengths));
        if (own->min_length > 1)
            plan_long_runs(&call, unique, own->min_length);
        else
            awi_plan_unique(&call, unique);
        awi_plan_restore(&call, backup);
    }
    return awi_finish(&call);
}
