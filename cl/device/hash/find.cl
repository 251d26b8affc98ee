/* Looks up keys in a hash table. Slots: keys, which are words; out, found and missing. */
#include "table.cl"

AW_KERNEL void hash_find(AW_BINDINGS, HASH_TABLE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const hash_table table = HASH_TABLE;
    const aw_hash_header header = *table.header;
    AW_EACH_OWN(i, keys_length(env)) {
        const uint slot = aw_hash_slot((global const uchar *)table.header, header,
                                       table.bucket_count, HASH_BUCKET_BYTES, keys_load(env, i));
        const bool is_there = slot != AW_HASH_ABSENT;
        out_store(env, i,
                  is_there ? table.buckets[slot / AW_HASH_SLOTS].values[slot % AW_HASH_SLOTS]
                           : missing_load(env, 0));
        found_store(env, i, is_there);
    }
}
