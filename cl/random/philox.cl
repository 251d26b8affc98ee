/* Philox 4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
 * (2011): a keyed permutation of 128-bit counters. */
#pragma once

#include <anywarp/port/port.cl>

#define AW_PHILOX_ROUNDS 10
#define AW_PHILOX_MULTIPLIER_X 0xD2511F53UL
#define AW_PHILOX_MULTIPLIER_Z 0xCD9E8D57UL
#define AW_PHILOX_KEY_STEP (uint2)(0x9E3779B9U, 0xBB67AE85U)

/* The low half of `seed` is the key's first word. */
AW_INLINE uint4 aw_philox(uint4 counter, ulong seed)
{
    uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
#pragma unroll
    for (uint r = 0; r < AW_PHILOX_ROUNDS; r++) {
        const ulong of_x = counter.x * AW_PHILOX_MULTIPLIER_X;
        const ulong of_z = counter.z * AW_PHILOX_MULTIPLIER_Z;
        counter = (uint4)((uint)(of_z >> 32) ^ counter.y ^ key.x, (uint)of_z,
                          (uint)(of_x >> 32) ^ counter.w ^ key.y, (uint)of_x);
        key += AW_PHILOX_KEY_STEP;
    }
    return counter;
}

/* A stream is a sequence of blocks, each four numbers of up to 32 bits, or two of 64. */
AW_INLINE uint4 aw_random_block(ulong seed, ulong stream, ulong block)
{
    const uint4 counter =
        (uint4)((uint)block, (uint)(block >> 32), (uint)stream, (uint)(stream >> 32));
    return aw_philox(counter, seed);
}
