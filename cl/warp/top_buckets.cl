/* How top.cl cuts a tile into buckets. */
#pragma once

#include <anywarp/port/port.cl>

/* Up to this many items are ranked as one bucket. */
enum { AW_FEW_ITEMS = 64 };

/* A bucket's number is a byte. */
#define AW_MOST_BUCKETS(items) \
    ((items) >= 4096 ? 256 : (items) >= 2048 ? 128 : (items) >= 512 ? 64 : 32)

#if AW_IS_CPU || defined(AW_HAS_BULKY_ITEMS)
#define AW_UNROLL_BY_FOUR AW_ROLLED
#else
#define AW_UNROLL_BY_FOUR _Pragma("unroll 4")
#endif

/* Takes one from a counter that the work-group shares, and returns what it held. */
AW_INLINE uint aw_local_decrement(local uint *counter)
{
    return AW_GROUP_SIZE == 1 ? (*counter)-- : atomic_dec(counter);
}

/* The logarithm of the number of buckets. Sorting the splitters and sorting one bucket cost least
 * together at about the square root of `count`. If many `ranks` are sought, smaller buckets pay. */
AW_INLINE uint aw_bucket_bits(uint count, uint ranks, uint most_buckets)
{
    const uint bits = (33 - clz(sub_sat(count, 1U))) / 2;
    return min(bits + (ranks > 4U << bits), 31 - clz(most_buckets));
}

/* Splitters come from equal stretches of the tile. Multiples of the golden ratio vary their places
 * within those, so that a period in the keys does not make them alike. */
AW_INLINE uint aw_splitter_place(uint splitter, uint count, uint bits)
{
    const uint spacing = count >> bits;
    return (splitter * count >> bits) + spacing / 2 + mul_hi(splitter * 0x9e3779b9U, spacing);
}
