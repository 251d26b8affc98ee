/* Floats as integers, whose sum is the same in any order. A first pass finds each bin's peak: the
 * greatest code among its weights. A second scales the weights by the peak's exponent, and sums
 * them. An f32 becomes one 64-bit word, and an f64 two: the whole part and the fraction. */
#pragma once

/* The code of a finite weight is its exponent, biased to be above the code of zero. */
enum {
    FIXED_ZERO,
    FIXED_BIAS = 1100,
    FIXED_MINUS_INFINITY = 2 * FIXED_BIAS,
    FIXED_PLUS_INFINITY,
    FIXED_NAN
};

/* As many as leave room in 64 bits for the sum of `length` weights. */
AW_INLINE int fixed_fraction_bits(ulong length)
{
    return (int)clz(length | 1) - 2;
}

/* Among very many f32 weights that is too few: those that round to nothing beside the largest would
 * add up. This keeps their share below 2^-12, up to 2^33 weights. Only a work-group's sum then fits
 * in 64 bits; see max_group_items() in src/primitives/histogram/histogram.c. */
AW_INLINE int fixed_f32_fraction_bits(ulong length)
{
    const int length_bits = 64 - (int)clz(length);
    return max(fixed_fraction_bits(length), min(length_bits + 12, 45));
}

#define FIXED_OVERLOAD AW_INLINE __attribute__((overloadable))

/* `number` times 2^`shift`, cheaper than ldexp(). Two factors, since one might be out of range. */
#define FIXED_DEFINE_SHIFT(real, word, digits, max_exponent)                                  \
    FIXED_OVERLOAD real fixed_shifted(real number, int shift)                                 \
    {                                                                                         \
        shift = min(shift, 2 * (max_exponent - 1));                                           \
        shift = max(shift, 2 * (2 - max_exponent));                                           \
        const word first = shift / 2 + max_exponent - 1;                                      \
        const word second = shift - shift / 2 + max_exponent - 1;                             \
        return number * as_##real(first << (digits - 1)) * as_##real(second << (digits - 1)); \
    }

/* clang-format off */

/* A bin with an infinite peak only counts its weights of -inf, which beside +inf make a NaN. */
#define FIXED_DEFINE(real) \
    FIXED_OVERLOAD uint fixed_code(real weight) \
    { \
        int exponent; \
        frexp(weight, &exponent); \
        return isnan(weight) ? FIXED_NAN \
             : isinf(weight) ? (weight > 0 ? FIXED_PLUS_INFINITY : FIXED_MINUS_INFINITY) \
             : weight == 0   ? FIXED_ZERO : exponent + FIXED_BIAS; \
    } \
    FIXED_OVERLOAD real fixed_scaled(real weight, uint peak, int fraction_bits) \
    { \
        const int shift = fraction_bits + FIXED_BIAS - (int)peak; \
        return peak < FIXED_MINUS_INFINITY ? fixed_shifted(weight, shift) : weight == -INFINITY; \
    } \
    FIXED_OVERLOAD real fixed_unscaled(real sum, uint peak, int fraction_bits) \
    { \
        const int shift = fraction_bits + FIXED_BIAS - (int)peak; \
        return peak < FIXED_MINUS_INFINITY  ? fixed_shifted(sum, -shift) \
             : peak == FIXED_MINUS_INFINITY ? -INFINITY \
             : peak == FIXED_PLUS_INFINITY && sum == 0 ? INFINITY : NAN; \
    }

/* clang-format on */

FIXED_DEFINE_SHIFT(float, uint, FLT_MANT_DIG, FLT_MAX_EXP)
FIXED_DEFINE(float)

FIXED_OVERLOAD ulong fixed_from_real(float weight, uint peak, ulong length)
{
    return convert_long_rte(fixed_scaled(weight, peak, fixed_f32_fraction_bits(length)));
}

/* `sum` is an integer of i128.cl. Its low word is taken as signed, so that a small negative sum
 * does not cancel. */
AW_INLINE float fixed_to_float(ulong2 sum, uint peak, ulong length)
{
    const long low = sum.x, high = sum.y + (low < 0);
    return fixed_unscaled((float)high * 0x1p64f + (float)low, peak,
                          fixed_f32_fraction_bits(length));
}

#if AW_HAS_F64
FIXED_DEFINE_SHIFT(double, ulong, DBL_MANT_DIG, DBL_MAX_EXP)
FIXED_DEFINE(double)

FIXED_OVERLOAD ulong2 fixed_from_real(double weight, uint peak, ulong length)
{
    const int bits = fixed_fraction_bits(length);
    const double scaled = fixed_scaled(weight, peak, bits), whole = rint(scaled);
    return (ulong2)((long)whole, convert_long_rte(fixed_shifted(scaled - whole, bits)));
}

AW_INLINE double fixed_to_double(ulong2 sum, uint peak, ulong length)
{
    const int bits = fixed_fraction_bits(length);
    const double fraction = fixed_shifted((double)(long)sum.y, -bits);
    return fixed_unscaled((double)(long)sum.x + fraction, peak, bits);
}
#endif
