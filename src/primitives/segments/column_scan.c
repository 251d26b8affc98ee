/* Scans down the columns of a matrix; see cl/device/segments/column_scan.cl. */
#include "primitives/segments/matrix.h"

#include "expr/known.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"
#include "primitives/scan.h"
#include "primitives/segments/column_patch_scan.h"
#include "support/numbers.h"

enum {
    FEWEST_PATCH_ROWS = 64,
    /* Up to these sizes, a row is faster scanned as one item: than in patches, and than in
     * several launches. */
    MAX_SINGLE_PASS_ITEM_BYTES = 12,
    MAX_MULTI_PASS_ITEM_BYTES = 24
};

static bool has_no_gaps(awi_columns m)
{
    return !m.columns->dynamic && m.leading == m.columns->capacity;
}

/* `above` may be NULL. */
static void launch_scan(awi_call *call, const awi_division *d, awi_columns in, awi_columns out,
                        awi_scan scan, const awi_range *above)
{
    awi_program *const program =
        awi_columns_program(call, "device/segments/column_scan.cl", d, in, scan.op);
    awi_range_slot(program, "out", out.items);
    if (scan.init)
        awi_range_slot(program, "init", scan.init);
    if (above)
        awi_range_slot(program, "above", above);
    awi_define(program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_define(program, "COLUMNS_HAVE_ABOVE", above != NULL);
    awi_keep_resident(call, program, d->tile);
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    AWI_LAUNCH(program, "column_scan", awi_part_count(d), AWI_ARG_COPY(call, d->layout));
}

/* Whether work-groups that each loop down a whole stripe would fill the device, but with loads too
 * short to keep its memory busy. */
static bool starves_loops(const awi_division *d)
{
    return 2 * d->layout.stripes > d->tile.max_groups && d->layout.rows >= FEWEST_PATCH_ROWS &&
           d->tile.packet * d->item_bytes < AWI_WIDEST_WORD;
}

/* Of `scan`, `in` and `out` are not used. */
static void plan_scan(awi_call *call, awi_columns in, awi_columns out, awi_scan scan)
{
    awi_division d = awi_divide_columns(call, AWI_FAMILY_COLUMN_SCAN, in, out, AWI_IN_ORDER);
    const uint64_t parts = awi_parts_for_loops(&d, awi_is_exact(scan.op, in.items->type));
    if ((parts > 1 || starves_loops(&d)) && awi_is_single_pass(call, awi_size_of(in.items->type))) {
        const awi_patches patches =
            awi_patches_to_scan(call, (awi_even_rows){in.items, in.leading},
                                (awi_even_rows){out.items, out.leading}, scan);
        awi_plan_column_patch_scan(call, patches, in.rows, in.columns);
        return;
    }
    awi_cut_stripes(&d, parts);
    awi_columns above = {0};
    if (d.layout.parts > 1) {
        above = awi_plan_part_sums(call, d, in, scan.op);
        const awi_division few =
            awi_divide_columns(call, AWI_FAMILY_COLUMN_SCAN, above, above, AWI_IN_ORDER);
        launch_scan(call, &few, above, above, (awi_scan){.op = scan.op}, NULL);
    }
    launch_scan(call, &d, in, out, scan, above.items);
}

static bool is_packed(awi_columns m)
{
    return awi_is_contiguous(m.items) && has_no_gaps(m);
}

/* A packed matrix as a range of its rows, which are of `type`. */
static const awi_range *rows_of(awi_call *call, awi_columns m, aw_type type)
{
    awi_range rows = *m.items;
    rows.type = type;
    rows.step = awi_size_of(type);
    rows.capacity = m.rows;
    return awi_keep_range(call, rows);
}

/* A built-in operator works on each member of an item, so a few packed columns are one plain scan
 * of their rows. Returns whether these are. */
static bool plan_if_few_columns(awi_call *call, awi_columns in, awi_columns out, awi_scan scan)
{
    const aw_type type = out.items->type;
    const uint64_t columns = in.columns->capacity;
    const uint64_t most_bytes = awi_facts_of(call)->info.path == AW_PATH_SINGLE_PASS
                                    ? MAX_SINGLE_PASS_ITEM_BYTES
                                    : MAX_MULTI_PASS_ITEM_BYTES;
    if (!awi_ok(call) || !scan.op->builtin || !awi_scalar_of(type) || !is_packed(in) ||
        !is_packed(out) || columns < 2 || columns > AW_MAX_INPUTS ||
        awi_size_of(type) < sizeof(uint32_t) || columns * awi_size_of(type) > most_bytes)
        return false;
    aw_type members[AW_MAX_INPUTS];
    const awi_range *inits[AW_MAX_INPUTS];
    for (uint64_t i = 0; i < columns; i++) {
        members[i] = type;
        inits[i] = scan.init;
    }
    const aw_type row = awi_zip_type(call, members, (uint32_t)columns);
    scan.in = rows_of(call, in, row);
    scan.out = rows_of(call, out, row);
    scan.init = scan.init ? awi_zip(call, inits, (uint32_t)columns) : NULL;
    awi_plan_scan(call, scan);
    return true;
}

bool awi_plan_column_scan(awi_call *call, awi_scan scan, awi_even even)
{
    const aw_type type = scan.out->type;
    const bool has_columns = awi_even_lines(call, even, scan.in).are_columns ||
                             awi_even_lines(call, even, scan.out).are_columns;
    if (!has_columns || awi_size_of(type) > AWI_MAX_COLUMN_ITEM_BYTES)
        return false;
    const awi_columns in = awi_columns_of(call, scan.in, even, type);
    const awi_columns out = awi_columns_of(call, scan.out, even, type);
    if (!plan_if_few_columns(call, in, out, scan))
        plan_scan(call, in, out, scan);
    return true;
}
