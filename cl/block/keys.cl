/* Unsigned keys for AW_KEY that rise as aw_sort() orders numbers: -0 ties with +0, and NaNs come
 * last. The complement of a key gives the reverse order. */
#pragma once

#include <anywarp/port/port.cl>

AW_INLINE uint aw_key_of_int(int number)
{
    return as_uint(number) ^ as_uint(INT_MIN);
}

AW_INLINE ulong aw_key_of_long(long number)
{
    return as_ulong(number) ^ as_ulong(LONG_MIN);
}

AW_INLINE uint aw_key_of_float(float number)
{
    const uint bits = as_uint(number), sign = as_uint(INT_MIN);
    return isnan(number) ? UINT_MAX : bits > sign ? ~bits : bits | sign;
}

#if AW_HAS_F64
AW_INLINE ulong aw_key_of_double(double number)
{
    const ulong bits = as_ulong(number), sign = as_ulong(LONG_MIN);
    return isnan(number) ? ULONG_MAX : bits > sign ? ~bits : bits | sign;
}
#endif
