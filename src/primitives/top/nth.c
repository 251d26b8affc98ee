/* aw_nth(), and its choice of a method. */
#include <anywarp/top.h>

#include "expr/operand.h"
#include "primitives/segments/even.h"
#include "primitives/segments/sort.h"
#include "primitives/top/nth_plan.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

#include <inttypes.h>

enum {
    /* Up to this length, comparing every pair of a row's keys is faster than giving it a warp. */
    MAX_SHORT_ROW = 48,
    /* From this length on, each rank of a row costs as much as sorting this many bytes of it. */
    MIN_SORTED_ROW = 24,
    SORTED_BYTES_A_RANK = 4,
    TEAM_GROWTH = 4,
    MAX_WORK_ITEMS = INT32_MAX /* Some drivers refuse a launch of 2^32. */
};

static uint64_t usual_length(const awi_top *top)
{
    return top->segments.each ? awi_mean_length(top->segments, top->in.keys) : awi_longest_row(top);
}

static uint64_t length_of_most_rows(const awi_top *top)
{
    return usual_length(top) * (top->segments.each ? 2 : 1);
}

/* The smallest team whose pool holds most rows. If rows are too few to fill the device, it must
 * also have a work-item for each key. */
static awi_top_team team_for_rows(awi_call *call, const awi_top *top, awi_top_team largest)
{
    const uint64_t length = length_of_most_rows(top);
    for (uint32_t size = awi_facts_of(call)->info.lane_width; size < largest.tile.group_size;
         size *= TEAM_GROWTH) {
        const awi_top_team team = awi_resize_top_team(call, top, largest, size);
        if (length <= (2 * awi_top_rows(top) >= team.tile.max_groups ? team.pool_items : size))
            return team;
    }
    return largest;
}

/* Leaves the results of rows longer than `longest` in `deferred`, unless that is NULL. */
static void plan_rows(awi_call *call, const awi_nth *nth, awi_top_team largest, uint64_t longest,
                      const awi_range *deferred)
{
    const awi_top *const top = &nth->top;
    const awi_top_team team = team_for_rows(call, top, largest);
    awi_program *const program = awi_top_pool_program(call, top, "device/top/nth/rows.cl", team);
    awi_nth_slots(call, nth, program);
    awi_define(program, "NTH_DEFERS", deferred != NULL);
    const uint64_t rows = awi_top_rows(top), most = MAX_WORK_ITEMS / team.tile.group_size;
    /* One ranking gives all of a row's results if the pool holds it, but takes longer than that of
     * one rank. So ranks share it only if the device has no room for a work-group each. */
    const uint64_t asked = nth->ranks->capacity;
    const uint64_t room = awi_divide_up(team.tile.max_groups, rows);
    const bool shares = length_of_most_rows(top) <= team.pool_items && asked >= room;
    const uint64_t batches = shares ? 1 : awi_min(asked, room);
    for (uint64_t first = 0; first < rows * batches; first += most)
        AWI_LAUNCH(program, "nth_rows", awi_min(rows * batches - first, most), awi_arg_u64(first),
                   awi_arg_u64(top->row_length), awi_arg_u32((uint32_t)batches),
                   awi_arg_u64(longest),
                   deferred ? awi_arg_scratch(deferred) : awi_arg_buffer(NULL),
                   awi_arg_u32(deferred ? (uint32_t)deferred->capacity - 1 : 0));
}

static void plan_short_rows(awi_call *call, const awi_nth *nth, awi_tile tile)
{
    const awi_top *const top = &nth->top;
    awi_program *const program = awi_top_program(call, top, "device/top/nth/short_rows.cl", tile);
    awi_nth_slots(call, nth, program);
    const uint64_t groups = awi_divide_up(top->in.keys->capacity, tile.group_size);
    AWI_LAUNCH(program, "nth_short_rows", awi_min(groups, tile.max_groups),
               awi_arg_u32((uint32_t)top->row_length));
}

/* Whether the keys are mostly short even rows, which are enough to repay a sort and its copy. */
static bool are_rows_worth_sorting(awi_call *call, const awi_nth *nth, awi_top_team team,
                                   uint64_t length)
{
    const awi_top *const top = &nth->top;
    const awi_range *const keys = top->in.keys;
    if (length < MIN_SORTED_ROW || !awi_top_is_by_bits(top) || team.tile.group_size == 1)
        return false;
    const uint64_t all_pools = (uint64_t)team.tile.max_groups * team.pool_items;
    const uint64_t bytes =
        awi_size_of(keys->type) + (top->indices ? awi_size_of(awi_index_type(keys->capacity)) : 0);
    return length * awi_top_rows(top) >= awi_max(all_pools, keys->capacity) / 2 &&
           awi_divide_up(bytes, SORTED_BYTES_A_RANK) <= nth->ranks->capacity &&
           keys->capacity <= awi_scratch_room(call) / bytes / 2;
}

static bool is_sort_faster(awi_call *call, const awi_nth *nth, awi_top_team team, awi_even even)
{
    const awi_top *const top = &nth->top;
    const uint64_t asked = nth->ranks->capacity;
    if (top->segments.are_apart)
        return false;
    if (usual_length(top) <= team.pool_items)
        return are_rows_worth_sorting(call, nth, team, even.length);
    /* Lone work-groups rank the samples, which takes as long as a radix sort of a few tiles for
     * each compute unit, if its passes share a launch. */
    return asked > AWI_NTH_MOST_NARROWED ||
           (!top->segments.each && awi_top_is_by_bits(top) && awi_posts_order_memory(call, 0) &&
            top->in.keys->capacity <= asked * team.tile.max_groups * team.tile.items);
}

static void plan_by_sorting(awi_call *call, awi_nth nth, awi_tile tile)
{
    awi_top *const top = &nth.top;
    const awi_pairs in = {top->in.keys, top->indices ? awi_indices_of(call, top->in.keys) : NULL};
    const awi_sort sort = {in, awi_scratch_pairs(call, in), top->less, top->descending};
    if (top->segments.each)
        awi_plan_segmented_sort(call, sort, top->segments);
    else
        awi_plan_sort(call, sort);
    top->in.keys = awi_as_long_as(call, sort.out.keys, in.keys);
    awi_program *const program = awi_top_program(call, top, "device/top/nth/sorted.cl", tile);
    awi_nth_slots(call, &nth, program);
    if (top->indices)
        awi_range_slot(program, "order", sort.out.values);
    AWI_LAUNCH(program, "nth_sorted",
               awi_min(awi_divide_up(top->results->capacity, tile.group_size), tile.max_groups),
               awi_arg_u64(top->row_length));
}

static void plan(awi_call *call, awi_nth nth)
{
    awi_top *const top = &nth.top;
    const awi_top_team team = awi_largest_top_team(call, top);
    const awi_even even =
        top->segments.each ? awi_even_of(top->segments, top->in.keys) : (awi_even){0};
    if (is_sort_faster(call, &nth, team, even)) {
        plan_by_sorting(call, nth, team.tile);
        return;
    }
    if (even.length) {
        top->in = awi_even_pairs(call, even, top->in);
        top->row_length = even.length;
        top->segments = (awi_segments){0};
    }
    const uint64_t longest = awi_longest_unnarrowed(&nth, team), results = top->results->capacity;
    if (even.length && even.length <= MAX_SHORT_ROW && awi_is_builtin_order(top->less)) {
        plan_short_rows(call, &nth, team.tile);
    } else if (awi_longest_row(top) <= longest) {
        plan_rows(call, &nth, team, longest, NULL);
    } else if (!top->segments.each) {
        awi_plan_narrowing(call, &nth, team, awi_counting(call, AW_U64, 1, results));
    } else {
        const uint64_t room = awi_min(results, team.tile.max_groups);
        const awi_range *const deferred = awi_scratch(call, AW_U64, 1 + room);
        awi_plan_zero(call, deferred);
        plan_rows(call, &nth, team, longest, deferred);
        awi_plan_narrowing(call, &nth, team, awi_slice(call, deferred, 1, room));
    }
}

static const awi_range *take_ranks(awi_call *call, const aw_view *view)
{
    const awi_range *const ranks = awi_input(call, "ranks", view);
    const awi_scalar *const scalar = awi_scalar_of(ranks->type);
    if (!scalar || !(awi_is_float(ranks->type) || awi_is_integer(ranks->type))) {
        awi_refuse(call, AW_ERROR_TYPE, "ranks: its items are %s, not integers or floats",
                   awi_name_of(ranks->type).chars);
        return ranks;
    }
    if (awi_is_float(ranks->type))
        return awi_convert(call, ranks, ranks->type == AW_F64 ? AW_F64 : AW_F32);
    return awi_convert(call, ranks, scalar->kind == AWI_SIGNED ? AW_I64 : AW_U64);
}

/* As long as the results: one for each rank, for each row. */
static const awi_range *result_numbers(awi_call *call, const awi_nth *nth)
{
    const awi_range *const each = nth->top.segments.each, *const ranks = nth->ranks;
    if (!each)
        return awi_indices_of(call, ranks);
    if (ranks->capacity > INT64_MAX / awi_max(each->capacity, 1)) {
        awi_refuse(call, AW_ERROR_LIMIT, "ranks: %" PRIu64 " are too many for each segment",
                   ranks->capacity);
        return ranks;
    }
    const awi_range *const all = awi_counting(call, AW_U64, 0, each->capacity * ranks->capacity);
    if (!each->dynamic && !ranks->dynamic)
        return all;
    return awi_take(call, all,
                    awi_map(call, AW_U64, awi_expr(call, "a * b"),
                            AWI_RANGES(awi_length(call, each), awi_length(call, ranks))));
}

aw_status aw_nth(aw_context *context, aw_view in, aw_view ranks, aw_view out,
                 const aw_nth_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_nth_options *const own = AWI_OPTIONS(&call, options);
    awi_nth nth = {.top.in.keys = awi_input(&call, "in", &in)};
    awi_top *const top = &nth.top;
    nth.ranks = take_ranks(&call, &ranks);
    top->out.keys = awi_output(&call, "out", &out);
    top->indices = awi_optional_output(&call, "indices", &own->indices);
    nth.fallback = awi_optional_item(&call, "fallback", &own->fallback, top->in.keys->type);
    const awi_sort order = awi_settle_order(
        &call,
        (awi_sort){.less = awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS),
                   .descending = own->descending});
    top->less = order.less;
    top->descending = order.descending;
    top->segments = awi_optional_segments(&call, &own->offsets, &own->ends);

    if (top->indices)
        awi_require_integers(&call, top->indices,
                             awi_max(top->in.keys->capacity, 1) - (nth.fallback ? 0 : 1));
    top->results = awi_fit_top_results(&call, result_numbers(&call, &nth), top->out.keys);
    top->results = awi_fit_top_results(&call, top->results, top->indices);
    top->out.keys = awi_same_items(&call, top->in.keys, top->out.keys);
    if (awi_accept(&call) && top->results->capacity)
        plan(&call, nth);
    return awi_finish(&call);
}
