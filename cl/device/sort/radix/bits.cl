/* A key's radix bits: an unsigned number that rises in the order sought.
 * Needs the slot `keys`, the type `radix_bits`, and RADIX_DESCENDS, RADIX_IS_SIGNED and
 * RADIX_FRACTION_BITS, which is 0 for integers. */
#pragma once

#include <anywarp/device/engine/tile.cl>

#define RADIX_DIGIT_BITS 8
#define RADIX_DIGITS (1 << RADIX_DIGIT_BITS)

#define RADIX_KEY_BITS (8 * (uint)sizeof(keys_t))
#define RADIX_SIGN ((radix_bits)1 << (RADIX_KEY_BITS - 1))
#define RADIX_HIGHEST_BITS (RADIX_SIGN | (RADIX_SIGN - 1))
#define RADIX_INFINITY (RADIX_SIGN - ((radix_bits)1 << RADIX_FRACTION_BITS))

AW_INLINE radix_bits radix_raw_bits(keys_t key)
{
    union {
        radix_bits bits;
        keys_t key;
    } both = {0};
    both.key = key;
    return both.bits;
}

AW_INLINE radix_bits radix_bits_of(keys_t key)
{
    const radix_bits bits = radix_raw_bits(key), reversal = RADIX_DESCENDS ? RADIX_HIGHEST_BITS : 0;
    if (!RADIX_FRACTION_BITS)
        return bits ^ (RADIX_IS_SIGNED ? RADIX_SIGN : 0) ^ reversal;
    /* -0 is not above the sign bit, so it ties with +0. */
    const radix_bits rising = bits > RADIX_SIGN ? bits ^ RADIX_HIGHEST_BITS : bits | RADIX_SIGN;
    return (bits & ~RADIX_SIGN) > RADIX_INFINITY ? RADIX_HIGHEST_BITS : rising ^ reversal;
}

/* A float also has quick bits, at the top of the word. They are in the same order as its radix
 * bits, except that the zeros, and the NaNs, only lie side by side; so they can be undone.
 * Subtracting the number of NaNs of one sign wraps those round from the bottom to the top. */
#define RADIX_WORD_BITS (8 * (uint)sizeof(radix_bits))
#define RADIX_QUICK_LIFT (RADIX_WORD_BITS - RADIX_KEY_BITS)
#define RADIX_QUICK_NANS ((((radix_bits)1 << RADIX_FRACTION_BITS) - 1) << RADIX_QUICK_LIFT)

AW_INLINE radix_bits radix_quick_bits(keys_t key)
{
    const radix_bits raw = radix_raw_bits(key) << RADIX_QUICK_LIFT;
    const radix_bits rising =
        raw ^ (-(raw >> (RADIX_WORD_BITS - 1)) | RADIX_SIGN << RADIX_QUICK_LIFT);
    return (RADIX_DESCENDS ? ~rising : rising) - RADIX_QUICK_NANS;
}

AW_INLINE keys_t radix_quick_key(radix_bits quick)
{
    const radix_bits rising =
        RADIX_DESCENDS ? ~(quick + RADIX_QUICK_NANS) : quick + RADIX_QUICK_NANS;
    const radix_bits flips = ((rising >> (RADIX_WORD_BITS - 1)) - 1) | RADIX_SIGN
                                                                           << RADIX_QUICK_LIFT;
    const union {
        radix_bits raw;
        keys_t key;
    } both = {(rising ^ flips) >> RADIX_QUICK_LIFT};
    return both.key;
}

/* The least radix bits of `count` keys, a constant. */
AW_INLINE radix_bits radix_least_bits(const keys_t *keys, uint count)
{
    const bool is_quick = RADIX_FRACTION_BITS && count > 1;
    radix_bits least = ~(radix_bits)0;
    AW_EACH(k, count)
        least = min(least, is_quick ? radix_quick_bits(keys[k]) : radix_bits_of(keys[k]));
    return is_quick ? radix_bits_of(radix_quick_key(least)) : least;
}

/* The parameters that every kernel of a stable sort takes. */
#define RADIX_BIT_PARAMETERS uint begin_bit, uint end_bit

AW_INLINE radix_bits radix_sorted_mask(RADIX_BIT_PARAMETERS)
{
    const radix_bits all = RADIX_HIGHEST_BITS;
    return all << begin_bit & all >> (RADIX_KEY_BITS - end_bit);
}

/* A key's radix bits with those that the sort ignores cleared, for sorts that compare keys. */
AW_INLINE radix_bits radix_sorted_bits(keys_t key, RADIX_BIT_PARAMETERS)
{
    return radix_bits_of(key) & radix_sorted_mask(begin_bit, end_bit);
}

/* The key that has these radix bits. For a float that is +0 for either zero, and for any NaN the
 * one that is stored as `nan`. */
AW_INLINE keys_t radix_key_of(radix_bits bits, radix_bits nan)
{
    const radix_bits rising = bits ^ (RADIX_DESCENDS ? RADIX_HIGHEST_BITS : 0);
    union {
        radix_bits bits;
        keys_t key;
    } both = {rising ^ (RADIX_IS_SIGNED ? RADIX_SIGN : 0)};
    if (RADIX_FRACTION_BITS)
        both.bits = bits == RADIX_HIGHEST_BITS
                        ? nan
                        : rising ^ (rising & RADIX_SIGN ? RADIX_SIGN : RADIX_HIGHEST_BITS);
    return both.key;
}
