/* The second launch of buckets.cl. Slots: those of entry.cl.
 *
 * Entries that have a bucket gather in a stage in local memory. Only when that fills do they look
 * for their buckets, so all lanes search together, and a bucket's counter sees few additions. */
#include "buckets.cl"
#include "source.cl"

/* It is emptied once another tile might not fit. */
#define TOP_STAGE_ITEMS (AW_TILE_ITEMS + AW_TILE_ITEMS / 4)

typedef struct top_stage {
    top_entry entries[TOP_STAGE_ITEMS], splitters[TOP_MOST_BUCKETS];
    uchar buckets[TOP_STAGE_ITEMS];
    uint length;
    uint counts[TOP_MOST_BUCKETS], places[TOP_MOST_BUCKETS];
} top_stage;

AW_INLINE void top_append(local top_stage *stage, const top_entry *entries, uint set)
{
    if (!set)
        return;
    local top_entry *next = stage->entries + atomic_add(&stage->length, popcount(set));
    AW_EACH(row, AW_ROWS)
        if (set >> row & 1)
            *next++ = entries[row];
}

AW_INLINE uint top_find_bucket(local const top_stage *stage, top_row row, uint splitters,
                               top_entry entry)
{
    /* Most are in the first, if k is large. */
    if (!splitters || !top_precedes(row, stage->splitters[0], entry))
        return 0;
    uint bucket = 1;
    AW_ROLLED
    for (uint step = TOP_MOST_BUCKETS / 2; step; step /= 2)
        if (bucket + step <= splitters &&
            top_precedes(row, stage->splitters[bucket + step - 1], entry))
            bucket += step;
    return bucket;
}

AW_INLINE void top_empty_stage(local top_stage *stage, uint length, top_row row,
                               top_buckets buckets)
{
    const uint splitters = min(buckets.splitter_count, buckets.count - 1);
    TOP_EACH_SHARED(i, length) {
        const uint bucket = top_find_bucket(stage, row, splitters, stage->entries[i]);
        stage->buckets[i] = bucket;
        aw_local_increment(&stage->counts[bucket]);
    }
    aw_group_sync(); /* Every entry is counted, and all have read the stage's length. */
    TOP_EACH_SHARED(bucket, buckets.count) {
        const uint count = stage->counts[bucket];
        const uint place = count ? atomic_add(top_counter(buckets, bucket), count) : 0;
        if (add_sat(place, count) > top_capacity(buckets, bucket))
            aw_post32(top_counter(buckets, buckets.count), true);
        stage->places[bucket] = place;
        stage->counts[bucket] = 0;
    }
    if (aw_local_id() == 0)
        stage->length = 0;
    aw_group_sync(); /* Every bucket has set room aside. */
    TOP_EACH_SHARED(i, length) {
        const uint bucket = stage->buckets[i], place = aw_local_increment(&stage->places[bucket]);
        if (place < top_capacity(buckets, bucket))
            top_bucket(buckets, bucket)[place] = stage->entries[i];
    }
    aw_group_sync(); /* All have read the entries. PoCL needs this inside the caller's branch. */
}

AW_KERNEL void top_filter(AW_BINDINGS, ulong row_length, TOP_BUCKET_PARAMETERS, uint groups_a_row)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_stage stage;
    const uint number = (uint)get_group_id(0) / groups_a_row;
    const top_row row = top_row_at(env, number, row_length);
    const top_buckets buckets = top_buckets_of(number, row, TOP_BUCKET_ARGUMENTS);
    const bool is_open = buckets.splitter_count < buckets.count;
    const top_entry last = buckets.splitters[buckets.count - 1];
    TOP_EACH_SHARED(bucket, buckets.count) {
        stage.splitters[bucket] = buckets.splitters[bucket];
        stage.counts[bucket] = 0;
    }
    if (aw_local_id() == 0)
        stage.length = 0;

    const top_index step = (top_index)groups_a_row * AW_TILE_ITEMS;
    top_index begin = (top_index)((uint)get_group_id(0) % groups_a_row) * AW_TILE_ITEMS;
    for (; begin < row.length; begin += step) {
        top_entry tile[AW_ROWS];
        uint set = top_load_tile(top_keys(row, 0, row.length), begin, tile);
        if (!is_open)
            set = top_up_to(row, tile, set, last);
        aw_group_sync(); /* The stage is set up, and all have read its length. */
        top_append(&stage, tile, set);
        aw_group_sync(); /* The tile's entries are there. */
        const uint length = stage.length;
        if (length > TOP_STAGE_ITEMS - AW_TILE_ITEMS || begin + step >= row.length)
            top_empty_stage(&stage, length, row, buckets);
    }
}
