/* The 64-bit keys that ties.cl sorts by. From the top: the item's group, the bits that break ties
 * within the group, and TIE_HAS_MORE. If that last bit is clear, items with equal keys are equal,
 * and need no further rounds. */
#pragma once

#include <anywarp/device/engine/each.cl>

#define TIE_HAS_MORE 1

/* The key for the `window` bytes from `at`, at most 7, of a string that ends at `end`. Missing
 * bytes are zeros, so a 3-bit count of the real ones follows, which sorts a prefix before a longer
 * string. */
AW_INLINE ulong tie_key_of_bytes(uint group, global const uchar *text, uint at, uint end,
                                 uint window)
{
    const uint rest = end - at;
    ulong key = group;
    AW_EACH(k, 7)
        if (k < window)
            key = key << 8 | (k < rest ? text[at + k] : 0);
    return key << 4 | min(rest, window) << 1 | (rest > window ? TIE_HAS_MORE : 0);
}
