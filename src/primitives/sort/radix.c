/* Choosing how to sort by scalar keys. */
#include "primitives/sort/radix.h"

#include "expr/copy.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"

void awi_plan_report_method(awi_call *call, aw_sort_method method, const awi_range *out)
{
    if (out)
        awi_plan_copy(call, awi_number(call, method), out);
}

static void plan_by_no_bits(awi_call *call, awi_radix_sort sort)
{
    awi_pairs in = sort.in;
    if (awi_pairs_overlap(call, in, sort.out)) {
        const awi_pairs stash = awi_scratch_pairs(call, in);
        awi_plan_copy_pairs(call, in, stash);
        in = stash;
    }
    awi_plan_copy_pairs(call, in, sort.out);
    awi_plan_report_method(call, AW_SORT_BY_COPYING, sort.method);
}

static void plan_by_index(awi_call *call, awi_radix_sort sort)
{
    const awi_by_index by_index = awi_carry_indices(call, &sort.in, &sort.out, false);
    awi_plan_radix_sort(call, sort);
    awi_plan_gather_values(call, by_index);
}

/* All the keys, or none if `method` has sorted them. */
static const awi_range *left_for_passes(awi_call *call, const awi_range *keys,
                                        const awi_range *method)
{
    _Static_assert(AW_SORT_BY_DIGITS == 2, "as the expression has it");
    const awi_function *const count = awi_expr(call, "a == 2 ? b : 0");
    return awi_take_trusted(
        call, keys, awi_map(call, AW_U64, count, AWI_RANGES(method, awi_length(call, keys))));
}

static void plan_by_digits(awi_call *call, awi_radix_sort sort)
{
    if (awi_plan_if_few(call, &sort)) {
        awi_plan_report_method(call, AW_SORT_BY_TILES, sort.method);
        return;
    }
    const bool may_be_few = sort.in.keys->dynamic;
    const awi_range *const method = awi_plan_buckets(call, &sort);
    if (method)
        sort.in.keys = left_for_passes(call, sort.in.keys, method);
    if (!method || !awi_is_always_counted(&sort))
        awi_plan_radix_passes(call, &sort, may_be_few);
    if (!method)
        awi_plan_report_method(call, AW_SORT_BY_DIGITS, sort.method);
    else if (sort.method)
        awi_plan_copy(call, method, sort.method);
}

void awi_plan_radix_sort(awi_call *call, awi_radix_sort sort)
{
    if (!awi_ok(call))
        return;
    const uint64_t mark = awi_scratch_mark(call);
    if (sort.begin_bit == sort.end_bit)
        plan_by_no_bits(call, sort);
    else if (awi_has_large_values(sort.in))
        plan_by_index(call, sort);
    else
        plan_by_digits(call, sort);
    awi_scratch_release(call, mark);
}
