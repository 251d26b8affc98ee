/* Stable ranks and sorts by the bits of AW_KEY. A template; see warp/instance.cl.
 *
 * Row by row, the lanes that share a digit take the next places in their warp's run of that digit.
 * A scan of the runs' lengths then says where each run starts. */

/* By default there are at most eight counters a work-item. */
#ifndef AW_DIGIT_BITS
#define AW_DIGIT_BITS (AW_LANES >= 32 ? 8 : AW_LANES >= 8 ? 6 : 3)
#endif

enum { AW_NAMED(digit_bits) = AW_DIGIT_BITS, AW_NAMED(digits) = 1 << (AW_DIGIT_BITS) };

typedef struct {
    uint runs[AW_WARPS][AW_NAMED(digits)]; /* A run's length so far, and then its start. */
    aw_tally tally;
} AW_NAMED(rank_storage);

typedef struct {
    AW_NAMED(tile_storage) tile;
    AW_NAMED(rank_storage) rank;
} AW_NAMED(radix_storage);

AW_INLINE void AW_NAMED(rank_within_runs)(local aw_lanes *lanes, local uint *runs,
                                          const uint *digits, uint held, uint *ranks)
{
    for (uint digit = aw_lane(); digit < AW_NAMED(digits); digit += AW_LANES)
        runs[digit] = 0;
    aw_warp_sync(); /* The warp's runs are empty. */
    AW_EACH(k, AW_ITEMS) {
        const uint in_row = sub_sat(held, k * AW_LANES);
        const aw_mask holders = in_row < AW_LANES ? aw_lanes_below(in_row) : AW_ALL_LANES;
        const aw_mask peers = aw_match(lanes, digits[k], AW_DIGIT_BITS) & holders;
        ranks[k] = runs[digits[k]] + aw_count_lanes(peers & aw_lanes_below(aw_lane()));
        aw_warp_sync(); /* All peers have read the run's length before the last one changes it. */
        if (peers >> aw_lane() == 1)
            runs[digits[k]] = ranks[k] + 1;
        aw_warp_sync(); /* The next row reads the new lengths. */
    }
}

/* Each work-item takes some consecutive digits, if there are enough to go round. */
AW_INLINE void AW_NAMED(lay_out_runs)(local aw_lanes *lanes, local AW_NAMED(rank_storage) * storage)
{
    const uint share = AW_DIVIDE_UP(AW_NAMED(digits), AW_GROUP_SIZE);
    const uint first = aw_local_id() * share, end = min(first + share, (uint)AW_NAMED(digits));
    uint own = 0;
    for (uint digit = first; digit < end; digit++)
        AW_EACH(warp, AW_WARPS)
            own += storage->runs[warp][digit];
    uint start = aw_block_sum_before(lanes, &storage->tally, own);
    for (uint digit = first; digit < end; digit++)
        AW_EACH(warp, AW_WARPS) {
            const uint length = storage->runs[warp][digit];
            storage->runs[warp][digit] = start;
            start += length;
        }
}

/* Gives each item its place in a stable sort by bits `begin_bit` up to `end_bit` of its key, at
 * most AW_DIGIT_BITS of them. What the tile lacks gets UINT_MAX.
 * The tile is striped within each warp, as warp_load_striped() leaves it. */
AW_INLINE void AW_NAMED(block_radix_rank)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(rank_storage) * storage,
                                          const AW_TYPE *items, uint count, uint begin_bit,
                                          uint end_bit, uint *ranks)
{
    const uint held = aw_warp_share(count, AW_ITEMS);
    const uint mask = (1U << min(end_bit - begin_bit, (uint)(AW_DIGIT_BITS))) - 1;
    uint digits[AW_ITEMS];
    AW_EACH(k, AW_ITEMS) {
        const bool holds = AW_NAMED(warp_striped_place)(k) < held;
        digits[k] = holds ? (uint)((AW_KEY(items[k])) >> begin_bit) & mask : 0;
    }
    local uint *const runs = storage->runs[aw_warp()];
    AW_NAMED(rank_within_runs)(lanes, runs, digits, held, ranks);
    aw_group_sync(); /* Every run has its length. */
    AW_NAMED(lay_out_runs)(lanes, storage);
    aw_group_sync(); /* Every run has its start. */
    AW_EACH(k, AW_ITEMS)
        ranks[k] = AW_NAMED(warp_striped_place)(k) < held ? ranks[k] + runs[digits[k]] : UINT_MAX;
}

/* After a ranking: how many items have a lower digit. */
AW_INLINE uint AW_NAMED(digit_start)(local const AW_NAMED(rank_storage) * storage, uint digit)
{
    return storage->runs[0][digit];
}

/* Sorts a blocked tile by bits `begin_bit` up to `end_bit` of its keys. */
AW_INLINE void AW_NAMED(block_radix_sort)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                          local AW_NAMED(radix_storage) * storage, AW_TYPE *items,
                                          uint count, uint begin_bit, uint end_bit)
{
    AW_NAMED(block_put_blocked)(&storage->tile, items, count);
    aw_warp_sync(); /* The warp's items are there. */
    AW_ROLLED
    for (uint bit = begin_bit; bit < end_bit; bit += AW_DIGIT_BITS) {
        AW_TYPE striped[AW_ITEMS];
        uint ranks[AW_ITEMS];
        AW_NAMED(warp_get_striped)(&storage->tile, striped, aw_warp_share(count, AW_ITEMS));
        /* Ranking syncs, so all have read their items before any is overwritten. */
        AW_NAMED(block_radix_rank)
        (AW_CONTEXT_ARGUMENT lanes, &storage->rank, striped, count, bit, end_bit, ranks);
        AW_NAMED(block_put_at)(&storage->tile, striped, ranks);
        aw_group_sync(); /* The tile is sorted by this digit. */
    }
    AW_NAMED(block_get_blocked)(&storage->tile, items, count);
}
