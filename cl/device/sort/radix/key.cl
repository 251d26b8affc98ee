/* The digits of a key's radix bits. Needs what bits.cl does. */
#pragma once

#include "bits.cl"

/* The radix bits that one pass sorts by. */
typedef struct radix_field {
    uint shift, mask;
} radix_field;

AW_INLINE radix_field radix_field_of(uint pass, uint begin_bit, uint end_bit)
{
    const uint shift = begin_bit + pass * RADIX_DIGIT_BITS;
    return (radix_field){shift, (1U << min(end_bit - shift, (uint)RADIX_DIGIT_BITS)) - 1};
}

AW_INLINE uint radix_pass_count(RADIX_BIT_PARAMETERS)
{
    return AW_DIVIDE_UP(end_bit - begin_bit, RADIX_DIGIT_BITS);
}

AW_INLINE uint radix_digit_of(radix_bits bits, radix_field field)
{
    return (uint)(bits >> field.shift) & field.mask;
}

AW_INLINE uint radix_digit(keys_t key, radix_field field)
{
    return radix_digit_of(radix_bits_of(key), field);
}
