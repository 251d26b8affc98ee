/* Small integer helpers. */
#ifndef AWI_SUPPORT_NUMBERS_H
#define AWI_SUPPORT_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t awi_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t awi_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* `whole` - `used`, or 0 if that is negative. */
static inline uint64_t awi_what_is_left(uint64_t whole, uint64_t used)
{
    return whole - awi_min(whole, used);
}

static inline uint64_t awi_divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t awi_round_up(uint64_t value, uint64_t multiple)
{
    return awi_divide_up(value, multiple) * multiple;
}

static inline uint64_t awi_greatest_common_divisor(uint64_t a, uint64_t b)
{
    return b ? awi_greatest_common_divisor(b, a % b) : a;
}

static inline bool awi_is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* The bits needed to write `value`: 0 for 0. */
static inline uint32_t awi_bit_width(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

/* The largest power of two that is at most `value`; 1 for 0. */
static inline uint64_t awi_floor_power_of_two(uint64_t value)
{
    return UINT64_C(1) << awi_bit_width(value >> 1);
}

#endif
