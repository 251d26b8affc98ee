/* Count, find, any, all, is_partitioned and is_sorted. All but count are one early-exit search. */
#include <anywarp/query.h>

#include "expr/effects.h"
#include "expr/operand.h"
#include "primitives/engine/tile.h"
#include "primitives/query/arg_reduce.h"
#include "primitives/reduce.h"
#include "support/numbers.h"

enum {
    /* A batch should be long enough to amortise the atomic that claims it, and no longer: a batch
     * for each work-group may be read past the match. So the first, which need no claim, are short,
     * and the rest grow while a work-group would still get ROUNDS of them. */
    FEWEST_BATCH_BYTES = 1 << 14,
    MOST_BATCH_BYTES = 1 << 16,
    ROUNDS = 16,
    /* One 32-bit counter holds the tickets, a flag, and the number of work-groups that are done. */
    TICKET_BITS = 19,
    MOST_GROUPS = UINT32_MAX >> (TICKET_BITS + 1),
    MOST_BATCHES = (1 << TICKET_BITS) - MOST_GROUPS
};

/* A search of `truths` for `sought`. Either output may be NULL. */
typedef struct search {
    const awi_range *truths;
    bool sought;
    const awi_range *index, *answer;
    bool answer_if_found;
} search;

static uint64_t later_batch_items(awi_tile tile, uint32_t item_bytes, uint64_t first_items,
                                  uint64_t rest)
{
    const uint64_t grown = awi_min(MOST_BATCH_BYTES / item_bytes, rest / tile.max_groups / ROUNDS);
    const uint64_t least = awi_divide_up(rest, MOST_BATCHES - MOST_GROUPS);
    return awi_round_up(awi_max(first_items, awi_max(grown, least)), tile.items);
}

static void plan_search(awi_call *call, search find)
{
    const uint32_t item_bytes = awi_widest_item(find.truths);
    const awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_FIND,
        (awi_demand){.item_bytes = item_bytes, .local_per_warp = 2 * sizeof(uint64_t)});
    awi_program *const program = awi_program_new(call, "device/query/find.cl", tile);
    awi_range_slot(program, "in", find.truths);
    awi_range_slot(program, "index", find.index ? find.index : awi_discard(call, AW_U64, 1));
    awi_range_slot(program, "answer", find.answer ? find.answer : awi_discard(call, AW_BOOL, 1));
    awi_define(program, "FIND_TICKET_BITS", TICKET_BITS);
    awi_define(program, "FIND_SOUGHT", find.sought);
    awi_define(program, "FIND_ANSWER_IF_FOUND", find.answer_if_found);
    awi_keep_resident(call, program, tile);

    const uint64_t capacity = awi_max(find.truths->capacity, 1);
    const uint64_t share =
        awi_min(FEWEST_BATCH_BYTES / item_bytes, awi_divide_up(capacity, tile.max_groups));
    const uint64_t first_items = awi_round_up(share, tile.items);
    const uint64_t groups =
        awi_min(awi_min(awi_divide_up(capacity, first_items), tile.max_groups), MOST_GROUPS);
    const uint64_t rest = awi_what_is_left(capacity, groups * first_items);
    const uint64_t later_items = later_batch_items(tile, item_bytes, first_items, rest);
    const uint64_t batches = groups + awi_divide_up(rest, later_items);
    const awi_tile_slots state = awi_carry_tile_state(call, program, AW_U64, groups);
    awi_argument counter = state.words;
    if (batches > groups && (groups == 1 || !awi_is_single_pass(call, sizeof(uint64_t)))) {
        const awi_range *const word = awi_scratch(call, AW_U32, 1);
        awi_plan_zero(call, word);
        counter = awi_arg_scratch(word);
    }
    AWI_LAUNCH(program, "find", groups, state.words, state.epoch, counter, awi_arg_u64(first_items),
               awi_arg_u64(later_items), awi_arg_u32((uint32_t)batches));
    awi_launch_arg_reduce(call, program, state, AW_U64, groups);
}

/* `test` of each item but the first (`a`), and the one before it (`b`). */
static const awi_range *test_neighbours(awi_call *call, const awi_range *items,
                                        const awi_function *test)
{
    const uint64_t pairs = awi_max(items->capacity, 1) - 1;
    return awi_map(call, AW_BOOL, test,
                   AWI_RANGES(awi_slice(call, items, items->capacity - pairs, pairs),
                              awi_slice(call, items, 0, pairs)));
}

static const awi_range *answer_output(awi_call *call, const aw_view *view)
{
    return awi_convert(call, awi_item_output(call, "answer", view), AW_BOOL);
}

/* Takes the arguments of a call that applies the caller's predicate once to every item. */
static search take_predicate(awi_call *call, const aw_view *in, const aw_function *predicate,
                             const aw_query_options *options)
{
    const aw_query_options *const own = AWI_OPTIONS(call, options);
    const awi_range *const items = awi_input_read_once(call, "in", in);
    const awi_function *const test = awi_mapping_input(call, "predicate", predicate);
    return (search){.truths = awi_map(call, AW_BOOL, test, &items, 1), .sought = !own->invert};
}

/* The same for a search. That exits early at a point that varies from run to run, so a predicate
 * with side effects is first evaluated for every item. */
static search take_search(awi_call *call, const aw_view *in, const aw_function *predicate,
                          const aw_query_options *options)
{
    search find = take_predicate(call, in, predicate, options);
    find.truths = awi_evaluate_once(call, find.truths);
    return find;
}

static aw_status finish_search(awi_call *call, search find)
{
    if (awi_accept(call))
        plan_search(call, find);
    return awi_finish(call);
}

aw_status aw_count(aw_context *context, aw_view in, aw_view count, aw_function predicate,
                   const aw_query_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const search asked = take_predicate(&call, &in, &predicate, options);
    const uint64_t most = asked.truths->capacity;
    const awi_range *const total = awi_count_output(&call, "count", &count, most);
    if (awi_accept(&call))
        awi_plan_reduce(&call,
                        asked.sought
                            ? asked.truths
                            : awi_map(&call, AW_BOOL, awi_expr(&call, "!a"), &asked.truths, 1),
                        awi_convert(&call, total, awi_count_type(most)),
                        awi_builtin(&call, AW_OPERATOR_PLUS), NULL);
    return awi_finish(&call);
}

aw_status aw_find(aw_context *context, aw_view in, aw_view index, aw_function predicate,
                  const aw_query_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    search find = take_search(&call, &in, &predicate, options);
    find.index = awi_count_output(&call, "index", &index, find.truths->capacity);
    return finish_search(&call, find);
}

aw_status aw_any(aw_context *context, aw_view in, aw_view answer, aw_function predicate,
                 const aw_query_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    search example = take_search(&call, &in, &predicate, options);
    example.answer = answer_output(&call, &answer);
    example.answer_if_found = true;
    return finish_search(&call, example);
}

aw_status aw_all(aw_context *context, aw_view in, aw_view answer, aw_function predicate,
                 const aw_query_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    search counterexample = take_search(&call, &in, &predicate, options);
    counterexample.answer = answer_output(&call, &answer);
    counterexample.sought = !counterexample.sought;
    return finish_search(&call, counterexample);
}

aw_status aw_is_partitioned(aw_context *context, aw_view in, aw_view answer, aw_function predicate,
                            const aw_query_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const search asked = take_search(&call, &in, &predicate, options);
    const awi_function *const is_misplaced = awi_expr(&call, asked.sought ? "a > b" : "a < b");
    return finish_search(&call,
                         (search){.truths = test_neighbours(&call, asked.truths, is_misplaced),
                                  .sought = true,
                                  .answer = answer_output(&call, &answer)});
}

aw_status aw_is_sorted(aw_context *context, aw_view in, aw_view answer,
                       const aw_is_sorted_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_is_sorted_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const items = awi_input(&call, "in", &in);
    const awi_function *const less =
        awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS);
    search disorder = {.truths = test_neighbours(&call, items, less), .sought = true};
    disorder.answer = answer_output(&call, &answer);
    if (awi_given(&own->until.parts)) {
        const awi_binding all = {"items", AWI_PART_BOUND_VALUE, awi_length(&call, items)};
        disorder.index = awi_map_output(
            &call, AW_U64, awi_bind(&call, awi_expr(&call, "min(a + 1, items)"), all),
            awi_count_output(&call, "until", &own->until, items->capacity));
    }
    return finish_search(&call, disorder);
}
