/* Signed 128-bit integers, as a ulong2 with the low word first. */
#pragma once

/* From an integer of any type. */
#define I128_FROM(integer) ((ulong2)((ulong)(integer), (integer) < 0 ? ULONG_MAX : 0UL))

AW_INLINE ulong2 i128_add(ulong2 a, ulong2 b)
{
    const ulong low = a.x + b.x;
    return (ulong2)(low, a.y + b.y + (low < a.x));
}

/* `lowest` is at most zero. */
AW_INLINE bool i128_is_within(ulong2 number, long lowest, ulong highest)
{
    return number.y == 0 ? number.x <= highest
                         : number.y == ULONG_MAX && lowest < 0 && number.x >= (ulong)lowest;
}
