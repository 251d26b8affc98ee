/* The ranks that aw_nth() is asked for. Slots: those of entry.cl and results.cl; ranks, which has
 * quantiles if NTH_BY_QUANTILE; the fault sites bad_rank and missing_rank; and fallback if
 * NTH_HAS_FALLBACK.
 *
 * Results are numbered by row, and then by their place in `ranks`. */
#pragma once

#include <anywarp/device/top/results.cl>

AW_INLINE bool nth_is_legal(ranks_t asked)
{
    return asked >= 0 && (!NTH_BY_QUANTILE || asked <= 1);
}

/* The rank, from 0, that a row of `length` keys gives for `ranks[place]`; `length` if it has none.
 */
AW_INLINE top_index nth_rank(const aw_env *env, ulong place, top_index length)
{
    const ranks_t asked = ranks_load(env, place);
    if (!nth_is_legal(asked) || length == 0)
        return length;
#if NTH_BY_QUANTILE
    /* The product has 64 bits on each side of its point. Halves round down. */
    const ulong half_part = (ulong)(asked * 0x1p63f), twice_last = 2UL * (length - 1);
    return mul_hi(half_part, twice_last) + (half_part * twice_last > 1UL << 63);
#else
    return min((ulong)asked, (ulong)length);
#endif
}

/* For one work-item, if nth_rank() found none for the result `number`. */
AW_INLINE void nth_emit_none(top_row row, ulong number)
{
    const aw_env *const env = row.env;
    const ranks_t asked = ranks_load(env, number % ranks_length(env));
    if (!nth_is_legal(asked)) {
        aw_fault_at(env, bad_rank_load(env, 0), asked);
        return;
    }
#if NTH_HAS_FALLBACK
    found_keys_store(env, number, fallback_load(env, 0));
#if TOP_HAS_INDICES
    found_indices_store(env, number, row.length);
#endif
#elif NTH_BY_QUANTILE
    aw_fault_in(env, missing_rank_load(env, 0), number / ranks_length(env));
#else
    aw_fault_against(env, missing_rank_load(env, 0), asked, row.length);
#endif
}
