/* Segmented reduce. Slots: those of sums.cl and result.cl. */
#include "fold.cl"
#include "result.cl"

AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty)
{
    result_store(env, segment, sum, is_empty);
}
