/* Top-k for more results than a work-group can sort: selection, if it narrows the keys enough, and
 * then a stable sort. */
#include "primitives/top/plan.h"

#include "expr/copy.h"
#include "primitives/segments/packing.h"
#include "primitives/segments/sort.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

/* Selection pays if it leaves at most this part of the keys. */
enum { MIN_NARROWING = 3 };

/* Item i is `formula` of item i of `range` as `a`, and of the numbers `b` and `c`. */
static const awi_range *computed(awi_call *call, const char *formula, const awi_range *range,
                                 uint64_t b, uint64_t c)
{
    const awi_function *function = awi_expr(call, formula);
    function = awi_bind_number(call, function, "b", b);
    function = awi_bind_number(call, function, "c", c);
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

const awi_range *awi_top_result_numbers(awi_call *call, const awi_top *top)
{
    const awi_range *const keys = top->in.keys;
    if (top->segments.each) {
        const uint64_t count = awi_top_rows(top) * top->k;
        return sized_by(call, awi_counting(call, awi_count_type(count), 0, count),
                        top->segments.each, "a * b", top->k, 0);
    }
    if (!top->row_length)
        return awi_slice(call, awi_indices_of(call, keys), 0, top->k);
    const awi_range *const numbers =
        awi_counting(call, awi_count_type(keys->capacity), 0, awi_top_rows(top) * top->k);
    return sized_by(call, numbers, keys, "a / b * c", top->row_length, top->k);
}

/* Sorts scalar keys in a built-in order, in rows of `length`. */
static void plan_rows(awi_call *call, awi_sort sort, uint64_t length)
{
    const awi_range *const keys = sort.in.keys;
    const awi_range *const starts =
        awi_window(call, awi_counting(call, AW_U64, 0, keys->capacity + 1), 0, (int64_t)length,
                   keys->capacity / length + 1);
    awi_plan_segmented_sort(
        call, sort, awi_segments_of(call, sized_by(call, starts, keys, "a / b + c", length, 1)));
}

/* Sorts in any order, and then, being stable, by row. */
static void plan_regrouping(awi_call *call, const awi_top *top, awi_sort sort)
{
    awi_plan_sort(call, sort);
    const awi_range *const indices = sort.out.values;
    const awi_range *const row_numbers = computed(call, "a / b", indices, top->row_length, 0);
    awi_plan_radix_sort(call,
                        (awi_radix_sort){.in = {row_numbers, indices},
                                         .out = {awi_scratch_like(call, row_numbers), indices},
                                         .end_bit = awi_bit_width(awi_top_rows(top))});
}

/* Sorts keys with their rising indices in the whole input, `length` to a row. Returns the indices.
 */
static const awi_range *plan_sorted_indices(awi_call *call, const awi_top *top, awi_pairs in,
                                            uint64_t length)
{
    const awi_sort sort = {in, awi_scratch_pairs(call, in), top->less, top->descending};
    if (!top->row_length)
        awi_plan_sort(call, sort);
    else if (awi_takes_scalar_sort(sort))
        plan_rows(call, sort, length);
    else
        plan_regrouping(call, top, sort);
    return sort.out.values;
}

/* These two give the results' indices in the whole input. */
static const awi_range *plan_sorting_all(awi_call *call, const awi_top *top)
{
    const awi_pairs in = {top->in.keys, awi_indices_of(call, top->in.keys)};
    const awi_range *const sorted = plan_sorted_indices(call, top, in, top->row_length);
    if (!top->row_length)
        return sorted;
    const awi_range *const numbers = awi_top_result_numbers(call, top);
    return awi_gather(call, sorted,
                      computed(call, "a / c * b + a % c", numbers, top->row_length, top->k));
}

/* Returns each result's index, within its row or the whole input, in any order within a row. */
static const awi_range *plan_unordered(awi_call *call, awi_top top, bool within_rows)
{
    top.sorts = false;
    top.results = awi_top_result_numbers(call, &top);
    const awi_range *const keys = top.in.keys;
    const awi_range *const found = awi_as_long_as(
        call, awi_scratch(call, awi_count_type(keys->capacity), top.results->capacity),
        top.results);
    top.in.values = within_rows ? NULL : awi_indices_of(call, keys);
    top.out =
        (awi_pairs){awi_discard(call, keys->type, found->capacity), within_rows ? NULL : found};
    top.indices = within_rows ? found : NULL;
    const uint64_t mark = awi_scratch_mark(call);
    awi_plan_selection(call, &top);
    awi_scratch_release(call, mark);
    return found;
}

static const awi_range *plan_sorting_selected(awi_call *call, const awi_top *top)
{
    const awi_range *const keys = top->in.keys, *const found = plan_unordered(call, *top, false);
    /* In the order of their indices, ties are as the stable sort needs them. */
    awi_plan_radix_sort(call, (awi_radix_sort){.in = {found, NULL},
                                               .out = {found, NULL},
                                               .end_bit = awi_bit_width(keys->capacity - 1)});
    const awi_pairs in = {awi_plan_stash(call, awi_gather(call, keys, found)), found};
    return plan_sorted_indices(call, top, in, top->k);
}

/* What is written for the results `found` in the input, whose `indices` count within rows. */
static const awi_range *results_at(awi_call *call, const awi_top *top, const awi_range *found,
                                   const awi_range *indices)
{
    const awi_range *const entries = awi_gather(call, awi_entries(call, top->in), found);
    return top->indices ? awi_zip(call, AWI_RANGES(entries, indices)) : entries;
}

static const awi_range *outputs(awi_call *call, const awi_top *top)
{
    const awi_range *const entries = awi_entries(call, top->out);
    return top->indices ? awi_zip(call, AWI_RANGES(entries, top->indices)) : entries;
}

/* Segments may have fewer than k results, so those are packed to be sorted. */
static void plan_segments(awi_call *call, const awi_top *top)
{
    const awi_range *const unordered = plan_unordered(call, *top, true);
    const awi_range *const firsts =
        computed(call, "a * b", awi_counting(call, AW_U64, 0, awi_top_rows(top)), top->k, 0);
    const awi_function *const end =
        awi_bind_number(call, awi_expr(call, "a + min(b, k)"), "k", top->k);
    const awi_segments filled = {
        firsts,
        awi_map(call, AW_U64, end,
                AWI_RANGES(firsts, awi_lengths(call, top->segments, top->in.keys))),
        true};
    const awi_packing packing = awi_plan_packing(call, filled, unordered);

    const awi_range *const packed = awi_gather(call, unordered, packing.places);
    const awi_range *const indices = awi_scratch_like(call, packed);
    awi_plan_segmented_sort(call, (awi_sort){{packed}, {indices}}, packing.segments);
    const awi_range *const begins = awi_gather(call, awi_begins(call, top->segments),
                                               computed(call, "a / b", packing.places, top->k, 0));
    const awi_range *const found =
        awi_map(call, AW_U64, awi_expr(call, "a + b"), AWI_RANGES(begins, indices));
    const awi_pairs in = {awi_plan_stash(call, awi_gather(call, top->in.keys, found)), indices};
    awi_plan_segmented_sort(call, (awi_sort){in, in, top->less, top->descending}, packing.segments);

    const awi_function *const fits =
        awi_bind(call, awi_expr(call, "a < room"),
                 (awi_binding){"room", AWI_PART_BOUND_VALUE, awi_length(call, top->results)});
    awi_plan_copy_where(call, results_at(call, top, found, indices),
                        awi_gather(call, outputs(call, top), packing.places),
                        awi_map(call, AW_BOOL, fits, &packing.places, 1));
}

void awi_plan_top_by_sorting(awi_call *call, const awi_top *top)
{
    if (top->segments.each) {
        plan_segments(call, top);
        return;
    }
    const bool selects =
        top->k <= awi_longest_row(top) / MIN_NARROWING && top->k <= AWI_TOP_MAX_SELECTED;
    const awi_range *const found = awi_as_long_as(
        call, (selects ? plan_sorting_selected : plan_sorting_all)(call, top), top->results);
    const awi_range *const indices =
        top->row_length ? computed(call, "a % b", found, top->row_length, 0) : found;
    awi_plan_copy(call, results_at(call, top, found, indices), outputs(call, top));
}
