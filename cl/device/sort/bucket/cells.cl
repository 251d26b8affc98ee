/* One work-group fits a map to a sample; see map.cl. Slots: keys. */
#pragma once

#include "sample.cl"

#include <anywarp/block/vote.cl>

enum {
    CELLS_WINDOW = BUCKET_CELLS / 64, /* The cells that are summed to judge if keys are even. */
    CELLS_OWN = AW_DIVIDE_UP(BUCKET_CELLS, AW_GROUP_SIZE),
    CELLS_KEYS_A_SAMPLE = 2048,
    CELLS_LONGEST_RUN = 32,
    CELLS_EVEN_WEIGHT = 256
};

typedef struct cells_storage {
    bucket_cell cells[BUCKET_CELLS];
    uint counts[BUCKET_CELLS + CELLS_WINDOW];
    uint is_uneven;
    aw_tally samples, weights;
} cells_storage;

/* Keys that the sample missed lie beyond its extent, so ranges are widened by an eighth, and the
 * gap round zero is narrowed by eight exponents. */
AW_INLINE void cells_cover(bucket_map *map, sample_extent extent)
{
    const uint low_margin = (extent.inner_most - extent.inner_least) / 8;
    map->low_least = sub_sat(extent.inner_least, low_margin);
    map->low_span = max(add_sat(extent.inner_most, low_margin) - map->low_least, 1U);

    const radix_bits tiny = (radix_bits)sub_sat(extent.inner_least, 8U) << RADIX_FRACTION_BITS;
    const radix_bits zero = bucket_bits_of(*map, 0);
    map->gap_end = add_sat(zero, tiny);
    map->gap_width = map->gap_end - sub_sat(zero, tiny);

    const radix_bits lowest = bucket_close_gaps(*map, extent.lowest);
    const radix_bits highest = bucket_close_gaps(*map, extent.highest);
    map->lowest = sub_sat(lowest, (highest - lowest) / 8);
    map->span = add_sat(highest, (highest - lowest) / 8) - map->lowest;
    map->lift = clz(map->span | 1);
}

/* Counts the cells of the sample, and then of a longer one with `run` keys from each stretch, which
 * may be 0. Returns the counts' sum. */
AW_INLINE uint cells_count(const aw_env *env, local cells_storage *storage, local aw_lanes *lanes,
                           bucket_map map, sample s, uint run, uint length)
{
    for (uint i = aw_local_id(); i < BUCKET_CELLS + CELLS_WINDOW; i += AW_GROUP_SIZE)
        storage->counts[i] = 0;
    if (aw_local_id() == 0)
        storage->is_uneven = false;
    aw_group_sync(); /* The counters are zero. */
    uint own = 0;
    AW_ROLLED
    for (uint done = 0;; done += 2 * SAMPLE_STRETCHES) {
        AW_EACH(k, 2 * SAMPLE_PAIRS)
            if (sample_keeps(&s, s.bits[k])) {
                atomic_inc(&storage->counts[bucket_cell_of(map, s.bits[k]) >> 16]);
                own++;
            }
        if (done == run * SAMPLE_STRETCHES)
            break;
        AW_EACH(k, 2 * SAMPLE_PAIRS) {
            const uint i = done + aw_striped_place(k);
            const uint index = sample_index(i >> (31 - clz(run)), i & (run - 1), run, length);
            s.bits[k] = bucket_bits_of(map, keys_load(env, index));
        }
    }
    aw_block_sum_before(lanes, &storage->samples, own); /* This syncs, so the counts are final. */
    return aw_tally_total(&storage->samples);
}

typedef struct cells_spread {
    uint first, last; /* The cells that the sample reaches. */
    uint run;
    bool is_even; /* Whether no window of cells has five standard deviations over its share. */
} cells_spread;

/* Sets the range of `map`, and finds how keys are spread over it. */
AW_INLINE cells_spread cells_find_spread(const aw_env *env, local cells_storage *storage,
                                         local aw_lanes *lanes, bucket_map *map, const sample *s,
                                         uint length)
{
    cells_cover(map, s->extent);
    /* The longer the input, the fewer buckets a tile has, and the less they may err. */
    const uint wanted = length / CELLS_KEYS_A_SAMPLE / SAMPLE_STRETCHES;
    cells_spread spread = {bucket_cell_of(*map, s->extent.lowest) >> 16,
                           bucket_cell_of(*map, s->extent.highest) >> 16,
                           wanted < 4 ? 0 : min(1U << (31 - clz(wanted)), (uint)CELLS_LONGEST_RUN)};
    const uint samples = cells_count(env, storage, lanes, *map, *s, spread.run, length);
    const float share = (float)samples * CELLS_WINDOW / (spread.last - spread.first + 1);
    AW_ROLLED
    for (uint first = aw_local_id(); first < BUCKET_CELLS; first += AW_GROUP_SIZE) {
        uint sum = 0;
        AW_EACH(k, CELLS_WINDOW)
            sum += storage->counts[first + k];
        if (sum > share + 5 * native_sqrt(share))
            atomic_or(&storage->is_uneven, true);
    }
    aw_group_sync(); /* Every window is judged. */
    spread.is_even = !storage->is_uneven;
    return spread;
}

/* Keys may be as dense in part of a cell as in its neighbours, and a cell with no samples may still
 * have keys. Evenly spread keys are better off without the sample's noise. */
AW_INLINE uint cells_weight(local const uint *counts, cells_spread spread, uint cell)
{
    if (spread.is_even)
        return cell + 1 >= spread.first && cell <= spread.last + 1 ? CELLS_EVEN_WEIGHT : 1;
    return max(counts[cell], max(counts[sub_sat(cell, 1U)], counts[cell + 1])) + 1 + spread.run / 8;
}

/* Completes a `map` that has its range and its number of buckets, with the cells in `storage`. */
AW_INLINE void cells_share_out(local cells_storage *storage, local aw_lanes *lanes, bucket_map *map,
                               cells_spread spread)
{
    map->shift = clz(map->bucket_count - 1);
    const uint first = aw_local_id() * CELLS_OWN;
    uint weights[CELLS_OWN], own = 0;
    AW_EACH(k, CELLS_OWN) {
        weights[k] =
            first + k < BUCKET_CELLS ? cells_weight(storage->counts, spread, first + k) : 0;
        own += weights[k];
    }
    uint before = aw_block_sum_before(lanes, &storage->weights, own);
    const uint limit = (map->bucket_count - 2) << map->shift;
    const uint rate = (limit - 1) / aw_tally_total(&storage->weights);
    AW_EACH(k, CELLS_OWN) {
        const uint begin = before * rate >> 16,
                   slope = ((before += weights[k]) * rate >> 16) - begin;
        if (first + k < BUCKET_CELLS)
            storage->cells[first + k] = (begin - (first + k) * slope) << 16 | slope;
    }
    aw_group_sync(); /* The cells are there. */
}
