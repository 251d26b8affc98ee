/* The first kernel of a bucket sort: one work-group samples the keys, to guess their range and
 * whether they are evenly spread or already sorted. Slots: keys, length. */
#pragma once

#include "plan.cl"

enum {
    SAMPLE_SHARE = 8,
    SAMPLE_COUNT = SAMPLE_SHARE * AW_GROUP_SIZE,
    SAMPLES_A_BIN = 128,
    SAMPLE_BINS = AW_DIVIDE_UP(SAMPLE_COUNT, SAMPLES_A_BIN),
    /* Six standard deviations above an even spread. */
    SAMPLE_CROWDED_BIN = SAMPLES_A_BIN + 68,
    /* The range is widened by this many gaps between samples, to take in the keys they missed. */
    SAMPLE_MARGIN_GAPS = 16
};

typedef struct sample_extent {
    radix_bits lowest, highest;
    uint is_sorted;
} sample_extent;

#define AW_NAME sample
#define AW_TYPE sample_extent
#define AW_OP(a, b)                                                      \
    ((sample_extent){min(a.lowest, b.lowest), max(a.highest, b.highest), \
                     a.is_sorted && b.is_sorted && a.highest <= b.lowest})
#include <anywarp/block.cl>

/* One key from each equal stretch, at a scattered place, so that periodic keys do not alias. */
AW_INLINE radix_bits sample_take(const aw_env *env, uint number, ulong length)
{
    const ulong stretch = length / SAMPLE_COUNT;
    const uint golden_ratio = 0x9e3779b9;
    return radix_bits_of(
        keys_load(env, number * length / SAMPLE_COUNT + (number * golden_ratio * stretch >> 32)));
}

AW_INLINE bucket_map sample_map(radix_bits lowest, radix_bits highest, uint bucket_count)
{
    const radix_bits span = highest - lowest;
    const uint lift = clz(span | 1);
    return (bucket_map){lowest, span, lift,
                        upsample(bucket_count, 0U) / (bucket_top_word((span | 1) << lift) + 1UL)};
}

AW_INLINE void sample_write_plan(global bucket_plan *plan, sample_extent extent, uint bucket_count,
                                 ulong stable_length)
{
    const radix_bits margin = (extent.highest - extent.lowest) / SAMPLE_COUNT * SAMPLE_MARGIN_GAPS;
    plan->stable_length = stable_length;
    plan->map =
        sample_map(sub_sat(extent.lowest, margin), add_sat(extent.highest, margin), bucket_count);
    plan->bucket_count = bucket_count;
    plan->fine_bits = (32 - clz(bucket_count - 1)) / 2;
    plan->looks_sorted = extent.is_sorted;
    plan->is_refuted = false;
    AW_EACH(stage, BUCKET_STAGES)
        plan->tickets[stage] = 0;
}

/* Buckets are to hold `bucket_load` keys each, on average. */
AW_KERNEL void bucket_sample(AW_BINDINGS, global bucket_plan *plan, uint bucket_load)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local sample_block_storage storage;
    local uint bins[SAMPLE_BINS], is_crowded;
    const ulong length = length_load(env, 0);
    const uint bucket_count = (uint)length / bucket_load + 1;
    for (uint i = aw_local_id(); i < AW_DIVIDE_UP(bucket_count, 2); i += AW_GROUP_SIZE)
        plan->counts[i] = 0;
    if (aw_local_id() < SAMPLE_BINS)
        bins[aw_local_id()] = 0;
    if (aw_local_id() == 0)
        is_crowded = false;

    radix_bits samples[SAMPLE_SHARE];
    AW_EACH(k, SAMPLE_SHARE)
        samples[k] = length ? sample_take(env, aw_local_id() * SAMPLE_SHARE + k, length) : 0;
    sample_extent extent = {samples[0], samples[0], true};
    AW_EACH(k, SAMPLE_SHARE)
        extent = (sample_extent){min(extent.lowest, samples[k]), max(extent.highest, samples[k]),
                                 extent.is_sorted && extent.highest <= samples[k]};
    extent = sample_block_reduce(&lanes, &storage, extent, AW_GROUP_SIZE);

    const bucket_map to_bins = sample_map(extent.lowest, extent.highest, SAMPLE_BINS);
    AW_EACH(k, SAMPLE_SHARE)
        if (atomic_inc(&bins[bucket_position(to_bins, samples[k]) >> 32]) == SAMPLE_CROWDED_BIN)
            atomic_or(&is_crowded, true);
    aw_group_sync(); /* Every sample is in its bin. */
    const bool is_unsuited = is_crowded || extent.highest - extent.lowest < bucket_count;
    if (aw_local_id() == 0)
        sample_write_plan(plan, extent, bucket_count,
                          is_unsuited && !extent.is_sorted ? length : 0);
}
