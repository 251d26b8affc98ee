/* Segmented reduce. Slots: out, init, and those of sums.cl. */
#include "fold.cl"

AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty)
{
    if (is_empty)
        sum = init_load(env, 0);
    else if (!REDUCE_INIT_IS_FALLBACK)
        sum = op_apply(env, init_load(env, 0), sum);
    out_store(env, segment, sum);
}
