/* Top-k of long rows for a large k, in three launches that read the keys once:
 *
 *   1. splitters.cl ranks a sample of each row, and takes splitters from around the k-th entry's
 *      likely rank. A bucket is the entries up to its splitter, and after the one before.
 *   2. filter.cl moves each entry that has a bucket into it, and drops the rest.
 *   3. finish.cl emits the buckets before the one with the k-th entry, and selects within that.
 *
 * Dropping most keys early is as in AIR Top-k (Zhang and others, 2023), with a sample in place of
 * passes over digits. The sample's margins and the buckets' room fall short in about one call of a
 * million. One work-group then searches the whole row, which is slow but right.
 */
#pragma once

#include "entry.cl"

enum {
    TOP_MOST_BUCKETS = 128,
    TOP_COUNTER_WORDS = 8 /* Atomic operations on one 32-byte sector wait for each other. */
};

/* Bucket b ends at rank `first_rank` + b * `rank_step` of a sample of one entry in `spacing`. */
#define TOP_BUCKET_PARAMETERS                                                               \
    ulong spacing, uint first_rank, uint rank_step, uint bucket_count, uint first_capacity, \
        uint capacity, global uint *counters, global top_entry *entries
#define TOP_BUCKET_ARGUMENTS \
    spacing, first_rank, rank_step, bucket_count, first_capacity, capacity, counters, entries

/* One row's buckets. */
typedef struct top_buckets {
    uint count;
    uint splitter_count; /* Fewer than `count` if the sample ends early: the next bucket is open. */
    uint first_capacity, capacity;
    global uint *counters;       /* Each bucket's length, and then whether any has overflowed. */
    global top_entry *splitters; /* The buckets follow them. */
} top_buckets;

AW_INLINE top_buckets top_buckets_of(uint number, top_row row, TOP_BUCKET_PARAMETERS)
{
    const uint samples = row.length / (top_index)spacing;
    const uint splitters = AW_DIVIDE_UP(sub_sat(samples, first_rank), rank_step);
    counters += number * (bucket_count + 1) * TOP_COUNTER_WORDS;
    entries += number * (bucket_count + (bucket_count - 1UL) * capacity + first_capacity);
    return (top_buckets){
        bucket_count, min(splitters, bucket_count), first_capacity, capacity, counters, entries};
}

AW_INLINE global uint *top_counter(top_buckets buckets, uint bucket)
{
    return buckets.counters + bucket * TOP_COUNTER_WORDS;
}

AW_INLINE uint top_capacity(top_buckets buckets, uint bucket)
{
    return bucket ? buckets.capacity : buckets.first_capacity;
}

AW_INLINE global top_entry *top_bucket(top_buckets buckets, uint bucket)
{
    const ulong earlier = bucket ? buckets.first_capacity + (bucket - 1UL) * buckets.capacity : 0;
    return buckets.splitters + buckets.count + earlier;
}
