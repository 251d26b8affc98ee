/* Scans along the rows of a matrix; see cl/device/segments/row_scan.cl. */
#include "primitives/segments/matrix.h"

#include "primitives/engine/chain.h"
#include "primitives/segments/column_patch_scan.h"
#include "support/numbers.h"

enum { MAX_ITEM_BYTES = 16 };

/* The kernel's `rows_layout`. */
typedef struct layout {
    uint32_t length, height, starts;
} layout;

/* Each of the `rows` fits a patch. */
static void plan_whole_rows(awi_call *call, awi_patches p, uint32_t length, const awi_range *rows)
{
    const uint32_t stride = p.layout.stride;
    const uint64_t most = awi_patch_size(&p, rows->capacity * stride) / stride;
    layout l = {length, (uint32_t)awi_max(1, awi_min(most, rows->capacity))};
    for (uint32_t start = 0; start < 32; start += stride)
        l.starts |= 1U << start;
    p.layout.each =
        awi_odd_share(&p, (uint64_t)l.height * stride, p.tile.group_size, AWI_BANK_BYTES);

    awi_program *const program =
        awi_whole_rows_program(call, "device/segments/row_scan.cl", &p, p.scan.op, rows);
    awi_define(program, "ROWS_HAVE_GAPS", stride > length);
    AWI_LAUNCH(program, "row_scan", awi_divide_up(rows->capacity, l.height), AWI_ARG_COPY(call, l),
               AWI_ARG_COPY(call, p.layout));
}

bool awi_plan_row_scan(awi_call *call, awi_scan scan, awi_even even)
{
    const aw_type type = scan.out->type;
    if (!awi_ok(call) || awi_size_of(type) > MAX_ITEM_BYTES ||
        awi_facts_of(call)->info.path == AW_PATH_SERIAL)
        return false;
    const awi_even_rows in = awi_even_rows_of(call, even, awi_convert(call, scan.in, type));
    const awi_even_rows out = awi_even_rows_of(call, even, scan.out);
    awi_patches p = awi_patches_to_scan(call, in, out, scan);
    /* A few rows are shared among work-groups sooner, to fill the device. */
    const bool can_share = awi_is_single_pass(call, awi_size_of(type));
    const uint64_t size = awi_patch_size(&p, even.each->capacity * even.length);
    if (even.length > awi_min(p.tile.items, can_share ? 4 * size : UINT64_MAX)) {
        if (can_share)
            awi_plan_long_row_scan(call, p, even.length, even.each);
        return can_share;
    }
    if (awi_max(in.leading, out.leading) > even.length)
        awi_cut_into_runs(&p, even.length, (uint32_t)even.length);
    plan_whole_rows(call, p, (uint32_t)even.length, even.each);
    return true;
}
