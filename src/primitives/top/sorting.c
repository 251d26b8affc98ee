/* Top-k for more results than a work-group can sort: selection, if it narrows the keys enough, and
 * then a stable sort. */
#include "primitives/top/plan.h"

#include "expr/copy.h"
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
    if (!top->row_length)
        return awi_slice(call, awi_indices_of(call, keys), 0, top->k);
    const awi_range *const numbers =
        awi_counting(call, awi_count_type(keys->capacity), 0, awi_top_rows(top) * top->k);
    return sized_by(call, numbers, keys, "a / b * c", top->row_length, top->k);
}

/* Sorts scalar keys in a built-in order, in rows of `length`. */
static void plan_segments(awi_call *call, awi_sort sort, uint64_t length)
{
    const awi_range *const keys = sort.in.keys;
    const awi_range *const starts =
        awi_window(call, awi_counting(call, AW_U64, 0, keys->capacity + 1), 0, (int64_t)length,
                   keys->capacity / length + 1);
    awi_plan_segmented_sort(
        call,
        (awi_radix_sort){sort.in, sort.out, awi_descends(sort), 0, 8 * awi_size_of(keys->type)},
        sized_by(call, starts, keys, "a / b + c", length, 1));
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
        plan_segments(call, sort, length);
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

static const awi_range *plan_sorting_selected(awi_call *call, const awi_top *top, awi_top unordered)
{
    const awi_range *const keys = top->in.keys;
    unordered.results = awi_top_result_numbers(call, top);
    const awi_range *const found = awi_scratch_like(call, unordered.results);
    unordered.in.values = awi_indices_of(call, keys);
    unordered.out = (awi_pairs){awi_discard(call, keys->type, found->capacity), found};
    unordered.indices = NULL;
    const uint64_t mark = awi_scratch_mark(call);
    awi_plan_selection(call, &unordered);
    awi_scratch_release(call, mark);

    /* In the order of their indices, ties are as the stable sort needs them. */
    awi_plan_radix_sort(call, (awi_radix_sort){.in = {found, NULL},
                                               .out = {found, NULL},
                                               .end_bit = awi_bit_width(keys->capacity - 1)});
    const awi_pairs in = {awi_plan_stash(call, awi_gather(call, keys, found)), found};
    return plan_sorted_indices(call, top, in, top->k);
}

void awi_plan_top_by_sorting(awi_call *call, const awi_top *top)
{
    awi_top unordered = *top;
    unordered.sorts = false;
    const awi_range *const found =
        top->k <= awi_longest_row(top) / MIN_NARROWING && awi_selection_suffices(call, &unordered)
            ? plan_sorting_selected(call, top, unordered)
            : plan_sorting_all(call, top);

    const awi_range *from[3] = {top->in.keys}, *to[3] = {top->out.keys};
    uint32_t count = 1;
    if (top->in.values) {
        from[count] = top->in.values;
        to[count++] = top->out.values;
    }
    if (top->indices) {
        const awi_range *const all = awi_counting(call, found->type, 0, top->in.keys->capacity);
        from[count] = top->row_length ? computed(call, "a % b", all, top->row_length, 0) : all;
        to[count++] = top->indices;
    }
    awi_plan_copy(
        call,
        awi_gather(call, awi_zip(call, from, count), awi_as_long_as(call, found, top->results)),
        awi_zip(call, to, count));
}
