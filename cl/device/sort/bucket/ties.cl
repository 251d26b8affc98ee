/* Both zeros are equal as keys, and so are all NaNs, yet each must keep its bits and its order. The
 * unstable moves and the local sort keep only their bits. So the histogram lists these keys, and if
 * they are not all alike, they are written again after the sort. If they are also too many to list,
 * the keys are left to the radix passes. */
#pragma once

#include "plan.cl"

AW_INLINE bool ties_has(keys_t key)
{
    return BUCKET_HAS_TIES && (radix_bits)(2 * radix_raw_bits(key) - 1) >= 2 * RADIX_INFINITY;
}

/* Whether the key is a tie, but neither +0 nor the usual NaN. */
AW_INLINE bool ties_is_unusual(radix_bits usual_nan, keys_t key)
{
    return ties_has(key) & (radix_raw_bits(key) != 0) & (radix_raw_bits(key) != usual_nan);
}

/* `highest` is the last of the sample's keys, and so a NaN if any is. */
AW_INLINE void ties_start(global bucket_ties *ties, keys_t highest)
{
    const radix_bits quiet_nan = RADIX_INFINITY | RADIX_INFINITY >> 1;
    const bool is_nan = radix_bits_of(highest) == RADIX_HIGHEST_BITS;
    ties->usual_nan = is_nan ? radix_raw_bits(highest) : quiet_nan;
    ties->are_mixed = ties->count = 0;
}

/* What a work-item knows of the list, which spares it more atomic operations on the same words. */
typedef struct ties_noted {
    bool are_mixed, is_list_full;
} ties_noted;

/* Notes the ties among a work-item's `keys` of a strip. The list soon fills if they are many, so it
 * can read them again. */
AW_INLINE void ties_note(const aw_env *env, global bucket_ties *ties, ties_noted *noted,
                         aw_strip strip, keys_t keys[AW_ROWS][AW_PACKET])
{
    const radix_bits usual_nan = ties->usual_nan;
    bool are_mixed = false;
    AW_EACH(row, AW_ROWS)
        AW_EACH(k, AW_PACKET)
            are_mixed |= ties_is_unusual(usual_nan, keys[row][k]);
    if (are_mixed && !noted->are_mixed && !aw_peek32(&ties->are_mixed))
        aw_post32(&ties->are_mixed, true);
    noted->are_mixed |= are_mixed;
    AW_ROLLED
    for (uint i = 0; i < AW_ROWS * AW_PACKET && !noted->is_list_full; i++) {
        const uint row = i / AW_PACKET, k = i % AW_PACKET, index = aw_index(strip, row, k);
        const keys_t key = aw_holds(strip, row, k) ? keys_load(env, index) : 1;
        if (!ties_has(key))
            continue;
        const uint slot = atomic_inc(&ties->count);
        noted->is_list_full = slot >= BUCKET_TIE_LIMIT;
        if (!noted->is_list_full) {
            ties->indices[slot] = index;
            ties->keys[slot] = key;
        }
    }
}

#ifdef RADIX_HAS_VALUES /* Defined in programs that have an output. */
/* Zeros go before NaNs, and otherwise the order is the input's. */
AW_INLINE uint ties_order(global const bucket_ties *ties, uint slot)
{
    return ties->indices[slot] | (uint)(radix_bits_of(ties->keys[slot]) == RADIX_HIGHEST_BITS)
                                     << 31;
}

/* One work-group does this, with the sorted keys in the slot `keys`. */
AW_INLINE void ties_restore(const aw_env *env, global const bucket_ties *ties, uint length)
{
    const uint count = ties->count;
    uint first_zero = 0;
    for (uint end = length; first_zero < end;) {
        const uint middle = first_zero + (end - first_zero) / 2;
        if (radix_bits_of(keys_load(env, middle)) < radix_bits_of(0))
            first_zero = middle + 1;
        else
            end = middle;
    }
    aw_group_sync_global(); /* All have searched before any writes. */
    for (uint slot = aw_local_id(); slot < count; slot += AW_GROUP_SIZE) {
        const uint order = ties_order(ties, slot);
        uint rank = 0;
        AW_ROLLED
        for (uint other = 0; other < count; other++)
            rank += ties_order(ties, other) < order;
        sorted_keys_store(env, (order >> 31 ? length - count : first_zero) + rank,
                          ties->keys[slot]);
    }
}
#endif
