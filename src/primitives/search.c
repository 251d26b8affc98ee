#include "primitives/search.h"

#include "expr/operand.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum {
    /* The top of the index, in local memory. */
    TOP_BYTES = 16384,
    /* An index repays its launch from about this many needles for each compute unit. */
    MIN_NEEDLES_PER_UNIT = 2048,
    MIN_NODE_KEYS = 4
};

static awi_program *new_program(awi_call *call, const char *file, awi_search search, awi_tile tile)
{
    const aw_search_answer answer = search.answer;
    const aw_type index_type = awi_index_type(search.sorted->capacity);
    awi_program *const program =
        awi_order_program(call, file, tile, (awi_order){.less = search.less},
                          (awi_pairs){search.sorted, NULL}, index_type);
    awi_define(program, "SEARCH_FINDS_LOWER", answer != AW_UPPER_BOUND);
    awi_define(program, "SEARCH_FINDS_UPPER", answer == AW_UPPER_BOUND || answer == AW_EQUAL_RANGE);
    awi_define(program, "SEARCH_TESTS_MEMBERSHIP", answer == AW_CONTAINS);
    awi_range_slot(program, "sorted", search.sorted);
    awi_range_slot(program, "needles", search.needles);
    const aw_type answer_type = answer == AW_EQUAL_RANGE ? AW_VECTOR(index_type, 2) : index_type;
    awi_range_slot(program, "out", awi_convert(call, search.out, answer_type));
    return program;
}

/* The levels of cl/device/search/index.cl. With a `top` of 0 there is nothing to build. */
typedef struct index_levels {
    uint32_t lowest, top;
    uint64_t lowest_keys, all_keys;
} index_levels;

static index_levels choose_levels(awi_search search, uint32_t node_keys, uint32_t top_keys)
{
    index_levels levels = {0};
    for (uint64_t keys = search.sorted->capacity; keys > top_keys;) {
        /* A level with more keys than there are needles does not repay building. */
        if (!levels.top++ || keys > search.needles->capacity)
            levels = (index_levels){levels.top, levels.top, keys / node_keys};
        keys /= node_keys;
        levels.all_keys += awi_round_up(keys, node_keys);
    }
    return levels;
}

static void plan_indexed(awi_call *call, awi_search search, awi_tile tile)
{
    const uint32_t top_keys = TOP_BYTES / awi_size_of(search.sorted->type);
    const index_levels levels = choose_levels(search, tile.packet, top_keys);
    const awi_argument lowest = awi_arg_u32(levels.lowest), top = awi_arg_u32(levels.top);
    const uint64_t mark = awi_scratch_mark(call);
    awi_program *const program = new_program(call, "device/search/indexed.cl", search, tile);
    awi_define(program, "SEARCH_TOP_KEYS", top_keys);
    awi_keep_resident(call, program, tile);
    awi_range_slot(program, "index", awi_scratch(call, search.sorted->type, levels.all_keys));
    if (levels.top)
        AWI_LAUNCH(program, "search_build_index",
                   awi_chunk_count(tile, levels.lowest_keys * tile.packet), lowest, top);
    AWI_LAUNCH(program, "search",
               awi_min(awi_divide_up(search.needles->capacity, tile.group_size), tile.max_groups),
               lowest, top);
    awi_scratch_release(call, mark);
}

void awi_plan_search(awi_call *call, awi_search search)
{
    if (!awi_ok(call))
        return;
    const aw_type type = search.sorted->type;
    const uint64_t needles = search.needles->capacity;
    const awi_tile tile = awi_choose_tile(call, AWI_FAMILY_SEARCH, (awi_demand){awi_size_of(type)});
    if (!search.segments.each && tile.packet >= MIN_NODE_KEYS &&
        needles / MIN_NEEDLES_PER_UNIT >= awi_facts_of(call)->info.compute_units) {
        plan_indexed(call, search, tile);
        return;
    }
    const awi_tile seekers = awi_seeker_tile(call, type);
    awi_program *const program = new_program(call, "device/search/bisect.cl", search, seekers);
    if (search.segments.each)
        awi_span_slots(call, program, search.segments, search.sorted);
    awi_launch(program, "search", awi_chunk_count(seekers, needles), NULL, 0);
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
    const aw_search_options *const own = AWI_OPTIONS(&call, options);
    awi_search search = {.answer = answer};
    search.sorted = awi_input(&call, "sorted", &sorted);
    search.needles = awi_input(&call, "needles", &needles);
    search.out = awi_output(&call, "out", &out);
    search.less = awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS);
    search.segments = awi_optional_segments(&call, &own->offsets, &own->ends);
    check_answer(&call, search);
    awi_allow_in_place(&call, search.needles, search.out);
    if (search.segments.each)
        search.needles = awi_pair_with(&call, search.needles, search.segments.each);
    awi_fills(&call, search.out, search.needles);
    search.needles =
        awi_fit(&call, awi_same_items(&call, search.sorted, search.needles), search.out);
    if (awi_accept(&call))
        awi_plan_search(&call, search);
    return awi_finish(&call);
}
