/* Keys and the values that travel with them. */
#ifndef AWI_ENGINE_PAIRS_H
#define AWI_ENGINE_PAIRS_H

#include "expr/range.h"

/* Keys, and values of the same length or NULL. */
typedef struct awi_pairs {
    const awi_range *keys, *values;
} awi_pairs;

/* The size of a value; 0 if there are none. */
static inline uint32_t awi_value_bytes(awi_pairs pairs)
{
    return pairs.values ? awi_size_of(pairs.values->type) : 0;
}

void awi_plan_copy_pairs(awi_call *call, awi_pairs in, awi_pairs out);

/* The keys, or if there are values, a zip of both. */
const awi_range *awi_entries(awi_call *call, awi_pairs pairs);

/* 0, 1, 2, and so on, as long as `model`. */
const awi_range *awi_indices_of(awi_call *call, const awi_range *model);

/* Keys and their optional values, cut to one length. */
awi_pairs awi_pair_up(awi_call *call, const awi_range *keys, const awi_range *values);

/* awi_fills_counted() for outputs that stop where the shorter of them does. */
void awi_fills_pairs(awi_call *call, awi_pairs out, const awi_range *count);

/* Scratch for as many pairs as `model` has room for. */
awi_pairs awi_scratch_pairs(awi_call *call, awi_pairs model);

/* Whether writing either output could change either input. */
bool awi_pairs_overlap(awi_call *call, awi_pairs in, awi_pairs out);

#endif
