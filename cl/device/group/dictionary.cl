/* Numbers the distinct keys that a work-group meets, up to GROUP_COUNT of them, through a hash
 * table in local memory with linear probing. Keys are words; see engine/key_words.cl.
 *
 * Look-ups and insertions alternate, with a barrier between, so no work-item sees a key half
 * written. Which number a key gets varies from run to run, but no sum depends on that.
 */
#pragma once

#include "tables.cl"

#include <anywarp/device/engine/key_words.cl>

#define DICTIONARY_SLOTS (1U << DICTIONARY_SLOT_BITS)

/* A slot is 0, or has 1 + a key's number in its low bits, below a tag of the key's hash. */
#define DICTIONARY_NUMBER_BITS (GROUP_BITS + 1)

typedef struct dictionary {
    union {
        uint slots[DICTIONARY_SLOTS];
        uint4 quads[DICTIONARY_SLOTS / 4]; /* Each key's probes begin with a whole one. */
    };
    keys_t keys[GROUP_COUNT];
    uint count;        /* Above GROUP_COUNT if it has overflowed. */
    aw_tally votes[2]; /* Used alternately, so that one barrier serves each vote. */
} dictionary;

AW_INLINE uint dictionary_home(keys_t key, uint bits)
{
    return aw_top_bits(aw_scramble(key)) >> (32 - bits);
}

/* What the slot of `key` holds, less its number. */
AW_INLINE uint dictionary_tag(keys_t key)
{
    return aw_top_bits(aw_scramble(key)) << DICTIONARY_NUMBER_BITS | 1;
}

AW_INLINE void dictionary_clear(local dictionary *d)
{
    for (uint slot = aw_local_id(); slot < DICTIONARY_SLOTS; slot += AW_GROUP_SIZE)
        d->slots[slot] = 0;
    if (aw_local_id() == 0)
        d->count = 0;
}

/* The number of `key`, if its tag leads there from its first four slots; otherwise GROUP_COUNT.
 * That serves nearly all keys, and has no loop in which lanes would wait for the slowest. */
AW_INLINE uint dictionary_guess(local const dictionary *d, keys_t key)
{
    const uint4 numbers =
        d->quads[dictionary_home(key, DICTIONARY_SLOT_BITS - 2)] - dictionary_tag(key);
    const uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    return number < GROUP_COUNT && aw_same_words(d->keys[number], key) ? number : GROUP_COUNT;
}

/* The number of `key`, or if it has none, GROUP_COUNT + the free slot where it belongs. */
AW_INLINE uint dictionary_find(local const dictionary *d, keys_t key)
{
    uint slot = 4 * dictionary_home(key, DICTIONARY_SLOT_BITS - 2), entry;
    while ((entry = d->slots[slot]) && !aw_same_words(d->keys[(entry - 1) % GROUP_COUNT], key))
        slot = (slot + 1) % DICTIONARY_SLOTS;
    return entry ? (entry - 1) % GROUP_COUNT : GROUP_COUNT + slot;
}

/* Of the work-items that want `slot`, one gets it. The others look again. */
AW_INLINE void dictionary_insert(local dictionary *d, uint slot, keys_t key)
{
    if (atomic_cmpxchg(&d->slots[slot], 0, UINT_MAX) != 0)
        return;
    const uint number = atomic_inc(&d->count);
    if (number < GROUP_COUNT) {
        d->keys[number] = key;
        atomic_xchg(&d->slots[slot], dictionary_tag(key) + number);
    }
}

/* Finds the numbers of the whole work-group's keys. Returns false, in all work-items, if they
 * overflow the dictionary. `votes` counts those taken so far. */
AW_INLINE bool dictionary_number(local aw_lanes *lanes, local dictionary *d, uint *votes,
                                 const group_items *items, uint numbers[AW_ROWS][AW_PACKET])
{
    uint greatest = 0;
    GROUP_EACH(row, k)
    {
        const uint guess = dictionary_guess(d, items->keys[row][k]);
        numbers[row][k] = items->held & GROUP_BIT(row, k) ? guess : 0;
        greatest = max(greatest, numbers[row][k]);
    }
    bool any_missing, fits = true;
    do {
        if (greatest >= GROUP_COUNT) {
            greatest = 0;
            GROUP_EACH(row, k)
            {
                if (numbers[row][k] >= GROUP_COUNT)
                    numbers[row][k] = dictionary_find(d, items->keys[row][k]);
                greatest = max(greatest, numbers[row][k]);
            }
        }
        /* Its barrier puts all look-ups before any insertion. */
        any_missing = aw_block_any(lanes, &d->votes[(*votes)++ % 2], greatest >= GROUP_COUNT);
        if (any_missing) {
            GROUP_EACH(row, k)
            if (numbers[row][k] >= GROUP_COUNT)
                dictionary_insert(d, numbers[row][k] - GROUP_COUNT, items->keys[row][k]);
            aw_group_sync(); /* All insertions come before the count is read, and look-ups. */
            fits = d->count <= GROUP_COUNT;
        }
    } while (any_missing & fits);
    return fits;
}
