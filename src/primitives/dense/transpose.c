#include "primitives/dense/matrix.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

/* `in` and `out` have one shape. */
static void plan_copy(awi_call *call, awi_matrix in, awi_matrix out)
{
    if (in.by_columns) {
        in = awi_transposed(in);
        out = awi_transposed(out);
    }
    const uint32_t bytes = awi_size_of(in.items->type);
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_TRANSPOSE,
        (awi_demand){.item_bytes = bytes, .local_per_item = bytes, .max_packet = 1});
    tile.group_size = (uint32_t)awi_floor_power_of_two(tile.group_size);
    uint32_t side = 1;
    while (4 * side * side <= tile.items &&
           (uint64_t)2 * side * (2 * side + 1) * bytes <= awi_facts_of(call)->info.local_bytes)
        side *= 2;
    awi_program *const program = awi_program_new(call, "device/dense/transpose.cl", tile);
    awi_range_slot(program, "in", in.items);
    awi_range_slot(program, "out", out.items);
    awi_define(program, "TRANSPOSE_SIDE", side);
    awi_define(program, "TRANSPOSE_TO_COLUMNS", out.by_columns);
    awi_keep_resident(call, program, tile);
    AWI_LAUNCH(program, "transpose", awi_square_count(call, &in, side), awi_arg_u64(in.rows),
               awi_arg_u64(in.columns), awi_arg_u64(in.leading), awi_arg_u64(out.leading));
}

aw_status aw_transpose(aw_context *context, aw_matrix in, aw_matrix out)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_matrix from = awi_matrix_input(&call, "in", &in);
    awi_matrix to = awi_matrix_output(&call, "out", &out);
    awi_require_shape(&call, &to, from.columns, from.rows);
    awi_fills_matrix(&call, &to);
    to.items = awi_same_items(&call, from.items, to.items);
    if (awi_accept(&call))
        plan_copy(&call, from, awi_transposed(to));
    return awi_finish(&call);
}
