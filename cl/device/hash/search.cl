/* Searching a hash table, for codes of any type; table.cl describes the memory. Views call this
 * from within any kernel, which may search several tables, so it takes their layouts as numbers. */
#pragma once

#include <anywarp/device/engine/key_words.cl>
#include <anywarp/port/opaque.cl>

#define AW_HASH_SLOTS 4
#define AW_HASH_ABSENT UINT_MAX

/* The buckets start here, so are aligned for any type. */
#define AW_HASH_HEADER_BYTES 128

/* All zeros is the header of an empty table. */
typedef struct aw_hash_header {
    uint used; /* The buckets up to the last entry's. */
    /* From this bucket on, the end of the table may have pushed entries to before their homes. */
    uint crowded;
    uint shrink; /* Homes are among the first `bucket_count` >> `shrink` buckets. */
} aw_hash_header;

/* The home bucket of a code with these top bits. Sorted codes have sorted homes. */
AW_INLINE uint aw_hash_home(uint bucket_count, uint shrink, uint top_bits)
{
    return mul_hi(top_bits, bucket_count) >> shrink;
}

AW_INLINE global const uchar *aw_hash_bucket(global const uchar *table, uint bucket_bytes,
                                             uint bucket)
{
    return table + AW_HASH_HEADER_BYTES + (ulong)bucket * bucket_bytes;
}

/* Where the value in `slot` is, if a bucket's values start at `offset`. */
AW_INLINE global const void *aw_hash_value(global const uchar *table, uint bucket_bytes,
                                           uint offset, uint value_bytes, uint slot)
{
    return aw_hash_bucket(table, bucket_bytes, slot / AW_HASH_SLOTS) + offset +
           slot % AW_HASH_SLOTS * value_bytes;
}

#define AW_CODE uint
#include "search_codes.cl"
#define AW_CODE ulong
#include "search_codes.cl"
#define AW_CODE ulong2
#include "search_codes.cl"
#define AW_CODE ulong4
#include "search_codes.cl"
#define AW_CODE ulong8
#include "search_codes.cl"
#define AW_CODE ulong16
#include "search_codes.cl"
