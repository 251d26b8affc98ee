#include <anywarp/top.h>

#include "expr/operand.h"
#include "primitives/segments/even.h"
#include "primitives/sort/sort.h"
#include "primitives/top/plan.h"
#include "support/numbers.h"

#include <inttypes.h>

/* Even segments of at least k keys are rows, for which there are more methods. */
static void prefer_rows(awi_call *call, awi_top *top)
{
    const awi_even even = awi_even_of(top->segments, top->in.keys);
    if (even.length < top->k)
        return;
    top->in = awi_even_pairs(call, even, top->in);
    top->row_length = even.length;
    top->segments = (awi_segments){0};
}

static void plan(awi_call *call, awi_top top)
{
    if (top.segments.each)
        prefer_rows(call, &top);
    if (awi_selection_suffices(call, &top))
        awi_plan_selection(call, &top);
    else
        awi_plan_top_by_sorting(call, &top);
}

aw_status aw_top(aw_context *context, aw_view in, aw_view out, uint64_t k,
                 const aw_top_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_top_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const keys = awi_input(&call, "in", &in);
    awi_top top = {
        .row_length = own->row_length, .sorts = !own->unordered, .repeats = !own->unordered};
    top.in = awi_pair_up(&call, keys, awi_optional_input(&call, "values_in", &own->values_in));
    top.out.keys = awi_output(&call, "out", &out);
    top.out.values = awi_optional_output(&call, "values_out", &own->values_out);
    top.indices = awi_optional_output(&call, "indices", &own->indices);
    const awi_sort order = awi_settle_order(
        &call,
        (awi_sort){.less = awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS),
                   .descending = !own->smallest});
    top.less = order.less;
    top.descending = order.descending;
    top.segments = awi_optional_segments(&call, &own->offsets, &own->ends);
    top.k = top.segments.each ? k : awi_min(k, awi_longest_row(&top));

    awi_require_both(&call, "values_in", top.in.values, "values_out", top.out.values);
    if (top.indices)
        awi_require_integers(&call, top.indices, awi_max(awi_longest_row(&top), 1) - 1);
    if (top.segments.each && top.row_length)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "offsets: cannot be given with `row_length`");
    if (top.segments.each &&
        k > awi_min(AWI_TOP_MAX_SELECTED, INT64_MAX / awi_max(awi_top_rows(&top), 1)))
        awi_refuse(&call, AW_ERROR_LIMIT, "k: %" PRIu64 " is too many for each segment", k);
    if (top.row_length && !top.in.keys->dynamic && top.in.keys->capacity % top.row_length)
        awi_refuse(&call, AW_ERROR_SIZE, "in: its %" PRIu64 " items are not whole rows of %" PRIu64,
                   top.in.keys->capacity, top.row_length);
    const awi_range *const outputs[] = {top.out.keys, top.out.values, top.indices};
    top.results = awi_top_result_numbers(&call, &top);
    for (size_t i = 0; i < AWI_COUNT_OF(outputs); i++)
        top.results = awi_fit_top_results(&call, top.results, outputs[i]);
    for (size_t i = 0; !top.segments.each && i < AWI_COUNT_OF(outputs); i++)
        awi_fills(&call, outputs[i], top.results);
    top.out.keys = awi_same_items(&call, top.in.keys, top.out.keys);
    if (top.in.values && top.out.values)
        top.out.values = awi_same_items(&call, top.in.values, top.out.values);

    if (awi_accept(&call) && top.results->capacity)
        plan(&call, top);
    return awi_finish(&call);
}
