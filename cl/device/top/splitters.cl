/* The first launch of buckets.cl, with a work-group for each row. Slots: those of entry.cl. */
#include "buckets.cl"
#include "sample.cl"

AW_KERNEL void top_splitters(AW_BINDINGS, ulong row_length, TOP_BUCKET_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local top_block_pool pool;
    const top_row row = top_row_at(env, get_group_id(0), row_length);
    const top_buckets buckets = top_buckets_of(get_group_id(0), row, TOP_BUCKET_ARGUMENTS);
    TOP_EACH_SHARED(bucket, buckets.count + 1)
        *top_counter(buckets, bucket) = 0;

    const uint count = top_draw_sample(&pool, top_keys(row, 0, row.length), spacing);
    const uint end_rank = first_rank + (buckets.count - 1) * rank_step + 1;
    top_block_rank_pool(row, &pool, count, min(first_rank, count), min(end_rank, count));
    TOP_EACH_SHARED(i, buckets.splitter_count)
        buckets.splitters[i] = top_block_ranked(&pool, first_rank + i * rank_step);
}
