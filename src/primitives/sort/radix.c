/* Choosing how to sort by scalar keys. */
#include "primitives/sort/radix.h"

#include "expr/copy.h"
#include "expr/footprint.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/radix_program.h"

/* Larger values stay put while their indices are sorted, and then move once. */
enum { MAX_CARRIED_BYTES = 16 };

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
    const awi_range *values = sort.in.values, *const sorted_values = sort.out.values;
    if (awi_overlaps(call, values, sort.out.keys) || awi_overlaps(call, values, sorted_values))
        values = awi_plan_stash(call, values);
    const uint64_t capacity = sort.in.keys->capacity;
    sort.in.values = awi_as_long_as(call, awi_counting(call, awi_count_type(capacity), 0, capacity),
                                    sort.in.keys);
    sort.out.values = awi_scratch_like(call, sort.in.values);
    awi_plan_radix_sort(call, sort);
    awi_plan_copy(call, awi_gather(call, values, sort.out.values), sorted_values);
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
    else if (sort.in.values && awi_size_of(sort.in.values->type) > MAX_CARRIED_BYTES)
        plan_by_index(call, sort);
    else
        plan_by_digits(call, sort);
    awi_scratch_release(call, mark);
}
