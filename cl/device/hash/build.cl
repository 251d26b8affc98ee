/* The steps of building a hash table, in order; the host sorts and scans between them.
 * Slots: keys, distinct, count, truncated (a fault site), and values if HASH_HAS_VALUES.
 *
 * The keys' codes are sorted, and each run of equal codes makes one entry. Entry e goes to slot e +
 * shifts[e], where `shifts` is the max-scan of (home slot - e). That is the first free slot at or
 * after its home. Entries that would fall off the end of the table are packed against the end
 * instead. No two work-items compete for a slot, so there are no atomics.
 */
#include "table.cl"

#if !HASH_HAS_VALUES
typedef uint values_t;
#endif

/* `runs[i]` counts the runs that start at or before sorted code i. */
AW_INLINE uint hash_entry_count(const aw_env *env, global const uint *runs)
{
    const ulong length = keys_length(env);
    return length ? runs[length - 1] : 0;
}

/* The entries to put in the table: none if they do not all fit. */
AW_INLINE uint hash_entries_kept(const aw_env *env, global const uint *runs, uint capacity)
{
    const uint entries = hash_entry_count(env, runs);
    return entries <= capacity ? entries : 0;
}

AW_KERNEL void hash_encode(AW_BINDINGS, global hash_code *codes, global values_t *values)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, keys_length(env)) {
        codes[i] = hash_code_of(keys_load(env, i));
#if HASH_HAS_VALUES
        values[i] = values_load(env, i);
#endif
    }
}

AW_KERNEL void hash_mark_runs(AW_BINDINGS, global const hash_code *codes, global uint *runs,
                              uint room)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong length = keys_length(env);
    AW_EACH_OWN(i, room)
        runs[i] = i < length && (i == 0 || codes[i] != codes[i - 1]);
}

/* `starts` gets where each entry's run starts, and then the number of codes. */
AW_KERNEL void hash_list_entries(AW_BINDINGS, HASH_TABLE_PARAMETERS, global const hash_code *codes,
                                 global const uint *runs, global uint *starts, global uint *shifts,
                                 uint capacity, uint table_is_full)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong length = keys_length(env), room = distinct_length(env);
    const uint entries = hash_entry_count(env, runs);
    AW_EACH_OWN(i, length) {
        const uint entry = runs[i] - 1;
        if (i == 0 || runs[i - 1] == entry) {
            starts[entry] = i;
            shifts[entry] = sub_sat(hash_home(HASH_TABLE, codes[i]) * HASH_BUCKET_SLOTS, entry);
            if (entry < room && entries <= capacity)
                distinct_store(env, entry, hash_key_of(codes[i]));
        }
    }
    if (aw_leads_launch()) {
        starts[entries] = length;
        count_store(env, 0, entries);
        if (entries > capacity)
            aw_fault(env, table_is_full);
        else if (entries > room)
            aw_fault(env, truncated_load(env, 0));
    }
}

/* Writes the header, and each entry's number to `owners` at the slot after the previous entry's.
 * `owners` starts zeroed, so its max-scan gives each slot the first entry at or after it. */
AW_KERNEL void hash_claim_slots(AW_BINDINGS, HASH_TABLE_PARAMETERS, global const uint *runs,
                                global const uint *shifts, global uint *owners, uint capacity)
{
    AW_OPEN_ENVIRONMENT(env);
    global hash_header *const header = HASH_TABLE.header;
    const uint entries = hash_entries_kept(env, runs, capacity);
    const uint spare_slots = bucket_count * HASH_BUCKET_SLOTS - entries;
    AW_EACH_OWN(entry, entries) {
        const uint slot = entry + min(shifts[entry], spare_slots);
        const bool is_last = entry == entries - 1, is_crowded = shifts[entry] > spare_slots;
        if (is_last)
            header->used = slot / HASH_BUCKET_SLOTS + 1;
        else
            owners[slot + 1] = entry + 1;
        if (is_crowded ? entry == 0 || shifts[entry - 1] <= spare_slots : is_last)
            header->crowded = slot / HASH_BUCKET_SLOTS;
    }
    if (aw_leads_launch() && keys_length(env) == 0)
        *header = (hash_header){0, 0};
}

AW_INLINE hash_value hash_value_of(uint entry, global const uint *starts,
                                   global const values_t *values)
{
#if HASH_IS_MULTI_VALUE
    return (hash_value)(starts[entry], starts[entry + 1] - starts[entry]);
#elif HASH_HAS_VALUES
    return values[starts[entry]];
#else
    return entry;
#endif
}

AW_KERNEL void hash_fill(AW_BINDINGS, HASH_TABLE_PARAMETERS, global const hash_code *codes,
                         global const values_t *values, global const uint *runs,
                         global const uint *starts, global const uint *owners, uint capacity)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint slots =
        hash_entries_kept(env, runs, capacity) ? bucket_count * HASH_BUCKET_SLOTS : 0;
    AW_EACH_OWN(slot, slots) {
        global hash_bucket *const bucket = &HASH_TABLE.buckets[slot / HASH_BUCKET_SLOTS];
        const uint entry = owners[slot];
        const hash_code code = codes[starts[entry]];
        const hash_value value = hash_value_of(entry, starts, values);
        bucket->codes.each[slot % HASH_BUCKET_SLOTS] = code;
        bucket->values[slot % HASH_BUCKET_SLOTS] = value;
    }
}
