/* A key, with its value if it has one.
 * Slots: keys, sorted_keys, and if RADIX_HAS_VALUES, values and sorted_values. */
#pragma once

#include "key.cl"

/* Aligned so that a small pair moves as one word. */
typedef struct radix_entry {
    keys_t key;
#if RADIX_HAS_VALUES
    values_t value;
} __attribute__((aligned(sizeof(keys_t) + sizeof(values_t) == 8 ? 8 : 1))) radix_entry;
#else
} radix_entry;
#endif

AW_INLINE radix_entry radix_entry_at(const aw_env *env, ulong index)
{
#if RADIX_HAS_VALUES
    return (radix_entry){keys_load(env, index), values_load(env, index)};
#else
    return (radix_entry){keys_load(env, index)};
#endif
}

AW_INLINE void radix_store(const aw_env *env, ulong index, radix_entry entry)
{
    sorted_keys_store(env, index, entry.key);
#if RADIX_HAS_VALUES
    sorted_values_store(env, index, entry.value);
#endif
}
