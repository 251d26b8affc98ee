/* Even bins over floats; see bins.cl. */
#pragma once

/* Bounds the relative error of a sample's computed position, which is under 11 roundings. */
#define EVEN_MARGIN ((level_t)(sizeof(level_t) == 4 ? 0x1p-20f : 0x1p-49f))
#define EVEN_MAX_SHIFT (sizeof(level_t) == 4 ? 126 : 1022)

typedef struct bin_rule {
    uint count;
    level_t lower, upper;
    level_t unit;             /* A power of two that keeps the arithmetic in range. */
    level_t slowest, fastest; /* Lower and upper bounds on the bins per scaled unit. */
} bin_rule;

AW_INLINE bool even_is_finite(level_t bound)
{
    return isfinite(bound);
}

AW_INLINE bin_rule even_rule(uint count, level_t lower, level_t upper)
{
    int exponent;
    frexp(fmax(fabs(lower), fabs(upper)), &exponent);
    const level_t unit = ldexp((level_t)1, clamp(-exponent, -EVEN_MAX_SHIFT, EVEN_MAX_SHIFT));
    const level_t span = upper * unit - lower * unit, rate = (level_t)count / span;
    /* Nothing rounds if the bins start at zero and their width is a power of two. */
    const bool is_exact = lower == 0 && frexp(rate, &exponent) == (level_t)0.5f &&
                          rate * span == (level_t)count && (uint)(level_t)count == count;
    const level_t margin = is_exact ? 0 : EVEN_MARGIN;
    return (bin_rule){count, lower, upper, unit, rate * (1 - margin), rate * (1 + margin)};
}

AW_INLINE bin_span bin_guess(const aw_env *env, const bin_rule *rule, level_t sample)
{
    const bool is_inside = sample >= rule->lower && sample < rule->upper;
    const level_t units = fma(sample, rule->unit, -rule->lower * rule->unit);
    const uint first = (uint)(units * rule->slowest), last = (uint)(units * rule->fastest);
    return (bin_span){is_inside, first, last};
}

/* A 128-bit signed number, and a float as a 61-bit mantissa and its exponent. */
typedef struct even_wide {
    ulong low;
    long high;
} even_wide;

typedef struct even_parts {
    long mantissa;
    int exponent;
} even_parts;

AW_INLINE even_parts even_split(level_t number)
{
    int exponent;
    const long mantissa = (long)(frexp(number, &exponent) * (level_t)0x1p61f);
    return (even_parts){mantissa, mantissa ? exponent : SHRT_MIN};
}

/* Adds `times` the number, in steps of 2^(`top` - 92), rounded down. */
AW_INLINE even_wide even_add(even_wide sum, even_parts number, long times, int top)
{
    const long factor = times * (1L << 31);
    const uint shift = min(top - number.exponent, 127);
    const long high = mul_hi(number.mantissa, factor);
    const ulong low = (ulong)number.mantissa * (ulong)factor;
    const ulong shifted_low = shift >= 64 ? (ulong)(high >> (shift - 64))
                                          : low >> shift | (ulong)high << 1 << (63 - shift);
    sum.low += shifted_low;
    sum.high += (high >> min(shift, 63U) >> (shift >= 64)) + (sum.low < shifted_low);
    return sum;
}

/* Whether count * sample - (count - bin) * lower - bin * upper is at least zero. A term is rounded
 * only if it is far below the largest. Rounding one term down keeps the answer, and if two are
 * rounded, the largest decides alone. */
AW_INLINE bool even_reaches_in_integers(const bin_rule *rule, level_t sample, uint bin)
{
    const even_parts own = even_split(sample), lower = even_split(rule->lower),
                     upper = even_split(rule->upper);
    const int top = max(own.exponent, max(lower.exponent, upper.exponent));
    even_wide sum = even_add((even_wide){0, 0}, own, rule->count, top);
    sum = even_add(sum, lower, (long)bin - rule->count, top);
    return even_add(sum, upper, -(long)bin, top).high >= 0;
}

#if AW_HAS_F64
#define EVEN_MAX_EXACT_COUNT (1U << (DBL_MANT_DIG - FLT_MANT_DIG))

/* The same for f32 and fewer bins than that, whose products are exact as doubles. Rounding the
 * edge can only make a tie, which Knuth's two-sum breaks. */
AW_INLINE bool even_reaches_in_doubles(const bin_rule *rule, level_t sample, uint bin)
{
    const double own = (double)sample * rule->count;
    const double from_lower = (double)rule->lower * (rule->count - bin);
    const double from_upper = (double)rule->upper * bin;
    const double edge = from_lower + from_upper, kept = edge - from_lower;
    const double lost = (from_lower - (edge - kept)) + (from_upper - kept);
    return own == edge ? lost <= 0 : own > edge;
}
#endif

AW_INLINE bool bin_is_reached(const bin_rule *rule, level_t sample, uint bin)
{
#if AW_HAS_F64
    if (sizeof(level_t) == sizeof(float) && rule->count < EVEN_MAX_EXACT_COUNT)
        return even_reaches_in_doubles(rule, sample, bin);
#endif
    return even_reaches_in_integers(rule, sample, bin);
}
