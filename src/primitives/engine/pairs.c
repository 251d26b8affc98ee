#include "primitives/engine/pairs.h"

#include "expr/copy.h"
#include "expr/operand.h"

void awi_plan_copy_pairs(awi_call *call, awi_pairs in, awi_pairs out)
{
    awi_plan_copy(call, in.keys, out.keys);
    if (in.values)
        awi_plan_copy(call, in.values, out.values);
}

const awi_range *awi_entries(awi_call *call, awi_pairs pairs)
{
    return pairs.values ? awi_zip(call, AWI_RANGES(pairs.keys, pairs.values)) : pairs.keys;
}

const awi_range *awi_indices_of(awi_call *call, const awi_range *model)
{
    const uint64_t capacity = model->capacity;
    return awi_as_long_as(call, awi_counting(call, awi_count_type(capacity), 0, capacity), model);
}

awi_pairs awi_pair_up(awi_call *call, const awi_range *keys, const awi_range *values)
{
    if (!values)
        return (awi_pairs){keys, NULL};
    keys = awi_pair_with(call, keys, values);
    return (awi_pairs){keys, awi_as_long_as(call, values, keys)};
}

static void fills_if_shortest(awi_call *call, const awi_range *out, const awi_range *other,
                              const awi_range *count)
{
    if (out && (!other || (!other->dynamic && other->capacity >= out->capacity)))
        awi_fills_counted(call, out, count);
}

void awi_fills_pairs(awi_call *call, awi_pairs out, const awi_range *count)
{
    fills_if_shortest(call, out.keys, out.values, count);
    fills_if_shortest(call, out.values, out.keys, count);
}

awi_pairs awi_scratch_pairs(awi_call *call, awi_pairs model)
{
    awi_pairs scratch = {awi_scratch_like(call, model.keys), NULL};
    if (model.values)
        scratch.values = awi_scratch_like(call, model.values);
    return scratch;
}

bool awi_pairs_overlap(awi_call *call, awi_pairs in, awi_pairs out)
{
    return awi_overlaps(call, in.keys, out.keys) ||
           (in.values &&
            (awi_overlaps(call, in.values, out.keys) || awi_overlaps(call, in.keys, out.values) ||
             awi_overlaps(call, in.values, out.values)));
}
