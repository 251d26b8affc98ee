/* From a sample, a `level_t`, to its bin. Slots: lower and upper, or edges, as BINS_KIND says.
 *
 *   bin_rule_of(env, count, channel, site)   one channel's rule; all work-items call it
 *   bin_guess(env, rule, sample)             cheap: a span of bins that has the sample's
 *   bin_find(env, rule, sample)              exact: the sample's bin, or BIN_OUTSIDE
 *
 * Only for even bins can a span be more than one bin, and only for a sample near an edge.
 */
#pragma once

#define BINS_NUMBERED 0
#define BINS_EVEN 1
#define BINS_BY_EDGES 2

typedef struct bin_span {
    bool is_inside;   /* Whether the sample is in any bin. */
    uint first, last; /* Unspecified if it is not. */
} bin_span;

#define BIN_OUTSIDE UINT_MAX

/* The numbers of an item of `type`, which all have the type `number`. */
#define BIN_NUMBERS(type, number)                      \
    union {                                            \
        type item;                                     \
        number numbers[sizeof(type) / sizeof(number)]; \
    }

#if BINS_KIND == BINS_NUMBERED

typedef struct bin_rule {
    uint count;
} bin_rule;

AW_INLINE bin_rule bin_rule_of(const aw_env *env, uint count, uint channel, uint site)
{
    return (bin_rule){count};
}

AW_INLINE bin_span bin_guess(const aw_env *env, const bin_rule *rule, level_t sample)
{
    const bool is_inside =
        sample >= 0 && sample < (level_t)(1U << 31) && (uint)sample < rule->count;
    return (bin_span){is_inside, (uint)sample, (uint)sample};
}

#elif BINS_KIND == BINS_EVEN

#if LEVELS_ARE_FLOATS
#include "even_floats.cl"
#else
#include "even_integers.cl"
#endif

AW_INLINE bin_rule bin_rule_of(const aw_env *env, uint count, uint channel, uint site)
{
    const BIN_NUMBERS(lower_t, level_t) lowers = {lower_load(env, 0)};
    const BIN_NUMBERS(upper_t, level_t) uppers = {upper_load(env, 0)};
    const level_t lower = lowers.numbers[sizeof lowers > sizeof(level_t) ? channel : 0];
    const level_t upper = uppers.numbers[sizeof uppers > sizeof(level_t) ? channel : 0];
    const bool is_sound = even_is_finite(lower) && even_is_finite(upper) && lower < upper;
    if (!is_sound && get_global_id(0) == 0)
        aw_fault_at(env, site, even_is_finite(upper) ? lower : upper);
    return even_rule(count, is_sound ? lower : 0, is_sound ? upper : 1);
}

#else

typedef struct bin_rule {
    uint count;
    ulong first_edge;
    level_t lower, upper;
} bin_rule;

AW_INLINE bin_rule bin_rule_of(const aw_env *env, uint count, uint channel, uint site)
{
    const ulong first = edges_length(env) > count + 1 ? (ulong)channel * (count + 1) : 0;
    for (ulong i = first + get_global_id(0); i < first + count; i += get_global_size(0)) {
        const level_t edge = edges_load(env, i), next = edges_load(env, i + 1);
        if (!(edge <= next))
            aw_fault_at(env, site, edge != edge ? edge : next);
    }
    return (bin_rule){count, first, edges_load(env, first), edges_load(env, first + count)};
}

AW_INLINE bin_span bin_guess(const aw_env *env, const bin_rule *rule, level_t sample)
{
    uint bin = 0;
    for (uint rest = rule->count; rest > 1; rest -= rest / 2)
        bin += sample >= edges_load(env, rule->first_edge + bin + rest / 2) ? rest / 2 : 0;
    return (bin_span){sample >= rule->lower && sample < rule->upper, bin, bin};
}

#endif

AW_INLINE uint bin_find(const aw_env *env, const bin_rule *rule, level_t sample)
{
    bin_span span = bin_guess(env, rule, sample);
    if (!span.is_inside)
        return BIN_OUTSIDE;
#if BINS_KIND == BINS_EVEN
    span.last = min(span.last, rule->count - 1);
    while (span.first < span.last) {
        const uint middle = span.last - (span.last - span.first) / 2;
        if (bin_is_reached(rule, sample, middle))
            span.first = middle;
        else
            span.last = middle - 1;
    }
#endif
    return span.first;
}
