#include "primitives/search.h"

#include "expr/operand.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "support/numbers.h"

enum {
    /* The top of the index, in local memory. */
    TOP_BYTES = 16384,
    /* An index repays a launch, and a pass over the keys, from about this many needles on. */
    MIN_INDEXED_NEEDLES = 4096,
    MAX_KEYS_PER_NEEDLE = 64,
    MIN_NODE_KEYS = 4
};

static awi_program *new_program(awi_call *call, awi_search search, awi_tile tile, bool is_indexed)
{
    const aw_search_answer answer = search.answer;
    const aw_type index_type = awi_index_type(search.sorted->capacity);
    awi_program *const program =
        awi_order_program(call, "device/search.cl", tile, (awi_order){.less = search.less},
                          (awi_pairs){search.sorted, NULL}, index_type);
    awi_define(program, "SEARCH_IS_INDEXED", is_indexed);
    awi_define(program, "SEARCH_FINDS_LOWER", answer != AW_UPPER_BOUND);
    awi_define(program, "SEARCH_FINDS_UPPER", answer == AW_UPPER_BOUND || answer == AW_EQUAL_RANGE);
    awi_define(program, "SEARCH_TESTS_MEMBERSHIP", answer == AW_CONTAINS);
    awi_range_slot(program, "sorted", search.sorted);
    awi_range_slot(program, "needles", search.needles);
    const aw_type answer_type = answer == AW_EQUAL_RANGE ? AW_VECTOR(index_type, 2) : index_type;
    awi_range_slot(program, "out", awi_convert(call, search.out, answer_type));
    return program;
}

static uint64_t groups_for(awi_tile tile, uint64_t tasks)
{
    return awi_min(awi_divide_up(tasks, (uint64_t)tile.group_size * tile.rows), tile.max_groups);
}

static void plan_indexed(awi_call *call, awi_search search, awi_tile tile)
{
    const uint32_t top_keys = TOP_BYTES / awi_size_of(search.sorted->type);
    uint32_t levels = 0;
    uint64_t index_keys = 0;
    for (uint64_t keys = search.sorted->capacity; keys > top_keys; levels++) {
        keys /= tile.packet;
        index_keys += awi_round_up(keys, tile.packet);
    }
    const uint64_t mark = awi_scratch_mark(call);
    awi_program *const program = new_program(call, search, tile, true);
    awi_define(program, "SEARCH_TOP_KEYS", top_keys);
    awi_range_slot(program, "index", awi_scratch(call, search.sorted->type, index_keys));
    if (levels)
        AWI_LAUNCH(program, "search_build_index",
                   groups_for(tile, search.sorted->capacity / tile.packet), awi_arg_u32(levels));
    AWI_LAUNCH(program, "search", groups_for(tile, search.needles->capacity), awi_arg_u32(levels));
    awi_scratch_release(call, mark);
}

void awi_plan_search(awi_call *call, awi_search search)
{
    if (!awi_ok(call))
        return;
    const aw_type type = search.sorted->type;
    const uint64_t needles = search.needles->capacity;
    const awi_tile tile = awi_choose_tile(call, AWI_FAMILY_SEARCH, (awi_demand){awi_size_of(type)});
    if (tile.packet >= MIN_NODE_KEYS && needles >= MIN_INDEXED_NEEDLES &&
        needles >= search.sorted->capacity / MAX_KEYS_PER_NEEDLE) {
        plan_indexed(call, search, tile);
        return;
    }
    const awi_tile seekers = awi_seeker_tile(call, type);
    awi_launch(new_program(call, search, seekers, false), "search", groups_for(seekers, needles),
               NULL, 0);
}

static void check_answer(awi_call *call, awi_search search)
{
    const uint32_t scalars = search.answer == AW_EQUAL_RANGE ? 2 : 1;
    if (search.answer < AW_LOWER_BOUND || search.answer > AW_CONTAINS)
        awi_refuse(call, AW_ERROR_ARGUMENT, "answer: %d is not one that a search gives",
                   (int)search.answer);
    if (awi_scalar_count(search.out->type) != scalars)
        awi_refuse(call, AW_ERROR_TYPE, "out: its items are %s, but each answer is %s",
                   awi_name_of(search.out->type).chars,
                   scalars == 2 ? "two numbers" : "one number");
    for (uint32_t i = 0; awi_ok(call) && search.answer != AW_CONTAINS && i < scalars; i++) {
        const awi_range bound = {.label = "out", .type = awi_scalar_at(search.out->type, i, NULL)};
        awi_require_integers(call, &bound, search.sorted->capacity);
    }
}

aw_status aw_search(aw_context *context, aw_view sorted, aw_view needles, aw_view out,
                    aw_search_answer answer, const aw_search_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_search_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_search search = {.answer = answer};
    search.sorted = awi_input(&call, "sorted", &sorted);
    search.needles = awi_input(&call, "needles", &needles);
    search.out = awi_output(&call, "out", &out);
    search.less = awi_optional_function(&call, "less", &own.less, AW_OPERATOR_LESS);
    check_answer(&call, search);
    awi_allow_in_place(&call, search.needles, search.out);
    awi_fills(&call, search.out, search.needles);
    search.needles =
        awi_fit(&call, awi_same_items(&call, search.sorted, search.needles), search.out);
    if (awi_accept(&call))
        awi_plan_search(&call, search);
    return awi_finish(&call);
}
