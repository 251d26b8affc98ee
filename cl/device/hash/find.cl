/* Looks up keys in a hash table. Slots: keys, out, found, missing.
 * Even in a corrupt table, a search ends and stays within the table's memory. */
#include "table.cl"

AW_INLINE bool hash_lies_after(hash_table table, hash_code code, uint bucket)
{
    return table.buckets[bucket].codes.each[HASH_BUCKET_SLOTS - 1] < code;
}

/* Exponential search for the first bucket from `low` on whose last code is at least `code`. Returns
 * `last` if no earlier bucket is. */
AW_INLINE uint hash_gallop(hash_table table, hash_code code, uint low, uint last)
{
    uint high = low;
    for (uint stride = 1; high < last && hash_lies_after(table, code, high); stride *= 2) {
        low = high + 1;
        high += min(stride, last - high);
    }
    while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (hash_lies_after(table, code, middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The value of `code` in a table that is not empty, or NULL. */
AW_INLINE global const hash_value *hash_search(hash_table table, hash_header header, hash_code code)
{
    const uint last = min(header.used, table.bucket_count) - 1;
    uint bucket = min(hash_home(table, header.shrink, code), last);
    hash_codes codes = table.buckets[bucket].codes.all;
    const bool is_later = codes.s3 < code && bucket < last;
    if (is_later || (code < codes.s0 && bucket > header.crowded)) {
        bucket = hash_gallop(table, code, is_later ? bucket + 1 : header.crowded, last);
        codes = table.buckets[bucket].codes.all;
    }
    const uint slot = (codes.s0 < code) + (codes.s1 < code) + (codes.s2 < code);
    const bool is_there =
        codes.s0 == code || codes.s1 == code || codes.s2 == code || codes.s3 == code;
    return is_there ? &table.buckets[bucket].values[slot] : 0;
}

AW_KERNEL void hash_find(AW_BINDINGS, HASH_TABLE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const hash_table table = HASH_TABLE;
    const hash_header header = *table.header;
    AW_EACH_OWN(i, keys_length(env)) {
        const hash_code code = hash_code_of(keys_load(env, i));
        global const hash_value *const value = header.used ? hash_search(table, header, code) : 0;
        out_store(env, i, value ? *value : missing_load(env, 0));
        found_store(env, i, value != 0);
    }
}
