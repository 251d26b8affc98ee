/* Top-k of long rows for a small k. A work-group finds the first k of each piece of a row, and one
 * then chooses among those finalists; see cl/device/top/sieve.cl and pieces.cl. */
#include "primitives/top/plan.h"

#include "expr/grid.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "support/numbers.h"

enum {
    /* A sieve pays if it reads no more than this part of the keys again: for rows that are too few
     * to fill the device, and for more. */
    REREAD_OF_FEW = 4,
    REREAD_OF_MANY = 16,
    MAX_PACKET = 16,
    /* Past so many waves of pieces, a second launch hardly counts, and spares the tile state. */
    MAX_FINISHING_WAVES = 2,
    /* The finalists of so few pieces are ranked faster by bisecting each piece's. */
    MAX_BISECTED_PIECES = 8,
    /* Keys that search are so slow to read that their finalists may fill this many pools. */
    MAX_SEARCHED_POOLS = 16,
    SEARCHING_POOL_ROWS = 2
};

typedef struct cutting {
    uint64_t pieces, length;
} cutting;

static const awi_range *take_finalists(awi_call *call, const awi_top *top, cutting cut)
{
    return awi_scratch(call, awi_top_entry_type(call, top),
                       awi_top_rows(top) * cut.pieces * top->k);
}

static void launch_pieces(awi_program *program, const awi_top *top, uint64_t groups, cutting cut,
                          const awi_range *finalists)
{
    AWI_LAUNCH(program, "top_pieces", groups, awi_arg_u64(top->row_length),
               awi_arg_u32((uint32_t)top->k), awi_arg_u32(top->sorts),
               awi_arg_u32((uint32_t)cut.pieces), awi_arg_u64(cut.length),
               awi_arg_scratch(finalists));
}

static void plan_final(awi_call *call, const awi_top *top, awi_top_team team, cutting cut,
                       const awi_range *finalists)
{
    awi_program *const program = awi_top_pool_program(call, top, "device/top/pieces.cl", team);
    awi_top_result_slots(call, top, program);
    launch_pieces(program, top, awi_top_rows(top), cut, finalists);
}

void awi_plan_top_pieces(awi_call *call, const awi_top *top, awi_top_team team, uint64_t pieces)
{
    const cutting cut = {
        pieces, awi_round_up(awi_divide_up(awi_longest_row(top), pieces), team.tile.group_size)};
    const awi_range *const finalists = take_finalists(call, top, cut);
    awi_program *const program = awi_top_pool_program(call, top, "device/top/pieces.cl", team);
    awi_define(program, "TOP_LISTS_RESULTS", true);
    launch_pieces(program, top, awi_top_rows(top) * pieces, cut, finalists);
    plan_final(call, top, team, cut, finalists);
}

/* The keys in rows that start `leading` apart. Those of a matrix then take no division to find. */
typedef struct stored_rows {
    const awi_range *keys;
    uint64_t leading;
} stored_rows;

static stored_rows as_stored(awi_call *call, const awi_top *top)
{
    const awi_lines lines = awi_lines_of(top->in.keys, top->in.keys->capacity);
    return lines.count && lines.length == top->row_length && !lines.are_columns
               ? (stored_rows){awi_as_stored(call, top->in.keys, lines), lines.leading}
               : (stored_rows){awi_uncut(top->in.keys), top->row_length};
}

static awi_top_team sieve_team(awi_call *call, const awi_top *top, uint64_t leading)
{
    const bool searches = awi_searches(top->in.keys);
    /* Every row must start a packet. */
    const uint64_t row_packet = awi_top_rows(top) > 1 ? leading & -leading : MAX_PACKET;
    const awi_tile tile =
        awi_choose_tile(call, searches ? AWI_FAMILY_PROBE_TOP : AWI_FAMILY_TOP_SIEVE,
                        (awi_demand){.item_bytes = awi_size_of(top->in.keys->type),
                                     .max_packet = (uint32_t)awi_min(row_packet, MAX_PACKET)});
    awi_top_team team = awi_resize_top_team(call, top, (awi_top_team){tile}, tile.group_size);
    team.tile.items = tile.items;
    if (searches)
        team.pool_items =
            (uint32_t)awi_min(team.pool_items, (uint64_t)SEARCHING_POOL_ROWS * tile.group_size);
    return team;
}

/* Pieces fill the device, unless they would be under a tile, or their finalists overflow a pool.
 * The keys of k work-items must fit one, though. */
static cutting cut_for_sieve(const awi_top *top, awi_top_team team)
{
    const awi_tile tile = team.tile;
    const uint64_t length = awi_longest_row(top), step = (uint64_t)tile.group_size * tile.packet;
    const uint64_t pooled = team.pool_items / top->k, filling = tile.max_groups / awi_top_rows(top);
    const uint64_t wanted =
        awi_max(1, awi_min(awi_min(filling, pooled), awi_tile_count(tile, length)));
    const uint64_t steps =
        awi_min(awi_divide_up(awi_divide_up(length, step), wanted), pooled / tile.packet);
    return (cutting){steps ? awi_divide_up(length, steps * step) : 0, steps * step};
}

bool awi_plan_if_sieved(awi_call *call, const awi_top *top, awi_top_team largest)
{
    if (!awi_top_is_by_bits(top) || top->segments.each)
        return false;
    const stored_rows stored = as_stored(call, top);
    const awi_top_team team = sieve_team(call, top, stored.leading);
    const uint64_t rows = awi_top_rows(top);
    const uint64_t reread = 2 * rows > team.tile.max_groups ? REREAD_OF_MANY : REREAD_OF_FEW;
    if (reread * top->k > team.tile.group_size ||
        awi_top_pool_room(call, top, team.tile.group_size) < team.pool_items)
        return false;
    const cutting cut = cut_for_sieve(top, team);
    const uint64_t groups = rows * cut.pieces;
    const uint64_t pools = awi_searches(top->in.keys) ? MAX_SEARCHED_POOLS : 1;
    if (!groups || groups > INT32_MAX / team.tile.group_size ||
        cut.pieces * top->k > pools * awi_max(team.pool_items, largest.pool_items))
        return false;

    awi_program *const program = awi_top_pool_program(call, top, "device/top/sieve.cl", team);
    awi_range_slot(program, "stored", stored.keys);
    awi_range_slot(program, "leading", awi_number(call, stored.leading));
    const aw_type entry = awi_top_entry_type(call, top);
    const awi_argument row_length = awi_arg_u64(top->row_length), k = awi_arg_u32((uint32_t)top->k);
    const awi_argument pieces = awi_arg_u32((uint32_t)cut.pieces),
                       length = awi_arg_u32((uint32_t)cut.length);
    if (awi_is_single_pass(call, awi_size_of(entry)) && cut.pieces * top->k <= team.pool_items &&
        groups <= (uint64_t)MAX_FINISHING_WAVES * team.tile.max_groups) {
        awi_top_result_slots(call, top, program);
        awi_define(program, "SIEVE_HAS_FEW_PIECES", cut.pieces <= MAX_BISECTED_PIECES);
        const awi_tile_slots state =
            awi_carry_tile_state(call, program, entry, rows + groups * top->k);
        AWI_LAUNCH(program, "top_sieve", groups, row_length, k, pieces, length, state.words,
                   state.epoch);
        return true;
    }
    const awi_range *const finalists = take_finalists(call, top, cut);
    awi_define(program, "TOP_LISTS_RESULTS", true);
    AWI_LAUNCH(program, "top_sieve", groups, row_length, k, pieces, length,
               awi_arg_scratch(finalists));
    plan_final(call, top, largest, cut, finalists);
    return true;
}
