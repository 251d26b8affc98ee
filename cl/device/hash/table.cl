/* A hash table's memory. Needs the types `hash_code` and `hash_value`, and the sizes that
 * src/primitives/hash/table.c works out.
 *
 * A key's code is a one-to-one hash of its words. Entries lie in the order of their codes, each at
 * its home bucket or as near as the others allow, as in Amble and Knuth's ordered hash tables
 * (1974). A slot with no entry of its own repeats the next entry. So no code is set aside to mean
 * "empty", and the table is a sorted array, in which a search that goes far can gallop.
 */
#pragma once

#include "search.cl"

#include <anywarp/device/engine/each.cl>

typedef struct __attribute__((aligned(HASH_BUCKET_ALIGNMENT))) hash_bucket {
    hash_code codes[AW_HASH_SLOTS];
    hash_value values[AW_HASH_SLOTS];
} hash_bucket;

_Static_assert(sizeof(hash_bucket) == HASH_BUCKET_BYTES, "the size on the host");
_Static_assert(AW_HASH_HEADER_BYTES == HASH_HEADER_BYTES, "the size on the host");

typedef struct hash_table {
    global aw_hash_header *header;
    global hash_bucket *buckets;
    uint bucket_count;
} hash_table;

#define HASH_TABLE_PARAMETERS global char *table_buffer, ulong table_offset, uint bucket_count
#define HASH_TABLE hash_table_at(table_buffer + table_offset, bucket_count)

AW_INLINE hash_table hash_table_at(global char *memory, uint bucket_count)
{
    return (hash_table){(global aw_hash_header *)memory,
                        (global hash_bucket *)(memory + HASH_HEADER_BYTES), bucket_count};
}
