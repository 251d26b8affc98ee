/* The last step of a product: alpha * sum + beta * old. Slots: alpha, beta if UPDATE_HAS_BETA, and
 * the output, which the including file names as UPDATE_SLOT. */
#pragma once

typedef AW_PASTE(UPDATE_SLOT, _t) update_t;

/* As in BLAS, a term that is absent or has a zero factor adds nothing, not even a NaN. */
AW_INLINE void scaled_update(const aw_env *env, ulong index, update_t sum, bool has_terms)
{
    const update_t alpha = alpha_load(env, 0);
    const bool has_product = has_terms && alpha != 0;
    update_t result = has_product ? alpha * sum : 0;
#if UPDATE_HAS_BETA
    const update_t beta = beta_load(env, 0);
    if (beta != 0) {
        const update_t old = AW_PASTE(UPDATE_SLOT, _load)(env, index);
        result = has_product ? result + beta * old : beta * old;
    }
#endif
    AW_PASTE(UPDATE_SLOT, _store)(env, index, result);
}
