/* Finishes the sort of a tile whose tags are in bins. Those that are near their places get there by
 * odd-even transposition, in registers. A tile with a crowded bin is left to crowded.cl.
 * AW_ROWS is even. */
#pragma once

#include "bins.cl"
#include "crowded.cl"
#include "tag.cl"

enum {
    SETTLE_ROUNDS = 6, /* Of a sweep. Each round sorts bins of one more key. */
    SETTLE_WINDOW = AW_ROWS + 2 * SETTLE_ROUNDS,
    /* A radix sort takes as long as these rounds. */
    SETTLE_CROWD = (RADIX_KEY_BITS > 32 ? 8 : 5) * SETTLE_ROUNDS
};

/* Work-items move two tags at once. With an odd number of pairs each, that has no bank conflicts.
 */
typedef struct __attribute__((aligned(sizeof(bucket_tag) == 8 ? 16 : 8))) settle_pair {
    bucket_tag first, second;
} settle_pair;

typedef struct settle_storage {
    union {
        bins_storage bins;
        crowded_storage crowded;
    };
    union {
        /* The tile, between tags that no other can pass. */
        bucket_tag padded[SETTLE_ROUNDS + AW_TILE_ITEMS + SETTLE_ROUNDS];
        settle_pair pairs[SETTLE_ROUNDS + AW_TILE_ITEMS / 2];
    };
    uint sweeps; /* How many are known to be needed. */
    uint is_crowded;
    aw_lanes lanes;
} settle_storage;

AW_INLINE local bucket_tag *settle_tags(local settle_storage *storage)
{
    return storage->padded + SETTLE_ROUNDS;
}

/* The rounds need no barrier between them: a work-item loads its AW_ROWS places and a halo on each
 * side, which shrinks by one place a round. */
AW_INLINE void settle_sweep(local settle_storage *storage, uint sweep)
{
    local settle_pair *const window = storage->pairs + aw_local_id() * (AW_ROWS / 2);
    bucket_tag tags[SETTLE_WINDOW];
    AW_EACH(k, SETTLE_WINDOW / 2) {
        const settle_pair pair = window[k];
        tags[2 * k] = pair.first;
        tags[2 * k + 1] = pair.second;
    }
    AW_EACH(round, SETTLE_ROUNDS)
        AW_EACH(k, SETTLE_WINDOW / 2 - round)
            bucket_order_tags(&tags[round + 2 * k], &tags[round + 2 * k + 1]);
    /* The last round has ordered the pairs that start at odd places. */
    bool is_unsorted = false;
    AW_EACH(k, AW_ROWS / 2)
        is_unsorted |=
            bucket_tag_precedes(tags[SETTLE_ROUNDS + 2 * k + 1], tags[SETTLE_ROUNDS + 2 * k]);
    aw_group_sync(); /* All have read their windows, and the number of sweeps. */
    if (is_unsorted)
        atomic_max(&storage->sweeps, sweep + 2);
    AW_EACH(k, AW_ROWS / 2)
        window[SETTLE_ROUNDS / 2 + k] =
            (settle_pair){tags[SETTLE_ROUNDS + 2 * k], tags[SETTLE_ROUNDS + 2 * k + 1]};
    aw_group_sync(); /* All have written their places, and asked for any further sweep. */
}

AW_INLINE bool settle_is_crowded(local settle_storage *storage)
{
    if (bins_fullest(&storage->bins) > SETTLE_CROWD)
        atomic_or(&storage->is_crowded, true);
    aw_group_sync(); /* All have looked at their bins. */
    return storage->is_crowded;
}

/* Follows bins_sort(), whose writes it completes. Returns false if a bin is crowded. */
AW_INLINE bool settle(local settle_storage *storage, bins_outcome binned)
{
    if (aw_local_id() < SETTLE_ROUNDS) {
        storage->padded[aw_local_id()] = bucket_tag_of(0, 0);
        settle_tags(storage)[AW_TILE_ITEMS + aw_local_id()] =
            bucket_tag_of(RADIX_HIGHEST_BITS, UINT_MAX);
    }
    if (aw_local_id() == 0) {
        storage->sweeps = !binned.is_exact;
        storage->is_crowded = false;
    }
    aw_group_sync(); /* Every tag is there. */
    uint sweep = 0;
    AW_ROLLED
    for (; sweep < storage->sweeps && !(sweep == 1 && settle_is_crowded(storage)); sweep++)
        settle_sweep(storage, sweep);
    return sweep == storage->sweeps;
}
