/* Sorts a tile roughly: a counting sort into more bins than there are keys, spread evenly over the
 * tile's own range, leaves most keys within a few places of their own. */
#pragma once

#include "plan.cl"
#include "tag.cl"

#include <anywarp/block/vote.cl>

typedef struct bins_range {
    radix_bits lowest, highest;
} bins_range;

AW_INLINE bins_range bins_join(bins_range a, bins_range b)
{
    return (bins_range){min(a.lowest, b.lowest), max(a.highest, b.highest)};
}

#define AW_NAME bins
#define AW_TYPE bins_range
#define AW_OP(a, b) bins_join(a, b)
#include <anywarp/block.cl>

enum {
    /* A work-item scans an odd number of 16-byte words of bins, to avoid bank conflicts. */
    BINS_QUADS = AW_DIVIDE_UP(AW_ROWS, 8) | 1,
    BINS_COUNT = 8 * BINS_QUADS * AW_GROUP_SIZE,
    /* The rest, a word for each lane, take the places that the tile does not fill. */
    BINS_FOR_KEYS = BINS_COUNT - 2 * AW_LANES,
    BINS_FAR_APART = 64,
    BINS_USUAL_ROWS = AW_ROWS * 3 / 4 /* Most tiles fill these, which then need test no bound. */
};

typedef struct bins_storage {
    union {
        uint4 quads[BINS_COUNT / 8];
        uint words[BINS_COUNT / 2];
        ushort starts[BINS_COUNT];
    };
    bins_block_storage range;
    aw_tally tally;
} bins_storage;

typedef struct bins_outcome {
    bool is_exact; /* If no bin has keys that differ in the bits that it goes by. */
    bins_range range;
} bins_outcome;

/* Turns the bins' counts into starts. No sum overflows 16 bits, so two share each addition. */
AW_INLINE void bins_scan(local aw_lanes *lanes, local bins_storage *storage)
{
    local uint4 *const own = storage->quads + aw_local_id() * BINS_QUADS;
    uint4 sums = 0;
    AW_EACH(quad, BINS_QUADS)
        sums += own[quad];
    const uint both = 0x10001, count = bucket_sum(sums) * both >> 16;
    uint start = aw_block_sum_before(lanes, &storage->tally, count);
    AW_EACH(quad, BINS_QUADS) {
        const uint4 counts = own[quad], pairs = counts * both >> 16;
        const uint4 starts = bucket_starts(start, pairs);
        own[quad] = starts * both + (counts << 16);
        start = starts.w + pairs.w;
    }
}

/* Covers this work-item's keys. The first `full_rows`, a constant, are known to be held. Wide keys
 * are slow to compare, so if their high words are far apart, those alone give the range. */
AW_INLINE bins_range bins_own_range(const radix_bits *own, uint count, uint full_rows)
{
    uint least = UINT_MAX, most = 0;
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count)) {
            least = min(least, bucket_lifted(own[row], 0));
            most = max(most, bucket_lifted(own[row], 0));
        }
    if (RADIX_KEY_BITS == 32)
        return (bins_range){least, most};
    if (full_rows && most - least >= BINS_FAR_APART)
        return (bins_range){upsample(least, 0U), upsample(most, UINT_MAX)};
    bins_range range = {RADIX_HIGHEST_BITS, 0};
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count))
            range = bins_join(range, (bins_range){own[row], own[row]});
    return range;
}

/* Those of these rows that lie past `count` get the last bits and bins. */
AW_INLINE void bins_pad(radix_bits *own, uint *bins, uint count, uint first_row, uint end_row)
{
    AW_EACH(k, end_row - first_row) {
        const uint row = first_row + k;
        own[row] = aw_holds_striped(row, count) ? own[row] : RADIX_HIGHEST_BITS;
        bins[row] = aw_holds_striped(row, count) ? bins[row] : BINS_FOR_KEYS + 2 * aw_lane();
    }
}

/* The bits of the longest digit that has a bin for each value. */
AW_INLINE uint bins_digit_bits(void)
{
    return 31 - clz((uint)BINS_FOR_KEYS);
}

/* Writes the tags of a striped tile in order of their bins, for the caller's next barrier to
 * complete. Rows past `count` give tags that come last, so that no row branches, and their accesses
 * overlap. With `by_low_digit`, a key's bin is that digit of its distance from the lowest. */
AW_INLINE bins_outcome bins_sort(local aw_lanes *lanes, local bins_storage *storage, bucket_map map,
                                 radix_bits *own, uint count, bool by_low_digit,
                                 local bucket_tag *tags)
{
    AW_EACH(quad, BINS_QUADS)
        storage->quads[aw_striped_place(quad)] = 0;
    const bool is_usual = !AW_IS_CPU && count >= BINS_USUAL_ROWS * AW_GROUP_SIZE;
    bins_range range =
        is_usual ? bins_own_range(own, count, BINS_USUAL_ROWS) : bins_own_range(own, count, 0);
    /* This syncs, so the counters are zero. */
    range = bins_block_reduce(lanes, &storage->range, range, AW_GROUP_SIZE);
    const radix_bits lowest = bucket_close_gaps(map, range.lowest);
    const radix_bits closed_width = bucket_close_gaps(map, range.highest) - lowest;
    const radix_bits whole_width = range.highest - range.lowest;
    const bool has_gaps = !by_low_digit && closed_width < whole_width - whole_width / 8;
    const radix_bits span = (has_gaps ? closed_width : whole_width) | 1;
    const uint lift = by_low_digit ? RADIX_KEY_BITS - bins_digit_bits() : clz(span);
    const uint scale = by_low_digit
                           ? 1U << bins_digit_bits()
                           : ((uint)BINS_FOR_KEYS << 16) / ((bucket_lifted(span, lift) >> 16) + 1);

    uint slots[AW_ROWS]; /* A key's place in its bin in the high half, and the bin in the low. */
    if (has_gaps) {
        AW_EACH(row, AW_ROWS)
            slots[row] = bucket_lifted(bucket_close_gaps(map, own[row]) - lowest, lift);
    } else {
        AW_EACH(row, AW_ROWS)
            slots[row] = bucket_lifted(own[row] - range.lowest, lift);
    }
    AW_EACH(row, AW_ROWS)
        slots[row] = aw_opaque(mul_hi(slots[row], scale));
    if (!is_usual)
        bins_pad(own, slots, count, 0, BINS_USUAL_ROWS);
    bins_pad(own, slots, count, BINS_USUAL_ROWS, AW_ROWS);
    AW_EACH(row, AW_ROWS)
        slots[row] =
            aw_opaque(bucket_count_in(storage->words, slots[row], 1) * 0x10000 + slots[row]);
    aw_group_sync(); /* The counts are final. */
    bins_scan(lanes, storage);
    aw_group_sync(); /* Every bin has its start. */
    AW_EACH(row, AW_ROWS)
        slots[row] = storage->starts[slots[row] & 0xffff] + (slots[row] >> 16);
    AW_EACH(row, AW_ROWS)
        tags[slots[row]] = bucket_tag_of(
            own[row], aw_holds_striped(row, count) ? aw_striped_place(row) : UINT_MAX);
    const bool has_bin_a_value = !has_gaps && mul_hi(bucket_lifted(1, lift), scale);
    return (bins_outcome){!BUCKET_IS_STABLE && has_bin_a_value, range};
}

/* After bins_sort(): the most keys in any bin of this work-item's share. */
AW_INLINE uint bins_fullest(local const bins_storage *storage)
{
    uint fullest = 0;
#pragma unroll 8
    for (uint bin = aw_local_id(); bin < BINS_FOR_KEYS; bin += AW_GROUP_SIZE)
        fullest = max(fullest, (uint)storage->starts[bin + 1] - storage->starts[bin]);
    return fullest;
}
