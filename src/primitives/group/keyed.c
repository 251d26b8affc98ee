/* Group-by on keys of any type. Few keys are numbered as they are read, and summed in local memory.
 * Many are sorted. If the host cannot tell which, it plans both, and the sort gets no items unless
 * the first way gives up. */
#include <anywarp/group.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/key_words.h"
#include "primitives/engine/marks.h"
#include "primitives/group/sorting.h"
#include "support/numbers.h"

enum {
    /* The bits of a table: if the number of keys is unknown, and at most. Past that, a GPU has
     * room for so few warps that a sort is faster. */
    USUAL_BITS = 10,
    MOST_BITS = 11,
    MOST_CPU_BITS = 12,
    /* The directory has eight places for each key, since its longest search, in global memory, is
     * the time that a launch takes. */
    PLACE_BITS_A_KEY = 3,
    /* A dictionary has a pair of slots for each key. A cache has two, or more if it then takes no
     * more than this part of local memory. */
    AMPLE_PART = 6,
    SLOT_PAIR_BYTES = 8,
    FEWEST_PAIRS_A_KEY = 3,
    FEWEST_SLOT_BITS = 7,
    /* A sort of fewer items is too quick to be worth three launches that may give up. */
    FEWEST_ITEMS_TO_TRY = 1 << 20,
    SKETCH_WORDS = 130 /* As in census.cl. */
};

static awi_grouping in_words(awi_call *call, awi_grouping g)
{
    g.in.pairs.keys = awi_packed_keys(call, g.in.pairs.keys, false);
    g.out.keys = awi_unpacked_keys(call, g.out.keys);
    return g;
}

/* The scratch of cl/device/group/directory.cl. */
typedef struct directory {
    const awi_range *words, *listed;
} directory;

/* Where lanes share cells, it is worth enough bits for a match to be proof; see key_cache.cl. */
static uint32_t cache_slot_bits(const awi_call *call, const awi_group_tables *tables)
{
    const aw_device_info *const info = &awi_facts_of(call)->info;
    const uint32_t copies = tables->copies < info->lane_width ? tables->copies : 1;
    const uint32_t wanted = awi_bit_width(copies << tables->bits) + 1;
    const uint32_t ample = awi_bit_width(info->local_bytes / AMPLE_PART / SLOT_PAIR_BYTES / 2);
    return (uint32_t)awi_max(awi_min(wanted, ample), awi_max(tables->bits + 1, FEWEST_SLOT_BITS));
}

static directory plan_tasks(awi_call *call, const awi_group_input *in, awi_group_tables *tables,
                            awi_first_sort first)
{
    const aw_type key = in->pairs.keys->type;
    const uint32_t slot_bits = cache_slot_bits(call, tables);
    tables->place_bits = tables->bits + PLACE_BITS_A_KEY;
    tables->shared_bytes = ((awi_size_of(key) + SLOT_PAIR_BYTES) << tables->bits) +
                           ((uint32_t)SLOT_PAIR_BYTES << slot_bits);
    const uint64_t tasks = awi_choose_group_tile(call, in, tables, UINT32_MAX);
    const directory d = {
        awi_scratch(call, AW_U32, 1 + (1U << tables->place_bits) + (1U << tables->bits) + tasks),
        awi_scratch(call, key, (1 + tasks) << tables->bits)};
    awi_program *const program =
        awi_group_tables_program(call, "device/group/keyed.cl", in, tables, tasks);
    awi_define_type(program, "group_key", key);
    awi_define(program, "CACHE_SLOT_BITS", slot_bits);
    awi_define(program, "CENSUS_MOST_DIGITS", first.chosen ? first.digits : 0);
    if (first.chosen) {
        awi_range_slot(program, "sketches", awi_scratch(call, AW_U32, tasks * SKETCH_WORDS));
        awi_range_slot(program, "first_digits", first.chosen);
    }
    AWI_LAUNCH(program, "group_keyed", tasks, awi_arg_scratch(d.words), awi_arg_scratch(d.listed));
    AWI_LAUNCH(program, "group_place_keys", tasks + (first.chosen != NULL),
               awi_arg_scratch(d.words), awi_arg_scratch(d.listed));
    return d;
}

static void plan_totals(awi_call *call, awi_grouping g, const awi_group_tables *tables, directory d,
                        bool sorts_if_full)
{
    awi_tile tile;
    awi_program *const program =
        awi_group_totals_program(call, "device/group/keyed_totals.cl", g.in.op, tables, &tile);
    awi_define_type(program, "group_key", d.listed->type);
    awi_define(program, "GROUP_SORTS_IF_FULL", sorts_if_full);
    AWI_COUNTED_OUTPUT_SLOT(program, "out", g.out.keys, g.in.pairs.keys->capacity);
    AWI_COUNTED_OUTPUT_SLOT(program, "values_out", g.out.values, g.in.pairs.keys->capacity);
    awi_range_slot(program, "count", g.count);
    const uint64_t work_items = (uint64_t)awi_group_team_size(call, tables) << tables->bits;
    AWI_LAUNCH(program, "group_keyed_totals", awi_divide_up(work_items, tile.group_size),
               awi_arg_scratch(d.words), awi_arg_scratch(d.listed),
               awi_arg_u32((uint32_t)tables->tasks));
}

/* All the keys if the directory has overflowed, and otherwise none. */
static const awi_range *left_to_sort(awi_call *call, const awi_range *keys, directory d,
                                     uint32_t bits)
{
    const awi_range *const found = awi_slice(call, d.words, 0, 1);
    return awi_take_trusted(
        call, keys,
        awi_map(call, AW_U64, awi_expr(call, "a > b ? c : 0"),
                AWI_RANGES(found, awi_number(call, 1U << bits), awi_length(call, keys))));
}

static void plan(awi_call *call, awi_grouping g)
{
    const awi_grouping packed = in_words(call, g);
    awi_grouping to_sort = awi_is_integer(g.in.pairs.keys->type) ? g : packed;
    const uint64_t length = g.in.pairs.keys->capacity, groups = awi_most_groups(g);
    const uint32_t shared_bytes =
        awi_size_of(packed.in.pairs.keys->type) + FEWEST_PAIRS_A_KEY * SLOT_PAIR_BYTES;
    const uint32_t most_bits = (uint32_t)awi_min(
        awi_most_group_bits(call, g.in.sum, awi_fewest_group_warps(call, g.in.sum), shared_bytes),
        awi_facts_of(call)->info.device_class == AW_DEVICE_CPU ? MOST_CPU_BITS : MOST_BITS);
    const bool are_few = groups <= UINT64_C(1) << most_bits && groups < length;
    if (!are_few && length < FEWEST_ITEMS_TO_TRY) {
        awi_plan_group_by_sorting(call, to_sort, awi_choose_first_sort(call, g, false));
        return;
    }
    awi_group_tables tables =
        awi_group_tables_for(call, g.in.sum, are_few ? groups : 1U << USUAL_BITS, most_bits);
    const awi_first_sort first =
        are_few ? (awi_first_sort){0} : awi_choose_first_sort(call, g, true);
    const directory d = plan_tasks(call, &packed.in, &tables, first);
    if (!are_few) {
        to_sort.in.pairs.keys = left_to_sort(call, to_sort.in.pairs.keys, d, tables.bits);
        awi_plan_group_by_sorting(call, to_sort, first);
    }
    plan_totals(call, packed, &tables, d, !are_few);
}

aw_status aw_group_by(aw_context *context, aw_view keys, aw_view values, aw_view keys_out,
                      aw_view values_out, aw_view count, const aw_group_by_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_group_by_options *const own = AWI_OPTIONS(&call, options);
    awi_pairs in = {awi_input(&call, "keys", &keys)};
    in.values = awi_input(&call, "values", &values);
    awi_grouping g = {.out.keys = awi_output(&call, "keys_out", &keys_out)};
    g.out.values = awi_output(&call, "values_out", &values_out);
    g.count = awi_count_output(&call, "count", &count, in.keys->capacity);
    const awi_function *const op = awi_optional_operator(&call, "op", &own->op);
    g.in = awi_group_input_of(&call, in, awi_optional_input(&call, "where", &own->where), op);
    awi_require_packable(&call, "keys", in.keys->type);
    g.out.keys = awi_same_items(&call, in.keys, g.out.keys);
    g.out.values = awi_in_accumulator(&call, (awi_scan){in.values, g.out.values, .op = op}).out;
    g.in.sum = g.out.values->type;
    if (awi_accept(&call))
        plan(&call, g);
    return awi_finish(&call);
}
