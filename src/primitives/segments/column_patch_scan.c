/* Scans down columns in one pass; see cl/device/segments/column_patch_scan.cl. */
#include "primitives/segments/column_patch_scan.h"

#include "primitives/engine/chain.h"
#include "support/numbers.h"

enum {
    BANKS = 32,
    /* Narrow stripes have tall patches, and so less to pass down. But a sector that two of them
     * share is slow to store, so rows that do not start at one get wider stripes. */
    STRIPE_BYTES = 128,
    MISALIGNED_STRIPE_BYTES = 512,
    WIDE_ROW_BYTES = 8192, /* From which stripes are twice as wide. */
    /* With fewer bands than this, each has too many nodes to read for the look-back to lag. */
    MANY_BANDS = 4,
    /* As in column_look_back.cl. */
    RADIX = 16,
    NODE_ALIGNMENT = 4
};

typedef struct plan {
    awi_patches patches;
    const awi_range *columns; /* Its length is their number. */
    awi_column_layout layout;
    uint32_t packet; /* A work-item's columns. */
    bool are_rows;
} plan;

/* A work-item takes as many short items as fill a bank. If those are not aligned it takes fewer,
 * unless a row would then be wider than the work-group. */
static uint32_t choose_packet(const awi_patches *p, uint64_t columns)
{
    const uint64_t most =
        awi_min(awi_floor_power_of_two(AWI_BANK_BYTES / p->cell_bytes), p->tile.packet);
    const uint64_t multiples = most | p->layout.out_leading | p->layout.head;
    const uint64_t aligned = multiples & -multiples;
    return (uint32_t)(columns <= aligned * p->tile.group_size ? aligned : most);
}

/* The columns of a stripe. */
static uint32_t choose_width(const plan *p, uint64_t rows, bool has_gaps)
{
    const awi_patches *const patches = &p->patches;
    const uint64_t bytes = patches->cell_bytes, columns = p->columns->capacity;
    const uint64_t most = (uint64_t)patches->tile.group_size * p->packet;
    const bool is_aligned = awi_rows_start_at(patches, AWI_SECTOR_BYTES);
    const uint64_t wanted = (uint64_t)(is_aligned ? STRIPE_BYTES : MISALIGNED_STRIPE_BYTES)
                            << (columns * bytes >= WIDE_ROW_BYTES);
    if (!has_gaps && columns <= most && (!is_aligned || columns * bytes < 2 * wanted))
        return (uint32_t)columns;
    /* The matrix may have too few rows for so tall a patch. */
    const uint64_t filling = awi_floor_power_of_two(patches->tile.items / rows);
    const uint64_t width = awi_min(awi_max(wanted / bytes, filling), most);
    const uint64_t grain = awi_max(
        p->packet, awi_floor_power_of_two(awi_min(awi_max(1, AWI_SECTOR_BYTES / bytes), most)));
    const uint64_t stripes = awi_divide_up(columns, awi_max(width - width % grain, grain));
    return (uint32_t)awi_min(awi_round_up(awi_divide_up(columns, stripes), grain), columns);
}

/* How many of the first warp's words share a bank with an earlier one, if bands have `rows`. */
static uint32_t count_conflicts(const plan *p, uint32_t rows)
{
    const uint32_t packet_bytes = p->packet * p->patches.cell_bytes;
    const uint32_t band_bytes = rows * p->patches.layout.stride * p->patches.cell_bytes;
    uint32_t lanes = BANKS * AWI_BANK_BYTES / (uint32_t)awi_max(packet_bytes, AWI_BANK_BYTES);
    uint32_t used = 0, conflicts = 0;
    for (uint32_t start = 0; lanes; start += band_bytes) {
        const uint32_t own = (uint32_t)awi_min(lanes, p->layout.across);
        for (uint32_t word = start / AWI_BANK_BYTES;
             word * AWI_BANK_BYTES < start + own * packet_bytes; word++) {
            conflicts += used >> word % BANKS & 1;
            used |= 1U << word % BANKS;
        }
        lanes -= own;
    }
    return conflicts;
}

/* A band should have `wanted` rows. To keep out of the next one's banks it may have up to a quarter
 * more, if there is `room`, or else as many fewer. */
static uint32_t choose_band_rows(const plan *p, uint32_t wanted, uint32_t room)
{
    uint32_t best = wanted, fewest = UINT32_MAX;
    for (uint32_t k = 0, spare = wanted / 4 + 1; fewest && k < 2 * spare - 1; k++) {
        const uint32_t rows = k < spare ? wanted + k : wanted + spare - 1 - k;
        const uint32_t conflicts = rows <= room ? count_conflicts(p, rows) : UINT32_MAX;
        if (conflicts < fewest) {
            best = rows;
            fewest = conflicts;
        }
    }
    return best;
}

/* Cuts the stripes, each `across` work-items wide, into parts of equal patches. */
static void cut_into_patches(plan *p, uint64_t rows, uint32_t across)
{
    awi_patches *const patches = &p->patches;
    awi_column_layout *const l = &p->layout;
    const uint32_t stride = patches->layout.stride;
    *l = (awi_column_layout){.rows = rows, .across = across};
    l->stripes = (uint32_t)awi_divide_up(p->columns->capacity, (uint64_t)across * p->packet);
    const uint64_t most = awi_max(1, awi_patch_size(patches, rows * l->stripes * stride) / stride);
    const uint64_t height = awi_divide_up(rows, awi_divide_up(rows, most));
    l->bands = (uint32_t)awi_min(patches->tile.group_size / across, height);
    const uint32_t room = (uint32_t)awi_max(1, patches->tile.items / stride / l->bands);
    patches->layout.each =
        choose_band_rows(p, (uint32_t)awi_min(awi_divide_up(height, l->bands), room), room);
    l->part_rows = (uint64_t)l->bands * patches->layout.each;
    l->parts = (uint32_t)awi_divide_up(rows, l->part_rows);
}

static void launch(awi_call *call, plan *p)
{
    const awi_patches *const patches = &p->patches;
    const awi_column_layout l = p->layout;
    awi_program *const program =
        awi_program_new(call, "device/segments/column_patch_scan.cl", patches->tile);
    awi_patch_slots(call, program, patches);
    awi_column_slots(program, patches->scan.op, patches->sum, p->packet);
    awi_range_slot(program, "column_count", awi_length(call, p->columns));
    awi_define(program, "CARRY_IS_SINGLE_PASS", true);
    awi_define(program, "COLUMNS_SPACING", 1);
    awi_define(program, "COLUMNS_ARE_ROWS", p->are_rows);
    awi_define(program, "COLUMNS_ARE_WORDS",
               patches->tile.packet >= p->packet &&
                   awi_rows_start_at(patches, p->packet * patches->cell_bytes));
    awi_define(program, "COLUMNS_HAVE_EDGE",
               p->packet > 1 && (p->columns->dynamic || p->columns->capacity % p->packet));
    awi_define(program, "COLUMNS_LAG", l.bands >= MANY_BANDS);
    awi_define(program, "COLUMNS_TILES_AHEAD", awi_facts_of(call)->info.compute_units / 2);

    const uint64_t tiles = (uint64_t)l.stripes * l.parts;
    const uint64_t nodes = tiles + tiles / (RADIX - 1);
    const uint64_t packet_bytes = (uint64_t)p->packet * awi_size_of(patches->sum);
    /* A slot holds one word of a packet, or whole pairs of them. */
    const uint64_t slot_bytes = packet_bytes > sizeof(uint32_t)
                                    ? awi_round_up(packet_bytes, sizeof(uint64_t))
                                    : sizeof(uint32_t);
    const awi_tile_slots state =
        awi_take_tile_slots(call, nodes, awi_round_up(l.across, NODE_ALIGNMENT) * slot_bytes);
    AWI_LAUNCH(program, "column_patch_scan", tiles, AWI_ARG_COPY(call, l),
               AWI_ARG_COPY(call, patches->layout), state.words, state.epoch);
}

void awi_plan_column_patch_scan(awi_call *call, awi_patches patches, uint64_t rows,
                                const awi_range *columns)
{
    const uint64_t count = columns->capacity, leading = patches.layout.in_leading;
    const bool has_gaps = columns->dynamic || awi_max(leading, patches.layout.out_leading) > count;
    plan p = {patches, columns, .packet = choose_packet(&patches, count)};
    const uint32_t width = choose_width(&p, rows, has_gaps);
    if (has_gaps || width < count)
        awi_cut_into_runs(&p.patches, count, width);
    cut_into_patches(&p, rows, (uint32_t)awi_divide_up(width, p.packet));
    /* Rows with little between them are prefetched, if a stripe has several patches under way. */
    if (leading - count <= count / 8 && 4 * p.layout.stripes < patches.tile.max_groups)
        p.patches.layout.ahead = (uint32_t)(p.layout.part_rows * leading / p.layout.stripes);
    launch(call, &p);
}

void awi_plan_long_row_scan(awi_call *call, awi_patches patches, uint64_t length,
                            const awi_range *rows)
{
    plan p = {patches, rows, .packet = 1, .are_rows = true};
    p.patches.layout.stride = 1;
    cut_into_patches(&p, length, 1);
    if (rows->capacity == 1)
        p.patches.layout.ahead = (uint32_t)p.layout.part_rows;
    launch(call, &p);
}
