/* Integers that take few values can be counted even if those lie far apart. The sample lists the
 * values that it meets, in order, and makes a hash table of their ranks. Slots: keys. */
#pragma once

#include "plan.cl"

#define BUCKET_MAY_LIST (BUCKET_MAY_COUNT && BUCKET_MAY_MOVE)

/* A value is in one of so many slots, or else there is no list. So no keys make a search long. */
enum { DICTIONARY_PROBES = 4 };

AW_INLINE uint dictionary_fold(radix_bits bits)
{
    return (uint)bits + (uint)((ulong)bits >> 32) * 0x85ebca6b;
}

AW_INLINE uint dictionary_next_slot(uint *hash)
{
    *hash = (*hash + 1) * 0x9e3779b9;
    return mul_hi(*hash, (uint)BUCKET_SLOTS);
}

/* The rank of a listed value, and otherwise `count`, which is what an empty slot holds. */
AW_INLINE uint dictionary_find(local const ushort *ranks, local const radix_bits *listed,
                               uint count, radix_bits bits)
{
    uint hash = dictionary_fold(bits);
    AW_ROLLED
    for (uint probe = 0; probe < DICTIONARY_PROBES; probe++) {
        const uint rank = ranks[dictionary_next_slot(&hash)];
        if (rank == count || listed[rank] == bits)
            return rank;
    }
    return count;
}

typedef struct dictionary_storage {
    uint indices[BUCKET_SLOTS]; /* One more than that of a key with the slot's value; or 0. */
    radix_bits listed[BUCKET_LIST_LIMIT];
    uint count;
} dictionary_storage;

/* The caller's next barrier completes this. */
AW_INLINE void dictionary_clear(local dictionary_storage *storage)
{
    for (uint slot = aw_local_id(); slot < BUCKET_SLOTS; slot += AW_GROUP_SIZE)
        storage->indices[slot] = 0;
    if (aw_local_id() == 0)
        storage->count = 0;
}

/* Adds the key at `index`. Returns false once it is known that there can be no list. A slot holds
 * an index, since local atomics may be too narrow for a key. */
AW_INLINE bool dictionary_add(const aw_env *env, local dictionary_storage *storage, uint index)
{
    const radix_bits bits = radix_bits_of(keys_load(env, index));
    uint hash = dictionary_fold(bits);
    AW_ROLLED
    for (uint probe = 0; probe < DICTIONARY_PROBES; probe++) {
        local uint *const slot = &storage->indices[dictionary_next_slot(&hash)];
        const uint held = atomic_cmpxchg(slot, 0, index + 1);
        if (!held) {
            const uint place = atomic_inc(&storage->count);
            if (place < BUCKET_LIST_LIMIT)
                storage->listed[place] = bits;
            return place < BUCKET_LIST_LIMIT;
        }
        if (radix_bits_of(keys_load(env, held - 1)) == bits)
            return true;
    }
    atomic_add(&storage->count, BUCKET_LIST_LIMIT + 1);
    return false;
}

/* After a barrier. Returns how many values it listed in the plan, or 0 if they are too many. */
AW_INLINE uint dictionary_write(const aw_env *env, local const dictionary_storage *storage,
                                global bucket_plan *plan)
{
    const uint count = storage->count <= BUCKET_LIST_LIMIT ? storage->count : 0;
    for (uint slot = aw_local_id(); count && slot < BUCKET_SLOTS; slot += AW_GROUP_SIZE) {
        const uint held = storage->indices[slot];
        uint rank = count;
        if (held) {
            const radix_bits bits = radix_bits_of(keys_load(env, held - 1));
            for (uint other = 0; other < count; other++)
                rank -= storage->listed[other] >= bits;
            plan->listed[rank] = bits;
        }
        plan->ranks[slot] = rank;
    }
    return count;
}
