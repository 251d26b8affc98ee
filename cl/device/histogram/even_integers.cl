/* Even bins over 64-bit integers; see bins.cl. */
#pragma once

typedef struct bin_rule {
    uint count;
    ulong lower, span;
    /* count / span in fixed point: the fraction has 64 bits, and is rounded up. */
    uint whole;
    ulong fraction;
} bin_rule;

AW_INLINE bool even_is_sound(level_t lower, level_t upper)
{
    return lower < upper;
}

AW_INLINE bin_rule even_rule(uint count, level_t lower, level_t upper)
{
    const ulong span = (ulong)upper - (ulong)lower;
    ulong fraction = 0, rest = count % span;
    AW_ROLLED
    for (uint bit = 0; bit < 64; bit++) {
        const bool goes = rest >= span - rest;
        rest += goes ? rest - span : rest;
        fraction = 2 * fraction + goes;
    }
    return (bin_rule){count, lower, span, count / span, fraction + (rest != 0)};
}

/* The rounded fraction makes the product too high by under `steps` / 2^64. That can reach the next
 * bin only if the span needs more than 32 bits. */
AW_INLINE bin_span bin_guess(const aw_env *env, const bin_rule *rule, level_t sample)
{
    const ulong steps = (ulong)sample - rule->lower;
    const uint bin = (uint)steps * rule->whole + (uint)mul_hi(steps, rule->fraction);
    const bool may_be_high = rule->span > UINT_MAX && steps * rule->fraction < steps;
    return bin_span_if(steps < rule->span, bin - may_be_high, bin);
}

/* Whether steps * count is at least bin * span. */
AW_INLINE bool bin_is_reached(const bin_rule *rule, level_t sample, uint bin)
{
    const ulong steps = (ulong)sample - rule->lower;
    const ulong own = mul_hi(steps, (ulong)rule->count), edge = mul_hi(rule->span, (ulong)bin);
    return own != edge ? own > edge : steps * rule->count >= rule->span * bin;
}
