/* Sorts one segment in the storage of merge_runs.cl by digits, on the steps of the public block
 * ranker. Narrow keys have far fewer digits than a long segment has rounds of merges. Each warp
 * takes as few rows as the segment allows, so that the time goes by its length. */
#pragma once

#include "merge_runs.cl"

#define AW_NAME digits
#define AW_TYPE runs_entry
#define AW_ITEMS AW_PACKET
#define AW_KEY(entry) (entry).bits
#define AW_DIGIT_BITS RADIX_DIGIT_BITS
#include <anywarp/block.cl>

AW_INLINE void digits_pass(local aw_lanes *lanes, local digits_rank_storage *ranker,
                           local runs_tile_storage *storage, uint count, uint shift)
{
    const uint rows = AW_DIVIDE_UP(count, AW_GROUP_SIZE);
    const uint own = aw_warp() * rows * AW_LANES + aw_lane();
    runs_entry entries[AW_PACKET];
    digits_clear_runs(ranker);
    AW_EACH(row, AW_PACKET) {
        entries[row] = (runs_entry){~(radix_bits)0};
        if (row < rows && own + row * AW_LANES < count) {
            entries[row] = runs_read_cell(storage, own + row * AW_LANES);
            digits_count_digit(ranker, (entries[row].bits >> shift) % digits_digits);
        }
    }
    uint counts[digits_own_digits], starts[digits_own_digits];
    digits_sum_counts(ranker, counts); /* This syncs, so all have read their entries. */
    digits_lay_out_runs(lanes, ranker, counts, starts);
    AW_EACH(row, AW_PACKET) {
        /* Emulated lanes have no branch here, since it would hold barriers. */
        if (AW_NATIVE_LANES && row >= rows)
            continue;
        const uint rank =
            digits_next_rank(lanes, ranker, (entries[row].bits >> shift) % digits_digits);
        if (row < rows && own + row * AW_LANES < count)
            runs_put(storage, RUNS_PADDED(rank), entries[row]);
    }
    aw_group_sync(); /* The segment is sorted by this digit. */
}

/* By the bits of `mask`, which are consecutive. Ends with a barrier, and must follow one. */
AW_INLINE void digits_sort(local aw_lanes *lanes, local digits_rank_storage *ranker,
                           local runs_tile_storage *storage, uint count, radix_bits mask)
{
    const uint end = 8 * sizeof mask - clz(mask);
    AW_ROLLED
    for (uint shift = end - popcount(mask); shift < end; shift += RADIX_DIGIT_BITS)
        digits_pass(lanes, ranker, storage, count, shift);
}
