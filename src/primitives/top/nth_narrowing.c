/* The plan of cl/device/top/nth/readers.cl. */
#include "primitives/top/nth_plan.h"

#include "primitives/engine/tile.h"
#include "support/numbers.h"

#include <math.h>

enum {
    /* A work-group searches so many pools' worth of entries in the time of a first round, and of a
     * later one. */
    MOST_POOLS_ALONE = 24,
    MOST_LISTED_POOLS_ALONE = 6,
    MOST_ROUNDS = 16,
    READER_WORDS = 11, /* An nth_reader, in u64. */
    BOUNDS = 2
};

/* As nth_round, in cl/device/top/nth/narrow.cl. */
typedef struct round_plan {
    uint64_t begin, end;
    uint64_t share, room, first_entry;
} round_plan;

/* The most gaps between a sample's entries that a window spans; see nth_safe_ranks(). */
static double window_gaps(awi_top_team team)
{
    return 5.5 * sqrt(team.pool_items) + 16;
}

/* The entries that a window of those gaps can have, in gaps of the mean length. */
static uint64_t list_gaps(awi_top_team team)
{
    return (uint64_t)(window_gaps(team) + 5.5 * sqrt(window_gaps(team)) + 12);
}

static uint64_t longest_searched(awi_top_team team, uint32_t round)
{
    return (uint64_t)(round ? MOST_LISTED_POOLS_ALONE : MOST_POOLS_ALONE) * team.pool_items;
}

static uint64_t entries_to_read(const awi_nth *nth)
{
    return nth->top.in.keys->capacity * awi_min(nth->ranks->capacity, AWI_NTH_MOST_NARROWED);
}

uint64_t awi_longest_unnarrowed(const awi_nth *nth, awi_top_team team)
{
    /* A small pool's sample narrows too little. */
    if (4 * list_gaps(team) > 3ULL * team.pool_items)
        return UINT64_MAX;
    return awi_max(longest_searched(team, 0), entries_to_read(nth) / team.tile.max_groups);
}

/* Returns the number of rounds. One more, with no readers, marks where they end. */
static uint32_t lay_out_rounds(const awi_nth *nth, awi_top_team team, awi_tile filter,
                               uint64_t jobs, round_plan *rounds)
{
    const double kept = window_gaps(team) / team.pool_items;
    uint64_t longest = awi_longest_row(&nth->top), total = entries_to_read(nth);
    uint32_t count = 0;
    rounds[0] = (round_plan){0};
    for (; longest > longest_searched(team, count) && count < MOST_ROUNDS; count++) {
        round_plan *const r = &rounds[count];
        /* Readers fill the device once. Lists may be a third longer than usual, and each job's last
         * reader may have less than a share. */
        const uint64_t most = count ? total + total / 3 : total;
        const uint64_t shares = awi_max(filter.max_groups, 2 * jobs) - jobs;
        r->share = awi_max(filter.items, awi_divide_up(most, shares));
        r->room = list_gaps(team) * (r->share / team.pool_items + 1) + BOUNDS;
        const uint64_t readers = most / r->share + jobs;
        r->end = r->begin + readers;
        rounds[count + 1] = (round_plan){r->end, r->end, 1, 0, r->first_entry + readers * r->room};
        longest = (uint64_t)((double)longest * kept);
        total = (uint64_t)((double)total * kept);
    }
    return count;
}

static awi_program *filter_program(awi_call *call, const awi_nth *nth, awi_tile tile,
                                   bool reads_lists)
{
    awi_program *const program = awi_top_pool_program(call, &nth->top, "device/top/nth/filter.cl",
                                                      (awi_top_team){tile, tile.group_size});
    awi_define(program, "TOP_LISTS_RESULTS", true);
    awi_define(program, "NTH_READS_LISTS", reads_lists);
    awi_range_slot(program, "ranks", nth->ranks);
    return program;
}

void awi_plan_narrowing(awi_call *call, const awi_nth *nth, awi_top_team team,
                        const awi_range *wanted)
{
    const awi_top *const top = &nth->top;
    const awi_tile filter = awi_top_tile(call, top, AWI_FAMILY_TOP_FILTER, (awi_demand){0});
    round_plan rounds[MOST_ROUNDS + 1];
    const uint32_t count = lay_out_rounds(nth, team, filter, wanted->capacity, rounds);
    const awi_range *const table = awi_scratch(call, AW_U64, rounds[count].end * READER_WORDS);
    const awi_argument row_length = awi_arg_u64(top->row_length), readers = awi_arg_scratch(table);
    const awi_argument entries = awi_arg_scratch(
        awi_scratch(call, awi_top_entry_type(call, top), rounds[count].first_entry));
    awi_plan_zero(call, table);

    awi_program *const narrow = awi_top_pool_program(call, top, "device/top/nth/narrow.cl", team);
    awi_nth_slots(call, nth, narrow);
    awi_range_slot(narrow, "wanted", wanted);
    for (uint32_t i = 0; i <= count; i++) {
        const round_plan r = rounds[i];
        const uint64_t earlier = i ? rounds[i - 1].begin : 0;
        AWI_LAUNCH(narrow, "nth_narrow", i ? r.begin - earlier : wanted->capacity, row_length,
                   readers, entries, awi_arg_u64(longest_searched(team, i)),
                   awi_arg_u32((uint32_t)earlier), awi_arg_u32((uint32_t)r.begin),
                   awi_arg_u32((uint32_t)r.end), awi_arg_u64(r.share), awi_arg_u64(r.room),
                   awi_arg_u64(r.first_entry));
        if (i < count)
            AWI_LAUNCH(filter_program(call, nth, filter, i > 0), "nth_filter", r.end - r.begin,
                       row_length, readers, entries, awi_arg_u32((uint32_t)r.begin));
    }
}
