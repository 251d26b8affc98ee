/* Numbers the distinct keys that a work-group meets, up to GROUP_COUNT of them, through a hash
 * table in local memory with linear probing. Keys are words; see engine/key_words.cl.
 *
 * A barrier must lie between any look-up and any insertion, so that no work-item sees a key half
 * written. Which number a key gets varies from run to run, but no sum depends on that.
 */
#pragma once

#include "tables.cl"

#include <anywarp/device/engine/key_words.cl>

#define DICTIONARY_SLOTS (1U << DICTIONARY_SLOT_BITS)

/* A slot is 0, or has this bit, then a tag of a key's hash, and then that key's number. */
#define DICTIONARY_CLAIMED 0x8000U

typedef struct dictionary {
    union {
        ushort slots[DICTIONARY_SLOTS];
        uint pairs[DICTIONARY_SLOTS / 2]; /* Each key's probes begin with a whole one. */
    };
    keys_t keys[GROUP_COUNT + 1]; /* The last is for guesses that have failed already. */
    uint count;                   /* Above GROUP_COUNT if it has overflowed. */
} dictionary;

/* Shifts and logic are what a look-up is short of, so a short key is mixed by multiplications. */
AW_INLINE uint dictionary_hash(keys_t key)
{
    if (sizeof key > sizeof(uint))
        return aw_top_bits(aw_scramble(key));
    const ulong product = (ulong)aw_top_bits(key) * 0x9e3779b1U;
    return ((uint)product ^ (uint)(product >> 32)) * 0x85ebca6bU;
}

AW_INLINE uint dictionary_home(keys_t key, uint bits)
{
    return dictionary_hash(key) >> (32 - bits);
}

/* What the slot of `key` holds, less its number. */
AW_INLINE uint dictionary_tag(keys_t key)
{
    return dictionary_hash(key) & (DICTIONARY_CLAIMED - GROUP_COUNT) | DICTIONARY_CLAIMED;
}

AW_INLINE void dictionary_clear(local dictionary *d)
{
    for (uint pair = aw_local_id(); pair < DICTIONARY_SLOTS / 2; pair += AW_GROUP_SIZE)
        d->pairs[pair] = 0;
    if (aw_local_id() == 0) {
        d->keys[GROUP_COUNT] = 0;
        d->count = 0;
    }
}

/* The number of `key`, if its tag leads there from its first two slots; otherwise GROUP_COUNT.
 * That serves nearly all keys, and has no loop in which lanes would wait for the slowest. */
AW_INLINE uint dictionary_guess(local const dictionary *d, keys_t key)
{
    const uint both =
        d->pairs[dictionary_home(key, DICTIONARY_SLOT_BITS - 1)] ^ dictionary_tag(key) * 0x10001;
    const uint number = min(min(both & 0xffff, both >> 16), GROUP_COUNT);
    return aw_same_words(d->keys[number], key) ? number : GROUP_COUNT;
}

/* The number of `key`, or if it has none, GROUP_COUNT + the free slot where it belongs. */
AW_INLINE uint dictionary_find(local const dictionary *d, keys_t key)
{
    uint slot = 2 * dictionary_home(key, DICTIONARY_SLOT_BITS - 1), entry;
    while ((entry = d->slots[slot]) && !aw_same_words(d->keys[entry % GROUP_COUNT], key))
        slot = (slot + 1) % DICTIONARY_SLOTS;
    return entry ? entry % GROUP_COUNT : GROUP_COUNT + slot;
}

/* Gives each key that a lane holds what dictionary_find() would, and returns whether any is
 * missing. A row at a time, so that the numbers can take the keys' registers. */
AW_INLINE bool dictionary_look_up(local const dictionary *d, const group_items *items,
                                  uint numbers[AW_ROWS][AW_PACKET])
{
    uint greatest = 0;
    AW_EACH(row, AW_ROWS) {
        uint greatest_guess = 0;
        AW_EACH(k, AW_PACKET) {
            numbers[row][k] = dictionary_guess(d, items->keys[row][k]);
            greatest_guess = max(greatest_guess, numbers[row][k]);
        }
        if (greatest_guess < GROUP_COUNT)
            continue;
        AW_EACH(k, AW_PACKET)
            if (numbers[row][k] == GROUP_COUNT) {
                const bool is_held = items->held & GROUP_BIT(row, k);
                numbers[row][k] = is_held ? dictionary_find(d, items->keys[row][k]) : 0;
                greatest = max(greatest, numbers[row][k]);
            }
    }
    return greatest >= GROUP_COUNT;
}

/* Of the work-items that want `slot`, one gets it. The others must look again. */
AW_INLINE void dictionary_insert(local dictionary *d, uint slot, keys_t key)
{
    const uint shift = slot % 2 * 16;
    if (atomic_or(&d->pairs[slot / 2], DICTIONARY_CLAIMED << shift) & DICTIONARY_CLAIMED << shift)
        return;
    const uint number = atomic_inc(&d->count);
    if (number < GROUP_COUNT) {
        d->keys[number] = key;
        atomic_or(&d->pairs[slot / 2], (dictionary_tag(key) | number) << shift);
    }
}

/* Takes what dictionary_look_up() gave for a strip, whose keys it reads again. A run of one key
 * tries only once. */
AW_INLINE void dictionary_insert_missing(const aw_env *env, local dictionary *d, aw_strip strip,
                                         uint numbers[AW_ROWS][AW_PACKET])
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    uint previous = 0;
    GROUP_EACH(row, k)
    {
        if (numbers[row][k] >= GROUP_COUNT && numbers[row][k] != previous)
            dictionary_insert(d, numbers[row][k] - GROUP_COUNT, keys[row][k]);
        previous = numbers[row][k];
    }
}
