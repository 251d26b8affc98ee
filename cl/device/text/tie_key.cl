/* The keys by which ties.cl sorts: an item's group, then what breaks ties within the group, and
 * last one bit. If that bit is clear, items with equal keys are equal for good. */
#pragma once

#include <anywarp/device/engine/each.cl>

#define TIE_GOES_ON 1

/* The key for the next `window` bytes, up to 7, of a string that goes on to `end`. They are padded
 * with zeros, so their number comes after them, in three bits. */
AW_INLINE ulong tie_key_of_bytes(uint group, global const uchar *text, uint at, uint end,
                                 uint window)
{
    const uint rest = end - at;
    ulong key = group;
    AW_EACH(k, 7)
        if (k < window)
            key = key << 8 | (k < rest ? text[at + k] : 0);
    return key << 4 | min(rest, window) << 1 | (rest > window ? TIE_GOES_ON : 0);
}
