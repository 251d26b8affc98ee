#include "primitives/group/sorting.h"

#include "primitives/engine/key_words.h"
#include "primitives/runs/runs.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

enum {
    PLACE_BITS_A_KEY = 3, /* A first sort has eight places for each key that the outputs hold. */
    FEWEST_ITEMS_A_GROUP = 16,
    USUAL_FIRST_DIGITS = 3,
    MOST_FIRST_DIGITS = 4,
    /* It must spare each compute unit so many moves of an item, to pay for the second sort. */
    FEWEST_SPARED_MOVES = 1 << 18,
    COPIES = 4 /* Of the pairs, that the two sorts may take. */
};

uint64_t awi_most_groups(awi_grouping g)
{
    const uint64_t possible = UINT64_C(1) << awi_min(awi_key_bits(g.in.pairs.keys->type), 63);
    return awi_min(awi_min(g.out.keys->capacity, g.out.values->capacity), possible);
}

static uint32_t key_digits(awi_grouping g)
{
    return (uint32_t)awi_divide_up(awi_key_bits(g.in.pairs.keys->type), AWI_RADIX_DIGIT_BITS);
}

static bool spares_enough(const awi_call *call, awi_grouping g, uint64_t first_digits)
{
    return awi_what_is_left(key_digits(g), first_digits) * g.in.pairs.keys->capacity >=
           (uint64_t)FEWEST_SPARED_MOVES * awi_facts_of(call)->info.compute_units;
}

/* After a census, values are sorted in the type of their sums. */
static bool would_widen(awi_group_input in)
{
    const uint32_t key = awi_size_of(in.pairs.keys->type);
    return 3 * (key + awi_size_of(in.sum)) > 4 * (key + awi_size_of(in.pairs.values->type));
}

awi_first_sort awi_choose_first_sort(awi_call *call, awi_grouping g, bool has_census)
{
    const uint64_t length = g.in.pairs.keys->capacity, groups = awi_most_groups(g);
    const uint64_t bytes = length * (sizeof(uint64_t) + awi_size_of(g.in.sum));
    if (key_digits(g) > sizeof(uint64_t) || COPIES * bytes > awi_steady_scratch_room(call))
        return (awi_first_sort){0};
    const uint64_t digits =
        awi_divide_up(awi_bit_width(groups) + PLACE_BITS_A_KEY, AWI_RADIX_DIGIT_BITS);
    if (groups <= length / FEWEST_ITEMS_A_GROUP && spares_enough(call, g, digits))
        return (awi_first_sort){(uint32_t)digits};
    /* The way that is not chosen costs its launches, and passes of several launches are many. */
    if (has_census && awi_facts_of(call)->info.path != AW_PATH_MULTI_PASS && !would_widen(g.in) &&
        spares_enough(call, g, USUAL_FIRST_DIGITS))
        return (awi_first_sort){(uint32_t)awi_min(key_digits(g) - 1, MOST_FIRST_DIGITS),
                                awi_scratch(call, AW_U32, 1)};
    return (awi_first_sort){0};
}

/* Mixes a hash of each key's other digits into its lowest ones. Doing so again undoes it. */
static const awi_range *mixed(awi_call *call, const awi_range *keys, awi_first_sort first)
{
    const awi_range *const digits = first.chosen ? first.chosen : awi_number(call, first.digits);
    const awi_function *const mix =
        awi_expr(call, awi_size_of(keys->type) == sizeof(uint64_t)
                           ? "a ^ ((ulong)a >> 8 * n) * 0x9e3779b97f4a7c15 >> (64 - 8 * n)"
                           : "a ^ ((uint)a >> 8 * n) * 0x9e3779b9 >> (32 - 8 * n)");
    return awi_map(call, keys->type,
                   awi_bind(call, mix, (awi_binding){"n", AWI_PART_BOUND_VALUE, digits}), &keys, 1);
}

/* `count` items in place of the range's own length, which is no less. */
static const awi_range *recut(awi_call *call, const awi_range *range, const awi_range *count)
{
    return awi_take_trusted(call, awi_slice(call, awi_uncut(range), 0, range->capacity), count);
}

static awi_pairs first_of(awi_call *call, awi_pairs pairs, const awi_range *count)
{
    return (awi_pairs){recut(call, pairs.keys, count), recut(call, pairs.values, count)};
}

static awi_radix_sort sort_of_first(awi_call *call, awi_radix_sort sort, const awi_range *count)
{
    sort.in = first_of(call, sort.in, count);
    sort.out = first_of(call, sort.out, count);
    return sort;
}

static const awi_range *either(awi_call *call, const awi_range *test, const awi_range *if_set,
                               const awi_range *if_zero)
{
    return awi_map(call, AW_U64, awi_expr(call, "a ? b : c"), AWI_RANGES(test, if_set, if_zero));
}

/* Plans the first sort. Returns the sums of its runs, which it also counts. */
static awi_pairs plan_first_sums(awi_call *call, const awi_group_input *in, awi_radix_sort sort,
                                 awi_first_sort first, const awi_range *count)
{
    sort.in.keys = mixed(call, sort.in.keys, first);
    sort.end_bit = first.digits * AWI_RADIX_DIGIT_BITS;
    sort.needed_digits = first.chosen;
    sort.is_whole_call = true;
    awi_plan_radix_sort(call, sort);
    const uint64_t capacity = sort.in.keys->capacity;
    const awi_pairs runs = {awi_scratch(call, sort.in.keys->type, capacity),
                            awi_scratch(call, in->sum, capacity)};
    awi_plan_reduce_by_key(call, (awi_reduce_by_key){sort.out, runs, count, in->op});
    return runs;
}

/* Each of these three returns pairs in the order of their keys. */
static awi_pairs plan_one_sort(awi_call *call, awi_radix_sort sort)
{
    awi_plan_sort(call, (awi_sort){sort.in, sort.out, .is_whole_call = true,
                                   .out_as_words = sort.out_as_words});
    return sort.out;
}

static awi_pairs plan_two_sorts(awi_call *call, const awi_group_input *in, awi_radix_sort sort,
                                awi_first_sort first)
{
    const awi_range *const count = awi_scratch(call, AW_U64, 1);
    const awi_pairs runs = plan_first_sums(call, in, sort, first, count);
    if (!awi_same_type(sort.out.values->type, in->sum))
        sort = (awi_radix_sort){.out = runs};
    sort.in = (awi_pairs){mixed(call, runs.keys, first), runs.values};
    return plan_one_sort(call, sort_of_first(call, sort, count));
}

/* Both ways end in one output. The way that the census does not choose gets no items. */
static awi_pairs plan_both_ways(awi_call *call, awi_group_input in, awi_first_sort first)
{
    in.pairs.values = awi_convert(call, in.pairs.values, in.sum);
    const awi_radix_sort sort = awi_plan_kept_pairs(call, &in);
    const awi_range *const all = awi_length(call, sort.in.keys), *const none = awi_number(call, 0);
    const awi_range *const for_one = either(call, first.chosen, none, all);
    const awi_range *const for_two = either(call, first.chosen, all, none);
    plan_one_sort(call, sort_of_first(call, sort, for_one));
    const awi_pairs runs = plan_two_sorts(call, &in, sort_of_first(call, sort, for_two), first);
    return first_of(call, sort.out, either(call, first.chosen, awi_length(call, runs.keys), all));
}

void awi_plan_group_by_sorting(awi_call *call, awi_grouping g, awi_first_sort first)
{
    const awi_pairs sorted =
        first.chosen   ? plan_both_ways(call, g.in, first)
        : first.digits ? plan_two_sorts(call, &g.in, awi_plan_kept_pairs(call, &g.in), first)
                       : plan_one_sort(call, awi_plan_kept_pairs(call, &g.in));
    /* Oclgrind gets the built-in comparison of vectors wrong. */
    const awi_function *const equal =
        awi_scalar_of(sorted.keys->type) ? NULL : awi_words_expr(call, "aw_same_words(a, b)");
    awi_plan_reduce_by_key(call, (awi_reduce_by_key){sorted, g.out, g.count, g.in.op, equal});
}
