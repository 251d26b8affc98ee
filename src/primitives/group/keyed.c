/* Group-by on keys of any type. Few keys are numbered as they are read, and summed in local memory.
 * Many are sorted. If the host cannot tell which, it plans both, and the sort gets no items unless
 * the first way gives up. */
#include <anywarp/group.h>

#include "expr/operand.h"
#include "primitives/engine/key_words.h"
#include "primitives/engine/marks.h"
#include "primitives/group/tables.h"
#include "primitives/runs/runs.h"
#include "primitives/sort/radix_program.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

enum {
    /* The bits of a table: if the number of keys is unknown, and at most. Past that, a GPU has
     * room for so few warps that a sort is faster. */
    USUAL_BITS = 10,
    MOST_BITS = 11,
    MOST_CPU_BITS = 12,
    /* A dictionary has eight slots for each key, or twice that if they then take no more than this
     * part of local memory. The directory has eight places, since its longest search, in global
     * memory, is the time that a launch takes. */
    SLOT_BITS_A_KEY = 3,
    AMPLE_PART = 6,
    PLACE_BITS_A_KEY = 3,
    FEWEST_SLOT_BITS = 8,
    /* A sort of fewer items is too quick to be worth three launches that may give up. */
    FEWEST_ITEMS_TO_TRY = 1 << 20,
    /* A first sort has eight places for each key. It must spare each compute unit so many moves of
     * an item, to pay for the second. */
    SORTED_BITS_A_KEY = 3,
    FEWEST_SPARED_MOVES = 1 << 18
};

typedef struct grouping {
    awi_group_input in;
    awi_pairs out;
    const awi_range *count;
} grouping;

/* No more groups than this can be written. */
static uint64_t most_groups(grouping g)
{
    const uint64_t possible = UINT64_C(1) << awi_min(awi_key_bits(g.in.pairs.keys->type), 63);
    return awi_min(awi_min(g.out.keys->capacity, g.out.values->capacity), possible);
}

/* How many bits of a key to sort by first; 0 if the groups may be too many to gain by that. */
static uint32_t first_sort_bits(const awi_call *call, grouping g)
{
    enum { FEWEST_ITEMS_A_GROUP = 16, COPIES = 4 /* Of the pairs, that the two sorts may take. */ };
    const uint64_t length = g.in.pairs.keys->capacity, groups = most_groups(g);
    const uint64_t bits =
        awi_round_up(awi_bit_width(groups) + SORTED_BITS_A_KEY, AWI_RADIX_DIGIT_BITS);
    const uint64_t key_bits = awi_key_bits(g.in.pairs.keys->type);
    const uint64_t spared = awi_what_is_left(key_bits, bits) / AWI_RADIX_DIGIT_BITS * length;
    const uint64_t bytes = length * (sizeof(uint64_t) + awi_size_of(g.in.sum));
    const bool gains =
        COPIES * bytes <= awi_scratch_room(call) && key_bits <= 64 &&
        groups <= length / FEWEST_ITEMS_A_GROUP &&
        spared >= (uint64_t)FEWEST_SPARED_MOVES * awi_facts_of(call)->info.compute_units;
    return gains ? (uint32_t)bits : 0;
}

/* Mixes a hash of each word's other bits into its lowest `bits`. Doing so again undoes it. */
static const awi_range *mixed(awi_call *call, const awi_range *words, uint32_t bits)
{
    const bool is_long = words->type == AW_U64;
    awi_text mix = {0};
    awi_print(&mix, "a ^ (a >> %u) * %s >> %u", bits, is_long ? "0x9e3779b97f4a7c15" : "0x9e3779b9",
              (is_long ? 64 : 32) - bits);
    return awi_map(call, words->type, awi_expr(call, awi_keep_text(call, &mix)), &words, 1);
}

/* A sort by only `bits` brings nearly all equal keys together. Returns the sums of those runs,
 * which are far fewer to sort by all bits. */
static awi_pairs plan_first_sums(awi_call *call, const awi_group_input *in, awi_radix_sort first,
                                 uint32_t bits)
{
    const uint64_t capacity = first.in.keys->capacity;
    first.in.keys = mixed(call, first.in.keys, bits);
    first.end_bit = bits;
    first.is_whole_call = true;
    awi_plan_radix_sort(call, first);
    const awi_pairs runs = {awi_scratch(call, first.in.keys->type, capacity),
                            awi_scratch(call, in->sum, capacity)};
    const awi_range *const count = awi_scratch(call, AW_U64, 1);
    awi_plan_reduce_by_key(call, (awi_reduce_by_key){first.out, runs, count, in->op});
    return (awi_pairs){awi_take(call, runs.keys, count), awi_take(call, runs.values, count)};
}

static void plan_by_sorting(awi_call *call, grouping g, uint32_t first_bits)
{
    const awi_radix_sort kept = awi_plan_kept_pairs(call, &g.in);
    awi_sort sort = {kept.in, kept.out, .is_whole_call = true, .out_as_words = kept.out_as_words};
    if (first_bits) {
        const awi_pairs runs = plan_first_sums(call, &g.in, kept, first_bits);
        sort = (awi_sort){
            {mixed(call, runs.keys, first_bits), runs.values}, runs, .is_whole_call = true};
    }
    awi_plan_sort(call, sort);
    const awi_pairs sorted = sort.out;
    /* Oclgrind gets the built-in comparison of vectors wrong. */
    const awi_function *const equal =
        awi_scalar_of(sorted.keys->type) ? NULL : awi_words_expr(call, "aw_same_words(a, b)");
    awi_plan_reduce_by_key(call, (awi_reduce_by_key){sorted, g.out, g.count, g.in.op, equal});
}

static grouping in_words(awi_call *call, grouping g)
{
    g.in.pairs.keys = awi_packed_keys(call, g.in.pairs.keys, false);
    g.out.keys = awi_unpacked_keys(call, g.out.keys);
    return g;
}

/* The scratch of cl/device/group/directory.cl. */
typedef struct directory {
    const awi_range *words, *listed;
} directory;

static directory plan_tasks(awi_call *call, const awi_group_input *in, awi_group_tables *tables)
{
    const aw_type key = in->pairs.keys->type;
    uint32_t slot_bits = (uint32_t)awi_max(tables->bits + SLOT_BITS_A_KEY, FEWEST_SLOT_BITS);
    slot_bits +=
        (2 * sizeof(uint16_t) << slot_bits <= awi_facts_of(call)->info.local_bytes / AMPLE_PART);
    tables->place_bits = tables->bits + PLACE_BITS_A_KEY;
    tables->shared_bytes =
        (awi_size_of(key) << tables->bits) + (uint32_t)(sizeof(uint16_t) << slot_bits);
    const uint64_t tasks = awi_choose_group_tile(call, in, tables, UINT32_MAX);
    const directory d = {
        awi_scratch(call, AW_U32, 1 + (1U << tables->place_bits) + (1U << tables->bits) + tasks),
        awi_scratch(call, key, (1 + tasks) << tables->bits)};
    awi_program *const program =
        awi_group_tables_program(call, "device/group/keyed.cl", in, tables, tasks);
    awi_define_type(program, "group_key", key);
    awi_define(program, "DICTIONARY_SLOT_BITS", slot_bits);
    AWI_LAUNCH(program, "group_keyed", tasks, awi_arg_scratch(d.words), awi_arg_scratch(d.listed));
    AWI_LAUNCH(program, "group_place_keys", tasks, awi_arg_scratch(d.words),
               awi_arg_scratch(d.listed));
    return d;
}

static void plan_totals(awi_call *call, grouping g, const awi_group_tables *tables, directory d,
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
    return awi_take(
        call, keys,
        awi_map(call, AW_U64, awi_expr(call, "a > b ? c : 0"),
                AWI_RANGES(found, awi_number(call, 1U << bits), awi_length(call, keys))));
}

static void plan(awi_call *call, grouping g)
{
    const grouping packed = in_words(call, g);
    const uint32_t first_bits = first_sort_bits(call, g);
    grouping to_sort = awi_is_integer(g.in.pairs.keys->type) && !first_bits ? g : packed;
    const uint64_t length = g.in.pairs.keys->capacity, groups = most_groups(g);
    const uint32_t shared_bytes =
        awi_size_of(packed.in.pairs.keys->type) + (uint32_t)(sizeof(uint16_t) << SLOT_BITS_A_KEY);
    const uint32_t most_bits = (uint32_t)awi_min(
        awi_most_group_bits(call, g.in.sum, awi_fewest_group_warps(call, g.in.sum), shared_bytes),
        awi_facts_of(call)->info.device_class == AW_DEVICE_CPU ? MOST_CPU_BITS : MOST_BITS);
    const bool are_few = groups <= UINT64_C(1) << most_bits && groups < length;
    if (!are_few && length < FEWEST_ITEMS_TO_TRY) {
        plan_by_sorting(call, to_sort, first_bits);
        return;
    }
    awi_group_tables tables =
        awi_group_tables_for(call, g.in.sum, are_few ? groups : 1U << USUAL_BITS, most_bits);
    const directory d = plan_tasks(call, &packed.in, &tables);
    if (!are_few) {
        to_sort.in.pairs.keys = left_to_sort(call, to_sort.in.pairs.keys, d, tables.bits);
        plan_by_sorting(call, to_sort, first_bits);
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
    grouping g = {.out.keys = awi_output(&call, "keys_out", &keys_out)};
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
