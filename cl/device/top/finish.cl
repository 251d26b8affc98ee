/* The third launch of buckets.cl. Slots: those of entry.cl and results.cl.
 *
 * A row's first work-group selects within the bucket that has the k-th entry, and its others emit
 * the buckets before that. If it `sorts`, it is alone, and selects from all those buckets. */
#include "buckets.cl"
#include "select.cl"

/* The bucket with the result at `place`, given where the first `count` end. */
AW_INLINE uint top_bucket_at(local const uint *ends, uint count, uint place)
{
    uint bucket = 0;
    if (place >= ends[0])
        for (uint step = TOP_MOST_BUCKETS; step; step /= 2)
            if (bucket + step <= count && place >= ends[bucket + step - 1])
                bucket += step;
    return bucket;
}

AW_INLINE top_entry top_entry_in(top_buckets buckets, local const uint *ends, uint last, uint place)
{
    const uint bucket = top_bucket_at(ends, last, place);
    return top_bucket(buckets, bucket)[place - (bucket ? ends[bucket - 1] : 0)];
}

AW_KERNEL void top_finish(AW_BINDINGS, ulong row_length, TOP_BUCKET_PARAMETERS, uint groups_a_row,
                          uint k, uint sorts)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_storage storage;
    local uint lengths[TOP_MOST_BUCKETS], ends[TOP_MOST_BUCKETS];
    const uint number = (uint)get_group_id(0) / groups_a_row;
    const uint member = (uint)get_group_id(0) % groups_a_row;
    const top_row row = top_row_at(env, number, row_length);
    const top_buckets buckets = top_buckets_of(number, row, TOP_BUCKET_ARGUMENTS);
    top_results results = top_results_at(env, (ulong)number * k);
    const bool has_overflowed = *top_counter(buckets, buckets.count);
    k = min((top_index)k, row.length);

    TOP_EACH_SHARED(bucket, buckets.count)
        lengths[bucket] = *top_counter(buckets, bucket);
    aw_group_sync(); /* Every length is there. */
    TOP_EACH_SHARED(bucket, buckets.count) {
        uint end = 0;
        for (uint i = 0; i <= bucket; i++)
            end = add_sat(end, lengths[i]);
        ends[bucket] = end;
    }
    aw_group_sync(); /* Every end is there. */

    const uint last = top_bucket_at(ends, buckets.count, k - 1);
    const bool has_failed =
        has_overflowed || last == buckets.count || (sorts && ends[last] > buckets.first_capacity);
    const uint certain = has_failed || sorts || !last ? 0 : ends[last - 1];
    const uint step = (groups_a_row - 1) * AW_GROUP_SIZE;
    if (member > 0)
        for (uint i = (member - 1) * AW_GROUP_SIZE + aw_local_id(); i < certain; i += step)
            top_emit(row, results, i, top_entry_in(buckets, ends, last, i));

    top_source source = top_keys(row, 0, row.length);
    if (!has_failed && sorts) {
        for (uint i = ends[0] + aw_local_id(); i < ends[last]; i += AW_GROUP_SIZE)
            top_bucket(buckets, 0)[i] = top_entry_in(buckets, ends, last, i);
        source = top_list(row, top_bucket(buckets, 0), ends[last]);
    } else if (!has_failed) {
        source = top_list(row, top_bucket(buckets, last), lengths[last]);
    }
    aw_group_sync_global(); /* The first bucket has the entries that were moved to it. */
    results.first += certain;
    top_select(&storage, source, member ? 0 : k - certain, sorts, results);
}
