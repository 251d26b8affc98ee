/* Choosing how to sort by scalar keys. */
#include "primitives/sort/radix.h"

#include "primitives/engine/pairs.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"

static void plan_by_no_bits(awi_call *call, awi_pairs in, awi_pairs out)
{
    if (awi_pairs_overlap(call, in, out)) {
        const awi_pairs stash = awi_scratch_pairs(call, in);
        awi_plan_copy_pairs(call, in, stash);
        in = stash;
    }
    awi_plan_copy_pairs(call, in, out);
}

static void plan_by_index(awi_call *call, awi_radix_sort sort)
{
    const awi_by_index by_index = awi_carry_indices(call, &sort.in, &sort.out, false);
    awi_plan_radix_sort(call, sort);
    awi_plan_gather_values(call, by_index);
}

static void plan_by_digits(awi_call *call, awi_radix_sort sort)
{
    if (awi_plan_if_few(call, &sort))
        return;
    awi_plan_buckets(call, &sort);
    awi_plan_radix_passes(call, &sort);
}

void awi_plan_radix_sort(awi_call *call, awi_radix_sort sort)
{
    if (!awi_ok(call))
        return;
    const uint64_t mark = awi_scratch_mark(call);
    if (sort.begin_bit == sort.end_bit)
        plan_by_no_bits(call, sort.in, sort.out);
    else if (awi_has_large_values(sort.in))
        plan_by_index(call, sort);
    else
        plan_by_digits(call, sort);
    awi_scratch_release(call, mark);
}
