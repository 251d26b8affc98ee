/* The plan of cl/device/top/buckets.cl. */
#include "primitives/top/plan.h"

#include "primitives/engine/tile.h"
#include "support/numbers.h"

#include <math.h>

enum { MOST_BUCKETS = 128, COUNTER_WORDS = 8, RESULTS_A_WORK_ITEM = 2 };

/* TOP_BUCKET_PARAMETERS. A row that turns out shorter has a smaller sample, which the same ranks
 * suit. */
typedef struct buckets {
    uint64_t spacing, first_rank, rank_step, count;
    uint64_t first_capacity, capacity;
} buckets;

/* A Poisson count of this mean passes this about once in ten million times, and so does a sum of
 * that many exponential gaps, given eight more. */
static double safe_bound(double mean)
{
    return mean + 5.5 * sqrt(mean) + 3;
}

static uint64_t capacity_for(uint64_t gaps, uint64_t spacing, uint64_t length)
{
    const double entries = (safe_bound((double)gaps) + 9) * (double)spacing;
    return awi_min(awi_min((uint64_t)entries, length), INT32_MAX);
}

static buckets choose_buckets(const awi_top *top, uint32_t pool_items)
{
    /* One work-group ranks the sample, and one a bucket. The square root balances the two. */
    const uint64_t length = awi_longest_row(top);
    const uint64_t samples = awi_min((uint64_t)(2 * sqrt((double)length)), pool_items);
    buckets b = {.spacing = awi_divide_up(length, samples)};
    const double rank = (double)top->k / (double)b.spacing;
    const uint64_t last_rank = (uint64_t)safe_bound(rank);
    /* A k-th entry in the first bucket only leaves more to select from, so this margin is smaller.
     */
    b.first_rank = (uint64_t)fmax(rank - 4 * sqrt(rank) - 1, 0);
    b.rank_step = awi_max(awi_divide_up(last_rank - b.first_rank, MOST_BUCKETS - 1), 1);
    b.count = 1 + awi_divide_up(last_rank - b.first_rank, b.rank_step);
    /* To be sorted, the results all move to the first bucket. */
    b.first_capacity = capacity_for((top->sorts ? last_rank : b.first_rank) + 1, b.spacing, length);
    b.capacity = capacity_for(b.rank_step, b.spacing, length);
    return b;
}

static awi_tile filter_tile(awi_call *call, const awi_top *top)
{
    const uint32_t bytes = awi_size_of(awi_top_entry_type(call, top));
    return awi_top_tile(
        call, top, AWI_FAMILY_TOP_FILTER,
        (awi_demand){.local_per_item = (uint32_t)awi_divide_up(5 * (bytes + 1ULL), 4),
                     .local_fixed = MOST_BUCKETS * (bytes + 2 * (uint32_t)sizeof(uint32_t))});
}

void awi_plan_top_buckets(awi_call *call, const awi_top *top, awi_top_team team)
{
    const buckets b = choose_buckets(top, team.pool_items);
    const uint64_t rows = awi_top_rows(top);
    const awi_range *const counters =
        awi_scratch(call, AW_U32, rows * (b.count + 1) * COUNTER_WORDS);
    const awi_range *const entries =
        awi_scratch(call, awi_top_entry_type(call, top),
                    rows * (b.count + b.first_capacity + (b.count - 1) * b.capacity));
#define BUCKET_ARGUMENTS                                                                       \
    awi_arg_u64(top->row_length), awi_arg_u64(b.spacing), awi_arg_u32((uint32_t)b.first_rank), \
        awi_arg_u32((uint32_t)b.rank_step), awi_arg_u32((uint32_t)b.count),                    \
        awi_arg_u32((uint32_t)b.first_capacity), awi_arg_u32((uint32_t)b.capacity),            \
        awi_arg_scratch(counters), awi_arg_scratch(entries)

    AWI_LAUNCH(awi_top_pool_program(call, top, "device/top/splitters.cl", team), "top_splitters",
               rows, BUCKET_ARGUMENTS);

    awi_tile tile = filter_tile(call, top);
    /* Keys in order put all the results in a few tiles, so those are short if groups are to spare.
     */
    if (2 * rows * awi_tile_count(tile, awi_longest_row(top)) <= tile.max_groups)
        tile = awi_shorten_tile(call, tile);
    const uint64_t readers =
        awi_min(awi_tile_count(tile, awi_longest_row(top)), awi_max(tile.max_groups / rows, 1));
    AWI_LAUNCH(awi_top_program(call, top, "device/top/filter.cl", tile), "top_filter",
               rows * readers, BUCKET_ARGUMENTS, awi_arg_u32((uint32_t)readers));

    const uint64_t wanted =
        awi_divide_up(top->k, (uint64_t)RESULTS_A_WORK_ITEM * team.tile.group_size);
    const uint64_t writers =
        1 + (top->sorts ? 0 : awi_min(wanted, team.tile.max_groups / rows - 1));
    awi_program *const finish = awi_top_pool_program(call, top, "device/top/finish.cl", team);
    awi_top_result_slots(call, top, finish);
    AWI_LAUNCH(finish, "top_finish", rows * writers, BUCKET_ARGUMENTS,
               awi_arg_u32((uint32_t)writers), awi_arg_u32((uint32_t)top->k),
               awi_arg_u32(top->sorts));
}
