/* Reads all the keys, to count those of each bucket or value, or to check that they are in order.
 * Slots: keys, length.
 *
 * A work-group has BUCKET_COUNTERS counters of 16 bits, two to a word. If that is too few, it reads
 * its keys once for each such sweep of the buckets.
 *
 * A key outside the range of values goes uncounted, and a bucket's counter may overflow. The counts
 * then sum to less than the length, which lay_out.cl detects. */
#pragma once

#include "dictionary.cl"
#include "plan.cl"
#include "ties.cl"

typedef union histogram_storage {
    struct {
        uint words[BUCKET_COUNTERS / 2];
        bucket_chart chart;
    };
    /* Listed values need few counters, which leaves room for the dictionary. */
    struct {
        uint list_words[BUCKET_COUNTERS / 2 - 2 * BUCKET_LIST_LIMIT];
        radix_bits listed[BUCKET_LIST_LIMIT];
        ushort ranks[BUCKET_SLOTS];
    };
} histogram_storage;

typedef struct histogram {
    global bucket_plan *plan;
    global uint *counts;
    local histogram_storage *storage;
    bucket_map map;
    uint bucket_count;
    uint first;  /* The sweep's first bucket. */
    uint copies; /* If not 0, counters are words, and lanes spread over this many of each. */
    uint common_count;
    ties_notes ties;
    bool is_listed, is_refuted;
} histogram;

/* Few values get whole words. The one after the last takes the keys that are out of range. */
AW_INLINE void histogram_count_widely(const histogram *h, keys_t key, bool is_listed)
{
    const radix_bits bits = radix_bits_of(key);
    const uint value =
        is_listed ? dictionary_find(h->storage->ranks, h->storage->listed, h->bucket_count, bits)
                  : min(bits - h->map.lowest, (radix_bits)h->bucket_count);
    aw_local_increment(&h->storage->words[value * h->copies + (aw_lane() & (h->copies - 1))]);
}

/* A counter that overflows passes 2^16 to the global count. If it is the low one of its word, it
 * has also carried into the high one, which may have overflowed in turn. */
AW_INLINE void histogram_count_value(histogram *h, keys_t key)
{
    const radix_bits value = radix_bits_of(key) - h->map.lowest;
    const uint counter = (uint)value - h->first;
    if (value >= h->bucket_count || counter >= BUCKET_COUNTERS)
        return;
    const uint word = atomic_add(&h->storage->words[counter / 2], 1U << counter % 2 * 16);
    if ((ushort)(word >> counter % 2 * 16) == USHRT_MAX) {
        atomic_add(&h->counts[value], 1 << 16);
        if (counter % 2 == 0)
            atomic_add(&h->counts[value + 1], word == UINT_MAX ? USHRT_MAX : -1);
    }
}

AW_INLINE void histogram_count_bucket(histogram *h, keys_t key)
{
    const uint counter = bucket_of(h->map, h->storage->chart.cells, key) - h->first;
    if (!h->map.is_even && bucket_bits_of(h->map, key) == h->map.common)
        h->common_count++;
    else if (BUCKET_COUNTERS >= BUCKET_LIMIT || counter < BUCKET_COUNTERS)
        bucket_count_in(h->storage->words, counter);
}

AW_INLINE void histogram_check_order(histogram *h, keys_t before, keys_t key)
{
    h->is_refuted |= radix_bits_of(before) > radix_bits_of(key);
}

AW_INLINE void histogram_take_strip(const aw_env *env, histogram *h, uint guess, aw_strip strip)
{
    keys_t keys[AW_ROWS][AW_PACKET] = {0};
    AW_LOAD_STRIP(keys, env, strip, keys);
    if (BUCKET_MAY_LIST && h->is_listed) {
        AW_EACH_HELD(strip, row, k)
            histogram_count_widely(h, keys[row][k], true);
    } else if (BUCKET_MAY_COUNT && (sizeof(keys_t) == 1 || h->copies)) {
        AW_EACH_HELD(strip, row, k)
            histogram_count_widely(h, keys[row][k], false);
    } else if (BUCKET_MAY_COUNT && (!BUCKET_MAY_MOVE || guess == BUCKET_BY_COUNTING)) {
        AW_EACH_HELD(strip, row, k)
            histogram_count_value(h, keys[row][k]);
    } else if (!BUCKET_IS_STABLE && guess == BUCKET_BY_COPYING) {
        AW_EACH_HELD(strip, row, k)
            histogram_check_order(
                h, k ? keys[row][k - 1] : keys_load(env, sub_sat(aw_index(strip, row, 0), 1UL)),
                keys[row][k]);
    } else {
        BUCKET_SPECIALISE(h->map,
                          AW_EACH_HELD(strip, row, k) histogram_count_bucket(h, keys[row][k]));
        bool has_ties = false;
        AW_EACH_HELD(strip, row, k)
            has_ties |= ties_has(keys[row][k]);
        if (has_ties && h->first == 0)
            AW_EACH_HELD(strip, row, k)
                ties_note(&h->plan->ties, &h->ties, keys[row][k], aw_index(strip, row, k));
    }
}

AW_INLINE void histogram_sweep(const aw_env *env, histogram *h, uint guess, uint length)
{
    const uint counters = min(h->bucket_count - h->first, (uint)BUCKET_COUNTERS);
    const uint words = h->copies ? (counters + 1) * h->copies : AW_DIVIDE_UP(counters, 2);
    for (uint i = aw_local_id(); i < words; i += AW_GROUP_SIZE)
        h->storage->words[i] = 0;
    aw_group_sync(); /* The counters are zero, and the chart or dictionary is there. */
    for (uint tile = get_group_id(0); tile < aw_tile_count(length); tile += get_num_groups(0)) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, histogram_take_strip(env, h, guess, strip));
    }
    aw_group_sync(); /* The counters are final. */
    for (uint counter = aw_local_id(); counter < (h->copies ? counters : 2 * words);
         counter += AW_GROUP_SIZE) {
        uint count = h->copies ? 0 : (ushort)(h->storage->words[counter / 2] >> counter % 2 * 16);
        for (uint copy = 0; copy < h->copies; copy++)
            count += h->storage->words[counter * h->copies + ((copy + counter) & (h->copies - 1))];
        if (count)
            atomic_add(&h->counts[h->first + counter], count);
    }
    aw_group_sync(); /* All have read the counters before the next sweep clears them. */
}

AW_KERNEL void bucket_histogram(AW_BINDINGS, global bucket_plan *plan, global uint *counts)
{
    AW_OPEN_ENVIRONMENT(env);
    local histogram_storage storage;
    local uint common_count;
    const uint guess = plan->guess, length = length_load(env, 0);
    if (guess == BUCKET_BY_DIGITS || get_group_id(0) >= aw_tile_count(length))
        return;
    histogram h = {plan, counts, &storage, plan->map, plan->bucket_count};
    h.is_listed = BUCKET_MAY_LIST && plan->is_listed;
    for (uint i = aw_local_id(); h.is_listed && i < BUCKET_SLOTS; i += AW_GROUP_SIZE) {
        storage.ranks[i] = plan->ranks[i];
        if (i < h.bucket_count)
            storage.listed[i] = plan->listed[i];
    }
    const uint words = (h.is_listed ? sizeof storage.list_words : sizeof storage.words) / 4;
    const uint room = min(words / (h.bucket_count + 1), (uint)AW_LANES);
    if (guess == BUCKET_BY_COUNTING && room)
        h.copies = 1 << (31 - clz(room));
    if (guess == BUCKET_BY_BUCKETS)
        bucket_load_chart(plan, &storage.chart);
    if (aw_local_id() == 0)
        common_count = 0;
    do {
        h.common_count = 0;
        histogram_sweep(env, &h, guess, length);
        h.first += BUCKET_COUNTERS;
    } while (h.first < h.bucket_count);

    if (h.is_refuted)
        bucket_refute(plan);
    if (h.ties.are_mixed && !aw_peek32(&plan->ties.are_mixed))
        aw_post32(&plan->ties.are_mixed, true);
    if (h.common_count)
        atomic_add(&common_count, h.common_count);
    aw_group_sync(); /* Every work-item has added its common keys. */
    if (aw_local_id() == 0 && common_count)
        atomic_add(&counts[plan->common_bucket], common_count);
}
