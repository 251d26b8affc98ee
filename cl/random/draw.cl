/* Makes the k-th random number from a 128-bit Philox block, for each distribution. The functions
 * keep no state, so numbers can be computed in any order. */
#pragma once

#include "philox.cl"

AW_INLINE uint aw_draw_u32(uint4 block, uint k)
{
    return k & 2 ? (k & 1 ? block.w : block.z) : (k & 1 ? block.y : block.x);
}

AW_INLINE ulong aw_draw_u64(uint4 block, uint k)
{
    return k ? upsample(block.w, block.z) : upsample(block.y, block.x);
}

/* An unbiased integer below `limit`, by Lemire's method (2019): the high half of word * limit. The
 * word is rejected if the low half is below 2^bits mod limit, and the retry runs Philox again with
 * the block as its counter. */
#define AW_DEFINE_DRAW_BELOW(name, word, draw)                            \
    AW_INLINE word name(uint4 block, uint k, ulong seed, word limit)      \
    {                                                                     \
        word drawn = draw(block, k);                                      \
        while (drawn * limit < limit && drawn * limit < -limit % limit) { \
            block = aw_philox(block, seed);                               \
            drawn = draw(block, k);                                       \
        }                                                                 \
        return mul_hi(drawn, limit);                                      \
    }
AW_DEFINE_DRAW_BELOW(aw_draw_below_u32, uint, aw_draw_u32)
AW_DEFINE_DRAW_BELOW(aw_draw_below_u64, ulong, aw_draw_u64)
#undef AW_DEFINE_DRAW_BELOW

/* In [0, 1), from as many high bits as a float holds. */
AW_INLINE float aw_draw_f32(uint4 block, uint k)
{
    return (float)(aw_draw_u32(block, k) >> 8) * 0x1p-24F;
}

/* The cosine and sine of 2 pi * `word` / 2^32. The word's top bits give the quadrant, so range
 * reduction is exact, and within pi / 4 of zero a short Taylor series is enough. */
AW_INLINE float2 aw_cos_sin_f32(uint word)
{
    const uint quadrant = (word + (1U << 29)) >> 30;
    const float x = (float)as_int(word << 2) * (M_PI_2_F * 0x1p-32F), xx = x * x;
    const float cosine =
        1 + xx * (-1 / 2.0F + xx * (1 / 24.0F + xx * (-1 / 720.0F + xx * (1 / 40320.0F))));
    const float sine =
        x + x * xx * (-1 / 6.0F + xx * (1 / 120.0F + xx * (-1 / 5040.0F + xx * (1 / 362880.0F))));
    const float2 rotated = quadrant & 1 ? (float2)(-sine, cosine) : (float2)(cosine, sine);
    return quadrant & 2 ? -rotated : rotated;
}

/* Box and Muller's method (1958) makes a pair of normal numbers from a pair of words. */
AW_INLINE float aw_draw_normal_f32(uint4 block, uint k)
{
    const uint2 pair = k & 2 ? block.zw : block.xy;
    const float above_zero = (float)pair.x * 0x1p-32F + 0x1p-33F;
    const float2 direction = aw_cos_sin_f32(pair.y);
    return sqrt(-2 * log(above_zero)) * (k & 1 ? direction.y : direction.x);
}

#if AW_HAS_F64
AW_INLINE double aw_draw_f64(uint4 block, uint k)
{
    return (double)(aw_draw_u64(block, k) >> 11) * 0x1p-53;
}

/* log(x) without branches, for a positive `x` that is not denormal. The built-in log() and sinpi()
 * branch, so the compiler would repeat them for both numbers of a Box-Muller pair. For the mantissa
 * m, scaled to be near 1, this sums the series of 2 atanh((m - 1) / (m + 1)). */
AW_INLINE double aw_branchless_log(double x)
{
    const int exponent = (int)((as_long(x) - as_long(M_SQRT1_2)) >> 52);
    const double m = as_double(as_ulong(x) - ((ulong)exponent << 52));
    const double ratio = (m - 1) / (m + 1), square = ratio * ratio;
    double series = 0;
#pragma unroll
    for (int power = 21; power > 0; power -= 2)
        series = series * square + 2.0 / power;
    return exponent * M_LN2 + ratio * series;
}

/* As aw_cos_sin_f32(), for 2 pi * `word` / 2^64. */
AW_INLINE double2 aw_cos_sin_f64(ulong word)
{
    const uint quadrant = (uint)((word + (1UL << 61)) >> 62);
    const double x = (double)as_long(word << 2) * (M_PI_2 * 0x1p-64), xx = x * x;
    double cosine = 0, sine = 0, factorial = 20922789888000.0; /* 16! */
#pragma unroll
    for (int power = 16; power >= 0; power -= 2) {
        cosine = 1 / factorial - xx * cosine;
        sine = 1 / (factorial * (power + 1)) - xx * sine;
        factorial /= power ? power * (power - 1) : 1;
    }
    const double2 rotated =
        quadrant & 1 ? (double2)(-x * sine, cosine) : (double2)(cosine, x * sine);
    return quadrant & 2 ? -rotated : rotated;
}

AW_INLINE double aw_draw_normal_f64(uint4 block, uint k)
{
    const double above_zero = aw_draw_f64(block, 0) + 0x1p-53;
    const double2 direction = aw_cos_sin_f64(aw_draw_u64(block, 1));
    return sqrt(-2 * aw_branchless_log(above_zero)) * (k ? direction.y : direction.x);
}
#endif
