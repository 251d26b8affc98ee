/* One work-group guesses the method from a sample, and starts the plan. Slots: keys. */
#pragma once

#include "cells.cl"
#include "dictionary.cl"
#include "sample.cl"
#include "ties.cl"

enum {
    /* Buckets are this much smaller than tiles, where the limit allows. That is their margin for an
     * error in the map. Those of evenly spread keys, which need less, are half a tile. */
    GUESS_BUCKETS_A_TILE = RADIX_KEY_BITS > 32 ? 8 : 4,
    /* With no more digits that vary, a pass for each is faster than buckets. Those that do not
     * look back read the keys twice, and never are. */
    GUESS_FEW_DIGITS = !BUCKET_LOOKS_BACK ? 0
                       : BUCKET_IS_STABLE ? 3
                                          : 2
};

typedef struct guess_storage {
    union {
        sample_storage sample;
        cells_storage cells;
    };
    aw_lanes lanes;
} guess_storage;

/* Whether the sample's values are few enough to count. If so, sets the range of `map` to them.
 * Where counters are to spare, the margin is wide enough for a long tail. */
AW_INLINE bool guess_values(const sample *s, uint counter_limit, bucket_map *map)
{
    const radix_bits lowest = min(s->extent.lowest, s->common);
    const radix_bits highest = max(s->extent.highest, s->commons ? s->common : 0);
    if (!BUCKET_MAY_COUNT || highest - lowest >= counter_limit)
        return false;
    const uint span = highest - lowest;
    const uint ample = min(4 * span + 256, min(counter_limit, BUCKET_COUNTERS / 2 - 1U));
    const uint last = min((radix_bits)max(span + span / 8, ample) - 1, RADIX_HIGHEST_BITS);
    const radix_bits margin = (last - span) / 2;
    map->lowest = clamp(lowest, margin, RADIX_HIGHEST_BITS - last + margin) - margin;
    map->bucket_count = last + 1;
    return last < counter_limit;
}

/* Whether a dictionary of so many `slots` would hold the keys' values with room to spare. The
 * sample shows that only if it has met nearly all of them, or if they are about equally frequent.
 */
AW_INLINE bool guess_fits_dictionary(const sample *s, uint slots)
{
    const float probes = s->probes, matches = s->matches;
    const bool is_flat = (s->most_probes - 13.0f) * probes < 2 * matches;
    return (s->commons > 1 && !s->has_rare_keys) ||
           (is_flat && 0.4f * slots * (matches - 16) > probes * probes);
}

AW_INLINE bool guess_has_few_digits(radix_bits varying)
{
    uint digits = 0;
    AW_EACH(k, sizeof varying)
        digits += (uchar)(varying >> k * RADIX_DIGIT_BITS) != 0;
    return digits <= GUESS_FEW_DIGITS;
}

/* How many buckets to lay for `tiles` tiles, or 0 if `limit` is too few. The histogram is quicker
 * if each has a whole word, and otherwise the fewer sweeps it makes. */
AW_INLINE uint guess_bucket_count(bool is_even, uint tiles, uint limit)
{
    const uint for_common = 2, least = (is_even ? tiles : 2 * tiles) + for_common;
    const uint words = BUCKET_COUNTERS / 2 - 1;
    const uint quick =
        least <= words ? words : AW_DIVIDE_UP(least, BUCKET_COUNTERS) * BUCKET_COUNTERS;
    const uint most = min(quick, limit);
    /* Wide keys gain even if every bucket has two pieces to merge. */
    if (least > (RADIX_KEY_BITS > 32 ? 2 * limit : is_even ? limit : limit + limit / 3))
        return 0;
    if (is_even)
        return least + tiles <= most ? least + tiles : min(least, most);
    return min(GUESS_BUCKETS_A_TILE * tiles + BUCKET_FANOUT, most);
}

/* Lays buckets for `tiles` tiles, and returns whether `limit` of them are enough. */
AW_INLINE bool guess_buckets(const aw_env *env, local guess_storage *storage,
                             global bucket_plan *plan, const sample *s, bucket_map *map, uint tiles,
                             uint limit, uint length)
{
    local const bucket_cell *const cells = storage->cells.cells;
    const cells_spread spread =
        cells_find_spread(env, &storage->cells, &storage->lanes, map, s, length);
    map->bucket_count = guess_bucket_count(spread.is_even, tiles, limit);
    if (!map->bucket_count)
        return false;
    cells_share_out(&storage->cells, &storage->lanes, map, spread);
    for (uint i = aw_local_id(); i < BUCKET_CELLS; i += AW_GROUP_SIZE)
        plan->cells[i] = cells[i];
    /* The common key's bucket is the one after its position's. */
    if (aw_local_id() == 0 && map->has_common)
        plan->common_bucket = (bucket_position(*map, cells, map->common) >> map->shift) + 1;
    return true;
}

AW_INLINE uint guess_method(const aw_env *env, local guess_storage *storage,
                            global bucket_plan *plan, bucket_map *map, uint begin_bit,
                            uint counter_limit, uint length)
{
    if (aw_local_id() == 0) {
        plan->is_listed = plan->value_count = 0;
        plan->common_bucket = UINT_MAX;
    }
    if (sizeof(keys_t) == 1) {
        map->bucket_count = UCHAR_MAX + 1;
        return BUCKET_BY_COUNTING;
    }
    sample s;
    sample_take(env, &storage->sample, &storage->lanes, *map, length, &s);
    if (BUCKET_HAS_TIES && aw_local_id() == 0)
        ties_start(&plan->ties, bucket_key_of(max(s.extent.highest, s.commons ? s.common : 0)));

    map->has_common = s.commons > 0;
    map->common = s.common;
    if (guess_values(&s, counter_limit, map))
        return BUCKET_BY_COUNTING;
    if (!BUCKET_MAY_MOVE)
        return BUCKET_BY_DIGITS;
    if (!BUCKET_IS_STABLE && s.extent.is_sorted)
        return BUCKET_BY_COPYING;
    const uint slots = dictionary_slots(counter_limit);
    if (BUCKET_MAY_LIST && guess_fits_dictionary(&s, slots)) {
        map->bucket_count = dictionary_buckets(slots);
        if (aw_local_id() == 0)
            plan->is_listed = true;
        return BUCKET_BY_COUNTING;
    }
    /* One common key gets a bucket of its own. A second would overflow one. */
    if (s.commons > 1 || s.extent.lowest > s.extent.highest ||
        guess_has_few_digits(s.extent.varying >> begin_bit))
        return BUCKET_BY_DIGITS;
    const uint limit = min(counter_limit, (uint)BUCKET_LIMIT);
    return guess_buckets(env, storage, plan, &s, map, length / BUCKET_LOAD_A_TILE + 1, limit,
                         length)
               ? BUCKET_BY_BUCKETS
               : BUCKET_BY_DIGITS;
}

AW_INLINE void guess(const aw_env *env, local guess_storage *storage, global bucket_plan *plan,
                     RADIX_BIT_PARAMETERS, uint counter_limit, uint length)
{
    const uint id = aw_local_id();
    bucket_map map = {radix_sorted_mask(begin_bit, end_bit)};
    const uint method = guess_method(env, storage, plan, &map, begin_bit, counter_limit, length);
    if (method != BUCKET_BY_BUCKETS && method != BUCKET_BY_COUNTING)
        map.bucket_count = 0;
    for (uint i = id; BUCKET_IS_STABLE && i < 2 * RADIX_DIGITS; i += AW_GROUP_SIZE)
        plan->passes.histograms[i / RADIX_DIGITS][i % RADIX_DIGITS] = 0;
    if (id == 0) {
        plan->method = plan->guess = method;
        plan->map = map;
        plan->fine_bits = (32 - clz(sub_sat(map.bucket_count, 1U))) / 2;
        plan->tile_count = plan->piece_count = plan->piece_work = plan->common_count = 0;
        AW_EACH(stage, BUCKET_STAGES)
            plan->tickets[stage] = 0;
        if (BUCKET_IS_STABLE)
            plan->passes.tickets[0] = plan->passes.tickets[1] = 0;
    }
}
