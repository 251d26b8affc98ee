/* A random permutation that needs no memory: a Feistel network over the next power of two, applied
 * again until it lands inside the range (Black and Rogaway's cycle walking, 2002). */
#pragma once

#include "nodes.cl"

/* A network of fewer bits favours some permutations. */
enum { AW_SHUFFLE_ROUNDS = 8, AW_SHUFFLE_FEWEST_BITS = 8 };

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
AW_INLINE ulong aw_splitmix64(ulong bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
    return bits ^ bits >> 31;
}

/* Each round adds its hash, since rounds of exclusive or would give only even permutations. */
AW_INLINE ulong aw_feistel(ulong index, uint bits, ulong key)
{
    const uint low_bits = bits / 2;
    const uint low_mask = (1U << low_bits) - 1, high_mask = (1U << (bits - low_bits)) - 1;
    uint low = (uint)index & low_mask, high = (uint)(index >> low_bits);
    AW_ROLLED
    for (uint r = 0; r < AW_SHUFFLE_ROUNDS; r += 2) {
        high = (high + (uint)aw_splitmix64(key + upsample(r, low))) & high_mask;
        low = (low + (uint)aw_splitmix64(key + upsample(r + 1, high))) & low_mask;
    }
    return (ulong)high << low_bits | low;
}

/* `index` is below `length`, so its cycle returns to the range and the loop ends. */
AW_INLINE ulong aw_permute(ulong index, ulong length, ulong seed)
{
    const uint bits = max(64 - (uint)clz(length - 1), (uint)AW_SHUFFLE_FEWEST_BITS);
    do
        index = aw_feistel(index, bits, aw_splitmix64(seed));
    while (index >= length);
    return index;
}

#define AW_SHUFFLE_INDEX(n, child) aw_permute(i, child##_length(env), env->n##_start)
#define AW_SHUFFLE_LENGTH AW_CHILD_LENGTH
#define AW_SHUFFLE_READER(n, child) AW_MOVED_READER(n, child, AW_SHUFFLE_INDEX(n, child))
#define AW_SHUFFLE_WRITER(n, child) AW_MOVED_WRITER(n, child, AW_SHUFFLE_INDEX(n, child))
