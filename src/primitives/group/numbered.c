/* Group-by where each item has its group's number. */
#include <anywarp/group.h>

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/group/tables.h"
#include "primitives/search.h"
#include "primitives/sort/radix.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

enum {
    DIGIT_BITS = 8,
    /* Windows are small enough for this many warps' tables, or to save the sort a pass, fewer. */
    USUAL_WINDOW_WARPS = 24,
    FEWEST_WINDOW_WARPS = 8,
    /* Tasks of windows vary in length, so there are several for each resident warp. */
    WINDOW_WAVES = 2,
    FEWEST_CHUNK_BITS = 9
};

/* The bits of a number that a window spans, and so that need no sorting. */
static uint32_t choose_window_bits(const awi_call *call, aw_type sum, uint32_t number_bits)
{
    const uint32_t most = awi_most_group_bits(call, sum, FEWEST_WINDOW_WARPS, 0);
    const uint32_t usual = awi_most_group_bits(call, sum, USUAL_WINDOW_WARPS, 0);
    const uint64_t sorted = awi_round_up(number_bits - most, DIGIT_BITS);
    return (uint32_t)awi_max(usual, awi_what_is_left(number_bits, sorted));
}

/* Sorts the input by window, and returns where each window starts, and the last ends. A number that
 * is out of range lands in the window of its low bits, or the last, where a task reports it. */
static const awi_range *plan_windows(awi_call *call, awi_group_input *in, uint64_t groups,
                                     uint32_t window_bits)
{
    const uint32_t number_bits = awi_bit_width(groups - 1);
    const uint64_t windows = awi_divide_up(groups, UINT64_C(1) << window_bits);
    awi_radix_sort sort = awi_plan_kept_pairs(call, in);
    sort.begin_bit = window_bits;
    sort.end_bit = number_bits;
    awi_plan_radix_sort(call, sort);
    const awi_pairs sorted = in->pairs = sort.out;
    in->where = NULL;

    const awi_function *window_of = awi_expr(call, "min((a & mask) >> bits, last)");
    window_of = awi_bind_number(call, window_of, "mask", (UINT64_C(1) << number_bits) - 1);
    window_of = awi_bind_number(call, window_of, "bits", window_bits);
    window_of = awi_bind_number(call, window_of, "last", windows - 1);
    const awi_range *const starts =
        awi_scratch(call, awi_count_type(sorted.keys->capacity), windows + 1);
    awi_plan_search(call, (awi_search){awi_map(call, AW_U32, window_of, &sorted.keys, 1),
                                       awi_counting(call, AW_U32, 0, windows + 1), starts,
                                       AW_LOWER_BOUND});
    return starts;
}

static void plan_totals(awi_call *call, awi_scan sum, const awi_group_tables *tables,
                        uint32_t chunk_bits)
{
    const awi_range *const init = awi_plan_safe_input(call, sum.init, sum.out);
    awi_tile tile;
    awi_program *const program =
        awi_group_totals_program(call, "device/group/numbered_totals.cl", sum.op, tables, &tile);
    awi_range_slot(program, "out", sum.out);
    awi_range_slot(program, "init", init ? init : awi_identity(call, sum.op, sum.out->type));
    awi_define(program, "GROUP_INIT_IS_FALLBACK", !init);
    /* A window has at most one task in each chunk. */
    if (tables->starts && tables->tasks + 2 - tables->starts->capacity >= AWI_GROUP_RUN_TASKS)
        AWI_LAUNCH(program, "group_fold_runs", tables->tasks / AWI_GROUP_RUN_TASKS,
                   awi_arg_u32(chunk_bits));
    const uint32_t team_size = awi_group_team_size(call, tables);
    const uint64_t groups = awi_divide_up(sum.out->capacity * team_size, tile.group_size);
    AWI_LAUNCH(program, "group_numbered_totals", awi_min(groups, tile.max_groups),
               awi_arg_u32((uint32_t)tables->tasks), awi_arg_u32(chunk_bits));
}

static void plan(awi_call *call, awi_group_input in, awi_scan sum)
{
    const aw_type key = in.pairs.keys->type;
    const uint64_t groups =
        awi_min(sum.out->capacity, awi_min(awi_largest(key), AW_MAX_GROUPS) + 1);
    const uint32_t most_bits =
        awi_most_group_bits(call, in.sum, awi_fewest_group_warps(call, in.sum), 0);
    const bool has_windows = groups > UINT64_C(1) << most_bits;
    awi_group_tables tables = awi_group_tables_for(
        call, in.sum, groups,
        has_windows ? choose_window_bits(call, in.sum, awi_bit_width(groups - 1)) : most_bits);
    if (has_windows)
        tables.starts = plan_windows(call, &in, groups, tables.bits);

    /* A window may have few items, so one warp takes each task. */
    uint64_t tasks = awi_choose_group_tile(call, &in, &tables, has_windows ? 1 : UINT32_MAX);
    uint32_t chunk_bits = 0;
    if (has_windows) {
        const uint64_t length = in.pairs.keys->capacity;
        chunk_bits = (uint32_t)awi_max(awi_bit_width(length / (tasks * WINDOW_WAVES)),
                                       awi_max(tables.bits, FEWEST_CHUNK_BITS));
        tasks = tables.starts->capacity - 1 + (length >> chunk_bits);
    }
    awi_program *const program =
        awi_group_tables_program(call, "device/group/numbered.cl", &in, &tables, tasks);
    awi_define_type(program, "group_number", awi_size_of(key) > sizeof(uint32_t) ? AW_U64 : AW_U32);
    awi_range_slot(program, "count", awi_length(call, sum.out));
    awi_site_slot(call, program, "outside",
                  awi_fault(call, AW_ERROR_DATA, "groups", "a group's number is outside `out`"));
    AWI_LAUNCH(program, "group_numbered", tasks, awi_arg_u32(chunk_bits));
    plan_totals(call, sum, &tables, chunk_bits);
}

aw_status aw_reduce_by_group(aw_context *context, aw_view groups, aw_view values, aw_view out,
                             const aw_reduce_by_group_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_reduce_by_group_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const numbers = awi_integers_input(&call, "groups", &groups);
    awi_scan sum = {.in = awi_input(&call, "values", &values)};
    sum.out = awi_output(&call, "out", &out);
    sum.op = awi_optional_operator(&call, "op", &own->op);
    sum.init = awi_optional_item_as_is(&call, "init", &own->init);
    awi_group_input in =
        awi_group_input_of(&call, (awi_pairs){numbers, sum.in},
                           awi_optional_input(&call, "where", &own->where), sum.op);
    if (!sum.init && !awi_identity(&call, sum.op, sum.out->type))
        awi_refuse(&call, AW_ERROR_ARGUMENT,
                   "init: is required, since `op` has no known identity and a group may be empty");
    if (sum.out->capacity > AW_MAX_GROUPS)
        awi_refuse(&call, AW_ERROR_LIMIT, "out: %" PRIu64 " groups are over the limit of %d",
                   sum.out->capacity, AW_MAX_GROUPS);
    awi_fills(&call, sum.out, sum.out);
    sum = awi_in_accumulator(&call, sum);
    in.sum = sum.out->type;
    if (awi_accept(&call))
        plan(&call, in, sum);
    return awi_finish(&call);
}
