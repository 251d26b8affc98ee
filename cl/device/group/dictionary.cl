/* Numbers the distinct keys that a work-group meets, up to GROUP_COUNT of them, through a table in
 * local memory with double hashing. Keys are words; see engine/key_words.cl.
 *
 * A barrier must lie between any search and any claim, so that no work-item sees a key half
 * written. Which number a key gets varies from run to run, but no sum depends on that.
 */
#pragma once

#include "items.cl"

#include <anywarp/block/vote.cl>
#include <anywarp/device/engine/key_words.cl>

#define DICTIONARY_SLOTS (2 * GROUP_COUNT)

typedef struct dictionary {
    uint slots[DICTIONARY_SLOTS]; /* 0, or a key's tag + its number. */
    keys_t keys[GROUP_COUNT];
    uint count; /* Above GROUP_COUNT if it has overflowed. */
} dictionary;

/* A key's way through the slots. Its tag is a multiple of GROUP_COUNT, and never 0. */
typedef struct dictionary_probe {
    uint slot, step, tag;
} dictionary_probe;

AW_INLINE dictionary_probe dictionary_probe_for(keys_t key)
{
    const uint hash = aw_top_bits(aw_scramble(key));
    return (dictionary_probe){hash >> (31 - GROUP_BITS), hash | 1, (hash | 1) << GROUP_BITS};
}

AW_INLINE void dictionary_clear(local dictionary *d)
{
    for (uint slot = aw_local_id(); slot < DICTIONARY_SLOTS; slot += AW_GROUP_SIZE)
        d->slots[slot] = 0;
    if (aw_local_id() == 0) {
        d->keys[0] = 0; /* A look-up that has failed compares with it; see key_cache.cl. */
        d->count = 0;
    }
}

/* The number of `key`, or if it has none, GROUP_COUNT + the first free slot on its way. */
AW_INLINE uint dictionary_find(local const dictionary *d, keys_t key)
{
    dictionary_probe probe = dictionary_probe_for(key);
    uint entry;
    while ((entry = d->slots[probe.slot]) && !aw_same_words(d->keys[entry % GROUP_COUNT], key))
        probe.slot = (probe.slot + probe.step) % DICTIONARY_SLOTS;
    return entry ? entry % GROUP_COUNT : GROUP_COUNT + probe.slot;
}

/* Claims a slot for `key`, from `slot` on, unless it meets its tag: most likely the same key, in a
 * slot that another work-item has just claimed. It gives up if the table seems full. */
AW_INLINE void dictionary_claim(local dictionary *d, uint slot, keys_t key)
{
    enum { MOST_PROBES = 16 };
    const dictionary_probe probe = dictionary_probe_for(key);
    uint entry, probes = 0;
    while ((entry = atomic_cmpxchg(&d->slots[slot], 0, probe.tag))) {
        if (entry - probe.tag < GROUP_COUNT || ++probes == MOST_PROBES)
            return;
        slot = (slot + probe.step) % DICTIONARY_SLOTS;
    }
    const uint number = atomic_inc(&d->count);
    if (number < GROUP_COUNT) {
        d->keys[number] = key;
        atomic_or(&d->slots[slot], number);
    }
}

/* The work-group enters the keys of the items that each lane has `wanted` of its `strip`, until the
 * dictionary overflows. If it `counts_items`, it adds them to the `counts` of their numbers. All
 * can read the dictionary afterwards. In each round, a lane gets as far as its next new key. */
AW_INLINE void dictionary_learn(const aw_env *env, local aw_lanes *lanes, local aw_tally *tally,
                                local dictionary *d, aw_strip strip, uint wanted, bool counts_items,
                                local uint *counts)
{
    bool goes_on;
    do {
        keys_t key = 0;
        uint number = 0;
        for (; wanted; wanted &= wanted - 1) {
            key = group_key_at(env, strip, group_first_of(wanted));
            number = dictionary_find(d, key);
            if (number >= GROUP_COUNT)
                break;
            if (counts_items)
                atomic_inc(&counts[number]);
        }
        goes_on = aw_block_any(lanes, tally, wanted); /* All searches come before any claim. */
        if (wanted)
            dictionary_claim(d, number - GROUP_COUNT, key);
        aw_group_sync(); /* All claims come before the count is read, and searches. */
    } while (goes_on & (d->count <= GROUP_COUNT));
}
