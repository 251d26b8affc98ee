/* Decoding a blocked tile of runs, each an item and a length. A template; see warp/instance.cl. */

typedef struct {
    AW_TYPE items[AW_NAMED(block_tile_items)];
    uint starts[AW_NAMED(block_tile_items)];
    aw_tally tally;
} AW_NAMED(run_storage);

/* Stores the first `count` runs and their starts for decode_runs(). Returns the sum of their
 * lengths, which must be below 2^32. Any run may be empty. */
AW_INLINE uint AW_NAMED(block_keep_runs)(local aw_lanes *lanes,
                                         local AW_NAMED(run_storage) * storage,
                                         const AW_TYPE *items, const uint *lengths, uint count)
{
    uint own = 0;
    AW_EACH(k, AW_ITEMS)
        own += AW_NAMED(block_blocked_place)(k) < count ? lengths[k] : 0;
    uint start = aw_block_sum_before(lanes, &storage->tally, own);
    AW_EACH(k, AW_ITEMS) {
        const uint run = AW_NAMED(block_blocked_place)(k);
        storage->starts[run] = start;
        if (run < count) {
            storage->items[run] = items[k];
            start += lengths[k];
        }
    }
    aw_group_sync(); /* All runs are stored before any work-item's decode_runs() reads them. */
    return aw_tally_total(&storage->tally);
}

/* Decoded item `index`, which is below that sum, by binary search. `offset` gets its place within
 * its run. This has no barrier, so work-items may call it any number of times. */
AW_INLINE AW_TYPE AW_NAMED(decode_runs)(local const AW_NAMED(run_storage) * storage, uint index,
                                        uint *offset)
{
    uint run = 0;
    for (uint left = AW_NAMED(block_tile_items); left > 1; left -= left / 2)
        run += storage->starts[run + left / 2] <= index ? left / 2 : 0;
    *offset = index - storage->starts[run];
    return storage->items[run];
}
