/* Choosing how to select, and the methods in which a work-group takes whole rows. */
#include "primitives/top/plan.h"

#include "primitives/engine/tile.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

enum {
    /* Up to this length, comparing every pair of a row's keys is faster than giving it a warp. */
    MAX_SHORT_ROW = 48,
    /* Teams come in few sizes, each this many times the last, so that there are few programs. */
    TEAM_GROWTH = 4,
    /* Leaders suit a k of up to this part of the pool; see cl/device/top/sample.cl. */
    POOL_ITEMS_A_RESULT = 16,
    /* A smaller team has less overhead, but its small pool limits how few keys it can sample. */
    MAX_POOLS_A_ROW = 32,
    MAX_POOLS_A_SAMPLED_ROW = 8,
    /* A work-group gets through this many pools' worth of keys before more launches would pay,
     * or half as many if the results take a second pass. */
    MAX_POOLS_ALONE = 8,
    /* Some drivers refuse a launch of 2^32 work-items. */
    MAX_WORK_ITEMS = INT32_MAX
};

static void plan_short_rows(awi_call *call, const awi_top *top, awi_top_team largest)
{
    const uint32_t size = (uint32_t)awi_min(
        largest.tile.group_size, (uint64_t)TEAM_GROWTH * awi_facts_of(call)->info.lane_width);
    const awi_top_team team = awi_resize_top_team(call, top, largest, size);
    const uint64_t rows = awi_top_rows(top);
    const uint64_t each =
        awi_min(team.pool_items / top->row_length, awi_divide_up(rows, team.tile.max_groups));
    awi_program *const program = awi_top_pool_program(call, top, "device/top/short_rows.cl", team);
    awi_top_result_slots(call, top, program);
    AWI_LAUNCH(program, "top_short_rows", awi_divide_up(rows, each),
               awi_arg_u32((uint32_t)top->row_length), awi_arg_u32((uint32_t)top->k),
               awi_arg_u32((uint32_t)each));
}

/* How cl/device/top/one_tile.cl narrows a row down. */
typedef enum narrowing { BY_LEADERS, BY_DIGITS, NARROWINGS } narrowing;

/* The pool that `how` needs for a tile of `rows`; 0 if it does not suit the keys or k. */
static uint64_t pool_for(const awi_top *top, awi_top_team team, uint32_t rows, narrowing how)
{
    const uint32_t size = team.tile.group_size;
    if (how == BY_DIGITS)
        return awi_top_is_by_bits(top) && top->k <= team.pool_items ? team.pool_items : 0;
    if (!awi_is_builtin_order(top->less) || 2 * top->k > size)
        return 0;
    return top->k * rows <= team.pool_items ? team.pool_items : awi_round_up(rows, 2) / 2 * size;
}

/* Whether that kernel suits the rows. If so, fits `team` to it. */
static bool fit_to_one_tile(awi_call *call, const awi_top *top, narrowing how, awi_top_team *team)
{
    const uint32_t size = team->tile.group_size;
    const uint64_t length = awi_longest_row(top);
    /* It holds up to twice the keys that a pass loads at once, and at least half. */
    uint32_t rows = (uint32_t)awi_min(2ULL * team->tile.rows, AWI_TOP_MAX_ROWS);
    while (rows > team->tile.rows / 2 && (uint64_t)size * (rows / 2) >= length)
        rows /= 2;
    const uint64_t pool_items = pool_for(top, *team, rows, how);
    if (!pool_items || length <= size || length > (uint64_t)size * rows ||
        pool_items > awi_top_pool_room(call, top, size))
        return false;
    team->tile.rows = rows;
    team->tile.items = size * rows;
    team->pool_items = (uint32_t)pool_items;
    return true;
}

/* The longest row that a small team should search. Its pool needs room for the results that it
 * sorts, and for what a sample's error lets pass. */
static uint64_t longest_searched(const awi_top *top, uint64_t pool_items)
{
    if (top->k <= pool_items / POOL_ITEMS_A_RESULT)
        return MAX_POOLS_A_ROW * pool_items;
    return (top->k <= pool_items / 2 || !top->sorts ? MAX_POOLS_A_SAMPLED_ROW : 1) * pool_items;
}

static bool suffices(const awi_top *top, awi_top_team team)
{
    return top->sorts ? awi_longest_row(top) <= team.pool_items || top->k <= team.pool_items / 2
                      : top->k <= AWI_TOP_MAX_SELECTED;
}

/* The smallest team that suits a row has the least overhead, if there are rows enough to fill the
 * device with it. */
static awi_top_team team_for_rows(awi_call *call, const awi_top *top, awi_top_team largest)
{
    const uint64_t length =
        top->segments.each ? awi_mean_length(top->segments, top->in.keys) : awi_longest_row(top);
    for (uint32_t size = awi_facts_of(call)->info.lane_width; size < largest.tile.group_size;
         size *= TEAM_GROWTH) {
        const awi_top_team team = awi_resize_top_team(call, top, largest, size);
        if (length <= longest_searched(top, team.pool_items) && suffices(top, team) &&
            2 * awi_top_rows(top) >= team.tile.max_groups)
            return team;
    }
    return largest;
}

/* Holding a row in registers is worth the next size of team too, if the row keeps that busy and
 * it is not the largest. */
static bool grow_to_one_tile(awi_call *call, const awi_top *top, awi_top_team largest,
                             narrowing how, awi_top_team *team)
{
    const uint32_t size = TEAM_GROWTH * team->tile.group_size;
    if (size >= largest.tile.group_size || awi_longest_row(top) <= (uint64_t)TEAM_GROWTH * size)
        return false;
    awi_top_team next = awi_resize_top_team(call, top, largest, size);
    if (!fit_to_one_tile(call, top, how, &next))
        return false;
    *team = next;
    return true;
}

static void plan_whole_rows(awi_call *call, const awi_top *top, awi_top_team largest)
{
    awi_top_team team = team_for_rows(call, top, largest);
    narrowing how = BY_LEADERS;
    while (how < NARROWINGS && !fit_to_one_tile(call, top, how, &team) &&
           !grow_to_one_tile(call, top, largest, how, &team))
        how++;
    const bool is_one_tile = how < NARROWINGS;
    awi_program *const program = awi_top_pool_program(
        call, top, is_one_tile ? "device/top/one_tile.cl" : "device/top/rows.cl", team);
    awi_define(program, "TOP_BY_DIGITS", how == BY_DIGITS);
    awi_top_result_slots(call, top, program);
    const uint64_t rows = awi_top_rows(top), most = MAX_WORK_ITEMS / team.tile.group_size;
    for (uint64_t first = 0; first < rows; first += most)
        AWI_LAUNCH(program, is_one_tile ? "top_one_tile" : "top_rows", awi_min(rows - first, most),
                   awi_arg_u64(first), awi_arg_u64(top->row_length), awi_arg_u32((uint32_t)top->k),
                   awi_arg_u32(top->sorts));
}

bool awi_selection_suffices(awi_call *call, const awi_top *top)
{
    return suffices(top, awi_largest_top_team(call, top));
}

void awi_plan_selection(awi_call *call, const awi_top *top)
{
    const awi_top_team team = awi_largest_top_team(call, top);
    const uint64_t length = awi_longest_row(top), tiles = awi_tile_count(team.tile, length);
    /* Pieces fill the device. They suit a small k, which leaves few finalists. */
    const uint64_t pieces = awi_min(tiles, team.tile.max_groups / awi_top_rows(top));
    const bool is_few = 2 * top->k <= team.pool_items / POOL_ITEMS_A_RESULT &&
                        pieces * top->k <= awi_min(2ULL * team.pool_items, length);
    const uint64_t passes = top->k <= team.pool_items / 2 ? 1 : 2;
    const bool is_long = passes * length > (uint64_t)MAX_POOLS_ALONE * team.pool_items;
    if (is_long && awi_plan_if_sieved(call, top, team))
        return;
    if (top->row_length && length <= MAX_SHORT_ROW)
        plan_short_rows(call, top, team);
    else if (!is_long || pieces < 2 || top->segments.each)
        plan_whole_rows(call, top, team);
    else if (is_few)
        awi_plan_top_pieces(call, top, team, pieces);
    else
        awi_plan_top_buckets(call, top, team);
}
