/* Stable ranks and sorts by the bits of AW_KEY. A template; see warp/instance.cl.
 *
 * Ranking a tile that is striped within each warp takes three steps, which the device sorts share:
 *
 *   1. Each warp counts its items of each digit; they will make one run of the sorted tile.
 *      This is clear_runs(), count_digit() for each item, and sum_counts().
 *   2. lay_out_runs() scans the counts, by digit and then by warp, to give each run its start.
 *   3. next_rank(), row by row: the lanes that share a digit take the next places in their run.
 *
 * Counting comes first so that a device sort can publish its counts early, and need keep no ranks
 * in registers. */

/* By default there are at most eight counters a work-item. */
#ifndef AW_DIGIT_BITS
#define AW_DIGIT_BITS (AW_LANES >= 32 ? 8 : AW_LANES >= 8 ? 6 : 3)
#endif

enum {
    AW_NAMED(digit_bits) = AW_DIGIT_BITS,
    AW_NAMED(digits) = 1 << (AW_DIGIT_BITS),
    AW_NAMED(own_digits) = AW_DIVIDE_UP(AW_NAMED(digits), AW_GROUP_SIZE)
};

/* Each work-item looks after `own_digits` consecutive digits, while there are any. */
#define AW_EACH_OWN_DIGIT(name, k, digit)                                 \
    for (uint k = 0, digit = aw_local_id() * AW_PASTE(name, _own_digits); \
         k < AW_PASTE(name, _own_digits) && digit < AW_PASTE(name, _digits); k++, digit++)

typedef struct {
    uint runs[AW_WARPS][AW_NAMED(digits)]; /* A run's length, and then its next free place. */
    aw_tally tally;
} AW_NAMED(rank_storage);

typedef struct {
    AW_NAMED(tile_storage) tile;
    AW_NAMED(rank_storage) rank;
} AW_NAMED(radix_storage);

AW_INLINE void AW_NAMED(clear_runs)(local AW_NAMED(rank_storage) * storage)
{
    local uint *const runs = storage->runs[aw_warp()];
    for (uint i = 0; i < AW_DIVIDE_UP(AW_NAMED(digits), AW_LANES); i++)
        if (AW_NAMED(digits) >= AW_LANES || aw_lane() < AW_NAMED(digits))
            runs[i * AW_LANES + aw_lane()] = 0;
    aw_warp_sync(); /* The warp's counters are zero. */
}

AW_INLINE void AW_NAMED(count_digit)(local AW_NAMED(rank_storage) * storage, uint digit)
{
    local uint *const runs = storage->runs[aw_warp()];
    aw_local_increment(&runs[digit]);
}

/* `counts` gets the tile's count of each of this work-item's own digits. */
AW_INLINE void AW_NAMED(sum_counts)(local AW_NAMED(rank_storage) * storage, uint *counts)
{
    aw_group_sync(); /* Every warp has counted. */
    AW_EACH_OWN_DIGIT(AW_NAME, k, digit) {
        counts[k] = 0;
        AW_EACH(warp, AW_WARPS)
            counts[k] += storage->runs[warp][digit];
    }
}

/* `starts` gets the rank of the first item with each of this work-item's own digits. */
AW_INLINE void AW_NAMED(lay_out_runs)(local aw_lanes *lanes, local AW_NAMED(rank_storage) * storage,
                                      const uint *counts, uint *starts)
{
    uint own = 0;
    AW_EACH_OWN_DIGIT(AW_NAME, k, digit)
        own += counts[k];
    uint place = aw_block_sum_before(lanes, &storage->tally, own);
    AW_EACH_OWN_DIGIT(AW_NAME, k, digit) {
        starts[k] = place;
        AW_EACH(warp, AW_WARPS) {
            const uint length = storage->runs[warp][digit];
            storage->runs[warp][digit] = place;
            place += length;
        }
    }
    aw_group_sync(); /* Every run has its start. */
}

/* The rank of this lane's item in the warp's next row. A lane that has none passes the highest
 * digit, and gets a rank past the tile's last item. */
AW_INLINE uint AW_NAMED(next_rank)(local aw_lanes *lanes, local AW_NAMED(rank_storage) * storage,
                                   uint digit)
{
    local uint *const runs = storage->runs[aw_warp()];
    if (AW_NATIVE_LANES) /* Otherwise the match has a barrier. */
        aw_warp_sync();  /* The row before has moved its runs' places on. */
    const aw_mask peers = aw_match(lanes, digit, AW_DIGIT_BITS);
    const uint rank = runs[digit] + aw_count_lanes(peers & aw_lanes_below(aw_lane()));
    aw_warp_sync(); /* All peers have read the run's next place before the last one moves it. */
    if (!(peers & ~(aw_mask)1 << aw_lane()))
        runs[digit] = rank + 1;
    return rank;
}

/* Finds the items' digits, and takes the first two steps. */
AW_INLINE void AW_NAMED(prepare_ranks)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                       local AW_NAMED(rank_storage) * storage, const AW_TYPE *items,
                                       uint count, uint begin_bit, uint end_bit, uint *digits)
{
    const uint held = aw_warp_share(count, AW_ITEMS);
    const uint mask = (1U << min(end_bit - begin_bit, (uint)(AW_DIGIT_BITS))) - 1;
    AW_NAMED(clear_runs)(storage);
    AW_EACH(k, AW_ITEMS) {
        digits[k] = AW_NAMED(digits) - 1;
        if (AW_NAMED(warp_striped_place)(k) < held) {
            digits[k] = (uint)((AW_KEY(items[k])) >> begin_bit) & mask;
            AW_NAMED(count_digit)(storage, digits[k]);
        }
    }
    uint counts[AW_NAMED(own_digits)], starts[AW_NAMED(own_digits)];
    AW_NAMED(sum_counts)(storage, counts);
    AW_NAMED(lay_out_runs)(lanes, storage, counts, starts);
}

/* Gives each item its place in a stable sort by bits `begin_bit` up to `end_bit` of its key, at
 * most AW_DIGIT_BITS of them. What the tile lacks gets UINT_MAX.
 * The tile is striped within each warp, as warp_load_striped() leaves it. */
AW_INLINE void AW_NAMED(block_radix_rank)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(rank_storage) * storage,
                                          const AW_TYPE *items, uint count, uint begin_bit,
                                          uint end_bit, uint *ranks)
{
    uint digits[AW_ITEMS];
    AW_NAMED(prepare_ranks)
    (AW_CONTEXT_ARGUMENT lanes, storage, items, count, begin_bit, end_bit, digits);
    AW_EACH(k, AW_ITEMS) {
        const uint rank = AW_NAMED(next_rank)(lanes, storage, digits[k]);
        ranks[k] = rank < count ? rank : UINT_MAX;
    }
    aw_group_sync(); /* The last warp has reached the ends of its runs, for digit_start(). */
}

/* After a ranking: how many items have a lower digit. */
AW_INLINE uint AW_NAMED(digit_start)(local const AW_NAMED(rank_storage) * storage, uint digit)
{
    return digit ? storage->runs[AW_WARPS - 1][digit - 1] : 0;
}

/* Sorts the tile that is in `storage`, where each warp has just put its own share. */
AW_INLINE void AW_NAMED(radix_sort_stored)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                           local AW_NAMED(radix_storage) * storage, uint count,
                                           uint begin_bit, uint end_bit)
{
    aw_warp_sync(); /* The warp's items are there. */
    AW_ROLLED
    for (uint bit = begin_bit; bit < end_bit; bit += AW_DIGIT_BITS) {
        AW_TYPE items[AW_ITEMS];
        uint digits[AW_ITEMS];
        AW_NAMED(warp_get_striped)(&storage->tile, items, aw_warp_share(count, AW_ITEMS));
        /* This syncs, so all have read their items before any is overwritten. */
        AW_NAMED(prepare_ranks)
        (AW_CONTEXT_ARGUMENT lanes, &storage->rank, items, count, bit, end_bit, digits);
        AW_EACH(k, AW_ITEMS) {
            const uint rank = AW_NAMED(next_rank)(lanes, &storage->rank, digits[k]);
            if (rank < count)
                *AW_NAMED(cell_at)(&storage->tile, rank) = items[k];
        }
        aw_group_sync(); /* The tile is sorted by this digit. */
    }
}

/* Sorts a blocked tile by bits `begin_bit` up to `end_bit` of its keys. */
AW_INLINE void AW_NAMED(block_radix_sort)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(radix_storage) * storage, AW_TYPE *items,
                                          uint count, uint begin_bit, uint end_bit)
{
    AW_NAMED(block_put_blocked)(&storage->tile, items, count);
    AW_NAMED(radix_sort_stored)(AW_CONTEXT_ARGUMENT lanes, storage, count, begin_bit, end_bit);
    AW_NAMED(block_get_blocked)(&storage->tile, items, count);
}
