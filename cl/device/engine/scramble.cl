/* One-to-one hashes of a word, and their inverses: the finalisers of Appleby's MurmurHash3.
 * An inverse's multipliers are the hash's, inverted modulo 2^32 or 2^64. */
#pragma once

#include <anywarp/port/port.cl>

AW_INLINE uint aw_scramble32(uint word)
{
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
}

AW_INLINE uint aw_unscramble32(uint word)
{
    word = (word ^ word >> 16) * 0x7ed1b41dU;
    word = (word ^ word >> 13 ^ word >> 26) * 0xa5cb9243U;
    return word ^ word >> 16;
}

AW_INLINE ulong aw_scramble64(ulong word)
{
    word = (word ^ word >> 33) * 0xff51afd7ed558ccdUL;
    word = (word ^ word >> 33) * 0xc4ceb9fe1a85ec53UL;
    return word ^ word >> 33;
}

AW_INLINE ulong aw_unscramble64(ulong word)
{
    word = (word ^ word >> 33) * 0x9cb4b2f8129337dbUL;
    word = (word ^ word >> 33) * 0x4f74430c22a54005UL;
    return word ^ word >> 33;
}
