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

awi_patches awi_patches_of(awi_call *call, awi_scan scan, uint64_t in_leading, uint64_t out_leading)
{
    awi_patches p = {scan, scan.out->type,
                     .layout = {in_leading, out_leading, (uint32_t)out_leading}, .is_one_run = true,
                     .has_long_runs = true};
    const awi_range *const in = awi_unconverted(scan.in), *const out = awi_unconverted(scan.out);
    if (p.sum == AW_F32 && in->type == out->type && awi_is_float(in->type) &&
        awi_size_of(in->type) < sizeof(float)) {
        p.scan.in = in;
        p.scan.out = out;
    }
    const uint32_t bytes = p.cell_bytes = awi_size_of(p.scan.out->type);
    const uint32_t sum_bytes =
        awi_size_of(p.sum) * (uint32_t)awi_max(1, AWI_BANK_BYTES / bytes); /* A work-item's. */
    p.tile = awi_choose_tile(
        call, AWI_FAMILY_MATRIX_SCAN,
        (awi_demand){.item_bytes = bytes,
                     .local_per_item = bytes,
                     .local_per_warp = sum_bytes * awi_facts_of(call)->info.lane_width,
                     .local_fixed = LINE_PACKETS * (uint32_t)awi_max(bytes, AWI_WIDEST_WORD),
                     .item_scalars = awi_scalar_count(p.sum)});
    narrow_packet(&p, in_leading - out_leading);
    if (awi_is_contiguous(p.scan.out))
        p.layout.head = (uint32_t)(-(awi_address_of(p.scan.out) / bytes) %
                                   ((uint64_t)LINE_PACKETS * p.tile.packet));
    return p;
}

void awi_cut_into_runs(awi_patches *p, uint64_t columns, uint32_t width)
{
    const uint64_t leading = p->layout.out_leading;
    const uint64_t starts = leading | p->layout.head | (width < columns ? width : 0);
    const bool keeps_words = (starts | columns) * p->cell_bytes % AWI_BANK_BYTES == 0;
    if (columns < FEWEST_ITEMS_WITH_EDGES ||
        (columns * p->cell_bytes < LONG_RUN_BYTES && keeps_words))
        narrow_packet(p, starts | columns);
    p->is_one_run = false;
    p->has_long_runs = width * p->cell_bytes >= LONG_RUN_BYTES;
    /* No packet has cells of two runs. A bulk store is faster if sectors lie as in the matrix. */
    const uint32_t packet = p->tile.packet, least = width + (starts % packet ? packet - 1 : 0);
    const uint32_t period = p->has_long_runs && packet > 1 ? 2 * packet : packet;
    p->layout.stride = least + (uint32_t)((leading - least) % period);
}

uint32_t awi_patch_size(const awi_patches *p, uint64_t total)
{
    const uint64_t fewest = (uint64_t)p->tile.group_size * FEWEST_PACKETS *
                            awi_divide_up(AWI_WIDEST_WORD, p->cell_bytes);
    return (uint32_t)awi_min(awi_max(awi_divide_up(total, p->tile.max_groups), fewest),
                             p->tile.items);
}

void awi_patch_slots(awi_call *call, awi_program *program, const awi_patches *p)
{
    const aw_type cell = p->scan.out->type;
    awi_start_packets_at(program, p->layout.head % p->tile.packet);
    awi_range_slot(program, "in", p->scan.in);
    awi_range_slot(program, "out", p->scan.out);
    if (cell != p->sum) {
        const awi_function *const same = awi_expr(call, "a");
        awi_function_slot(program, "widen", same, (awi_signature){p->sum, 1, {cell}});
        awi_function_slot(program, "narrow", same, (awi_signature){cell, 1, {p->sum}});
    }
    if (p->scan.init)
        awi_range_slot(program, "init", p->scan.init);
    awi_define(program, "SCAN_HAS_INIT", p->scan.init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", p->scan.exclusive);
    awi_define(program, "PATCH_WIDENS", cell != p->sum);
    awi_define(program, "PATCH_IS_ONE_RUN", p->is_one_run);
    awi_define(program, "PATCH_HAS_LONG_RUNS", p->has_long_runs);
    awi_keep_resident(call, program, p->tile);
}
