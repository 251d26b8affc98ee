/* Stores a segment's sum as aw_segmented_reduce() does. Slots: out, op, init. If
 * REDUCE_INIT_IS_FALLBACK, `init` is the operator's identity, and is used only for an empty one.
 * If REDUCE_HAS_INDICES, a sum is an item and its index, which is to count from `origins`; the
 * slot `beats` then says whether `op` picks an item over an earlier one. */
#pragma once

AW_INLINE void result_store(const aw_env *env, ulong segment, out_t sum, bool is_empty)
{
    if (is_empty)
        sum = init_load(env, 0);
    else if (!REDUCE_INIT_IS_FALLBACK)
        sum = op_apply(env, init_load(env, 0), sum);
#if REDUCE_HAS_INDICES
    if (!is_empty)
        sum.s1 -= origins_load(env, segment);
#endif
    out_store(env, segment, sum);
}
