/* Lays patches of a matrix out in local memory. */
#include "primitives/segments/patch.h"

#include "expr/known.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum {
    LINE_PACKETS = 8, /* As in patch.cl. */
    /* Edges are stored apart from the rest, which pays only in rows of so many bytes. A run that is
     * as long is worth a bulk store. */
    LONG_RUN_BYTES = 256,
    FEWEST_ITEMS_WITH_EDGES = 16,
    FEWEST_PACKETS = 2 /* For each work-item. */
};

/* Shortens the packet until it divides `multiples`. A tile keeps its size. */
static void narrow_packet(awi_patches *p, uint64_t multiples)
{
    multiples |= p->tile.packet;
    const uint32_t packet = (uint32_t)(multiples & -multiples);
    p->tile.rows *= p->tile.packet / packet;
    p->tile.packet = packet;
}

/* The patches lie in packets as `model` does. */
static awi_patches new_patches(awi_call *call, awi_scan scan, aw_type sum, uint64_t in_leading,
                               awi_even_rows model)
{
    const uint32_t bytes = awi_size_of(scan.in->type);
    const uint32_t own_sums = (uint32_t)awi_max(1, AWI_BANK_BYTES / bytes); /* A work-item's. */
    const awi_demand demand = {
        .item_bytes = bytes,
        .local_per_item = bytes,
        .local_per_warp = own_sums * awi_size_of(sum) * awi_facts_of(call)->info.lane_width,
        .local_fixed = LINE_PACKETS * (uint32_t)awi_max(bytes, AWI_WIDEST_WORD),
        .max_packet = (uint32_t)awi_max(1, AWI_WIDEST_WORD / bytes),
        .item_scalars = awi_scalar_count(sum)};
    awi_patches p = {scan,
                     sum,
                     awi_choose_tile(call, AWI_FAMILY_MATRIX_PATCH, demand),
                     {in_leading, model.leading, (uint32_t)model.leading},
                     bytes,
                     .is_one_run = true,
                     .has_long_runs = true};
    narrow_packet(&p, in_leading - model.leading);
    if (awi_is_contiguous(model.items))
        p.layout.head = (uint32_t)(-(awi_address_of(model.items) / bytes) %
                                   ((uint64_t)LINE_PACKETS * p.tile.packet));
    return p;
}

awi_patches awi_patches_to_read(awi_call *call, awi_even_rows in, aw_type sum)
{
    return new_patches(call, (awi_scan){in.items}, sum, in.leading, in);
}

awi_patches awi_patches_to_scan(awi_call *call, awi_even_rows in, awi_even_rows out, awi_scan scan)
{
    /* Short floats wait in local memory as they are stored. */
    const aw_type sum = out.items->type, stored = awi_unconverted(out.items)->type;
    if (sum == AW_F32 && awi_is_float(stored) && awi_size_of(stored) < sizeof(float) &&
        awi_unconverted(in.items)->type == stored) {
        in.items = awi_unconverted(in.items);
        out.items = awi_unconverted(out.items);
    }
    scan.in = in.items;
    scan.out = out.items;
    return new_patches(call, scan, sum, in.leading, out);
}

void awi_cut_into_runs(awi_patches *p, uint64_t columns, uint32_t width)
{
    const uint64_t leading = p->layout.out_leading;
    const uint64_t starts = leading | p->layout.head | (width < columns ? width : 0);
    const bool keeps_words = (starts | columns) * p->cell_bytes % AWI_BANK_BYTES == 0;
    if (p->scan.out && (columns < FEWEST_ITEMS_WITH_EDGES ||
                        (columns * p->cell_bytes < LONG_RUN_BYTES && keeps_words)))
        narrow_packet(p, starts | columns);
    p->is_one_run = false;
    p->has_long_runs = p->scan.out && width * p->cell_bytes >= LONG_RUN_BYTES;
    const uint32_t packet = p->tile.packet;
    p->has_wide_edges = p->scan.out && (starts | columns) % packet &&
                        2 * packet * p->cell_bytes == AWI_SECTOR_BYTES;
    /* No packet has cells of two runs. For bulk stores and wide edges, sectors lie as in the
     * matrix. */
    const uint32_t least = width + (starts % packet ? packet - 1 : 0);
    const uint32_t period = packet << (p->has_wide_edges || (p->has_long_runs && packet > 1));
    p->layout.stride = least + (uint32_t)((leading - least) % period);
}

bool awi_rows_start_at(const awi_patches *p, uint32_t bytes)
{
    return (p->layout.out_leading | p->layout.head) * p->cell_bytes % bytes == 0;
}

uint32_t awi_patch_size(const awi_patches *p, uint64_t total)
{
    const uint64_t fewest = (uint64_t)p->tile.group_size * FEWEST_PACKETS *
                            awi_divide_up(AWI_WIDEST_WORD, p->cell_bytes);
    /* A last wave of work-groups takes as long as the others, full or not. */
    const uint64_t patches = awi_round_up(awi_tile_count(p->tile, total), p->tile.max_groups);
    return (uint32_t)awi_min(awi_max(awi_divide_up(total, patches), fewest), p->tile.items);
}

static void converter_slot(awi_call *call, awi_program *program, const char *name, aw_type to,
                           aw_type from)
{
    if (to != from)
        awi_function_slot(program, name, awi_expr(call, "a"), (awi_signature){to, 1, {from}});
}

void awi_patch_slots(awi_call *call, awi_program *program, const awi_patches *p)
{
    const aw_type cell = p->scan.in->type, sum = awi_same_type(cell, p->sum) ? cell : p->sum;
    awi_start_packets_at(program, p->layout.head % p->tile.packet);
    awi_range_slot(program, "in", p->scan.in);
    converter_slot(call, program, "widen", sum, cell);
    awi_define(program, "PATCH_WIDENS", cell != sum);
    awi_define(program, "PATCH_IS_ONE_RUN", p->is_one_run);
    awi_define(program, "PATCH_SECTOR", p->tile.packet << p->has_wide_edges);
    awi_keep_resident(call, program, p->tile);
    if (!p->scan.out)
        return;
    awi_range_slot(program, "out", p->scan.out);
    converter_slot(call, program, "narrow", cell, sum);
    awi_define(program, "PATCH_HAS_LONG_RUNS", p->has_long_runs);
    if (p->scan.init)
        awi_range_slot(program, "init", p->scan.init);
    awi_define(program, "SCAN_HAS_INIT", p->scan.init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", p->scan.exclusive);
}

awi_program *awi_whole_rows_program(awi_call *call, const char *file, const awi_patches *p,
                                    const awi_function *op, const awi_range *rows)
{
    awi_program *const program = awi_program_new(call, file, p->tile);
    awi_patch_slots(call, program, p);
    awi_function_slot(program, "op", op, awi_operator_on(p->sum));
    awi_range_slot(program, "row_count", awi_length(call, rows));
    awi_define_type(program, "carry_t", p->sum);
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    return program;
}

uint32_t awi_odd_share(const awi_patches *p, uint64_t cells, uint64_t takers, uint32_t word_bytes)
{
    const uint64_t word = awi_divide_up(word_bytes, p->cell_bytes);
    return (uint32_t)((awi_divide_up(cells, takers * word) | 1) * word);
}
