/* Fills a hash table from its keys' codes and values, in the order of the codes.
 * Slots: keys, distinct, count, truncated and full (fault sites), and grouped if
 * HASH_IS_MULTI_VALUE. If HASH_SORTS_KEYS, the keys are one tile, and this launch also sorts and
 * summarises them.
 *
 * For each tile of its chunk, a work-group lists the entries in local memory, and then writes the
 * buckets that they span.
 */
#include "layout.cl"

#include <anywarp/warp/merge_path.cl>

/* The slot after that of the last entry so far. */
AW_INLINE uint hash_slots_taken(hash_plan plan, hash_progress progress)
{
    return progress.entries + min(progress.shift, plan.spare_slots);
}

/* The end of the run of equal codes that starts at `first`. Most are short, so the search doubles
 * its step before it bisects. */
AW_INLINE uint hash_end_of_run(hash_sorted sorted, uint first)
{
    const hash_code code = sorted.codes[first];
    uint end = first + 1, leap = 1;
    for (; leap <= sorted.length - end && aw_same_words(sorted.codes[end + leap - 1], code);
         leap *= 2)
        end += leap;
    AW_BISECT(uint, end, min(end + leap - 1, sorted.length), i,
              aw_same_words(sorted.codes[i], code));
    return end;
}

/* Lists the entries that start in `tile`, and returns the progress after them. Those that the
 * header tells of are noted there. */
AW_INLINE hash_progress hash_list_entries(const aw_env *env, local hash_storage *storage,
                                          hash_table table, hash_sorted sorted, hash_plan plan,
                                          uint tile, hash_progress before)
{
    hash_share share;
    hash_progress own = {before.entries + hash_load_share(storage, sorted, tile, &share), 0};
    const uint count = aw_tally_total(&storage->tally);
    uint entry = own.entries;
    AW_EACH(row, AW_ROWS)
        if (hash_starts_entry(&share, row))
            own.shift =
                max(own.shift, hash_least_shift(table, plan.shrink, share.codes[1 + row], entry++));
    own.shift = hash_greatest_block_exclusive_scan(&storage->lanes, &storage->shifts, own.shift,
                                                   before.shift);
    AW_EACH(row, AW_ROWS)
        if (hash_starts_entry(&share, row)) {
            const hash_code code = share.codes[1 + row];
            const bool was_crowded = own.shift > plan.spare_slots;
            own.shift = max(own.shift, hash_least_shift(table, plan.shrink, code, own.entries));
            const uint slot = hash_slots_taken(plan, own), listed = own.entries - before.entries;
            storage->listed.codes[listed] = code;
            storage->listed.slots[listed] = slot;
            storage->listed.starts[listed] = share.first + row;
            if (HASH_IS_MULTI_VALUE && listed + 1 == count)
                storage->listed.starts[count] = hash_end_of_run(sorted, share.first + row);
            if (own.entries < distinct_length(env))
                distinct_store(env, own.entries, aw_unscramble(code));
            const bool is_last = ++own.entries == plan.entries;
            if (is_last)
                table.header->used = slot / AW_HASH_SLOTS + 1;
            if (!was_crowded && (is_last || own.shift > plan.spare_slots))
                table.header->crowded = slot / AW_HASH_SLOTS;
        }
    return (hash_progress){
        before.entries + count,
        max(before.shift, hash_greatest_block_total(&storage->shifts, AW_GROUP_SIZE))};
}

/* The value of `entry`, whose run of codes is from `starts[0]` to `starts[1]`. */
AW_INLINE hash_value hash_value_of(hash_sorted sorted, uint entry, local const uint *starts)
{
#if HASH_IS_MULTI_VALUE
    return (hash_value)(starts[0], starts[1] - starts[0]);
#elif HASH_HAS_VALUES
    return sorted.values[starts[0]];
#else
    return entry;
#endif
}

/* The first listed entry at or after `slot`, or else the last. It is at most `leap` past `listed`.
 */
AW_INLINE uint hash_seek_entry(local const hash_storage *storage, uint count, uint slot,
                               uint listed, uint leap)
{
    AW_UNROLL
    for (uint choices = leap + 1; choices > 1; choices -= choices / 2) {
        const uint next = min(listed + choices / 2, count);
        listed = storage->listed.slots[next - 1] < slot ? next : listed;
    }
    return min(listed, count - 1);
}

/* A bucket is stored in wide words, padding and all, so that no sector is left part written. */
typedef union hash_bucket_words {
    uint4 words[HASH_BUCKET_BYTES / sizeof(uint4)];
    hash_bucket bucket;
} hash_bucket_words;

/* Writes those of a bucket's slots that are from `first` to `end`. */
AW_INLINE void hash_store_bucket(hash_table table, uint number, const hash_bucket_words *made,
                                 uint first, uint end)
{
    global hash_bucket *const place = &table.buckets[number];
    const uint slot = number * AW_HASH_SLOTS;
    if (first <= slot && slot + AW_HASH_SLOTS <= end) {
        AW_EACH(w, HASH_BUCKET_BYTES / sizeof(uint4))
            ((global uint4 *)place)[w] = made->words[w];
    } else {
        AW_EACH(k, AW_HASH_SLOTS)
            if (first <= slot + k && slot + k < end) {
                place->codes[k] = made->bucket.codes[k];
                place->values[k] = made->bucket.values[k];
            }
    }
}

/* Writes the listed entries' slots, the gaps before them, and the rest of the last bucket. */
AW_INLINE void hash_write_slots(local const hash_storage *storage, hash_table table,
                                hash_sorted sorted, hash_plan plan, hash_progress before,
                                hash_progress after)
{
    const uint count = after.entries - before.entries, first = hash_slots_taken(plan, before);
    const uint taken = hash_slots_taken(plan, after);
    const uint buckets = count > 0 ? AW_DIVIDE_UP(taken, AW_HASH_SLOTS) : 0;
    const uint end = after.entries == plan.entries ? buckets * AW_HASH_SLOTS : taken;
    uint listed = 0;
    for (uint number = first / AW_HASH_SLOTS + aw_local_id(); number < buckets;
         number += AW_GROUP_SIZE) {
        hash_bucket_words made = {{0}};
        AW_EACH(k, AW_HASH_SLOTS) {
            /* No more entries than slots lie between this slot and the work-item's previous one. */
            listed = hash_seek_entry(storage, count, number * AW_HASH_SLOTS + k, listed,
                                     k > 0 ? 1 : (AW_GROUP_SIZE - 1) * AW_HASH_SLOTS + 1);
            made.bucket.codes[k] = storage->listed.codes[listed];
            made.bucket.values[k] =
                hash_value_of(sorted, before.entries + listed, &storage->listed.starts[listed]);
        }
        hash_store_bucket(table, number, &made, first, end);
    }
}

/* For one work-item of the launch. */
AW_INLINE void hash_report(const aw_env *env, hash_table table, hash_plan plan, uint capacity)
{
    const bool fits = plan.entries <= capacity;
    count_store(env, 0, plan.entries);
    if (!fits)
        aw_fault_against(env, full_load(env, 0), plan.entries, capacity);
    else if (plan.entries > distinct_length(env))
        aw_fault_against(env, truncated_load(env, 0), plan.entries, distinct_length(env));
    if (plan.entries == 0)
        table.header->used = 0;
    else if (fits)
        table.header->shrink = plan.shrink;
}

AW_KERNEL void hash_fill(AW_BINDINGS, HASH_TABLE_PARAMETERS, global hash_code *codes,
                         global hash_sorted_value *values, global uint *summaries, uint capacity)
{
    AW_OPEN_ENVIRONMENT(env);
    local hash_storage storage;
    const hash_table table = HASH_TABLE;
    const hash_sorted sorted = {codes, values, keys_length(env)};
#if HASH_SORTS_KEYS
    hash_sort_keys(env, &storage.lanes, &storage.sorting, 0, sorted.length);
    hash_store_sorted(env, &storage.sorting, sorted.length, codes, values);
    aw_group_sync_global(); /* The codes and values are written before they are read. */
    hash_summarise_chunk(&storage, table, sorted, summaries);
    aw_group_sync_global(); /* And so is the summary. */
#endif
    hash_plan plan;
    hash_progress before = hash_make_plan(&storage, table, summaries, &plan);
    const bool fits = plan.entries <= capacity;
    if (aw_leads_launch())
        hash_report(env, table, plan, capacity);
#if HASH_IS_MULTI_VALUE
    AW_EACH_OWN(i, fits || !HASH_GROUPS_IN_PLACE ? sorted.length : 0)
        grouped_store(env, i, values[i]);
#endif

    const aw_chunk chunk = aw_own_chunk(sorted.length);
    for (uint tile = chunk.begin; tile < (fits ? chunk.end : 0); tile++) {
        const hash_progress after =
            hash_list_entries(env, &storage, table, sorted, plan, tile, before);
        aw_group_sync(); /* The entries are listed before slots look for theirs. */
        hash_write_slots(&storage, table, sorted, plan, before, after);
        before = after;
    }
}
