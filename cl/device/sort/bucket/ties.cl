/* Both zeros are equal as keys, and so are all NaNs, yet each must keep its bits and its order. The
 * unstable moves and the local sort keep neither. So the histogram lists these keys, and if they
 * are not all alike, they are written again after the sort. If they are also too many to list, the
 * keys are left to the radix passes. */
#pragma once

#include "plan.cl"

/* What a work-item has seen of them. */
typedef struct ties_notes {
    bool are_mixed, is_list_full;
} ties_notes;

AW_INLINE bool ties_has(keys_t key)
{
    return BUCKET_HAS_TIES && (radix_bits)(2 * radix_raw_bits(key) - 1) >= 2 * RADIX_INFINITY;
}

AW_INLINE void ties_note(global bucket_ties *ties, ties_notes *notes, keys_t key, uint index)
{
    if (!ties_has(key))
        return;
    const radix_bits raw = radix_raw_bits(key);
    notes->are_mixed |= raw != 0 && raw != ties->usual_nan;
    const uint slot = notes->is_list_full ? BUCKET_TIE_LIMIT : atomic_inc(&ties->count);
    notes->is_list_full = slot >= BUCKET_TIE_LIMIT;
    if (!notes->is_list_full) {
        ties->indices[slot] = index;
        ties->keys[slot] = key;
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
AW_INLINE void ties_restore(const aw_env *env, global const bucket_ties *ties, uint count,
                            uint length)
{
    uint first_zero = 0;
    for (uint end = count ? length : 0; first_zero < end;) {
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
        for (uint other = 0; other < count; other++)
            rank += ties_order(ties, other) < order;
        sorted_keys_store(env, (order >> 31 ? length - count : first_zero) + rank,
                          ties->keys[slot]);
    }
}
#endif
