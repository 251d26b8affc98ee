/* Opens a bucket sort, in one work-group. Slots: keys, length. */
#pragma once

#include "plan.cl"

enum {
    SURVEY_SHARE = 8,
    SURVEY_SAMPLES = SURVEY_SHARE * AW_GROUP_SIZE,
    SURVEY_SAMPLES_A_BIN = 128,
    SURVEY_BINS = AW_DIVIDE_UP(SURVEY_SAMPLES, SURVEY_SAMPLES_A_BIN),
    /* Six standard deviations above an even spread. */
    SURVEY_CROWDED_BIN = SURVEY_SAMPLES_A_BIN + 68,
    /* The range is widened by this many gaps between samples, to take in the keys they missed. */
    SURVEY_MARGIN_GAPS = 16
};

typedef struct survey_extent {
    radix_bits lowest, highest;
    uint is_sorted;
} survey_extent;

#define AW_NAME survey
#define AW_TYPE survey_extent
#define AW_OP(a, b)                                                      \
    ((survey_extent){min(a.lowest, b.lowest), max(a.highest, b.highest), \
                     a.is_sorted && b.is_sorted && a.highest <= b.lowest})
#include <anywarp/block.cl>

/* One key from each equal stretch, at a scattered place so as not to fall in with any period. */
AW_INLINE radix_bits survey_sample(const aw_env *env, uint number, ulong length)
{
    const ulong stretch = length / SURVEY_SAMPLES;
    const uint golden_ratio = 0x9e3779b9;
    return radix_bits_of(
        keys_load(env, number * length / SURVEY_SAMPLES + (number * golden_ratio * stretch >> 32)));
}

AW_INLINE bucket_map survey_map(radix_bits lowest, radix_bits highest, uint bucket_count)
{
    const radix_bits span = highest - lowest;
    const uint lift = clz(span | 1);
    return (bucket_map){lowest, span, lift,
                        upsample(bucket_count, 0U) / (bucket_top_word((span | 1) << lift) + 1UL)};
}

AW_INLINE void survey_write_plan(global bucket_plan *plan, survey_extent extent, uint bucket_count,
                                 ulong stable_length)
{
    const radix_bits margin =
        (extent.highest - extent.lowest) / SURVEY_SAMPLES * SURVEY_MARGIN_GAPS;
    plan->stable_length = stable_length;
    plan->map =
        survey_map(sub_sat(extent.lowest, margin), add_sat(extent.highest, margin), bucket_count);
    plan->bucket_count = bucket_count;
    plan->fine_bits = (32 - clz(bucket_count - 1)) / 2;
    plan->looks_sorted = extent.is_sorted;
    plan->is_refuted = false;
    AW_EACH(stage, BUCKET_STAGES)
        plan->tickets[stage] = 0;
}

/* Buckets are to hold `bucket_load` keys each, on average. */
AW_KERNEL void bucket_survey(AW_BINDINGS, global bucket_plan *plan, uint bucket_load)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local survey_block_storage storage;
    local uint bins[SURVEY_BINS], is_crowded;
    const ulong length = length_load(env, 0);
    const uint bucket_count = (uint)length / bucket_load + 1;
    for (uint i = aw_local_id(); i < AW_DIVIDE_UP(bucket_count, 2); i += AW_GROUP_SIZE)
        plan->counts[i] = 0;
    if (aw_local_id() < SURVEY_BINS)
        bins[aw_local_id()] = 0;
    if (aw_local_id() == 0)
        is_crowded = false;

    radix_bits samples[SURVEY_SHARE];
    AW_EACH(k, SURVEY_SHARE)
        samples[k] = length ? survey_sample(env, aw_local_id() * SURVEY_SHARE + k, length) : 0;
    survey_extent extent = {samples[0], samples[0], true};
    AW_EACH(k, SURVEY_SHARE)
        extent = (survey_extent){min(extent.lowest, samples[k]), max(extent.highest, samples[k]),
                                 extent.is_sorted && extent.highest <= samples[k]};
    extent = survey_block_reduce(&lanes, &storage, extent, AW_GROUP_SIZE);

    const bucket_map to_bins = survey_map(extent.lowest, extent.highest, SURVEY_BINS);
    AW_EACH(k, SURVEY_SHARE)
        if (atomic_inc(&bins[bucket_position(to_bins, samples[k]) >> 32]) == SURVEY_CROWDED_BIN)
            atomic_or(&is_crowded, true);
    aw_group_sync(); /* Every sample is in its bin. */
    const bool is_hopeless = is_crowded || extent.highest - extent.lowest < bucket_count;
    if (aw_local_id() == 0)
        survey_write_plan(plan, extent, bucket_count,
                          is_hopeless && !extent.is_sorted ? length : 0);
}
