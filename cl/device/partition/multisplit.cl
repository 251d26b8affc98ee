/* A stable split into up to 2^RADIX_DIGIT_BITS buckets, after Ashkiani, Davidson, Meyer and Owens
 * (2016): one radix pass whose digit is the user's function.
 * Slots: keys, sorted_keys, bucket, and offsets if SPLIT_HAS_OFFSETS.
 */
#include <anywarp/device/engine/tile.cl>

#define RADIX_USERS_DIGIT

typedef struct radix_field {
    const aw_env *env;
    radix_count last_place;
    ulong *highest; /* The highest bucket that this work-item has met. */
} radix_field;

AW_INLINE uint radix_digit_at(radix_field field, keys_t key, ulong index)
{
    const ulong bucket = bucket_apply(field.env, key, index);
    *field.highest = max(*field.highest, bucket);
    return bucket % (1 << RADIX_DIGIT_BITS);
}

/* A place can be past the end if `bucket` gives the downsweep other results than the upsweep. */
AW_INLINE radix_count radix_confine(radix_field field, radix_count place)
{
    return min(place, field.last_place);
}

#include <anywarp/device/sort/radix/chunk.cl>

#if SPLIT_IS_ONE_TILE
/* The sorted tile is the output, so nothing need be counted beforehand. */
AW_KERNEL void split_tile(AW_BINDINGS, uint buckets, uint bad_bucket)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_pass_storage storage;
    const uint length = keys_length(env);
    const radix_tile tile = {0, length};
    ulong highest = 0;
    const radix_field field = {env, length - 1, &highest};
    radix_rows rows;
    uint counts[radix_own_digits], starts[radix_own_digits];
    radix_load_rows(env, RADIX_END, tile, field, &rows);
    radix_count_tile(&storage, tile, field, &rows, counts);
    radix_lay_out_runs(&storage.lanes, &storage.rank, counts, starts);
    radix_place_entries(&storage, tile, field, &rows);
    aw_group_sync_global(); /* The tile is sorted, and its input may be overwritten. */
    for (uint i = aw_local_id(); i < length; i += AW_GROUP_SIZE)
        radix_store(env, i, radix_sorted_entry(&storage, i));
    if (highest >= buckets)
        aw_fault_at(env, bad_bucket, (long)highest);
#if SPLIT_HAS_OFFSETS
    AW_EACH_OWN_DIGIT(radix, k, digit)
        if (digit < buckets)
            offsets_store(env, digit, starts[k]);
    if (aw_local_id() == 0)
        offsets_store(env, buckets, length);
#endif
}
#else
#define SPLIT_PARAMETERS uint buckets, uint bad_bucket, global radix_count *table

AW_KERNEL void radix_upsweep(AW_BINDINGS, SPLIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    const ulong length = keys_length(env);
    ulong highest = 0;
    radix_upsweep_chunk(env, counts, radix_own_chunk(length),
                        (radix_field){env, length - 1, &highest}, table);
    if (highest >= buckets)
        aw_fault_at(env, bad_bucket, (long)highest);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, SPLIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    const ulong length = keys_length(env);
#if SPLIT_HAS_OFFSETS
    for (ulong bucket = get_global_id(0); bucket <= buckets; bucket += get_global_size(0))
        offsets_store(env, bucket, bucket < buckets ? table[bucket * get_num_groups(0)] : length);
#endif
    ulong highest = 0;
    radix_downsweep_chunk(env, &storage, radix_own_chunk(length),
                          (radix_field){env, length - 1, &highest}, table, 0);
}
#endif
