/* What the local sort orders is a tag for each key: its bits, and if BUCKET_IS_STABLE its place in
 * the tile too. That breaks ties, and afterwards says where to fetch the entry from. */
#pragma once

#include "map.cl"

#if BUCKET_IS_STABLE
typedef struct bucket_tag {
    uint place, low, high;
} bucket_tag;

AW_INLINE bucket_tag bucket_tag_of(radix_bits bits, uint place)
{
    return (bucket_tag){place, bits, (ulong)bits >> 32};
}

AW_INLINE radix_bits bucket_tag_bits(bucket_tag tag)
{
    return upsample(tag.high, tag.low);
}

AW_INLINE bool bucket_tag_precedes(bucket_tag a, bucket_tag b)
{
    const ulong a_rest = upsample(a.low, a.place), b_rest = upsample(b.low, b.place);
    return (a.high < b.high) | ((a.high == b.high) & (a_rest < b_rest));
}

AW_INLINE void bucket_order_tags(bucket_tag *first, bucket_tag *second)
{
    const bucket_tag a = *first, b = *second;
    if (bucket_tag_precedes(b, a)) {
        *first = b;
        *second = a;
    }
}
#else
typedef radix_bits bucket_tag;

AW_INLINE bucket_tag bucket_tag_of(radix_bits bits, uint place)
{
    return bits;
}

AW_INLINE radix_bits bucket_tag_bits(bucket_tag tag)
{
    return tag;
}

AW_INLINE bool bucket_tag_precedes(bucket_tag a, bucket_tag b)
{
    return a < b;
}

AW_INLINE void bucket_order_tags(bucket_tag *first, bucket_tag *second)
{
    const bucket_tag a = *first, b = *second;
    *first = min(a, b);
    *second = sizeof a > 4 ? a ^ b ^ *first : max(a, b); /* One long comparison serves both. */
}
#endif
