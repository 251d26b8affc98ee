/* Even bins over 64-bit integers; see bins.cl. LEVELS_SPAN_A_WORD says that the bounds are less
 * than 2^32 apart. */
#pragma once

typedef struct bin_rule {
    uint count;
    ulong lower, span;
    /* count / span in fixed point: the fraction has 64 bits, and is rounded up. */
    uint whole;
    ulong fraction;
} bin_rule;

AW_INLINE bool even_is_finite(level_t bound)
{
    return true;
}

AW_INLINE bin_rule even_rule(uint count, level_t lower, level_t upper)
{
    const ulong span = (ulong)upper - (ulong)lower;
    ulong fraction = 0, rest = count % span;
    /* Long division, by as many bits at a time as `rest` has room for. */
    AW_ROLLED
    for (uint left = 64, bits; left > 0; left -= bits) {
        const uint room = clz(rest | 1);
        bits = clamp(room, 1U, left);
        const ulong digits = room ? (rest << bits) / span : 1;
        rest = (rest << bits) - digits * span;
        fraction = fraction << bits | digits;
    }
    return (bin_rule){count, lower, span, count / span, fraction + (rest != 0)};
}

/* The rounded fraction makes the product too high by under `steps` / 2^64. That can reach the next
 * bin only if the span needs more than 32 bits. */
AW_INLINE bin_span bin_guess(const aw_env *env, const bin_rule *rule, level_t sample)
{
    const ulong distance = (ulong)sample - rule->lower;
    const ulong steps = LEVELS_SPAN_A_WORD ? (uint)distance : distance;
    const uint bin = (uint)steps * rule->whole + (uint)mul_hi(steps, rule->fraction);
    const bool may_be_high =
        !LEVELS_SPAN_A_WORD && rule->span > UINT_MAX && steps * rule->fraction < steps;
    return (bin_span){distance < rule->span, bin - may_be_high, bin};
}

/* Whether steps * count is at least bin * span. */
AW_INLINE bool bin_is_reached(const bin_rule *rule, level_t sample, uint bin)
{
    const ulong steps = (ulong)sample - rule->lower;
    const ulong own = mul_hi(steps, (ulong)rule->count), edge = mul_hi(rule->span, (ulong)bin);
    return own != edge ? own > edge : steps * rule->count >= rule->span * bin;
}
