/* Lays work-groups over a matrix; see cl/device/segments/columns.cl. */
#include "primitives/segments/matrix.h"

#include "expr/known.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"
#include "primitives/scan.h"
#include "support/numbers.h"

enum {
    /* Wider items fill cache lines by themselves, so need no help to coalesce. */
    MAX_ITEM_BYTES = 64,
    LINE_BYTES = 128,
    /* Stripes are a line wide, and twice that in rows of this many bytes. They double again each
     * time that rows are so much longer. */
    WIDE_ROW_BYTES = 2048,
    WIDER_ROW_FACTOR = 12,
    MAX_ROWS = 32,
    MAX_SPREAD_ROWS = 16,
    /* The last packet of a row is accessed item by item, which pays only beside this many. */
    MIN_WHOLE_PACKETS = 8,
    /* Fewer tiles than this take less time than a second launch. */
    MIN_SHARED_TILES = 8,
    MIN_PART_TILES = 2,
    /* With no more bands than this, each has too many nodes of a look-back to read. */
    FEW_BANDS = 4,
    MAX_SHORT_ROW_BYTES = 64,
    /* Up to these sizes, a row is faster scanned as one item: than in packed tiles, and than in
     * several launches. */
    MAX_SINGLE_PASS_ITEM_BYTES = 12,
    MAX_MULTI_PASS_ITEM_BYTES = 24
};

/* Items in rows that start `leading` apart. */
typedef struct matrix {
    const awi_range *items;
    uint64_t rows, leading;
    const awi_range *columns; /* Its length is their number. */
    bool is_widened; /* Its items are converted from some that are half as wide, or less. */
} matrix;

/* The kernel's `columns_layout`. */
typedef struct layout {
    uint64_t rows, part_rows, in_leading, out_leading;
    uint32_t across, bands, stripes, parts;
} layout;

typedef struct division {
    layout layout;
    awi_tile tile;
    bool is_narrow, is_spread, is_misaligned;
    bool is_packed;      /* Its tiles are those of column_packed_tile.cl. */
    uint32_t item_bytes; /* As they are loaded. */
    uint32_t folds;      /* The matrix's rows in one of the layout's. */
} division;

static bool has_no_gaps(matrix m)
{
    return !m.columns->dynamic && m.leading == m.columns->capacity;
}

/* The fewest rows that together are whole packets, if a band can be so wide; otherwise 1. */
static uint32_t choose_folds(awi_tile tile, matrix in)
{
    const uint64_t multiples = in.leading | tile.packet;
    const uint64_t folds = tile.packet / (multiples & -multiples);
    const bool suits = has_no_gaps(in) && awi_misplacement_of(in.items) % tile.packet == 0 &&
                       in.leading * folds <= (uint64_t)tile.group_size * tile.packet;
    return suits && in.rows >= folds ? (uint32_t)folds : 1;
}

/* `m` with `folds` rows in each. The few that are left over are left out. */
static matrix folded(awi_call *call, matrix m, uint32_t folds)
{
    return (matrix){m.items, m.rows / folds, m.leading * folds,
                    awi_counting(call, AW_U64, 0, m.leading * folds)};
}

/* Rows that are not aligned get narrower packets, and make up for that with more rows. If the
 * matrix has too few for that, packets are spread. */
static void fit_packet(const awi_call *call, division *d, matrix in, matrix out)
{
    awi_tile *const tile = &d->tile;
    const uint64_t columns = in.columns->capacity, whole = tile->packet;
    if (awi_facts_of(call)->info.path == AW_PATH_SERIAL) {
        tile->packet = (uint32_t)awi_max(1, awi_min(whole, awi_floor_power_of_two(columns)));
        return;
    }
    const uint64_t multiples = whole | in.leading | awi_misplacement_of(in.items) | out.leading |
                               awi_misplacement_of(out.items) |
                               (columns < MIN_WHOLE_PACKETS * whole ? columns : 0);
    d->is_misaligned = multiples % whole;
    d->is_spread = d->is_misaligned && tile->group_size > 1 && in.rows <= MAX_SPREAD_ROWS &&
                   columns >= tile->group_size * whole;
    if (d->is_spread)
        return;
    tile->packet = (uint32_t)(multiples & -multiples);
    tile->rows =
        (uint32_t)awi_max(tile->rows, awi_min(tile->rows * whole / tile->packet, MAX_ROWS));
}

/* The work-items in a band. Wide stripes use memory better, and share fewer of its sectors with
 * their neighbours. Narrow ones have tall tiles, and so less to pass down. */
static uint64_t choose_across(const division *d, matrix in)
{
    const uint64_t bytes = d->item_bytes, columns = in.columns->capacity;
    const uint64_t group = d->tile.group_size, packets = awi_divide_up(columns, d->tile.packet);
    uint64_t across = awi_floor_power_of_two(LINE_BYTES / (d->tile.packet * bytes));
    for (uint64_t wide = WIDE_ROW_BYTES; wide <= columns * bytes; wide *= WIDER_ROW_FACTOR)
        across *= 2;
    /* A matrix may have too few rows for so many bands. */
    while (across < group && group / (2 * across) * d->tile.rows >= in.rows)
        across *= 2;
    if (packets < 2 * across || d->folds > 1)
        across = packets;
    return awi_max(1, d->is_spread ? group : awi_min(across, group));
}

/* Each stripe is a single part. */
static division divide(awi_call *call, awi_family family, matrix in, matrix out, bool keeps_order)
{
    const uint32_t bytes = awi_size_of(in.items->type);
    division d = {.is_narrow = keeps_order && in.columns->capacity * bytes < LINE_BYTES &&
                               awi_facts_of(call)->info.path != AW_PATH_SERIAL};
    /* Items that are narrower than their sums get longer packets, to keep as much in flight. */
    d.item_bytes = !keeps_order && in.is_widened ? bytes / 2 : bytes;
    d.tile = awi_choose_tile(call, family,
                             (awi_demand){.item_bytes = d.item_bytes,
                                          .local_per_item = d.is_narrow ? bytes : 0,
                                          .local_per_packet_item = (d.is_narrow + 1U) * bytes,
                                          .item_scalars = awi_scalar_count(in.items->type)});
    d.folds = keeps_order ? 1 : choose_folds(d.tile, in);
    if (d.folds > 1)
        in = out = folded(call, in, d.folds);
    fit_packet(call, &d, in, out);
    const uint64_t packets = awi_divide_up(in.columns->capacity, d.tile.packet);
    const uint64_t group = d.tile.group_size, across = choose_across(&d, in);
    d.layout =
        (layout){.rows = in.rows,
                 .part_rows = in.rows,
                 .in_leading = in.leading,
                 .out_leading = out.leading,
                 .across = (uint32_t)across,
                 .bands = (uint32_t)awi_min(group / across, awi_divide_up(in.rows, d.tile.rows)),
                 .stripes = (uint32_t)awi_divide_up(packets, across),
                 .parts = 1};
    d.tile.items = d.layout.bands * d.tile.rows;
    return d;
}

static uint32_t packet_columns(const division *d)
{
    return d->is_packed ? 1 : d->tile.packet;
}

/* Changes `d` to packed tiles, if the rows have no gaps and are short enough. */
static bool divide_packed(awi_call *call, matrix in, matrix out, division *d)
{
    const uint32_t bytes = awi_size_of(in.items->type);
    if (!has_no_gaps(in) || !has_no_gaps(out))
        return false;
    const bool are_short = in.leading * bytes <= MAX_SHORT_ROW_BYTES;
    awi_tile tile = awi_choose_tile(
        call, are_short ? AWI_FAMILY_COLUMN_PACKED_SHORT : AWI_FAMILY_COLUMN_PACKED,
        (awi_demand){.item_bytes = bytes,
                     .local_per_item = bytes,
                     .local_per_warp = 2 * bytes * awi_facts_of(call)->info.lane_width,
                     .item_scalars = awi_scalar_count(in.items->type)});
    if (in.leading * FEW_BANDS >= tile.group_size)
        return false;
    layout l = d->layout;
    l.across = (uint32_t)in.leading;
    l.bands = tile.group_size / l.across;
    l.stripes = 1;
    tile.items = l.bands * (tile.rows * tile.packet + 1);
    *d = (division){l, tile, .is_packed = true, .folds = 1};
    return true;
}

/* Cuts each stripe into at most `most` parts of whole tiles. */
static void cut(division *d, uint64_t most)
{
    layout *const l = &d->layout;
    const uint64_t tiles = awi_tile_count(d->tile, l->rows), each = awi_divide_up(tiles, most);
    l->part_rows = each * d->tile.items;
    l->parts = (uint32_t)awi_divide_up(tiles, each);
}

/* Enough parts to fill the device, and to keep running sums that round short. */
static uint64_t parts_for_loops(const division *d, bool is_exact)
{
    const uint64_t tiles = awi_tile_count(d->tile, d->layout.rows);
    if (tiles < MIN_SHARED_TILES)
        return 1;
    awi_tile share = d->tile;
    share.max_groups =
        (uint32_t)awi_max(1, awi_min(share.max_groups / d->layout.stripes, tiles / MIN_PART_TILES));
    return is_exact ? share.max_groups : awi_rounding_chunk_count(share, d->layout.rows, 1);
}

static awi_program *program_of(awi_call *call, const char *file, const division *d, matrix in,
                               const awi_function *op)
{
    awi_program *const program = awi_program_new(call, file, d->tile);
    awi_range_slot(program, "in", in.items);
    awi_function_slot(program, "op", op, awi_operator_on(in.items->type));
    awi_range_slot(program, "column_count", awi_length(call, in.columns));
    awi_define(program, "COLUMNS_PACKET", packet_columns(d));
    awi_define(program, "COLUMNS_ARE_PACKED", d->is_packed);
    awi_define(program, "COLUMNS_ARE_NARROW", d->is_narrow);
    awi_define(program, "COLUMNS_FOLDS", d->folds);
    awi_define(program, "COLUMNS_HAVE_EDGE",
               packet_columns(d) > 1 && d->folds == 1 &&
                   (d->is_spread || in.columns->dynamic || in.columns->capacity % d->tile.packet));
    awi_define(program, "COLUMNS_SPACING", d->is_spread ? d->tile.group_size : 1);
    return program;
}

static awi_argument layout_argument(awi_call *call, layout l)
{
    layout *const kept = awi_host_memory(call, sizeof *kept);
    if (kept)
        *kept = l;
    return (awi_argument){sizeof l, kept};
}

static uint64_t group_count(const division *d)
{
    return (uint64_t)d->layout.stripes * d->layout.parts;
}

static division divide_for_reduce(awi_call *call, matrix in, const awi_function *op)
{
    return divide(call, AWI_FAMILY_COLUMN_REDUCE, in, in, !awi_commutes(op, in.items->type));
}

/* Of `sum`, `in` is not used. */
static void launch_reduce(awi_call *call, const division *d, matrix in, awi_reduction sum)
{
    awi_program *const program =
        program_of(call, "device/segments/column_reduce.cl", d, in, sum.op);
    awi_define(program, "SUMS_COMMUTE", awi_commutes(sum.op, in.items->type));
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    awi_result_slots(program, sum);
    if (d->folds > 1)
        awi_range_slot(program, "rows_left", awi_number(call, in.rows % d->folds));
    AWI_LAUNCH(program, "column_reduce", group_count(d), layout_argument(call, d->layout));
}

/* A matrix with a row of sums for each part. */
static matrix plan_part_sums(awi_call *call, division d, matrix in, const awi_function *op)
{
    d.layout.out_leading = in.columns->capacity;
    const matrix sums = {awi_scratch(call, in.items->type, d.layout.parts * d.layout.out_leading),
                         d.layout.parts, d.layout.out_leading, in.columns};
    launch_reduce(
        call, &d, in,
        (awi_reduction){.out = sums.items, .op = op, .init = sums.items, .init_is_fallback = true});
    return sums;
}

static void plan_reduce(awi_call *call, matrix in, awi_reduction sum)
{
    division d = divide_for_reduce(call, in, sum.op);
    cut(&d, parts_for_loops(&d, awi_is_exact(sum.op, in.items->type)));
    if (d.layout.parts > 1) {
        in = plan_part_sums(call, d, in, sum.op);
        d = divide_for_reduce(call, in, sum.op);
    }
    launch_reduce(call, &d, in, sum);
}

/* `above` may be NULL. */
static awi_program *scan_program(awi_call *call, const division *d, matrix in, matrix out,
                                 awi_scan scan, const awi_range *above)
{
    awi_program *const program = program_of(call, "device/segments/column_scan.cl", d, in, scan.op);
    awi_range_slot(program, "out", out.items);
    if (scan.init)
        awi_range_slot(program, "init", scan.init);
    if (above)
        awi_range_slot(program, "above", above);
    awi_define(program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_define(program, "COLUMNS_HAVE_ABOVE", above != NULL);
    awi_keep_resident(call, program, d->tile);
    return program;
}

static void launch_looping_scan(awi_call *call, const division *d, awi_program *program)
{
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    AWI_LAUNCH(program, "column_scan", group_count(d), layout_argument(call, d->layout),
               awi_arg_buffer(NULL), awi_arg_u32(0));
}

/* Returns false if the device cannot look back over such tiles. */
static bool plan_look_back(awi_call *call, division d, matrix in, matrix out, awi_scan scan)
{
    const uint32_t bytes = awi_size_of(in.items->type);
    if (!awi_is_single_pass(call, bytes))
        return false;
    if (!divide_packed(call, in, out, &d) && !d.is_misaligned)
        d = divide(call, AWI_FAMILY_COLUMN_LOOK_BACK, in, out, true);
    const uint32_t packet_bytes = packet_columns(&d) * bytes;
    if (!awi_is_single_pass(call, packet_bytes))
        return false;
    cut(&d, in.rows);
    awi_program *const program = scan_program(call, &d, in, out, scan, NULL);
    awi_define(program, "CARRY_IS_SINGLE_PASS", true);
    if (d.is_packed)
        awi_define(program, "COLUMNS_TILES_AHEAD", awi_facts_of(call)->info.compute_units / 2);
    /* Each level of the tree has a sixteenth of the nodes of the one below. */
    const uint64_t nodes = group_count(&d) + group_count(&d) / 15;
    const uint64_t band_bytes = d.layout.across * awi_round_up(packet_bytes, sizeof(uint64_t));
    const awi_tile_slots state = awi_take_tile_slots(call, nodes, band_bytes);
    AWI_LAUNCH(program, "column_scan", group_count(&d), layout_argument(call, d.layout),
               state.words, state.epoch);
    return true;
}

/* Of `scan`, `in` and `out` are not used. */
static void plan_scan(awi_call *call, matrix in, matrix out, awi_scan scan)
{
    division d = divide(call, AWI_FAMILY_COLUMN_SCAN, in, out, true);
    const uint64_t parts = parts_for_loops(&d, awi_is_exact(scan.op, in.items->type));
    if (parts > 1 && plan_look_back(call, d, in, out, scan))
        return;
    cut(&d, parts);
    matrix above = {0};
    if (d.layout.parts > 1) {
        above = plan_part_sums(call, d, in, scan.op);
        const division few = divide(call, AWI_FAMILY_COLUMN_SCAN, above, above, true);
        launch_looping_scan(
            call, &few, scan_program(call, &few, above, above, (awi_scan){.op = scan.op}, NULL));
    }
    launch_looping_scan(call, &d, scan_program(call, &d, in, out, scan, above.items));
}

/* The segments of `items`, as the columns of a matrix: the one that they are, or else one with no
 * gaps. */
static matrix matrix_of(awi_call *call, const awi_range *items, awi_even even, aw_type type)
{
    awi_lines lines = awi_even_lines(call, even, items);
    if (!lines.are_columns)
        lines = (awi_lines){even.each->capacity, even.length, even.each->capacity, true};
    const awi_range *const stored = awi_as_stored(call, awi_even_span(call, even, items), lines);
    return (matrix){awi_convert(call, stored, type), even.length, lines.leading, even.each,
                    2 * awi_size_of(items->type) <= awi_size_of(type)};
}

bool awi_plan_column_reduce(awi_call *call, awi_reduction sum, awi_even even)
{
    const aw_type type = sum.out->type;
    if (!awi_even_lines(call, even, sum.in).are_columns || awi_size_of(type) > MAX_ITEM_BYTES)
        return false;
    plan_reduce(call, matrix_of(call, sum.in, even, type), sum);
    return true;
}

static bool is_packed(matrix m)
{
    return awi_is_contiguous(m.items) && has_no_gaps(m);
}

/* A packed matrix as a range of its rows, which are of `type`. */
static const awi_range *rows_of(awi_call *call, matrix m, aw_type type)
{
    awi_range rows = *m.items;
    rows.type = type;
    rows.step = awi_size_of(type);
    rows.capacity = m.rows;
    return awi_keep_range(call, rows);
}

/* A built-in operator works on each member of an item, so a few packed columns are one plain scan
 * of their rows. Returns whether these are. */
static bool plan_if_few_columns(awi_call *call, matrix in, matrix out, awi_scan scan)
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
    if (!has_columns || awi_size_of(type) > MAX_ITEM_BYTES)
        return false;
    const matrix in = matrix_of(call, scan.in, even, type);
    const matrix out = matrix_of(call, scan.out, even, type);
    if (!plan_if_few_columns(call, in, out, scan))
        plan_scan(call, in, out, scan);
    return true;
}
