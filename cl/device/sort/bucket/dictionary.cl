/* Keys that take few values can be counted even if those lie far apart. Each work-group counts its
 * share of the keys in a hash table in local memory, and adds that to one in global memory, whose
 * values rank_values.cl then orders. Slots: keys.
 *
 * A value is nearly always in its home, a set of four slots. So a tile takes two steps: every key
 * looks there with plain loads, and then the few that missed probe by atomics. */
#pragma once

#include "origin.cl"
#include "plan.cl"
#include "ties.cl"

enum {
    DICTIONARY_WORDS = sizeof(radix_bits) / sizeof(uint), /* Of a code. */
    DICTIONARY_ROWS = 16 / DICTIONARY_WORDS,              /* Of a tile, which is striped. */
    DICTIONARY_TILE_ITEMS = DICTIONARY_ROWS * AW_GROUP_SIZE,
    DICTIONARY_WAYS = 4,
    /* As many as fit in the memory of the histogram's counters. */
    DICTIONARY_SETS = 2 * BUCKET_COUNTERS / (sizeof(radix_bits) + 5) / DICTIONARY_WAYS,
    DICTIONARY_SLOTS = DICTIONARY_SETS * DICTIONARY_WAYS,
    DICTIONARY_LIMIT = DICTIONARY_SLOTS / 2, /* Of values. */
    /* A work-item gives up once its probes outrun these, so that no keys make the count slow. */
    DICTIONARY_FIRST_PROBES = 128,
    DICTIONARY_PROBES_A_TILE = DICTIONARY_ROWS / 2,
    DICTIONARY_GLOBAL_PROBES = 32 /* For one value. */
};

/* A slot holds a code: a key's bits, changed so that zero, which marks it free, is unlikely. This
 * is its own inverse. */
AW_INLINE radix_bits dictionary_code(radix_bits bits)
{
    return bits ^ (radix_bits)0x6c8e2f41b7d3a95e;
}

typedef struct __attribute__((aligned(16))) dictionary_set {
    radix_bits codes[DICTIONARY_WAYS];
} dictionary_set;

typedef struct dictionary_storage {
    union {
        dictionary_set sets[DICTIONARY_SETS];
        radix_bits codes[DICTIONARY_SLOTS];
        uint words[DICTIONARY_SLOTS * DICTIONARY_WORDS];
    };
    uint counts[DICTIONARY_SLOTS];
    ushort taken[DICTIONARY_LIMIT]; /* The slots that have values. */
    uint value_count;               /* Over the limit, if the count has failed. */
} dictionary_storage;

/* The global table lies in the histogram's counts. The plan's buckets are the words of its codes
 * and counts, which start as zeros. */
typedef struct dictionary {
    global uint *words, *counts, *taken;
    uint slots;
} dictionary;

AW_INLINE uint dictionary_slots(uint counter_limit)
{
    return min(counter_limit / (DICTIONARY_WORDS + 2), (uint)DICTIONARY_SLOTS);
}

AW_INLINE uint dictionary_buckets(uint slots)
{
    return slots * (DICTIONARY_WORDS + 1);
}

AW_INLINE dictionary dictionary_of(global const bucket_plan *plan, global uint4 *counts)
{
    global uint *const words = (global uint *)counts;
    const uint buckets = plan->map.bucket_count, slots = buckets / dictionary_buckets(1);
    return (dictionary){words, words + buckets - slots, words + buckets, slots};
}

AW_INLINE uint dictionary_hash(radix_bits code)
{
    const uint product = ((uint)code + (uint)((ulong)code >> 32) * 0x85ebca6b) * 0x9e3779b9;
    return (product ^ product >> 15) * 0xc2b2ae35;
}

AW_INLINE uint dictionary_home(radix_bits code)
{
    return mul_hi(dictionary_hash(code), (uint)DICTIONARY_SETS);
}

enum { DICTIONARY_REFUSED, DICTIONARY_FOUND, DICTIONARY_ADDED };

/* Tries to give a slot, in either table, to a code that has no zero word. Atomics may be too narrow
 * for a code, so it goes a word at a time: among codes that share the first, the second decides. */
#define DICTIONARY_CLAIM(claim, words, slot, code)                                         \
    claim = DICTIONARY_ADDED;                                                              \
    AW_EACH(k, DICTIONARY_WORDS)                                                           \
        if (claim != DICTIONARY_REFUSED) {                                                 \
            const uint own = (ulong)code >> 32 * k;                                        \
            const uint held = atomic_cmpxchg(&words[DICTIONARY_WORDS * slot + k], 0, own); \
            claim = !held         ? DICTIONARY_ADDED                                       \
                    : held == own ? DICTIONARY_FOUND                                       \
                                  : DICTIONARY_REFUSED;                                    \
        }

typedef struct dictionary_count {
    local dictionary_storage *storage;
    bucket_map map;
    radix_bits usual_nan;
    int spare_probes;
} dictionary_count;

AW_INLINE radix_bits dictionary_code_of(const dictionary_count *c, keys_t key)
{
    return dictionary_code(bucket_bits_of(c->map, key));
}

/* The key's slot, which it is given if it has none; or on failure, any. Counts keep no order, so
 * ties must all be alike. */
AW_INLINE uint dictionary_probe(dictionary_count *c, keys_t key)
{
    local dictionary_storage *const storage = c->storage;
    const radix_bits code = dictionary_code_of(c, key);
    if (!(uint)code || !(code >> 32 * (DICTIONARY_WORDS - 1)) || ties_is_unusual(c->usual_nan, key))
        c->spare_probes = 0;
    uint slot = dictionary_home(code) * DICTIONARY_WAYS, claim = DICTIONARY_REFUSED;
    AW_ROLLED
    for (; --c->spare_probes >= 0; slot = slot + 1 < DICTIONARY_SLOTS ? slot + 1 : 0) {
        DICTIONARY_CLAIM(claim, storage->words, slot, code)
        if (claim != DICTIONARY_REFUSED)
            break;
    }
    if (claim == DICTIONARY_REFUSED)
        atomic_max(&storage->value_count, DICTIONARY_LIMIT + 1);
    if (claim == DICTIONARY_ADDED) {
        const uint place = atomic_inc(&storage->value_count);
        if (place < DICTIONARY_LIMIT)
            storage->taken[place] = slot;
        else
            c->spare_probes = 0;
    }
    return slot;
}

/* Counts those of a tile's `count` keys that are at home, and returns a bit for each other row. */
AW_INLINE uint dictionary_count_at_home(const dictionary_count *c, const keys_t *keys, uint count)
{
    uint misses = 0;
    AW_EACH(row, DICTIONARY_ROWS) {
        const radix_bits code = dictionary_code_of(c, keys[row]);
        const uint home = dictionary_home(code);
        const dictionary_set set = c->storage->sets[home];
        uint way = DICTIONARY_WAYS;
        AW_EACH(k, DICTIONARY_WAYS)
            way = set.codes[k] == code ? k : way;
        const bool is_home = (way < DICTIONARY_WAYS) & (code != 0);
        if (is_home & aw_holds_striped(row, count))
            atomic_inc(&c->storage->counts[home * DICTIONARY_WAYS + way]);
        misses |= (uint)(!is_home & aw_holds_striped(row, count)) << row;
    }
    return misses;
}

/* Reads the keys again, so that the loop need not be unrolled. Where like keys lie together, a new
 * value is missed in every row, but is probed for only once. */
AW_INLINE void dictionary_count_misses(const aw_env *env, dictionary_count *c, uint first,
                                       uint misses)
{
    c->spare_probes += DICTIONARY_PROBES_A_TILE;
    radix_bits probed = 0;
    uint slot = 0;
    AW_ROLLED
    while (misses) {
        const uint row = 31 - clz(misses);
        const keys_t key = keys_load(env, first + aw_striped_place(row));
        if (!probed || dictionary_code_of(c, key) != probed)
            slot = dictionary_probe(c, key);
        probed = dictionary_code_of(c, key);
        atomic_inc(&c->storage->counts[slot]);
        misses ^= 1 << row;
    }
}

AW_INLINE void dictionary_load(const aw_env *env, uint first, uint length, keys_t *keys)
{
    const bucket_origin origin = BUCKET_ORIGIN(keys, env, first + aw_local_id());
    const uint count = sub_sat(length, first);
    AW_EACH(row, DICTIONARY_ROWS)
        keys[row] =
            aw_holds_striped(row, count) ? BUCKET_LOAD(keys, env, origin, row * AW_GROUP_SIZE) : 0;
}

/* Adds a value's count to the global table, and returns whether that had room. */
AW_INLINE bool dictionary_add(global bucket_plan *plan, dictionary table, radix_bits code,
                              uint count)
{
    uint hash = dictionary_hash(code);
    AW_ROLLED
    for (uint probe = 0; probe < DICTIONARY_GLOBAL_PROBES; probe++, hash = hash * 0x9e3779b9 + 1) {
        const uint slot = mul_hi(hash, table.slots);
        uint claim;
        DICTIONARY_CLAIM(claim, table.words, slot, code)
        if (claim == DICTIONARY_REFUSED)
            continue;
        atomic_add(&table.counts[slot], count);
        if (claim == DICTIONARY_FOUND)
            return true;
        const uint place = atomic_inc(&plan->value_count);
        table.taken[place] = slot;
        return place < table.slots / 2;
    }
    return false;
}

/* There are as many shares as work-groups. */
AW_INLINE void dictionary_take_share(const aw_env *env, local dictionary_storage *storage,
                                     global bucket_plan *plan, global uint4 *counts, uint share,
                                     uint length)
{
    dictionary_count c = {storage, plan->map, BUCKET_HAS_TIES ? plan->ties.usual_nan : 0,
                          DICTIONARY_FIRST_PROBES};
    uint first = share * DICTIONARY_TILE_ITEMS;
    keys_t keys[DICTIONARY_ROWS], next[DICTIONARY_ROWS];
    dictionary_load(env, first, length, next);
    AW_ROLLED
    for (uint slot = aw_local_id(); slot < DICTIONARY_SLOTS; slot += AW_GROUP_SIZE)
        storage->codes[slot] = storage->counts[slot] = 0;
    if (aw_local_id() == 0)
        storage->value_count = 0;
    aw_group_sync();                    /* The table is empty. */
    if (first + aw_local_id() < length) /* Or every key of the first tile would miss. */
        dictionary_probe(&c, next[0]);
    aw_group_sync(); /* The first row's values are there. */

    const uint stride = get_num_groups(0) * DICTIONARY_TILE_ITEMS;
    for (; first < length && storage->value_count <= DICTIONARY_LIMIT; first += stride) {
        AW_EACH(row, DICTIONARY_ROWS)
            keys[row] = next[row];
        dictionary_load(env, first + stride, length, next);
        const uint misses = dictionary_count_at_home(&c, keys, length - first);
        aw_group_sync(); /* All have looked, before any adds a value. */
        dictionary_count_misses(env, &c, first, misses);
        aw_group_sync(); /* The tile is counted, and its values are there. */
    }

    const dictionary table = dictionary_of(plan, counts);
    bool fits = storage->value_count <= DICTIONARY_LIMIT;
    AW_ROLLED
    for (uint i = aw_local_id(); fits && i < storage->value_count; i += AW_GROUP_SIZE)
        fits = dictionary_add(plan, table, storage->codes[storage->taken[i]],
                              storage->counts[storage->taken[i]]);
    if (!fits)
        bucket_refute(plan);
}
