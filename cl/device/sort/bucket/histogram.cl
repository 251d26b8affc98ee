/* Reads all the keys, to count those of each bucket or value, or to check that they are in order.
 * The check also copies them aside, as the output may overlap them. Slots: keys and spare_keys.
 *
 * A work-group has BUCKET_COUNTERS counters of 16 bits, two to a word. If that is too few, it reads
 * its keys once for each such sweep of the buckets. If there is room, counters are whole words. */
#pragma once

#include "plan.cl"
#include "ties.cl"

typedef struct histogram_storage {
    uint words[BUCKET_COUNTERS / 2 + AW_LANES];
    bucket_cell cells[BUCKET_CELLS];
} histogram_storage;

typedef struct histogram {
    global bucket_plan *plan;
    global uint *counts;
    local histogram_storage *storage;
    bucket_map map;
    uint guess;
    uint first;   /* The sweep's first bucket. */
    uint copies;  /* If not 0, counters are words, and lanes spread over this many of each. */
    bool carries; /* Whether counters may rightly overflow. If not, one that does loses its keys. */
    bool is_refuted;
    ties_noted noted;
} histogram;

/* A value that has no counter gets `bucket_count`. */
AW_INLINE void histogram_find_buckets(const histogram *h, const keys_t *keys, uint *buckets)
{
    if (BUCKET_MAY_MOVE && (!BUCKET_MAY_COUNT || h->guess == BUCKET_BY_BUCKETS)) {
        bucket_find(h->map, h->storage->cells, keys, AW_PACKET, 0, buckets);
    } else {
        AW_EACH(k, AW_PACKET)
            buckets[k] =
                min(radix_bits_of(keys[k]) - h->map.lowest, (radix_bits)h->map.bucket_count);
    }
}

AW_INLINE void histogram_count_widely(const histogram *h, uint bucket)
{
    const uint counter = min(bucket, h->map.bucket_count);
    aw_local_increment(&h->storage->words[counter * h->copies + (aw_lane() & (h->copies - 1))]);
}

/* A counter that overflows passes 2^16 to the global count. If it is the low one of its word, it
 * has also carried into the high one, which may have overflowed in turn. */
AW_INLINE void histogram_carry(histogram *h, uint bucket, uint word)
{
    /* So many of one work-group's keys in a bucket show that the sample misled. */
    h->is_refuted |= h->guess == BUCKET_BY_BUCKETS && bucket != h->plan->common_bucket;
    atomic_add(&h->counts[bucket], 1 << 16);
    if (bucket % 2 == 0)
        atomic_add(&h->counts[bucket + 1], word >> 16 == USHRT_MAX ? USHRT_MAX : -1);
}

/* Lanes that meet at a counter take turns, so a packet of like keys is counted at once. Each lane
 * has a spare counter for the keys that it does not count, so that none branches. */
AW_INLINE void histogram_count_narrowly(histogram *h, const uint *buckets)
{
    bool are_alike = true, has_overflow = false;
    AW_EACH(k, AW_PACKET)
        are_alike &= buckets[k] == buckets[0];
    const uint spare = BUCKET_COUNTERS + 2 * aw_lane();
    uint counters[AW_PACKET], words[AW_PACKET], sums[AW_PACKET];
    AW_EACH(k, AW_PACKET) {
        sums[k] = k == 0 && are_alike ? AW_PACKET : 1;
        counters[k] = k > 0 && are_alike ? spare : min(buckets[k] - h->first, spare);
        words[k] = bucket_count_in(h->storage->words, counters[k], sums[k]);
    }
    if (!h->carries)
        return;
    AW_EACH(k, AW_PACKET) {
        h->is_refuted |= BUCKET_MAY_COUNT && buckets[k] == h->map.bucket_count;
        sums[k] += aw_opaque(words[k]) & USHRT_MAX;
        has_overflow |= sums[k] > USHRT_MAX;
    }
    if (has_overflow)
        AW_EACH(k, AW_PACKET)
            if (sums[k] > USHRT_MAX && counters[k] < BUCKET_COUNTERS)
                histogram_carry(h, buckets[k], words[k]);
}

AW_INLINE void histogram_take_strip(const aw_env *env, histogram *h, aw_strip strip)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    if (!strip.is_whole)
        AW_EACH(row, AW_ROWS)
            AW_EACH(k, AW_PACKET)
                keys[row][k] = 1; /* Which is no tie. */
    AW_LOAD_STRIP(keys, env, strip, keys);
#if BUCKET_MAY_MOVE && !BUCKET_IS_STABLE
    if (h->guess == BUCKET_BY_COPYING) {
        AW_EACH_HELD(strip, row, k) {
            const keys_t before =
                k ? keys[row][k - 1] : keys_load(env, sub_sat(aw_index(strip, row, 0), 1UL));
            h->is_refuted |= radix_bits_of(before) > radix_bits_of(keys[row][k]);
        }
        AW_STORE_STRIP(spare_keys, env, strip, keys);
        return;
    }
#endif
    bool has_ties = false;
    AW_EACH(row, AW_ROWS) {
        uint buckets[AW_PACKET];
        histogram_find_buckets(h, keys[row], buckets);
        if (!strip.is_whole)
            AW_EACH(k, AW_PACKET)
                buckets[k] = aw_holds(strip, row, k) ? buckets[k] : INT_MAX;
        if (sizeof(keys_t) == 1 || h->copies) {
            AW_EACH(k, AW_PACKET)
                histogram_count_widely(h, buckets[k]);
        } else {
            histogram_count_narrowly(h, buckets);
        }
        AW_EACH(k, AW_PACKET)
            has_ties |= ties_has(keys[row][k]);
    }
    if (has_ties && h->first == 0)
        ties_note(env, &h->plan->ties, &h->noted, strip, keys);
}

AW_INLINE void histogram_sweep(const aw_env *env, histogram *h, uint share, uint length)
{
    const uint counters = min(h->map.bucket_count - h->first, (uint)BUCKET_COUNTERS);
    const uint words = h->copies ? (counters + 1) * h->copies : AW_DIVIDE_UP(counters, 2);
    for (uint i = aw_local_id(); i < words; i += AW_GROUP_SIZE)
        h->storage->words[i] = 0;
    aw_group_sync(); /* The counters are zero, and the cells are there. */
    /* The first sweep sees every key, so later ones give up if the guess was wrong. They ask only
     * once, since a back end's peek may be an atomic operation, and all take turns at one word. */
    if (h->first)
        h->is_refuted |= aw_peek32(&h->plan->method) != h->guess;
    for (uint tile = share; tile < aw_tile_count(length) && !h->is_refuted;
         tile += get_num_groups(0)) {
        aw_strip strip = aw_strip_of(tile, length);
#if BUCKET_MAY_MOVE
        histogram_take_strip(env, h, strip);
#else
        /* Narrow keys then stay packed in their words, and do not take a register each. */
        AW_SPECIALISE(strip, histogram_take_strip(env, h, strip));
#endif
    }
    if (h->is_refuted)
        bucket_refute(h->plan);
    aw_group_sync(); /* The counters are final. */
    /* Shares start at different counters, as additions to one cache line take turns. */
    const uint used = h->copies ? counters : 2 * words;
    const uint skew = used / AW_LANES / get_num_groups(0) * share * AW_LANES;
#pragma unroll 2
    for (uint i = skew + aw_local_id(); i < skew + used; i += AW_GROUP_SIZE) {
        const uint counter = min(i, i - used);
        uint count = h->copies ? 0 : (ushort)(h->storage->words[counter / 2] >> counter % 2 * 16);
        AW_ROLLED
        for (uint copy = 0; copy < h->copies; copy++)
            count += h->storage->words[counter * h->copies + ((copy + counter) & (h->copies - 1))];
        if (count)
            atomic_add(&h->counts[h->first + counter], count);
    }
    aw_group_sync(); /* All have read the counters before the next sweep clears them. */
}

/* There are as many shares as work-groups. Keys that go uncounted leave the counts short of the
 * length, which lay_out.cl detects. */
AW_INLINE void histogram_take_share(const aw_env *env, local histogram_storage *storage,
                                    global bucket_plan *plan, global uint4 *counts, uint share,
                                    uint length)
{
    histogram h = {plan, (global uint *)counts, storage, plan->map, plan->guess};
    if (h.guess == BUCKET_BY_BUCKETS)
        bucket_load_cells(plan, storage->cells);
    const uint words = sizeof storage->words / sizeof(uint);
    const uint most_copies = h.guess == BUCKET_BY_COUNTING ? AW_LANES : 1;
    const uint room = min(words / (h.map.bucket_count + 1), most_copies);
    h.carries = h.guess == BUCKET_BY_COUNTING || h.map.has_common;
    h.copies = room ? 1 << (31 - clz(room)) : 0;
    do {
        histogram_sweep(env, &h, share, length);
        h.first += BUCKET_COUNTERS;
    } while (h.first < h.map.bucket_count);
}
