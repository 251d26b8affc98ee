#include "primitives/sort/moves.h"

#include "expr/copy.h"
#include "support/numbers.h"

enum { MAX_CARRIED_BYTES = 16, LINE_WORDS = 32 };

const awi_range *awi_uncut(const awi_range *range)
{
    while (range->kind == AWI_TAKE || range->kind == AWI_FIT)
        range = range->children[0];
    return range;
}

bool awi_is_storage(const awi_range *range)
{
    return awi_uncut(range)->kind == AWI_MEMORY && range->readable;
}

bool awi_can_join(const awi_call *call, awi_pairs pairs)
{
    return awi_size_of(pairs.keys->type) == sizeof(uint32_t) &&
           awi_value_bytes(pairs) == sizeof(uint32_t) &&
           awi_round_up(pairs.keys->capacity, LINE_WORDS) <=
               awi_facts_of(call)->info.max_buffer_bytes / sizeof(uint64_t);
}

/* The first or second half of the memory of `words`, for the items of `model`. */
static const awi_range *half_of(awi_call *call, const awi_range *words, uint64_t half,
                                const awi_range *model)
{
    awi_range items = *words;
    items.type = model->type;
    items.step = sizeof(uint32_t);
    items.start += half * words->capacity * sizeof(uint32_t);
    return awi_as_long_as(call, awi_keep_range(call, items), model);
}

awi_pairs awi_scratch_to_sort(awi_call *call, awi_pairs model, const awi_range **as_words)
{
    *as_words = NULL;
    if (!awi_ok(call) || !awi_can_join(call, model))
        return awi_scratch_pairs(call, model);
    const awi_range *const words = *as_words =
        awi_scratch(call, AW_VECTOR(AW_U32, 2), awi_round_up(model.keys->capacity, LINE_WORDS));
    return (awi_pairs){half_of(call, words, 0, model.keys), half_of(call, words, 1, model.values)};
}

awi_ping_pong awi_take_ping_pong(awi_call *call, awi_pairs in, awi_ping_pong buffers)
{
    if (buffers.moves > 1 && !buffers.spare.keys)
        buffers.spare = awi_scratch_pairs(call, in);
    if (buffers.moves > 2) {
        const bool overwrites_input = buffers.moves % 2 && awi_pairs_overlap(call, in, buffers.out);
        buffers.rest = buffers.out;
        if (overwrites_input || !awi_is_storage(buffers.out.keys))
            buffers.rest.keys = awi_scratch_like(call, in.keys);
        if (in.values && (overwrites_input || !awi_is_storage(buffers.out.values)))
            buffers.rest.values = awi_scratch_like(call, in.values);
    }
    return buffers;
}

awi_pairs awi_destination(const awi_ping_pong *buffers, uint32_t move)
{
    const uint32_t moves_left = buffers->moves - move - 1;
    return !moves_left ? buffers->out : moves_left % 2 ? buffers->spare : buffers->rest;
}

bool awi_has_large_values(awi_pairs pairs)
{
    return pairs.values && awi_size_of(pairs.values->type) > MAX_CARRIED_BYTES;
}

/* With gaps, indices count from 1, so that 0 marks the items that the sort left unwritten. */
awi_by_index awi_carry_indices(awi_call *call, awi_pairs *in, awi_pairs *out, bool has_gaps)
{
    awi_by_index sort = {awi_plan_safe_input(call, in->values, out->keys), out->values,
                         .has_gaps = has_gaps};
    const uint64_t capacity = in->keys->capacity;
    const awi_range *const indices =
        awi_counting(call, awi_count_type(capacity), has_gaps, capacity);
    in->values = awi_as_long_as(call, indices, in->keys);
    out->values = sort.order = awi_scratch_like(call, in->values);
    if (has_gaps)
        awi_plan_zero(call, awi_uncut(sort.order));
    return sort;
}

void awi_plan_gather_values(awi_call *call, awi_by_index sort)
{
    const awi_range *const values = awi_plan_safe_input(call, sort.values, sort.sorted_values);
    const awi_range *const indices =
        sort.has_gaps ? awi_map(call, sort.order->type, awi_expr(call, "a - 1"), &sort.order, 1)
                      : sort.order;
    awi_plan_copy_where(call, awi_gather(call, values, indices), sort.sorted_values,
                        sort.has_gaps ? sort.order : NULL);
}
