/* A key, with its value if it has one.
 * Slots: keys, sorted_keys, and if RADIX_HAS_VALUES, values and sorted_values. */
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

/* A packet of one item moves in the widest words that its memory allows. */
#if AW_PACKET == 1
#define RADIX_GET(slot, env, index, item) slot##_load_packet(env, index, &item)
#define RADIX_PUT(slot, env, index, item) slot##_store_packet(env, index, &item)
#else
#define RADIX_GET(slot, env, index, item) item = slot##_load(env, index)
#define RADIX_PUT(slot, env, index, item) slot##_store(env, index, item)
#endif

/* Applies one of those to each member of `entry`, and its slot. */
#if RADIX_HAS_VALUES
#define RADIX_MOVE(how, key_slot, value_slot, env, index, entry) \
    (how(key_slot, env, index, entry.key), how(value_slot, env, index, entry.value))
#else
#define RADIX_MOVE(how, key_slot, value_slot, env, index, entry) \
    how(key_slot, env, index, entry.key)
#endif

AW_INLINE radix_entry radix_entry_at(const aw_env *env, ulong index)
{
    radix_entry entry;
    RADIX_MOVE(RADIX_GET, keys, values, env, index, entry);
    return entry;
}

AW_INLINE void radix_store(const aw_env *env, ulong index, radix_entry entry)
{
    RADIX_MOVE(RADIX_PUT, sorted_keys, sorted_values, env, index, entry);
}
