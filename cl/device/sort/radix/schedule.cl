/* Which digits get a pass: those on which the keys do not all agree. A set of digits has a bit for
 * each. */
#pragma once

#include "key.cl"

/* `digits`, with enough others to make `least`; and if `keeps_parity`, to leave out an even number,
 * so that passes which alternate between two buffers start and end where the host expects. */
AW_INLINE uint radix_digits_to_sort(uint digits, uint least, bool keeps_parity,
                                    RADIX_BIT_PARAMETERS)
{
    const uint all = radix_pass_count(begin_bit, end_bit);
    while (popcount(digits) < min(least, all) || (keeps_parity && (all - popcount(digits)) % 2))
        digits |= digits + 1; /* Adds the lowest that is left. */
    return digits;
}

AW_INLINE uint radix_digit_of_pass(uint digits, uint pass)
{
    for (uint done = 0; done < pass; done++)
        digits &= digits - 1;
    return 31 - clz(digits & -digits);
}
