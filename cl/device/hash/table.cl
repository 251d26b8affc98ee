/* A hash table's memory. Needs the types `hash_code` and `hash_value`, HASH_CODE_BITS, and the
 * sizes that src/primitives/hash/table.c works out.
 *
 * A key's code is a one-to-one hash of it. Entries lie in the order of their codes, each at its
 * home bucket or as near as the others allow, as in Amble and Knuth's ordered hash tables (1974). A
 * slot with no entry of its own repeats the next entry. So no code is set aside to mean "empty",
 * and the table is a sorted array, in which a search that goes far can gallop.
 */
#pragma once

#include <anywarp/device/engine/each.cl>
#include <anywarp/device/engine/scramble.cl>

#if HASH_CODE_BITS == 32
typedef uint4 hash_codes;
#define hash_code_of aw_scramble32
#define hash_key_of aw_unscramble32
#else
typedef ulong4 hash_codes;
#define hash_code_of aw_scramble64
#define hash_key_of aw_unscramble64
#endif

typedef struct __attribute__((aligned(HASH_BUCKET_ALIGNMENT))) hash_bucket {
    union {
        hash_code each[HASH_BUCKET_SLOTS];
        hash_codes all;
    } codes;
    hash_value values[HASH_BUCKET_SLOTS];
} hash_bucket;

/* All zeros is the header of an empty table. */
typedef struct hash_header {
    uint used; /* The buckets up to the last entry's. */
    /* From this bucket on, the end of the table may have pushed entries to before their homes. */
    uint crowded;
    uint shrink; /* Homes are among the first `bucket_count` >> `shrink` buckets. */
} hash_header;

_Static_assert(sizeof(hash_bucket) == HASH_BUCKET_BYTES, "the size on the host");

typedef struct hash_table {
    global hash_header *header;
    global hash_bucket *buckets;
    uint bucket_count;
} hash_table;

#define HASH_TABLE_PARAMETERS global char *table_buffer, ulong table_offset, uint bucket_count
#define HASH_TABLE hash_table_at(table_buffer + table_offset, bucket_count)

AW_INLINE hash_table hash_table_at(global char *memory, uint bucket_count)
{
    return (hash_table){(global hash_header *)memory,
                        (global hash_bucket *)(memory + HASH_HEADER_BYTES), bucket_count};
}

/* The code's home bucket. It is monotonic in the code, so sorted codes have sorted homes. */
AW_INLINE uint hash_home(hash_table table, uint shrink, hash_code code)
{
    return mul_hi((uint)(code >> (HASH_CODE_BITS - 32)), table.bucket_count) >> shrink;
}
