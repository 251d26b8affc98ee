#include "primitives/dense/transpose.h"

#include "expr/copy.h"
#include "expr/grid.h"
#include "primitives/dense/matrix.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

/* A narrower matrix would leave most of each square empty. */
enum { MIN_TRANSPOSED_SIDE = 12 };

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

/* The matrix whose columns are the `lines` of `range`. `own` is what awi_lines_of() gives. */
static awi_matrix matrix_of(awi_call *call, const awi_range *range, awi_lines own, awi_lines lines)
{
    if (own.length != lines.length)
        return (awi_matrix){range, lines.length, lines.count, lines.length, true};
    return (awi_matrix){awi_as_stored(call, range, own), lines.length, lines.count, own.leading,
                        !own.are_columns};
}

void awi_plan_coalesced_copy(awi_call *call, const awi_range *in, const awi_range *out,
                             const awi_range *where)
{
    const awi_lines from = awi_lines_of(in, in->capacity), to = awi_lines_of(out, in->capacity);
    const awi_lines lines = from.are_columns ? from : to;
    if (from.are_columns && to.are_columns && from.length == to.length) {
        const awi_lines rows = {lines.count, lines.length, lines.count, true};
        awi_plan_copy_where(call, awi_as_stored(call, in, rows), awi_as_stored(call, out, rows),
                            where ? awi_as_stored(call, where, rows) : NULL);
    } else if (lines.are_columns && !in->dynamic && !where &&
               awi_min(lines.count, lines.length) >= MIN_TRANSPOSED_SIDE) {
        plan_copy(call, matrix_of(call, awi_convert(call, in, out->type), from, lines),
                  matrix_of(call, out, to, lines));
    } else {
        awi_plan_copy_where(call, in, out, where);
    }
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
