/* Sums down the columns of a matrix; see cl/device/segments/column_reduce.cl. */
#include "primitives/segments/matrix.h"

#include "primitives/engine/chain.h"
#include "primitives/segments/columns.h"

static awi_division divide_for_reduce(awi_call *call, awi_columns in, const awi_function *op,
                                      awi_column_order order)
{
    return awi_divide_columns(call, AWI_FAMILY_COLUMN_REDUCE, in, in,
                              awi_commutes(op, in.items->type) ? order : AWI_IN_ORDER);
}

/* A work-group can join the sums of a folded row only if it has them all. */
static bool stays_folded(const awi_division *d)
{
    return d->folds && d->layout.stripes > 1;
}

/* Of `sum`, `in` is not used. */
static void launch_reduce(awi_call *call, const awi_division *d, awi_columns in, awi_reduction sum)
{
    awi_program *const program =
        awi_columns_program(call, "device/segments/column_reduce.cl", d, in, sum.op);
    awi_define(program, "SUMS_COMMUTE", awi_commutes(sum.op, in.items->type));
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    awi_define(program, "COLUMNS_ARE_FOLDED", d->folds > 0);
    awi_define(program, "COLUMNS_UNFOLD", stays_folded(d) ? 0 : d->folds);
    awi_result_slots(program, sum);
    if (d->folds) {
        const uint64_t rows_left = in.rows - d->layout.rows * d->folds;
        awi_range_slot(program, "items_left",
                       awi_number(call, (rows_left - 1) * in.leading + in.columns->capacity));
        awi_range_slot(program, "unfolded_count", awi_length(call, in.columns));
    }
    AWI_LAUNCH(program, "column_reduce", awi_part_count(d), AWI_ARG_COPY(call, d->layout));
}

awi_columns awi_plan_part_sums(awi_call *call, awi_division d, awi_columns in,
                               const awi_function *op)
{
    awi_columns sums = {
        .rows = d.layout.parts, .leading = in.columns->capacity, .columns = in.columns};
    d.layout.out_leading = sums.leading;
    if (stays_folded(&d)) {
        sums.rows *= d.folds;
        sums.leading = in.leading;
        d.layout.out_leading = d.layout.in_leading;
    }
    sums.items = awi_scratch(call, in.items->type, sums.rows * sums.leading);
    launch_reduce(
        call, &d, in,
        (awi_reduction){.out = sums.items, .op = op, .init = sums.items, .init_is_fallback = true});
    return sums;
}

static void plan_reduce(awi_call *call, awi_columns in, awi_reduction sum)
{
    awi_division d = divide_for_reduce(call, in, sum.op, AWI_IN_ANY_ORDER);
    awi_cut_stripes(&d, awi_parts_for_loops(&d, awi_is_exact(sum.op, in.items->type)));
    if (d.layout.parts > 1 || stays_folded(&d)) {
        in = awi_plan_part_sums(call, d, in, sum.op);
        d = divide_for_reduce(call, in, sum.op, AWI_IN_ANY_ORDER_LAST);
    }
    launch_reduce(call, &d, in, sum);
}

bool awi_plan_column_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines)
{
    const aw_type type = sum.out->type;
    if (!lines.are_columns || awi_size_of(type) > AWI_MAX_COLUMN_ITEM_BYTES)
        return false;
    plan_reduce(call, awi_columns_of(call, sum.in, even, type), sum);
    return true;
}
