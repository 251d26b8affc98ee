/* A key, with its value if it has one.
 * Slots: keys, sorted_keys, and if RADIX_HAS_VALUES, values and sorted_values. If
 * RADIX_READS_JOINED or RADIX_WRITES_JOINED is defined, that side is the slot `joined` instead,
 * whose items are whole entries. */
#pragma once

#include <anywarp/device/engine/tile.cl>

#if RADIX_HAS_VALUES
/* Aligned so that a small pair moves as one word. */
typedef struct __attribute__((aligned(sizeof(keys_t) + sizeof(values_t) == 8 ? 8 : 1))) {
    keys_t key;
    values_t value;
} radix_entry;
#else
typedef struct {
    keys_t key;
} radix_entry;
#endif

typedef union radix_joined {
    radix_entry entry;
    uint2 word;
} radix_joined;

AW_INLINE radix_entry radix_entry_at(const aw_env *env, ulong index)
{
#ifdef RADIX_READS_JOINED
    return (radix_joined){.word = joined_load(env, index)}.entry;
#elif RADIX_HAS_VALUES
    return (radix_entry){keys_load(env, index), values_load(env, index)};
#else
    return (radix_entry){keys_load(env, index)};
#endif
}

/* Packets are one item. Entries that the strip lacks are zero. */
AW_INLINE void radix_load(const aw_env *env, aw_strip strip, radix_entry *entries)
{
    AW_EACH(row, AW_ROWS) {
        const radix_entry blank = {0};
        entries[row] = blank;
        if (aw_holds(strip, row, 0))
#if RADIX_HAS_VALUES
            entries[row] = radix_entry_at(env, aw_index(strip, row, 0));
#else
            keys_load_packet(env, aw_index(strip, row, 0), &entries[row].key); /* In wide words. */
#endif
    }
}

AW_INLINE void radix_store(const aw_env *env, ulong index, radix_entry entry)
{
#ifdef RADIX_WRITES_JOINED
    joined_store(env, index, (radix_joined){entry}.word);
#elif RADIX_HAS_VALUES
    sorted_keys_store(env, index, entry.key);
    sorted_values_store(env, index, entry.value);
#else
    sorted_keys_store(env, index, entry.key);
#endif
}
