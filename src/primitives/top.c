/* Top-k: two small sorts, one of blocks' leaders and one of the chosen blocks' keys. The reasoning
 * is in cl/device/top.cl. */
#include <anywarp/top.h>

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/segments/sort.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

#include <inttypes.h>

enum {
    MIN_BLOCK_ITEMS = 8,
    MAX_BLOCK_ITEMS = 4096,
    /* Narrowing pays if it leaves at most this part of the keys, and they are not few anyway. */
    MIN_NARROWING = 4,
    MIN_NARROWED_ITEMS = 8192
};

typedef struct top {
    const awi_range *keys;
    uint64_t row_length; /* 0 if all the keys are one row. */
    uint64_t k;
    const awi_function *less; /* With `descending`, as awi_settle_order() leaves them. */
    bool descending;
} top;

static uint64_t longest_row(top t)
{
    return t.row_length ? t.row_length : t.keys->capacity;
}

/* Item i is `formula` of item i of `range` as `a`, and of the numbers `b` and `c`. */
static const awi_range *computed(awi_call *call, const char *formula, const awi_range *range,
                                 uint64_t b, uint64_t c)
{
    const awi_function *function = awi_expr(call, formula);
    function =
        awi_bind(call, function, (awi_binding){"b", AWI_PART_BOUND_VALUE, awi_number(call, b)});
    function =
        awi_bind(call, function, (awi_binding){"c", AWI_PART_BOUND_VALUE, awi_number(call, c)});
    return awi_map(call, range->type, function, &range, 1);
}

/* `range`, cut if the length of `model` is on the device to what computed() makes of that. */
static const awi_range *sized_by(awi_call *call, const awi_range *range, const awi_range *model,
                                 const char *formula, uint64_t b, uint64_t c)
{
    return model->dynamic
               ? awi_take(call, range, computed(call, formula, awi_length(call, model), b, c))
               : range;
}

/* 0, 1, 2, and so on: `each` numbers for every whole `period` of `model`. */
static const awi_range *numbers_per(awi_call *call, const awi_range *model, uint64_t period,
                                    uint64_t each)
{
    const awi_range *const numbers =
        awi_counting(call, awi_count_type(model->capacity), 0, model->capacity / period * each);
    return sized_by(call, numbers, model, "a / b * c", period, each);
}

/* Where the results lie once each row is sorted. */
static const awi_range *result_places(awi_call *call, top t)
{
    if (!t.row_length)
        return awi_slice(call, awi_indices_of(call, t.keys), 0, t.k);
    return computed(call, "a / c * b + a % c", numbers_per(call, t.keys, t.row_length, t.k),
                    t.row_length, t.k);
}

/* Sorts scalar keys in a built-in order row by row. */
static void plan_segments(awi_call *call, top t, awi_pairs in, awi_pairs out)
{
    const uint64_t row_count = t.keys->capacity / t.row_length;
    const awi_range *const starts =
        awi_window(call, awi_counting(call, AW_U64, 0, t.keys->capacity + 1), 0,
                   (int64_t)t.row_length, row_count + 1);
    const awi_radix_sort sort = {in, out, t.less->builtin == AW_OPERATOR_GREATER, 0,
                                 8 * awi_size_of(t.keys->type)};
    awi_plan_segmented_sort(call, sort,
                            sized_by(call, starts, t.keys, "a / b + c", t.row_length, 1));
}

/* Sorts in any order, and then, being stable, by row. */
static void plan_regrouping(awi_call *call, top t, awi_pairs in, awi_pairs out, uint64_t tag_period)
{
    awi_plan_sort(call, (awi_sort){in, out, t.less, t.descending});
    const awi_range *const row_numbers = computed(call, "a / b", out.values, tag_period, 0);
    awi_plan_radix_sort(
        call, (awi_radix_sort){.in = {row_numbers, out.values},
                               .out = {awi_scratch_like(call, row_numbers), out.values},
                               .end_bit = awi_bit_width(t.keys->capacity / t.row_length)});
}

/* The tags of each row's results. A tag divided by `tag_period` is the number of its row. */
static const awi_range *plan_by_sorting(awi_call *call, top t, const awi_range *tags,
                                        uint64_t tag_period)
{
    const awi_pairs in = {t.keys, tags};
    const awi_pairs out = {awi_scratch_like(call, t.keys), awi_scratch_like(call, tags)};
    const awi_sort sort = {in, out, t.less, t.descending};
    if (!t.row_length) {
        awi_plan_sort(call, sort);
        return awi_slice(call, out.values, 0, t.k);
    }
    if (awi_takes_scalar_sort(sort))
        plan_segments(call, t, in, out);
    else
        plan_regrouping(call, t, in, out, tag_period);
    return awi_gather(call, out.values, result_places(call, t));
}

/* Leaders and candidates are fewest together if a block has the square root of length / k. */
static uint32_t choose_block_items(awi_call *call, top t)
{
    const uint64_t root = UINT64_C(1) << awi_bit_width(longest_row(t) / t.k) / 2;
    return (uint32_t)awi_round_up(awi_min(awi_max(root, MIN_BLOCK_ITEMS), MAX_BLOCK_ITEMS),
                                  awi_facts_of(call)->info.lane_width);
}

/* Room for the candidates' keys and indices, and how many each row has. */
static awi_pairs candidate_scratch(awi_call *call, top t, uint32_t block_items, uint64_t *width)
{
    const bool tail_is_known = t.row_length || !t.keys->dynamic;
    *width = t.k * block_items + (tail_is_known ? longest_row(t) % block_items : block_items - 1);
    const uint64_t capacity = t.keys->capacity / longest_row(t) * *width;
    const awi_range *const room = awi_scratch(call, t.keys->type, capacity);
    const awi_range *const keys =
        t.row_length ? sized_by(call, room, t.keys, "a / b * c", t.row_length, *width)
                     : sized_by(call, room, t.keys, "min(a / b, c) * b + a % b", block_items, t.k);
    const awi_range *const indices = awi_scratch(call, awi_count_type(t.keys->capacity), capacity);
    return (awi_pairs){keys, awi_as_long_as(call, indices, keys)};
}

static const awi_range *plan_by_narrowing(awi_call *call, top t, uint32_t block_items)
{
    const uint64_t row_count = t.keys->capacity / longest_row(t);
    const uint64_t row_blocks = longest_row(t) / block_items;
    const awi_range *const blocks = t.row_length
                                        ? numbers_per(call, t.keys, t.row_length, row_blocks)
                                        : numbers_per(call, t.keys, block_items, 1);
    top leaders = t, candidates = t;
    leaders.keys = awi_as_long_as(call, awi_scratch(call, t.keys->type, blocks->capacity), blocks);
    leaders.row_length = t.row_length ? row_blocks : 0;
    uint64_t width;
    const awi_pairs gathered = candidate_scratch(call, t, block_items, &width);
    candidates.keys = gathered.keys;
    candidates.row_length = t.row_length ? width : 0;
    /* Held in memory, the blocks' numbers let both sorts run the same programs. */
    const awi_range *const numbers = awi_scratch_like(call, blocks);
    const awi_range *const chosen = awi_scratch(call, blocks->type, row_count * t.k);

    const awi_tile tile =
        awi_choose_tile(call, AWI_FAMILY_TOP,
                        (awi_demand){.item_bytes = awi_size_of(t.keys->type), .max_packet = 1});
    awi_program *const program =
        awi_order_program(call, "device/top.cl", tile, (awi_order){t.less, t.descending},
                          (awi_pairs){t.keys, NULL}, awi_index_type(t.keys->capacity));
    awi_range_slot(program, "in", t.keys);
    awi_range_slot(program, "leaders", awi_entries(call, (awi_pairs){leaders.keys, numbers}));
    awi_range_slot(program, "chosen", chosen);
    awi_range_slot(program, "candidates", awi_entries(call, gathered));

    const awi_argument row = awi_arg_u64(t.row_length), block = awi_arg_u32(block_items);
    const uint32_t warps = tile.group_size / awi_facts_of(call)->info.lane_width;
    AWI_LAUNCH(program, "top_find_leaders", awi_divide_up(blocks->capacity, warps), row, block);
    awi_plan_radix_sort(
        call, (awi_radix_sort){.in = {plan_by_sorting(call, leaders, numbers, row_blocks), NULL},
                               .out = {chosen, NULL},
                               .end_bit = awi_bit_width(blocks->capacity)});
    const uint64_t groups = awi_divide_up(gathered.keys->capacity, tile.group_size);
    AWI_LAUNCH(program, "top_gather_candidates", awi_min(groups, tile.max_groups), row, block,
               awi_arg_u64(t.k));
    return plan_by_sorting(call, candidates, gathered.values, t.row_length);
}

/* The results' indices in the whole input. */
static const awi_range *plan_top(awi_call *call, top t)
{
    const uint32_t block_items = choose_block_items(call, t);
    if (t.keys->capacity >= MIN_NARROWED_ITEMS &&
        t.k <= longest_row(t) / block_items / MIN_NARROWING)
        return plan_by_narrowing(call, t, block_items);
    return plan_by_sorting(call, t, awi_indices_of(call, t.keys), t.row_length);
}

typedef struct outputs {
    const awi_range *keys, *values, *indices;
} outputs;

/* Cuts `results` to the room in `out`, which may be NULL. */
static const awi_range *fit_results(awi_call *call, const awi_range *results, const awi_range *out)
{
    if (out && !results->dynamic && out->capacity < results->capacity)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has %" PRIu64 " items, but the result has %" PRIu64,
                   out->label, out->capacity, results->capacity);
    return out ? awi_fit(call, results, out) : results;
}

static void plan_outputs(awi_call *call, top t, const awi_range *values, const awi_range *found,
                         outputs out)
{
    const awi_range *from[3] = {t.keys}, *to[3] = {out.keys};
    uint32_t count = 1;
    if (values) {
        from[count] = values;
        to[count++] = out.values;
    }
    if (out.indices) {
        const uint64_t capacity = t.keys->capacity;
        const awi_range *const all = awi_counting(call, found->type, 0, capacity);
        from[count] = t.row_length ? computed(call, "a % b", all, t.row_length, 0) : all;
        to[count++] = out.indices;
    }
    awi_plan_copy(call, awi_gather(call, awi_zip(call, from, count), found),
                  awi_zip(call, to, count));
}

aw_status aw_top(aw_context *context, aw_view in, aw_view out, uint64_t k,
                 const aw_top_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_top_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_pairs from = {awi_input(&call, "in", &in), NULL};
    from = awi_pair_up(&call, from.keys, awi_optional_input(&call, "values_in", &own.values_in));
    outputs to = {awi_output(&call, "out", &out)};
    to.values = awi_optional_output(&call, "values_out", &own.values_out);
    to.indices = awi_optional_output(&call, "indices", &own.indices);
    const awi_sort order = awi_settle_order(
        &call, (awi_sort){.less = awi_optional_function(&call, "less", &own.less, AW_OPERATOR_LESS),
                          .descending = !own.smallest});
    top t = {from.keys, own.row_length, k, order.less, order.descending};
    t.k = awi_min(k, longest_row(t));

    awi_require_both(&call, "values_in", from.values, "values_out", to.values);
    if (to.indices)
        awi_require_integers(&call, to.indices, awi_max(longest_row(t), 1) - 1);
    if (t.row_length && !t.keys->dynamic && t.keys->capacity % t.row_length)
        awi_refuse(&call, AW_ERROR_SIZE, "in: its %" PRIu64 " items are not whole rows of %" PRIu64,
                   t.keys->capacity, t.row_length);
    const awi_range *const all[] = {to.keys, to.values, to.indices};
    const awi_range *results = result_places(&call, t);
    for (size_t i = 0; i < AWI_COUNT_OF(all); i++)
        results = fit_results(&call, results, all[i]);
    for (size_t i = 0; i < AWI_COUNT_OF(all); i++)
        awi_fills(&call, all[i], results);
    to.keys = awi_same_items(&call, t.keys, to.keys);
    if (from.values && to.values)
        to.values = awi_same_items(&call, from.values, to.values);

    if (awi_accept(&call) && results->capacity)
        plan_outputs(&call, t, from.values, awi_as_long_as(&call, plan_top(&call, t), results), to);
    return awi_finish(&call);
}
