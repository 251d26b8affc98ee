/* One work-group samples the keys, and finds their extent and their commonest. Slots: keys. */
#pragma once

#include "plan.cl"

enum {
    /* The keys are cut into equal stretches, and each gives a pair. A work-item takes this many:
     * four for each cell, as far as they fit in registers. */
    SAMPLE_PAIRS = AW_GROUP_SIZE < BUCKET_CELLS ? 8 : 4,
    SAMPLE_STRETCHES = SAMPLE_PAIRS * AW_GROUP_SIZE,
    SAMPLE_PACKET = AW_PACKET > 2 ? AW_PACKET : 2, /* One load gives a pair. */
    SAMPLE_HASHES = 4 * BUCKET_CELLS,
    SAMPLE_COMMON_PROBES = 10 /* A key that this many probes meet is common. */
};

typedef struct sample_extent {
    radix_bits lowest, highest;
    radix_bits varying;           /* The bits in which keys differ. */
    uint inner_least, inner_most; /* Of sample_inner(). */
    uint is_sorted;
} sample_extent;

AW_INLINE sample_extent sample_join(sample_extent a, sample_extent b)
{
    return (sample_extent){
        min(a.lowest, b.lowest),         max(a.highest, b.highest),
        a.varying | b.varying,           min(a.inner_least, b.inner_least),
        max(a.inner_most, b.inner_most), a.is_sorted & b.is_sorted & (a.highest <= b.lowest)};
}

#define AW_NAME sample
#define AW_TYPE sample_extent
#define AW_OP(a, b) sample_join(a, b)
#include <anywarp/warp.cl>

typedef struct sample_storage {
    uint counts[SAMPLE_HASHES];
    sample_extent extents[AW_WARPS];
    radix_bits common;
    uint best_probe, lone_probes, counted;
} sample_storage;

typedef struct sample {
    radix_bits bits[2 * SAMPLE_PAIRS];
    uint commons;       /* How many keys are common: 0, 1, or 2 for more. */
    radix_bits common;  /* The commonest, or else the highest bits. */
    bool has_rare_keys; /* If so, the sample has missed others. */
    /* These three leave out the commonest. */
    uint probes, most_probes; /* In all, and of any one key. */
    int matches;              /* Ordered pairs of probes with the same key, as estimated. */
    sample_extent extent;     /* Its ranges leave out the commonest. */
} sample;

/* The index of a stretch's sample `k`, where each gives `run` neighbours. Those are at a scattered
 * place, so that periodic keys do not alias. */
AW_INLINE uint sample_index(uint stretch, uint k, uint run, uint length)
{
    const uint golden_ratio = 0x9e3779b9, width = length / SAMPLE_STRETCHES;
    const uint first = stretch * width + mul_hi(stretch * golden_ratio, width);
    return (min(first, length - run) & -run) + k;
}

/* The same for this work-item's sample `k`. Pairs keep keys that are only roughly in order from
 * looking sorted. */
AW_INLINE uint sample_own_index(uint k, uint length)
{
    return sample_index(aw_local_id() * SAMPLE_PAIRS + k / 2, k % 2, SAMPLE_PACKET, length);
}

AW_INLINE bool sample_keeps(const sample *s, radix_bits bits)
{
    return !s->commons | (bits != s->common);
}

AW_INLINE uint sample_hash(radix_bits bits, uint which)
{
    const ulong product = bits * (which ? 0x9e3779b97f4a7c15 : 0xd6e8feb86659fd93);
    return mul_hi(((uint)(product >> 32) ^ (uint)product) * 0x85ebca6b, (uint)SAMPLE_HASHES);
}

/* The first of each pair is a probe, which is counted under two hashes. The lower count is its
 * key's (Cormode and Muthukrishnan, 2005). */
AW_INLINE void sample_find_commons(local sample_storage *storage, sample *s)
{
    AW_ROLLED
    for (s->commons = 0; s->commons < 2; s->commons++) {
        for (uint i = aw_local_id(); i < SAMPLE_HASHES; i += AW_GROUP_SIZE)
            storage->counts[i] = 0;
        if (aw_local_id() == 0)
            storage->best_probe = storage->lone_probes = storage->counted = 0;
        aw_group_sync(); /* The counters are zero. */
        AW_EACH(k, SAMPLE_PAIRS)
            if (sample_keeps(s, s->bits[2 * k]))
                AW_EACH(which, 2)
                    atomic_inc(&storage->counts[sample_hash(s->bits[2 * k], which)]);
        aw_group_sync(); /* The counts are final. */

        uint lone = 0, counted = 0;
        uint best = 0; /* A count, above the number of the work-item. */
        radix_bits best_bits = 0;
        AW_EACH(k, SAMPLE_PAIRS) {
            const uint first = storage->counts[sample_hash(s->bits[2 * k], 0)];
            const uint second = storage->counts[sample_hash(s->bits[2 * k], 1)];
            const uint count = min(first, second);
            if (!sample_keeps(s, s->bits[2 * k]))
                continue;
            lone += count == 1;
            counted += first + second - 2;
            if (count >= SAMPLE_COMMON_PROBES && count > best >> 16) {
                best = count << 16 | aw_local_id();
                best_bits = s->bits[2 * k];
            }
        }
        if (BUCKET_MAY_LIST)
            atomic_add(&storage->counted, counted);
        if (best)
            atomic_max(&storage->best_probe, best);
        if (lone)
            atomic_inc(&storage->lone_probes);
        aw_group_sync(); /* The best probe and the sums are known. */
        const uint winner = storage->best_probe;
        s->has_rare_keys = storage->lone_probes > AW_GROUP_SIZE / 16;
        s->most_probes = winner >> 16;
        /* Less the probes that share a counter by chance. */
        s->matches = storage->counted / 2 - 2 * s->probes * s->probes / SAMPLE_HASHES;
        if (best && best == winner)
            storage->common = best_bits;
        aw_group_sync(); /* Its key is there, and the counters are free. */
        if (!winner)
            break;
        if (!s->commons) {
            s->common = storage->common;
            s->probes = sub_sat(s->probes, s->most_probes);
        }
    }
}

/* The part of a key whose range shows the gaps that a map closes: an integer's low word, or a
 * float's exponent. Zeros have the highest. */
AW_INLINE uint sample_inner(keys_t key, radix_bits bits)
{
    const radix_bits magnitude = (radix_raw_bits(key) - 1) & (RADIX_SIGN - 1);
    return RADIX_FRACTION_BITS ? magnitude >> RADIX_FRACTION_BITS : bits;
}

/* `map` need only have its mask, and `length` is at least a packet. */
AW_INLINE void sample_take(const aw_env *env, local sample_storage *storage, local aw_lanes *lanes,
                           bucket_map map, uint length, sample *s)
{
    *s = (sample){.common = RADIX_HIGHEST_BITS, .probes = SAMPLE_STRETCHES};
    keys_t keys[2 * SAMPLE_PAIRS];
    AW_EACH(pair, SAMPLE_PAIRS) {
        keys_t packet[SAMPLE_PACKET];
        AW_EACH(k, SAMPLE_PACKET / AW_PACKET)
            keys_load_packet(env, sample_own_index(2 * pair, length) + k, packet + k);
        AW_EACH(k, 2)
            s->bits[2 * pair + k] = bucket_bits_of(map, keys[2 * pair + k] = packet[k]);
    }
    const radix_bits first = bucket_bits_of(map, keys_load(env, 0));
    if (BUCKET_MAY_MOVE)
        sample_find_commons(storage, s);

    sample_extent own = {.lowest = RADIX_HIGHEST_BITS, .inner_least = UINT_MAX, .is_sorted = true};
    AW_EACH(k, 2 * SAMPLE_PAIRS) {
        const radix_bits bits = s->bits[k];
        const uint inner = sample_inner(keys[k], bits);
        if (sample_keeps(s, bits))
            own = sample_join(own, (sample_extent){bits, bits, 0, inner, inner, true});
        own.varying |= bits ^ first;
        own.is_sorted &= k == 0 || s->bits[k - 1] <= bits;
    }
    own = sample_warp_reduce(lanes, own, AW_LANES);
    if (aw_lane() == 0)
        storage->extents[aw_warp()] = own;
    aw_group_sync();          /* Every warp's extent is there. */
    if (aw_local_id() == 0) { /* Alone, as it is a long struct for so many warps to read. */
#pragma unroll 4
        for (uint warp = 1; warp < AW_WARPS; warp++)
            own = sample_join(own, storage->extents[warp]);
        storage->extents[0] = own;
    }
    aw_group_sync(); /* The whole sample's is there. */
    s->extent = storage->extents[0];
    aw_group_sync(); /* All have read it, so the storage is free. */
}
