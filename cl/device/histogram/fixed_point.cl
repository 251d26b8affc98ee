/* Floats as integers that can be summed in any order. A bin's scale comes from its peak: the
 * greatest code among its weights. A sum takes one 64-bit word, or for doubles and for very many
 * floats, a second for the fraction. */
#pragma once

/* The code of a finite weight is its exponent, biased to be above the code of zero. */
enum {
    FIXED_ZERO,
    FIXED_BIAS = 1100,
    FIXED_MINUS_INFINITY = 2 * FIXED_BIAS,
    FIXED_PLUS_INFINITY,
    FIXED_NAN
};

/* As many as leave room for the sum of `length` weights. */
AW_INLINE int fixed_fraction_bits(ulong length)
{
    return (int)clz(length | 1) - 2;
}

#define FIXED_OVERLOAD AW_INLINE __attribute__((overloadable))

/* `number` times 2^`shift`, by two factors, since one might not be in range. Cheaper than ldexp().
 */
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

/* Under an infinite peak, a bin sums only how many of its weights are minus infinity. */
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
    } \
    FIXED_OVERLOAD ulong2 fixed_two_words(real weight, uint peak, int fraction_bits) \
    { \
        const real scaled = fixed_scaled(weight, peak, fraction_bits), whole = rint(scaled); \
        const real fraction = fixed_shifted(scaled - whole, fraction_bits); \
        return (ulong2)((long)whole, convert_long_rte(fraction)); \
    } \
    FIXED_OVERLOAD real fixed_to_##real(ulong2 sum, uint peak, int fraction_bits) \
    { \
        const real fraction = fixed_shifted((real)(long)sum.y, -fraction_bits); \
        return fixed_unscaled((real)(long)sum.x + fraction, peak, fraction_bits); \
    }

FIXED_DEFINE_SHIFT(float, uint, FLT_MANT_DIG, FLT_MAX_EXP)
FIXED_DEFINE(float)
#if AW_HAS_F64
FIXED_DEFINE_SHIFT(double, ulong, DBL_MANT_DIG, DBL_MAX_EXP)
FIXED_DEFINE(double)
#endif

/* clang-format on */

AW_INLINE ulong fixed_one_word(float weight, uint peak, int fraction_bits)
{
    return convert_long_rte(fixed_scaled(weight, peak, fraction_bits));
}

FIXED_OVERLOAD float fixed_to_float(ulong sum, uint peak, int fraction_bits)
{
    return fixed_unscaled((float)(long)sum, peak, fraction_bits);
}
