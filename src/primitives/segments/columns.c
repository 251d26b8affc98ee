/* Lays work-groups over a matrix. */
#include "primitives/segments/columns.h"

#include "expr/known.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum {
    LINE_BYTES = 128,
    SECTOR_BYTES = 32,
    /* Stripes are a line wide, and twice that in rows of this many bytes. They double again each
     * time that rows are so much longer. */
    WIDE_ROW_BYTES = 2048,
    WIDER_ROW_FACTOR = 12,
    MAX_ROWS = 32,
    MAX_SPREAD_ROWS = 16,
    /* The last packet of a row is accessed item by item, which pays only beside this many. */
    MIN_WHOLE_PACKETS = 8,
    /* A last launch has a work-group a stripe, so it folds only so few packets into one. */
    MAX_LAST_PACKETS = 16,
    /* Rows that are folded into several stripes take a second launch, which so many repay. */
    MIN_FOLDED_ROWS = 64,
    /* Fewer tiles than this take less time than a second launch. */
    MIN_SHARED_TILES = 8,
    MIN_PART_TILES = 2
};

/* The columns of a row that is `folds` of the matrix's. One alone takes only a little of its gap.
 */
static uint64_t folded_columns(awi_columns m, uint64_t folds, uint64_t packet)
{
    return folds > 1 ? m.leading * folds : awi_round_up(m.columns->capacity, packet);
}

/* The fewest rows that together are whole packets, or 0 if the matrix is better not folded. */
static uint32_t choose_folds(const awi_division *d, awi_columns in, bool is_last)
{
    const uint64_t columns = in.columns->capacity, gap = in.leading - columns;
    const uint64_t packet = d->tile.packet;
    const uint64_t folds = packet / awi_greatest_common_divisor(in.leading, packet);
    const bool is_dense =
        !gap || (in.is_memory && (folds == 1 || gap * d->item_bytes < SECTOR_BYTES));
    if (!is_dense || in.columns->dynamic || awi_misplacement_of(in.items) % packet)
        return 0;
    const uint64_t packets = folded_columns(in, folds, packet) / packet;
    /* One row that is whole packets only with its gap is folded too, unless its edge costs little.
     */
    const bool has_cheap_edge = packets > MIN_WHOLE_PACKETS && d->item_bytes >= sizeof(uint32_t);
    const bool gains = folds > 1 || (columns % packet && !has_cheap_edge);
    const bool is_one_stripe =
        packets <= d->tile.group_size && (!is_last || packets <= MAX_LAST_PACKETS);
    const bool is_tall =
        is_one_stripe ? in.rows > folds : !is_last && in.rows >= MIN_FOLDED_ROWS * folds;
    return gains && is_tall ? (uint32_t)folds : 0;
}

/* `m` as `d` folds it. That leaves out the last few rows, whose gap may not be there to read. */
static awi_columns folded(awi_call *call, awi_columns m, const awi_division *d)
{
    return (awi_columns){
        m.items, (m.rows - 1) / d->folds, m.leading * d->folds,
        awi_counting(call, AW_U64, 0, folded_columns(m, d->folds, d->tile.packet))};
}

/* Rows that are not aligned get narrower packets, and make up for that with more rows. If the
 * matrix has too few for that, packets are spread. */
static void fit_packet(const awi_call *call, awi_division *d, awi_columns in, awi_columns out)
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
    d->is_spread = multiples % whole && tile->group_size > 1 && in.rows <= MAX_SPREAD_ROWS &&
                   columns >= tile->group_size * whole;
    if (d->is_spread)
        return;
    tile->packet = (uint32_t)(multiples & -multiples);
    tile->rows =
        (uint32_t)awi_max(tile->rows, awi_min(tile->rows * whole / tile->packet, MAX_ROWS));
}

/* The work-items in a band. Wide stripes use memory better, and share fewer of its sectors with
 * their neighbours. Narrow ones have tall tiles, and so less to pass down. */
static uint64_t choose_across(const awi_division *d, awi_columns in)
{
    const uint64_t bytes = d->item_bytes, columns = in.columns->capacity;
    const uint64_t group = d->tile.group_size, packets = awi_divide_up(columns, d->tile.packet);
    uint64_t across = awi_floor_power_of_two(LINE_BYTES / (d->tile.packet * bytes));
    for (uint64_t wide = WIDE_ROW_BYTES; wide <= columns * bytes; wide *= WIDER_ROW_FACTOR)
        across *= 2;
    /* A matrix may have too few rows for so many bands. */
    while (across < group && group / (2 * across) * d->tile.rows >= in.rows)
        across *= 2;
    if (packets < 2 * across || (d->folds && packets <= group))
        across = packets;
    return awi_max(1, d->is_spread ? group : awi_min(across, group));
}

awi_division awi_divide_columns(awi_call *call, awi_family family, awi_columns in, awi_columns out,
                                awi_column_order order)
{
    const bool keeps_order = order == AWI_IN_ORDER;
    const uint32_t bytes = awi_size_of(in.items->type);
    awi_division d = {.is_narrow = keeps_order && in.columns->capacity * bytes < LINE_BYTES &&
                                   awi_facts_of(call)->info.path != AW_PATH_SERIAL};
    /* Items that are narrower than their sums get longer packets, to keep as much in flight. */
    const bool has_long_packets = in.is_widened && (!keeps_order || bytes <= sizeof(uint32_t));
    d.item_bytes = has_long_packets && !d.is_narrow ? bytes / 2 : bytes;
    d.tile = awi_choose_tile(call, family,
                             (awi_demand){.item_bytes = d.item_bytes,
                                          .local_per_item = d.is_narrow ? bytes : 0,
                                          .local_per_packet_item = (d.is_narrow + 1U) * bytes,
                                          .item_scalars = awi_scalar_count(in.items->type)});
    d.folds = keeps_order ? 0 : choose_folds(&d, in, order == AWI_IN_ANY_ORDER_LAST);
    if (d.folds)
        in = out = folded(call, in, &d);
    fit_packet(call, &d, in, out);
    const uint64_t packets = awi_divide_up(in.columns->capacity, d.tile.packet);
    const uint64_t group = d.tile.group_size, across = choose_across(&d, in);
    d.layout = (awi_column_layout){
        .rows = in.rows,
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

void awi_cut_stripes(awi_division *d, uint64_t most)
{
    awi_column_layout *const l = &d->layout;
    const uint64_t tiles = awi_tile_count(d->tile, l->rows), each = awi_divide_up(tiles, most);
    l->part_rows = each * d->tile.items;
    l->parts = (uint32_t)awi_divide_up(tiles, each);
}

uint64_t awi_parts_for_loops(const awi_division *d, bool is_exact)
{
    const uint64_t tiles = awi_tile_count(d->tile, d->layout.rows);
    if (tiles < MIN_SHARED_TILES)
        return 1;
    awi_tile share = d->tile;
    share.max_groups =
        (uint32_t)awi_max(1, awi_min(share.max_groups / d->layout.stripes, tiles / MIN_PART_TILES));
    return is_exact ? share.max_groups : awi_rounding_chunk_count(share, d->layout.rows, 1);
}

void awi_column_slots(awi_program *program, const awi_function *op, aw_type sum, uint32_t packet)
{
    awi_function_slot(program, "op", op, awi_operator_on(sum));
    awi_define_type(program, "columns_item", sum);
    awi_define(program, "COLUMNS_PACKET", packet);
}

awi_program *awi_columns_program(awi_call *call, const char *file, const awi_division *d,
                                 awi_columns in, const awi_function *op)
{
    awi_program *const program = awi_program_new(call, file, d->tile);
    awi_range_slot(program, "in", in.items);
    awi_column_slots(program, op, in.items->type, d->tile.packet);
    awi_range_slot(program, "column_count",
                   d->folds ? awi_number(call, folded_columns(in, d->folds, d->tile.packet))
                            : awi_length(call, in.columns));
    awi_define(program, "COLUMNS_ARE_NARROW", d->is_narrow);
    awi_define(program, "COLUMNS_HAVE_EDGE",
               d->tile.packet > 1 && !d->folds &&
                   (d->is_spread || in.columns->dynamic || in.columns->capacity % d->tile.packet));
    awi_define(program, "COLUMNS_SPACING", d->is_spread ? d->tile.group_size : 1);
    return program;
}

awi_columns awi_columns_of(awi_call *call, const awi_range *items, awi_even even, aw_type type)
{
    awi_lines lines = awi_even_lines(call, even, items);
    if (!lines.are_columns)
        lines = (awi_lines){even.each->capacity, even.length, even.each->capacity, true};
    const awi_range *const stored = awi_as_stored(call, awi_even_span(call, even, items), lines);
    return (awi_columns){awi_convert(call, stored, type),
                         even.length,
                         lines.leading,
                         even.each,
                         2 * awi_size_of(items->type) <= awi_size_of(type),
                         awi_is_contiguous(stored)};
}
