/* Fills a hash table from its keys' codes and values, in the order of the codes.
 * Slots: keys, distinct, count, truncated and full (fault sites), and grouped if
 * HASH_IS_MULTI_VALUE. If HASH_SORTS_KEYS, they are one tile, which tile_sort.cl sorts here.
 *
 * Each run of equal codes makes one entry. Entry e goes to slot e + its shift, which is the running
 * maximum of (home slot - e). That is the first free slot at or after its home. Entries that would
 * fall off the end of the table are packed against the end instead.
 *
 * A work-group takes a chunk of the codes. `hash_survey` sums up each chunk, so that `hash_fill`
 * knows where a chunk starts, and whether all entries fit, before it writes anything.
 */
#include "table.cl"

#include <anywarp/warp/merge_path.cl>

#if HASH_SORTS_KEYS
#include "tile_sort.cl"
#endif

/* A table with few entries uses only its first quarter, or sixteenth, and so on. Which of these
 * sizes it will be depends on all chunks, so each chunk finds its shift for every one. */
#define HASH_SHRINK_BITS 2

/* `summaries` has a column for each chunk. It holds those shifts, then its number of entries. */
#define HASH_ENTRIES_ROW HASH_SIZES

#define AW_NAME hash_greatest
#define AW_TYPE uint
#define AW_OP(a, b) max(a, b)
#include <anywarp/block.cl>

typedef struct hash_storage {
    aw_lanes lanes;
    aw_tally tally;
    hash_greatest_block_storage shifts, entries;
    uint summary[HASH_SIZES];
    union {
        struct { /* The entries that start in a tile. */
            hash_code codes[AW_TILE_ITEMS];
            uint slots[AW_TILE_ITEMS];
            uint starts[AW_TILE_ITEMS + 1]; /* Of their runs of codes. */
        } listed;
#if HASH_SORTS_KEYS
        hash_tile sorting;
#endif
    };
} hash_storage;

typedef struct hash_sorted {
    global const hash_code *codes;
    global const hash_sorted_value *values;
    uint length;
} hash_sorted;

/* How the entries lie in the table. */
typedef struct hash_plan {
    uint entries, shrink, spare_slots;
} hash_plan;

/* The number of entries so far, and the shift of the last. */
typedef struct hash_progress {
    uint entries, shift;
} hash_progress;

/* A work-item's consecutive codes, after the one before them. */
typedef struct hash_share {
    hash_code codes[1 + AW_ROWS];
    uint first, count;
} hash_share;

AW_INLINE bool hash_starts_entry(const hash_share *share, uint row)
{
    return row < share->count && share->codes[row] != share->codes[1 + row];
}

/* Loads this work-item's share of `tile`, and returns how many entries start before it there. */
AW_INLINE uint hash_load_share(local hash_storage *storage, hash_sorted sorted, uint tile,
                               hash_share *share)
{
    share->first = tile * AW_TILE_ITEMS + aw_local_id() * AW_ROWS;
    share->count = aw_items_from(share->first, sorted.length, AW_ROWS);
    AW_EACH(row, AW_ROWS)
        if (row < share->count)
            share->codes[1 + row] = sorted.codes[share->first + row];
    if (share->count > 0)
        share->codes[0] = share->first > 0 ? sorted.codes[share->first - 1] : ~share->codes[1];
    uint entries = 0;
    AW_EACH(row, AW_ROWS)
        entries += hash_starts_entry(share, row);
    aw_group_sync(); /* The previous tile's storage is read before this one's is written. */
    return aw_block_sum_before(&storage->lanes, &storage->tally, entries);
}

AW_INLINE uint hash_least_shift(hash_table table, uint shrink, hash_code code, uint entry)
{
    return sub_sat(hash_home(table, shrink, code) * HASH_BUCKET_SLOTS, entry);
}

AW_INLINE global uint *hash_summary(global uint *summaries, uint row, uint chunk)
{
    return &summaries[row * (uint)get_num_groups(0) + chunk];
}

/* Sums up this work-group's chunk, with its entries numbered from 0. */
AW_INLINE void hash_survey_chunk(local hash_storage *storage, hash_table table, hash_sorted sorted,
                                 global uint *summaries)
{
    const aw_chunk chunk = aw_own_chunk(sorted.length);
    for (uint row = aw_local_id(); row < HASH_SIZES; row += AW_GROUP_SIZE)
        storage->summary[row] = 0;
    uint entries = 0, shifts[HASH_SIZES] = {0};
    uint tile = chunk.begin; /* If the chunk is empty, so is this tile. */
    do {
        hash_share share;
        uint entry = entries + hash_load_share(storage, sorted, tile, &share);
        AW_EACH(row, AW_ROWS)
            if (hash_starts_entry(&share, row)) {
                AW_EACH(size, HASH_SIZES)
                    shifts[size] =
                        max(shifts[size], hash_least_shift(table, size * HASH_SHRINK_BITS,
                                                           share.codes[1 + row], entry));
                entry++;
            }
        entries += aw_tally_total(&storage->tally);
    } while (++tile < chunk.end);
    AW_EACH(size, HASH_SIZES)
        atomic_max(&storage->summary[size], shifts[size]);
    aw_group_sync(); /* The shifts are combined before they are read. */
    for (uint row = aw_local_id(); row <= HASH_ENTRIES_ROW; row += AW_GROUP_SIZE)
        *hash_summary(summaries, row, get_group_id(0)) =
            row == HASH_ENTRIES_ROW ? entries : storage->summary[row];
}

/* Combines all chunks' summaries, and returns the progress that is made before this chunk. */
AW_INLINE hash_progress hash_make_plan(local hash_storage *storage, hash_table table,
                                       global uint *summaries, hash_plan *plan)
{
    const uint chunks = get_num_groups(0), each = AW_DIVIDE_UP(chunks, AW_GROUP_SIZE);
    const uint first = aw_local_id() * each;
    uint own = 0;
    for (uint chunk = first; chunk < min(first + each, chunks); chunk++)
        own += *hash_summary(summaries, HASH_ENTRIES_ROW, chunk);
    uint entry = aw_block_sum_before(&storage->lanes, &storage->tally, own);

    /* The least size that has a bucket for each entry, or else the whole table. */
    const uint entries = aw_tally_total(&storage->tally);
    uint size = 0;
    while (size + 1 < HASH_SIZES && table.bucket_count >> (size + 1) * HASH_SHRINK_BITS >= entries)
        size++;
    *plan = (hash_plan){entries, size * HASH_SHRINK_BITS,
                        table.bucket_count * HASH_BUCKET_SLOTS - entries};

    hash_progress before = {0, 0};
    for (uint chunk = first; chunk < min(first + each, (uint)get_group_id(0)); chunk++) {
        before.shift = max(before.shift, sub_sat(*hash_summary(summaries, size, chunk), entry));
        before.entries = entry += *hash_summary(summaries, HASH_ENTRIES_ROW, chunk);
    }
    return (hash_progress){
        hash_greatest_block_reduce(&storage->lanes, &storage->entries, before.entries,
                                   AW_GROUP_SIZE),
        hash_greatest_block_reduce(&storage->lanes, &storage->shifts, before.shift, AW_GROUP_SIZE)};
}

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
    for (; leap <= sorted.length - end && sorted.codes[end + leap - 1] == code; leap *= 2)
        end += leap;
    AW_BISECT(uint, end, min(end + leap - 1, sorted.length), i, sorted.codes[i] == code);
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
                distinct_store(env, own.entries, hash_key_of(code));
            const bool is_last = ++own.entries == plan.entries;
            if (is_last)
                table.header->used = slot / HASH_BUCKET_SLOTS + 1;
            if (!was_crowded && (is_last || own.shift > plan.spare_slots))
                table.header->crowded = slot / HASH_BUCKET_SLOTS;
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

/* Writes those of a bucket's slots that are from `first` to `end`. */
AW_INLINE void hash_store_bucket(hash_table table, uint number, const hash_bucket *bucket,
                                 uint first, uint end)
{
    global hash_bucket *const place = &table.buckets[number];
    const uint slot = number * HASH_BUCKET_SLOTS;
    if (first <= slot && slot + HASH_BUCKET_SLOTS <= end) {
        const hash_code *const codes = bucket->codes.each;
        place->codes.all = (hash_codes)(codes[0], codes[1], codes[2], codes[3]);
        AW_EACH(k, HASH_BUCKET_SLOTS)
            place->values[k] = bucket->values[k];
    } else {
        AW_EACH(k, HASH_BUCKET_SLOTS)
            if (first <= slot + k && slot + k < end) {
                place->codes.each[k] = bucket->codes.each[k];
                place->values[k] = bucket->values[k];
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
    const uint buckets = count > 0 ? AW_DIVIDE_UP(taken, HASH_BUCKET_SLOTS) : 0;
    const uint end = after.entries == plan.entries ? buckets * HASH_BUCKET_SLOTS : taken;
    uint listed = 0;
    for (uint number = first / HASH_BUCKET_SLOTS + aw_local_id(); number < buckets;
         number += AW_GROUP_SIZE) {
        hash_bucket bucket;
        AW_EACH(k, HASH_BUCKET_SLOTS) {
            /* No more entries than slots lie between this slot and the work-item's previous one. */
            listed = hash_seek_entry(storage, count, number * HASH_BUCKET_SLOTS + k, listed,
                                     k > 0 ? 1 : (AW_GROUP_SIZE - 1) * HASH_BUCKET_SLOTS + 1);
            bucket.codes.each[k] = storage->listed.codes[listed];
            bucket.values[k] =
                hash_value_of(sorted, before.entries + listed, &storage->listed.starts[listed]);
        }
        hash_store_bucket(table, number, &bucket, first, end);
    }
}

/* For one work-item of the launch. */
AW_INLINE void hash_report(const aw_env *env, hash_table table, hash_plan plan, bool fits)
{
    count_store(env, 0, plan.entries);
    if (!fits)
        aw_fault(env, full_load(env, 0));
    else if (plan.entries > distinct_length(env))
        aw_fault(env, truncated_load(env, 0));
    if (plan.entries == 0)
        *table.header = (hash_header){0};
    else if (fits)
        table.header->shrink = plan.shrink;
}

#if !HASH_SORTS_KEYS
AW_KERNEL void hash_survey(AW_BINDINGS, HASH_TABLE_PARAMETERS, global const hash_code *codes,
                           global uint *summaries)
{
    AW_OPEN_ENVIRONMENT(env);
    local hash_storage storage;
    hash_survey_chunk(&storage, HASH_TABLE, (hash_sorted){codes, 0, keys_length(env)}, summaries);
}
#endif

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
    hash_survey_chunk(&storage, table, sorted, summaries);
    aw_group_sync_global(); /* And so is the summary. */
#endif
    hash_plan plan;
    hash_progress before = hash_make_plan(&storage, table, summaries, &plan);
    const bool fits = plan.entries <= capacity;
    if (aw_leads_launch())
        hash_report(env, table, plan, fits);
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
