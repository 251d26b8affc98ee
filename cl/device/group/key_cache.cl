/* Takes a key to its cells in one load, or seldom two, with no loop in which lanes would wait for
 * the slowest. It is a cuckoo table of two sides (Pagh and Rodler, 2001), in which a key's slot on
 * the other side follows from its slot and its tag (Fan and others, 2014).
 *
 * An entry is a tag, and then a value: the key's spread. If slot and tag have all the bits of a
 * one-to-one hash, a match is proof. Otherwise the value has the key's number too, by which it is
 * checked. A key that finds no slot is left out, so only the dictionary can say that one is new.
 */
#pragma once

#include "dictionary.cl"
#include "tables.cl"

enum {
    CACHE_SPREAD_BITS = 32 - __builtin_clz(2 * GROUP_CELLS),
    CACHE_PROVES = sizeof(keys_t) == sizeof(uint) && CACHE_SLOT_BITS >= CACHE_SPREAD_BITS,
    CACHE_VALUES = 1 << (CACHE_SPREAD_BITS + (CACHE_PROVES ? 0 : GROUP_BITS))
};

#define CACHE_EMPTY UINT_MAX /* Its value is no spread. */

typedef struct key_cache {
    uint sides[2][1 << CACHE_SLOT_BITS];
} key_cache;

/* Multiplications are what a look-up has to spare. A polynomial with these parities is one-to-one
 * (Rivest, 2001), and unlike a mere product, it scatters keys of every stride. */
AW_INLINE uint cache_hash(keys_t key)
{
    const uint word = aw_top_bits(sizeof key == sizeof(uint)    ? key
                                  : sizeof key == sizeof(ulong) ? key * (keys_t)0x9e3779b97f4a7c15UL
                                                                : aw_scramble(key));
    return word * (word * 0x7feb352eU + 0x9e3779b1U);
}

AW_INLINE uint cache_slot(uint hash)
{
    return hash >> (32 - CACHE_SLOT_BITS);
}

AW_INLINE uint cache_tag(uint hash)
{
    return hash << CACHE_SLOT_BITS & -CACHE_VALUES;
}

/* A word whose slot is on the other side from that of `hash`. */
AW_INLINE uint cache_cross(uint hash, uint tag)
{
    return hash ^ tag * 0x85ebca6bU;
}

AW_INLINE void cache_clear(local key_cache *cache)
{
    for (uint slot = aw_local_id(); slot < 1 << CACHE_SLOT_BITS; slot += AW_GROUP_SIZE)
        cache->sides[0][slot] = cache->sides[1][slot] = CACHE_EMPTY;
}

/* A barrier must lie between this and any look-up. */
AW_INLINE void cache_insert(local key_cache *cache, keys_t key, uint number, uint spread)
{
    enum { MOST_MOVES = 32 };
    uint hash = cache_hash(key);
    uint entry = cache_tag(hash) | (CACHE_PROVES ? 0 : number << CACHE_SPREAD_BITS) | spread;
    AW_ROLLED
    for (uint move = 0; entry != CACHE_EMPTY && move < MOST_MOVES; move++) {
        entry = atomic_xchg(&cache->sides[move % 2][cache_slot(hash)], entry);
        hash = cache_cross(hash, entry & -CACHE_VALUES);
    }
}

/* Gives each of a packet's keys its spread, or a number that is none. It goes in steps, so that the
 * loads of each overlap. */
AW_INLINE void cache_look_up(local const key_cache *cache, local const dictionary *d,
                             const keys_t *keys, uint *values)
{
    uint hashes[AW_PACKET];
    AW_EACH(k, AW_PACKET) {
        hashes[k] = cache_hash(keys[k]);
        values[k] = cache->sides[0][cache_slot(hashes[k])] - cache_tag(hashes[k]);
    }
    AW_EACH(k, AW_PACKET) {
        const uint tag = cache_tag(hashes[k]);
        if (values[k] >= CACHE_VALUES)
            values[k] = cache->sides[1][cache_slot(cache_cross(hashes[k], tag))] - tag;
    }
    AW_EACH(k, AW_PACKET) {
        const uint value = values[k];
        const uint number = CACHE_PROVES || value >= CACHE_VALUES ? 0 : value >> CACHE_SPREAD_BITS;
        const bool is_right = CACHE_PROVES || aw_same_words(d->keys[number], keys[k]);
        values[k] = is_right ? value - (number << CACHE_SPREAD_BITS) : CACHE_EMPTY;
    }
}
