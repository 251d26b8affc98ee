/* Counting a blocked tile's items by AW_KEY. A template; see warp/instance.cl. */

/* Adds one to `bins[key]` for each key below `bin_count`, having zeroed the bins if `restarts`.
 * Every work-item may then read the bins. As with any storage, sync before writing them again. */
AW_INLINE void AW_NAMED(block_histogram)(AW_CONTEXT_PARAMETER local uint *bins, uint bin_count,
                                         const AW_TYPE *items, uint count, bool restarts)
{
    for (uint bin = aw_local_id(); restarts && bin < bin_count; bin += AW_GROUP_SIZE)
        bins[bin] = 0;
    aw_group_sync(); /* Earlier writes to the bins come before any work-item's increments. */
    AW_EACH(k, AW_ITEMS)
        if (AW_NAMED(block_blocked_place)(k) < count) {
            const ulong key = AW_KEY(items[k]);
            if (key < bin_count)
                aw_local_increment(&bins[key]);
        }
    aw_group_sync(); /* All increments come before the caller reads the bins. */
}
