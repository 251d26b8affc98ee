/* One work-group samples the keys, guesses the method, and chooses the map. Slots: keys, length. */
#pragma once

#include "dictionary.cl"
#include "plan.cl"

enum {
    /* A work-item's pairs of keys: four for each cell, as far as they fit in registers. */
    SAMPLE_PAIRS = AW_GROUP_SIZE < BUCKET_CELLS ? 8 : 4,
    SAMPLE_COUNT = 2 * SAMPLE_PAIRS * AW_GROUP_SIZE,
    SAMPLE_HASHES = 4 * BUCKET_CELLS,
    SAMPLE_COMMON_PROBES = 10, /* A key that this many probes meet is common. */
    SAMPLE_WINDOW = 16,        /* The cells that are summed to judge if keys are even. */
    SAMPLE_OWN_CELLS = AW_DIVIDE_UP(BUCKET_CELLS, AW_GROUP_SIZE),
    /* Buckets are this much smaller than tiles, where the limit allows. That is their margin for an
     * error in the sample. Even ones, which need less, are half a tile. */
    SAMPLE_BUCKETS_A_TILE = 4,
    /* With no more digits that vary, a pass for each is faster than buckets. Only passes that look
     * back can skip the others. */
    SAMPLE_FEW_DIGITS = !BUCKET_LOOKS_BACK ? 0
                        : BUCKET_IS_STABLE ? 3
                                           : 2
};

typedef struct sample_extent {
    radix_bits lowest, highest;
    radix_bits ones, zeros; /* The bits that some key has set, and clear. */
    radix_bits least_magnitude, nan;
    uint low_least, low_most;
    uint is_sorted;
} sample_extent;

AW_INLINE sample_extent sample_join(sample_extent a, sample_extent b)
{
    return (sample_extent){min(a.lowest, b.lowest),
                           max(a.highest, b.highest),
                           a.ones | b.ones,
                           a.zeros | b.zeros,
                           min(a.least_magnitude, b.least_magnitude),
                           max(a.nan, b.nan),
                           min(a.low_least, b.low_least),
                           max(a.low_most, b.low_most),
                           a.is_sorted & b.is_sorted & (a.highest <= b.lowest)};
}

#define AW_NAME sample
#define AW_TYPE sample_extent
#define AW_OP(a, b) sample_join(a, b)
#include <anywarp/block.cl>

typedef struct sample_storage {
    union {
        uint counts[SAMPLE_HASHES]; /* Of hashes, and later of cells. */
        dictionary_storage dictionary;
    };
    radix_bits common;
    uint best_probe, is_uneven;
    sample_block_storage extents;
    aw_tally tally;
    aw_lanes lanes;
} sample_storage;

typedef struct sampler {
    local sample_storage *storage;
    bucket_map map;
    bool has_common; /* If set, the sample leaves out `map.common`. */
    radix_bits bits[2 * SAMPLE_PAIRS];
} sampler;

/* The index of this work-item's sample `k`. Each equal stretch gives two. They are at a scattered
 * place, so that periodic keys do not alias, and are neighbours, so that keys only roughly in order
 * do not look sorted. */
AW_INLINE uint sample_index(uint k, uint length)
{
    const uint golden_ratio = 0x9e3779b9, stretch = length / (SAMPLE_COUNT / 2);
    const uint pair = aw_local_id() * SAMPLE_PAIRS + k / 2;
    const uint first = pair * stretch + mul_hi(pair * golden_ratio, sub_sat(stretch, 1U));
    return min(first + k % 2, length - 1);
}

/* Returns the stored bits of any NaN among the samples, or 0. */
AW_INLINE radix_bits sample_take(const aw_env *env, sampler *s, uint length)
{
    radix_bits nan = 0;
    AW_EACH(k, 2 * SAMPLE_PAIRS) {
        const keys_t key = keys_load(env, sample_index(k, length));
        s->bits[k] = bucket_bits_of(s->map, key);
        nan = BUCKET_HAS_TIES && s->bits[k] == RADIX_HIGHEST_BITS ? radix_raw_bits(key) : nan;
    }
    return nan;
}

AW_INLINE bool sample_keeps(const sampler *s, radix_bits bits)
{
    return !s->has_common || bits != s->map.common;
}

AW_INLINE sample_extent sample_find_extent(const sampler *s, radix_bits nan)
{
    sample_extent extent = {RADIX_HIGHEST_BITS, 0, 0, 0, RADIX_SIGN - 1, nan, UINT_MAX, 0, true};
    AW_EACH(k, 2 * SAMPLE_PAIRS) {
        const radix_bits bits = s->bits[k], magnitude = bits & RADIX_SIGN ? bits : ~bits;
        /* Zeros wrap round, and so do not count as the least magnitude. */
        const radix_bits least = (magnitude - 1) & (RADIX_SIGN - 1);
        if (sample_keeps(s, bits))
            extent = sample_join(
                extent, (sample_extent){bits, bits, bits, ~bits, least, 0, bits, bits, true});
    }
    return sample_block_reduce(&s->storage->lanes, &s->storage->extents, extent, AW_GROUP_SIZE);
}

AW_INLINE void sample_clear_counts(local sample_storage *storage)
{
    for (uint i = aw_local_id(); i < SAMPLE_HASHES; i += AW_GROUP_SIZE)
        storage->counts[i] = 0;
    if (aw_local_id() == 0)
        storage->best_probe = storage->is_uneven = 0;
    aw_group_sync(); /* The counters are zero. */
}

AW_INLINE uint sample_hash(radix_bits bits, uint which)
{
    const ulong product = bits * (which ? 0x9e3779b97f4a7c15 : 0xd6e8feb86659fd93);
    return mul_hi(((uint)(product >> 32) ^ (uint)product) * 0x85ebca6b, (uint)SAMPLE_HASHES);
}

/* Whether some key is common. If so, the commonest is left in local memory. The first of each
 * pair is a probe, which is counted under two hashes, and the lower count is its key's (Cormode and
 * Muthukrishnan, 2005). */
AW_INLINE bool sample_find_common(const sampler *s)
{
    local sample_storage *const storage = s->storage;
    sample_clear_counts(storage);
    AW_EACH(k, SAMPLE_PAIRS)
        if (sample_keeps(s, s->bits[2 * k]))
            AW_EACH(which, 2)
                atomic_inc(&storage->counts[sample_hash(s->bits[2 * k], which)]);
    aw_group_sync(); /* The counts are final. */

    uint best = 0; /* A count, above the number of the work-item. */
    radix_bits best_bits = 0;
    AW_EACH(k, SAMPLE_PAIRS) {
        const uint count = min(storage->counts[sample_hash(s->bits[2 * k], 0)],
                               storage->counts[sample_hash(s->bits[2 * k], 1)]);
        if (count >= SAMPLE_COMMON_PROBES && count > best >> 16 &&
            sample_keeps(s, s->bits[2 * k])) {
            best = count << 16 | aw_local_id();
            best_bits = s->bits[2 * k];
        }
    }
    if (best)
        atomic_max(&storage->best_probe, best);
    aw_group_sync(); /* The best probe is known. */
    const uint winner = storage->best_probe;
    if (best && best == winner)
        storage->common = best_bits;
    aw_group_sync(); /* Its key is there, and the counters are free. */
    return winner;
}

/* Keys that the sample missed lie beyond its extent, so ranges are widened by an eighth. */
AW_INLINE bucket_map sample_cell_map(bucket_map map, sample_extent extent)
{
    const uint low_margin = (extent.low_most - extent.low_least) / 8;
    map.low_least = sub_sat(extent.low_least, low_margin);
    map.low_span = add_sat(extent.low_most, low_margin) - map.low_least;
    map.least_magnitude = sub_sat(extent.least_magnitude, (radix_bits)8 << RADIX_FRACTION_BITS);
    const radix_bits lowest = bucket_squeeze(map, extent.lowest);
    const radix_bits highest = bucket_squeeze(map, extent.highest), margin = (highest - lowest) / 8;
    return bucket_with_range(map, sub_sat(lowest, margin), add_sat(highest, margin), BUCKET_CELLS);
}

/* Evenly spread keys end within a few gaps between samples. */
AW_INLINE bucket_map sample_even_map(const sampler *s, sample_extent extent, uint bucket_count)
{
    const radix_bits lowest = extent.lowest, highest = extent.highest;
    const radix_bits margin = (highest - lowest) / (SAMPLE_COUNT / 16);
    bucket_map map =
        bucket_with_range(s->map, sub_sat(lowest, margin), add_sat(highest, margin), bucket_count);
    map.is_even = true;
    return map;
}

/* Counts each cell's samples. Returns whether the keys are even: they have no gap and no common
 * key, and no window of cells has five standard deviations more than its share. */
AW_INLINE bool sample_count_cells(const sampler *s, sample_extent extent)
{
    local sample_storage *const storage = s->storage;
    sample_clear_counts(storage);
    /* Keys whose neighbours share their cell count as uneven, since partition.cl moves those
     * faster. */
    bool is_clumped = RADIX_KEY_BITS > 32 && !BUCKET_IS_STABLE;
    uint before = 0;
    AW_EACH(k, 2 * SAMPLE_PAIRS) {
        const uint cell = bucket_part(s->map, s->bits[k]) >> 32;
        if (sample_keeps(s, s->bits[k]))
            atomic_inc(&storage->counts[cell]);
        is_clumped &= k % 2 == 0 || cell == before;
        before = cell;
    }
    if (is_clumped && aw_local_id() == AW_GROUP_SIZE / 2)
        atomic_or(&storage->is_uneven, true);
    aw_group_sync(); /* The counts are final. */
    const uint cells =
        (bucket_part(s->map, extent.highest) - bucket_part(s->map, extent.lowest)) >> 32;
    const float share = (float)SAMPLE_COUNT * SAMPLE_WINDOW / max(cells, 1U);
    for (uint first = aw_local_id(); first < BUCKET_CELLS; first += AW_GROUP_SIZE) {
        uint sum = 0;
        AW_EACH(k, SAMPLE_WINDOW)
            sum += storage->counts[first + k];
        if (sum > share + 5 * sqrt(share))
            atomic_or(&storage->is_uneven, true);
    }
    aw_group_sync(); /* Every window is judged. */
    const radix_bits squeezed_span =
        bucket_squeeze(s->map, extent.highest) - bucket_squeeze(s->map, extent.lowest);
    return !storage->is_uneven && !s->has_common && squeezed_span == extent.highest - extent.lowest;
}

/* Gives each cell one bucket, and shares out the rest by weight. Keys may be as dense in part of a
 * cell as in its neighbours, and a cell with no samples may still have keys. */
AW_INLINE void sample_write_cells(const sampler *s, global bucket_plan *plan, uint bucket_count)
{
    local const uint *const counts = s->storage->counts;
    const uint first = aw_local_id() * SAMPLE_OWN_CELLS;
    uint weights[SAMPLE_OWN_CELLS], own = 0;
    AW_EACH(k, SAMPLE_OWN_CELLS) {
        const uint cell = first + k;
        weights[k] = cell < BUCKET_CELLS
                         ? 2 + max(counts[cell], max(counts[sub_sat(cell, 1U)], counts[cell + 1]))
                         : 0;
        own += weights[k];
    }
    uint before = aw_block_sum_before(&s->storage->lanes, &s->storage->tally, own);
    const uint shared = bucket_count - BUCKET_CELLS - 2; /* The common key splits one in three. */
    const uint rate = (shared << 16) / aw_tally_total(&s->storage->tally);
    AW_EACH(k, SAMPLE_OWN_CELLS) {
        const uint begin = before * rate >> 16, end = (before += weights[k]) * rate >> 16;
        if (first + k < BUCKET_CELLS)
            plan->cells[first + k] = (first + k + begin) << 16 | (1 + end - begin);
        const ulong part = bucket_part(s->map, s->map.common);
        if (first + k == part >> 32)
            plan->common_bucket = first + k + begin + mul_hi((uint)part, 1 + end - begin) + 1;
    }
}

/* How many values to count, or 0 if the sample's are too many. Where counters are to spare, the
 * margin is wide enough for a long tail. */
AW_INLINE uint sample_value_count(sample_extent extent, uint counter_limit)
{
    if (!BUCKET_MAY_COUNT || extent.highest - extent.lowest >= counter_limit)
        return 0;
    const uint span = extent.highest - extent.lowest;
    const uint ample = min(4 * span + 256, min(counter_limit, BUCKET_COUNTERS / 2 - 1U));
    const uint count = min((radix_bits)max(span + span / 8, ample) - 1, RADIX_HIGHEST_BITS) + 1;
    return count <= counter_limit ? count : 0;
}

/* Lists the sample's values in the plan and returns their number, or 0 if they are too many. */
AW_INLINE uint sample_list_values(const aw_env *env, local dictionary_storage *storage,
                                  global bucket_plan *plan, uint length)
{
    dictionary_clear(storage);
    aw_group_sync(); /* The table is empty. */
    AW_ROLLED
    for (uint k = 0; k < 2 * SAMPLE_PAIRS; k++)
        if (!dictionary_add(env, storage, sample_index(k, length)))
            break;
    aw_group_sync(); /* The table is final. */
    const uint count = dictionary_write(env, storage, plan);
    aw_group_sync(); /* Its memory is free. */
    return count;
}

AW_INLINE bool sample_has_few_digits(sample_extent extent, uint begin_bit)
{
    uint digits = 0;
    for (radix_bits rest = (extent.ones & extent.zeros) >> begin_bit; rest;
         rest >>= RADIX_DIGIT_BITS)
        digits += rest % RADIX_DIGITS != 0;
    return digits <= SAMPLE_FEW_DIGITS;
}

/* `counts` has room for `counter_limit` buckets. Tiles are to hold `tile_load` keys on average. */
AW_KERNEL void bucket_sample(AW_BINDINGS, global bucket_plan *plan, global uint *counts,
                             RADIX_BIT_PARAMETERS, uint counter_limit, uint tile_load,
                             uint may_have_cells)
{
    AW_OPEN_ENVIRONMENT(env);
    local sample_storage storage;
    const uint length = length_load(env, 0), tiles = length / tile_load + 1;
    const uint limit = min(counter_limit, (uint)BUCKET_LIMIT);
    uint bucket_count = min(SAMPLE_BUCKETS_A_TILE * tiles + 4 * BUCKET_CELLS, limit);
    sampler s = {&storage};
    s.map.mask = radix_sorted_mask(begin_bit, end_bit);
    s.map.common = RADIX_HIGHEST_BITS;
    for (uint i = aw_local_id(); i < BUCKET_ZERO_WORDS; i += AW_GROUP_SIZE)
        plan->zeros[i] = 0;
    if (length == 0) {
        if (aw_local_id() == 0)
            plan->method = plan->guess = BUCKET_BY_DIGITS;
        return;
    }

    const sample_extent whole = sample_find_extent(&s, sample_take(env, &s, length));
    const uint values = sample_value_count(whole, counter_limit);
    const bool is_in_order = whole.is_sorted && !BUCKET_IS_STABLE;
    uint guess = values             ? BUCKET_BY_COUNTING
                 : !BUCKET_MAY_MOVE ? BUCKET_BY_DIGITS
                 : is_in_order      ? BUCKET_BY_COPYING
                                    : BUCKET_BY_BUCKETS;
    sample_extent extent = whole;
    /* One common key gets a bucket of its own. A second would overflow one, but then the keys may
     * take few enough values to list. */
    while (guess == BUCKET_BY_BUCKETS && sample_find_common(&s)) {
        if (s.has_common) {
            guess = BUCKET_BY_DIGITS;
        } else {
            s.has_common = true;
            s.map.common = storage.common;
            extent = sample_find_extent(&s, 0);
        }
    }
    const bool may_list = BUCKET_MAY_LIST && guess == BUCKET_BY_DIGITS;
    const uint listed = may_list ? sample_list_values(env, &storage.dictionary, plan, length) : 0;
    if (guess == BUCKET_BY_BUCKETS && (tiles > limit || sample_has_few_digits(whole, begin_bit)))
        guess = BUCKET_BY_DIGITS;

    if (guess == BUCKET_BY_BUCKETS) {
        s.map = sample_cell_map(s.map, extent);
        if (sample_count_cells(&s, extent)) {
            bucket_count = 2 * tiles <= limit ? 2 * tiles : tiles;
            s.map = sample_even_map(&s, extent, bucket_count);
        } else if (!may_have_cells) {
            guess = BUCKET_BY_DIGITS;
        }
        if (!s.map.is_even)
            sample_write_cells(&s, plan, bucket_count);
    } else if (guess == BUCKET_BY_COUNTING) {
        const radix_bits margin = (values - 1 - (whole.highest - whole.lowest)) / 2;
        s.map.lowest =
            clamp(whole.lowest, margin, RADIX_HIGHEST_BITS - (values - 1) + margin) - margin;
        bucket_count = values;
    } else if (listed) {
        guess = BUCKET_BY_COUNTING;
        bucket_count = listed;
    }

    if (guess != BUCKET_BY_BUCKETS && guess != BUCKET_BY_COUNTING)
        bucket_count = 0;
    for (uint i = aw_local_id(); i < AW_DIVIDE_UP(bucket_count, 4); i += AW_GROUP_SIZE)
        ((global uint4 *)counts)[i] = 0;
    for (uint i = aw_local_id(); BUCKET_IS_STABLE && i < 2 * RADIX_DIGITS; i += AW_GROUP_SIZE)
        plan->passes.histograms[i / RADIX_DIGITS][i % RADIX_DIGITS] = 0;
    if (aw_local_id() == 0) {
        plan->method = plan->guess = guess;
        plan->map = s.map;
        plan->is_listed = listed != 0;
        plan->bucket_count = bucket_count;
        plan->fine_bits = (32 - clz(sub_sat(bucket_count, 1U))) / 2;
        plan->tile_count = plan->piece_count = plan->piece_work = plan->common_count = 0;
        AW_EACH(stage, BUCKET_STAGES)
            plan->tickets[stage] = 0;
        if (BUCKET_IS_STABLE) {
            plan->passes.tickets[0] = plan->passes.tickets[1] = 0;
        } else {
            const radix_bits quiet_nan = RADIX_INFINITY | RADIX_INFINITY >> 1;
            plan->ties.usual_nan = whole.nan ? whole.nan : quiet_nan;
            plan->ties.are_mixed = plan->ties.count = 0;
        }
    }
}
