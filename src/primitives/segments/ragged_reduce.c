/* Reduce of ragged segments: by a team for each, by load balancing, or by whichever of them the
 * device finds to suit the offsets. See cl/device/segments/span_sums.cl and reduce.cl. */
#include "primitives/segments/reduce.h"

#include "primitives/engine/tile.h"
#include "primitives/segments/sums.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

#include <math.h>

enum {
    /* What a member loads at once, at most. */
    MAX_ROWS = 4,
    MAX_STEP_ITEMS = 32,
    MAX_STEP_BYTES = 64,
    /* Of a member, once the device is full. With fewer, finding and joining take most time. */
    MEAN_STEPS = 8,
    /* A work-group makes this many steps in the time that load balancing takes to get going. */
    MAX_STEPS_ALONE = 8,
    /* Past this many tiles for each work-group that runs at once, that time hardly counts, and only
     * long segments are faster by teams. */
    MAX_TRIED_WAVES = 4,
    MIN_LONG_ITEMS = 2048,
    MIN_LONG_INDEXED_ITEMS = 128, /* Load balancing is slower with indices. */
    /* Wider sums take too many registers to gain from that, or to be held to fewer. */
    MAX_NARROW_BYTES = 4,
    /* As in the kernel. */
    STRETCHES = 128,
    /* Work-groups for each that runs at once, so that the last to finish leave little idle. Those
     * that may turn to load balancing cost more to start. */
    WAVES = 32,
    TRYING_WAVES = 8
};

static bool is_narrow(awi_reduction sum)
{
    return awi_size_of(awi_held_type(sum)) <= MAX_NARROW_BYTES;
}

static uint32_t rows_for(awi_tile tile, awi_reduction sum)
{
    const uint64_t items =
        awi_min(MAX_STEP_ITEMS, MAX_STEP_BYTES / awi_size_of(awi_held_type(sum)));
    return (uint32_t)awi_max(1, awi_min(MAX_ROWS, items / tile.packet));
}

static uint64_t most_items_alone(awi_tile tile, awi_reduction sum)
{
    return (uint64_t)MAX_STEPS_ALONE * tile.group_size * rows_for(tile, sum) * tile.packet;
}

/* Adds what span_sums.cl needs, and returns how many work-groups give each segment a team. */
static uint64_t form_teams(awi_call *call, awi_program *program, awi_tile tile, awi_reduction sum,
                           awi_segments segments)
{
    const uint64_t count = segments.each->capacity, mean = awi_mean_length(segments, sum.in);
    const uint64_t work_items = (uint64_t)tile.max_groups * tile.group_size;
    const uint64_t rows = rows_for(tile, sum);
    /* A member's mean share is a packet while that leaves the device idle, and then some steps. */
    uint32_t bits = 0;
    while (1U << bits < tile.group_size &&
           mean >> bits > (count << bits < work_items / 2 ? 1 : MEAN_STEPS * rows) * tile.packet)
        bits++;
    awi_range_slot(program, "first_team_bits", awi_number(call, bits));
    awi_define(program, "SPAN_ROWS", (int64_t)rows);
    return awi_max(1, awi_divide_up(count, tile.group_size >> bits));
}

static void plan_teams(awi_call *call, awi_reduction sum, awi_segments segments, awi_tile tile)
{
    /* Long segments that are too few to fill the device get larger work-groups. */
    const uint32_t largest = awi_facts_of(call)->info.max_group_size;
    while (tile.group_size > 1 && 2 * tile.group_size <= largest && !tile.is_bulky &&
           2 * segments.each->capacity <= tile.max_groups &&
           awi_mean_length(segments, sum.in) > most_items_alone(tile, sum)) {
        tile.group_size *= 2;
        tile.max_groups /= 2;
    }
    awi_program *const program =
        awi_teams_program(call, "device/segments/span_reduce.cl", tile, sum);
    /* Ragged edges take twice the registers that the tile shape allows even segments. */
    awi_tile fewer = tile;
    fewer.max_groups = (uint32_t)awi_divide_up(tile.max_groups, 2);
    if (is_narrow(sum))
        awi_keep_resident(call, program, fewer);
    awi_span_slots(call, program, segments, sum.in);
    const uint64_t groups = form_teams(call, program, tile, sum, segments);
    awi_launch(program, "span_reduce", awi_min(groups, (uint64_t)tile.max_groups * WAVES), NULL, 0);
}

static void plan_balanced(awi_call *call, awi_reduction sum, awi_segments segments)
{
    const aw_type type = sum.out->type;
    const awi_family family =
        sum.begins ? AWI_FAMILY_SEGMENTED_EXTREMES : AWI_FAMILY_SEGMENTED_REDUCE;
    const uint64_t long_items = sum.begins ? MIN_LONG_INDEXED_ITEMS : MIN_LONG_ITEMS;
    awi_balance balance = awi_sums_new(call, "device/segments/reduce.cl", family, segments,
                                       awi_convert(call, sum.in, type), sum.op);
    awi_result_slots(balance.program, sum);
    const awi_tile tile = balance.tile;
    const uint64_t mean = awi_mean_length(segments, sum.in), alone = most_items_alone(tile, sum);
    const uint64_t waves = awi_divide_up(awi_tile_count(tile, sum.in->capacity), tile.max_groups);
    const bool tries_teams = awi_is_single_pass(call, awi_size_of(type)) &&
                             awi_is_power_of_two(tile.group_size) && mean <= alone &&
                             (waves <= MAX_TRIED_WAVES || (mean >= long_items && is_narrow(sum)));
    awi_define(balance.program, "REDUCE_TRIES_TEAMS", tries_teams);
    if (tries_teams) {
        const uint64_t groups = form_teams(call, balance.program, tile, sum, segments);
        const uint64_t turns = is_narrow(sum) ? awi_min(waves, TRYING_WAVES) : 1;
        balance.groups = awi_max(balance.groups, awi_min(groups, turns * tile.max_groups));
        const uint64_t each = awi_divide_up(segments.each->capacity, STRETCHES);
        /* Chance alone makes a stretch longer by about the square root of its segments. */
        const uint64_t most = alone + (each + 3 * (uint64_t)sqrt((double)each)) * mean;
        awi_range_slot(balance.program, "most_a_stretch", awi_number(call, most));
        if (is_narrow(sum))
            awi_keep_resident(call, balance.program, tile);
    }
    awi_launch_sums(call, balance, type);
}

void awi_plan_ragged_reduce(awi_call *call, awi_reduction sum, awi_segments segments)
{
    const awi_tile tile = awi_teams_tile(call, awi_held_type(sum));
    if (segments.are_apart || sum.in->capacity <= most_items_alone(tile, sum))
        plan_teams(call, sum, segments, tile);
    else
        plan_balanced(call, sum, segments);
}
