/* The inner join: each key of `a` finds its range in `b`, and then each match finds its key among
 * the ranges' running totals. So the work is balanced however often keys repeat. */
#include <anywarp/merge.h>

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/pairs.h"
#include "primitives/reduce.h"
#include "primitives/scan.h"
#include "primitives/search.h"
#include "support/numbers.h"

typedef struct join {
    awi_pairs a, b, out;
    const awi_range *count;
    const awi_function *less, *combine;
} join;

/* The numbers of the matches that `out` has room for. */
static const awi_range *fitting_matches(awi_call *call, join j, const awi_range *total)
{
    uint64_t most;
    if (__builtin_mul_overflow(j.a.keys->capacity, j.b.keys->capacity, &most))
        most = UINT64_MAX;
    const awi_range *const all = awi_take(call, awi_counting(call, AW_U64, 0, most), total);
    const awi_range *const fitting = awi_fit(call, all, j.out.keys);
    return j.out.values ? awi_fit(call, fitting, j.out.values) : fitting;
}

static const awi_range *combined_values(awi_call *call, join j, const awi_range *in_a,
                                        const awi_range *in_b)
{
    const awi_range *const both[] = {awi_gather(call, j.a.values, in_a),
                                     awi_gather(call, j.b.values, in_b)};
    return j.combine ? awi_map(call, j.out.values->type, j.combine, both, 2)
                     : awi_convert(call, awi_zip(call, both, 2), j.out.values->type);
}

static void plan_join(awi_call *call, join j)
{
    const aw_type range_type = AW_VECTOR(awi_count_type(j.b.keys->capacity), 2);
    const awi_range *const ranges =
        awi_as_long_as(call, awi_scratch(call, range_type, j.a.keys->capacity), j.a.keys);
    awi_plan_search(call, (awi_search){j.b.keys, j.a.keys, ranges, AW_EQUAL_RANGE, j.less});

    const awi_range *const sizes = awi_map(call, AW_U64, awi_expr(call, "a.y - a.x"), &ranges, 1);
    const awi_range *const ends = awi_scratch_like(call, sizes);
    const awi_range *const total = awi_scratch(call, AW_U64, 1);
    awi_plan_scan(call, (awi_scan){.in = sizes, .out = ends});
    awi_plan_reduce(call, sizes, total, awi_builtin(call, AW_OPERATOR_PLUS), NULL);

    const awi_range *const matches = fitting_matches(call, j, total);
    const awi_range *const in_a = awi_as_long_as(
        call, awi_scratch(call, awi_count_type(j.a.keys->capacity), matches->capacity), matches);
    awi_plan_search(call, (awi_search){ends, matches, in_a, AW_UPPER_BOUND});

    awi_pairs found = {awi_gather(call, j.a.keys, in_a), NULL};
    if (j.out.values) {
        const awi_range *const in_b =
            awi_map(call, AW_U64, awi_expr(call, "a.y - (b - i)"),
                    AWI_RANGES(awi_gather(call, ranges, in_a), awi_gather(call, ends, in_a)));
        found.values = combined_values(call, j, in_a, in_b);
    }
    awi_plan_copy(call, awi_entries(call, found), awi_entries(call, j.out));
    const awi_range *const largest = awi_number(call, awi_largest(j.count->type));
    awi_plan_copy(
        call, awi_map(call, AW_U64, awi_builtin(call, AW_OPERATOR_MIN), AWI_RANGES(total, largest)),
        j.count);
}

aw_status aw_join(aw_context *context, aw_view a, aw_view b, aw_view out, aw_view count,
                  const aw_join_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_join_options *const own = AWI_OPTIONS(&call, options);
    join j = {0};
    j.a.keys = awi_input(&call, "a", &a);
    j.b.keys = awi_same_items(&call, j.a.keys, awi_input(&call, "b", &b));
    j.out.keys = awi_output(&call, "out", &out);
    j.count = awi_item_output(&call, "count", &count);
    j.less = awi_optional_function(&call, "less", &own->less, AW_OPERATOR_LESS);
    j.a = awi_pair_up(&call, j.a.keys, awi_optional_input(&call, "a_values", &own->a_values));
    j.b = awi_pair_up(&call, j.b.keys, awi_optional_input(&call, "b_values", &own->b_values));
    j.out.values = awi_optional_output(&call, "values_out", &own->values_out);
    if (awi_given(&own->combine.parts))
        j.combine = awi_mapping_input(&call, "combine", &own->combine);

    awi_require_integers(&call, j.count, j.out.keys->capacity);
    awi_require_both(&call, "a_values", j.a.values, "b_values", j.b.values);
    awi_require_both(&call, "a_values", j.a.values, "values_out", j.out.values);
    if (j.combine && !j.a.values)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "a_values: is required, since `combine` is given");
    awi_fills_pairs(&call, j.out, j.count);
    j.out.keys = awi_same_items(&call, j.a.keys, j.out.keys);
    if (awi_accept(&call))
        plan_join(&call, j);
    return awi_finish(&call);
}
