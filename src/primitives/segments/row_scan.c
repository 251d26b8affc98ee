/* Gives each row of a matrix a team of lanes; see cl/device/segments/row_scan.cl. */
#include "primitives/segments/matrix.h"

#include "expr/known.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum {
    MAX_ITEM_BYTES = 16,
    /* A team's accesses fill at least a cache sector. */
    MIN_ROUND_BYTES = 32,
    /* A row's rounds are summed in sequence, so more would let rounding errors build up. */
    MAX_ROUNDS = 2048,
    MAX_STEP_ROUNDS = 16,
    /* Longer rows are better shared among teams, unless there are enough to fill the device. */
    MAX_STEPS_ALONE = 8
};

/* The kernel's `row_scan_layout`. */
typedef struct layout {
    uint64_t in_leading, out_leading;
    uint32_t packets, team_bits;
} layout;

/* Items in rows that start `leading` apart. */
typedef struct matrix {
    const awi_range *items;
    uint64_t leading;
} matrix;

static matrix matrix_of(awi_call *call, const awi_range *items, awi_even even)
{
    const awi_lines lines = awi_even_lines(call, even, items);
    items = awi_even_span(call, even, items);
    return lines.count && !lines.are_columns
               ? (matrix){awi_as_stored(call, items, lines), lines.leading}
               : (matrix){items, even.length};
}

/* Packets are as long as keeps them aligned in every row, and narrower ones get more rounds. */
static awi_tile choose_tile(awi_call *call, aw_type type, uint64_t multiples)
{
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_ROW_SCAN,
        (awi_demand){.item_bytes = awi_size_of(type), .item_scalars = awi_scalar_count(type)});
    multiples |= tile.packet;
    const uint32_t packet = (uint32_t)(multiples & -multiples);
    /* With plain lanes, each round costs barriers. */
    if (awi_facts_of(call)->info.backend != AW_BACKEND_PLAIN)
        tile.rows = (uint32_t)awi_max(tile.rows,
                                      awi_min(tile.rows * tile.packet / packet, MAX_STEP_ROUNDS));
    tile.packet = packet;
    return tile;
}

/* The narrowest team that takes a row in one step, as it has the fewest sums to exchange. */
static uint32_t choose_team(const awi_call *call, awi_tile tile, uint64_t packets, aw_type type)
{
    uint32_t team = 1;
    while (team < awi_facts_of(call)->info.lane_width &&
           ((uint64_t)team * tile.rows < packets ||
            team * tile.packet * awi_size_of(type) < MIN_ROUND_BYTES))
        team *= 2;
    return team;
}

bool awi_plan_row_scan(awi_call *call, awi_scan scan, awi_even even)
{
    const aw_type type = scan.out->type;
    const matrix in = matrix_of(call, scan.in, even), out = matrix_of(call, scan.out, even);
    if (!awi_ok(call) || awi_max(in.leading, out.leading) == even.length ||
        awi_size_of(type) > MAX_ITEM_BYTES || awi_facts_of(call)->info.path == AW_PATH_SERIAL)
        return false;
    const awi_tile tile = choose_tile(call, type,
                                      even.length | in.leading | awi_misplacement_of(in.items) |
                                          out.leading | awi_misplacement_of(out.items));
    const uint64_t packets = even.length / tile.packet;
    const uint32_t team = choose_team(call, tile, packets, type);
    const uint64_t groups = awi_divide_up(even.each->capacity * team, tile.group_size);
    const uint64_t most_rounds =
        4 * groups >= tile.max_groups ? MAX_ROUNDS : MAX_STEPS_ALONE * tile.rows;
    /* A step takes as long however empty it is. */
    const bool is_too_short = 2 * packets < (uint64_t)team * tile.rows;
    layout *const kept = awi_host_memory(call, sizeof *kept);
    if (!kept || is_too_short || packets > team * most_rounds)
        return false;
    *kept = (layout){in.leading, out.leading, (uint32_t)packets, awi_bit_width(team) - 1};

    awi_program *const program = awi_program_new(call, "device/segments/row_scan.cl", tile);
    awi_range_slot(program, "in", awi_convert(call, in.items, type));
    awi_range_slot(program, "out", out.items);
    awi_function_slot(program, "op", scan.op, awi_operator_on(type));
    awi_range_slot(program, "row_count", awi_length(call, even.each));
    if (scan.init)
        awi_range_slot(program, "init", scan.init);
    awi_define(program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_define(program, "CARRY_IS_SINGLE_PASS", false);
    awi_keep_resident(call, program, tile);
    AWI_LAUNCH(program, "row_scan", groups, ((awi_argument){sizeof *kept, kept}));
    return true;
}
