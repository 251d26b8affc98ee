/* A stable split into buckets, after Ashkiani, Davidson, Meyer and Owens (2016): a radix pass whose
 * digit is the user's function, or RADIX_DIGIT_BITS bits of it.
 * Slots: keys, sorted_keys, bucket, and offsets if SPLIT_HAS_OFFSETS.
 *
 * SPLIT_STEPS is 3 for an upsweep, a scan and a downsweep. A few tiles take 2, as each work-group
 * of the downsweep can sum their counts for itself, and a lone tile takes 1.
 */
#include <anywarp/device/engine/tile.cl>

#define RADIX_USERS_DIGIT

typedef struct radix_field {
    const aw_env *env;
    uint shift; /* Of the digit, within the bucket's number. */
    radix_count last_place;
    ulong *highest; /* The highest bucket that this work-item has met. */
} radix_field;

AW_INLINE uint radix_digit_at(radix_field field, keys_t key, ulong index)
{
    const ulong bucket = bucket_apply(field.env, key, index);
    *field.highest = max(*field.highest, bucket);
    return ((uint)bucket >> field.shift) % (1 << RADIX_DIGIT_BITS);
}

/* A place can be past the end if `bucket` gives the downsweep other results than the upsweep. */
AW_INLINE radix_count radix_confine(radix_field field, radix_count place)
{
    return min(place, field.last_place);
}

#include <anywarp/device/sort/radix/chunk.cl>

/* `starts` has the first place of each of this work-item's own buckets. */
AW_INLINE void split_write_offsets(const aw_env *env, uint buckets, const uint *starts)
{
#if SPLIT_HAS_OFFSETS
    AW_EACH_OWN_DIGIT(radix, k, digit)
        if (digit < buckets)
            offsets_store(env, digit, starts[k]);
    if (aw_local_id() == 0)
        offsets_store(env, buckets, keys_length(env));
#endif
}

#if SPLIT_STEPS == 1
/* The sorted tile is the output, so nothing need be counted beforehand. */
AW_KERNEL void split_tile(AW_BINDINGS, uint buckets, uint bad_bucket)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_pass_storage storage;
    const uint length = keys_length(env);
    const radix_tile tile = {0, length};
    ulong highest = 0;
    const radix_field field = {env, 0, length - 1, &highest};
    radix_rows rows;
    uint counts[radix_own_digits], starts[radix_own_digits];
    radix_load_rows(env, RADIX_END, tile, field, &rows);
    radix_count_tile(&storage, tile, field, &rows, counts);
    radix_lay_out_runs(&storage.lanes, &storage.rank, counts, starts);
    radix_place_entries(&storage, tile, field, &rows);
    aw_group_sync_global(); /* The tile is sorted, and its input may be overwritten. */
    for (uint i = aw_local_id(); i < length; i += AW_GROUP_SIZE)
        radix_store(env, i, radix_get(&storage.entries[i]));
    if (highest >= buckets)
        aw_fault_at(env, bad_bucket, (long)highest);
    split_write_offsets(env, buckets, starts);
}
#else
#define SPLIT_PARAMETERS uint buckets, uint bad_bucket, uint shift, global radix_count *table

/* On a GPU a chunk is one tile, so that runs which are neighbours in the output are written at
 * about the same time. With two steps, the table has a row for each, so that its reads coalesce. */
AW_INLINE radix_chunk split_chunk(ulong length, uint number)
{
    const aw_chunk tile = {number, (ulong)number + 1};
    if (AW_GROUP_SIZE == 1)
        return radix_own_chunk(length);
    if (SPLIT_STEPS == 2)
        return (radix_chunk){0, length, tile, number * radix_digits, 1};
    return (radix_chunk){0, length, tile, number, get_num_groups(0)};
}

/* Goes from the last tile to the first, so that the downsweep starts on what is still cached. */
AW_KERNEL void radix_upsweep(AW_BINDINGS, SPLIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    const ulong length = keys_length(env);
    ulong highest = 0;
    radix_upsweep_chunk(env, counts, split_chunk(length, get_num_groups(0) - 1 - get_group_id(0)),
                        (radix_field){env, shift, length - 1, &highest}, table);
    if (highest >= buckets)
        aw_fault_at(env, bad_bucket, (long)highest);
}

#if SPLIT_STEPS == 2
/* `places` gets where this tile's items of each of this work-item's own buckets go. */
AW_INLINE void split_sum_table(const aw_env *env, local radix_pass_storage *storage, uint buckets,
                               global const uint *table, uint *places)
{
    uint own = 0;
    AW_EACH_OWN_DIGIT(radix, k, digit) {
        places[k] = own;
#pragma unroll 16
        for (uint tile = 0; tile < get_num_groups(0); tile++) {
            const uint count = table[tile * radix_digits + digit];
            places[k] += tile < get_group_id(0) ? count : 0;
            own += count;
        }
    }
    const uint before = aw_block_sum_before(&storage->lanes, &storage->rank.tally, own);
    AW_EACH_OWN_DIGIT(radix, k, digit)
        places[k] += before;
    if (get_group_id(0) == 0)
        split_write_offsets(env, buckets, places);
}
#endif

AW_KERNEL void radix_downsweep(AW_BINDINGS, SPLIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    const ulong length = keys_length(env), own = get_group_id(0);
    ulong highest = 0;
    const radix_field field = {env, shift, length - 1, &highest};
#if SPLIT_STEPS == 2
    uint places[radix_own_digits];
    split_sum_table(env, &storage, buckets, table, places);
    const radix_tile tile = {own * AW_TILE_ITEMS, aw_items_in_tile(own, length)};
    radix_move_tile(env, &storage, tile, field, places);
#else
#if SPLIT_HAS_OFFSETS
    for (ulong bucket = get_global_id(0); bucket <= buckets; bucket += get_global_size(0))
        offsets_store(env, bucket, bucket < buckets ? table[bucket * get_num_groups(0)] : length);
#endif
    if (AW_GROUP_SIZE == 1 || own * AW_TILE_ITEMS < length)
        radix_downsweep_chunk(env, &storage, split_chunk(length, own), field, table, 0);
#endif
}
#endif
