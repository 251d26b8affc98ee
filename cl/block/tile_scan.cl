/* Scans and reductions of a blocked tile. A template; see warp/instance.cl.
 * Each returns the sum of the whole tile to every work-item. */

/* The sum of this work-item's items. */
AW_INLINE AW_TYPE AW_NAMED(fold_own)(AW_CONTEXT_PARAMETER const AW_TYPE *items, uint count)
{
    AW_TYPE sum = items[0];
    AW_EACH(k, AW_ITEMS)
        if (k > 0 && AW_NAMED(block_blocked_place)(k) < count)
            sum = AW_OP(sum, items[k]);
    return sum;
}

/* With no items, the result of these two is unspecified. */
AW_INLINE AW_TYPE AW_NAMED(block_reduce_tile)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                              local AW_NAMED(block_storage) * storage,
                                              const AW_TYPE *items, uint count)
{
    const AW_TYPE own = AW_NAMED(fold_own)(AW_CONTEXT_ARGUMENT items, count);
    return AW_NAMED(block_reduce)(AW_CONTEXT_ARGUMENT lanes, storage, own,
                                  AW_DIVIDE_UP(count, AW_ITEMS));
}

AW_INLINE AW_TYPE AW_NAMED(block_inclusive_scan_tile)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                      local AW_NAMED(block_storage) * storage,
                                                      AW_TYPE *items, uint count)
{
    const uint holders = AW_DIVIDE_UP(count, AW_ITEMS);
    const AW_TYPE own = AW_NAMED(fold_own)(AW_CONTEXT_ARGUMENT items, count);
    AW_TYPE sum = AW_NAMED(block_prefix)(AW_CONTEXT_ARGUMENT lanes, storage, own, holders);
    AW_EACH(k, AW_ITEMS) {
        const uint place = AW_NAMED(block_blocked_place)(k);
        if (place > 0 && place < count)
            items[k] = AW_OP(sum, items[k]);
        sum = items[k];
    }
    return AW_NAMED(block_total)(AW_CONTEXT_ARGUMENT storage, holders);
}

/* The returned sum includes `init`, so it can be the next tile's `init`. */
AW_INLINE AW_TYPE AW_NAMED(block_exclusive_scan_tile)(AW_CONTEXT_PARAMETER local aw_lanes *lanes,
                                                      local AW_NAMED(block_storage) * storage,
                                                      AW_TYPE *items, uint count, AW_TYPE init)
{
    const uint holders = AW_DIVIDE_UP(count, AW_ITEMS);
    const AW_TYPE own = AW_NAMED(fold_own)(AW_CONTEXT_ARGUMENT items, count);
    const AW_TYPE prefix = AW_NAMED(block_prefix)(AW_CONTEXT_ARGUMENT lanes, storage, own, holders);
    AW_TYPE sum = init;
    if (aw_local_id() > 0 && aw_local_id() < holders)
        sum = AW_OP(sum, prefix);
    AW_EACH(k, AW_ITEMS)
        if (AW_NAMED(block_blocked_place)(k) < count) {
            const AW_TYPE item = items[k];
            items[k] = sum;
            sum = AW_OP(sum, item);
        }
    if (count > 0) {
        const AW_TYPE total = AW_NAMED(block_total)(AW_CONTEXT_ARGUMENT storage, holders);
        init = AW_OP(init, total);
    }
    return init;
}
