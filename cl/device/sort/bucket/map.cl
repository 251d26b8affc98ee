/* Maps a key's radix bits to a position, in order: a bucket in the high word, and a fraction of it
 * in the low word. sample.cl chooses the map so that buckets get about equally many keys.
 *
 * The range of the keys is cut into equal parts, and keys outside it go to the ends. If the keys
 * are spread evenly, the parts are the buckets. Otherwise they are BUCKET_CELLS cells, and a table
 * gives each cell as many equal buckets as it needs. */
#pragma once

#include <anywarp/device/sort/radix/bits.cl>

#define BUCKET_CELLS (4 * BUCKET_FANOUT)

typedef struct bucket_map {
    radix_bits mask; /* The bits that the sort compares. */
    radix_bits least_magnitude;
    uint low_least, low_span; /* These three are for bucket_squeeze(), unless the map is even. */
    radix_bits lowest, span;
    uint lift;  /* Shifts the span up to the top bit. */
    uint scale; /* Parts for each 2^32 of the lifted span's top word. */
    uint is_even;
    radix_bits common; /* Unless the map is even, this key has a bucket of its own. */
} bucket_map;

/* A cell's first bucket in the high half, and its number of buckets in the low. */
typedef uint bucket_cell;

/* Kernels keep this in local memory. */
typedef struct bucket_chart {
    bucket_map map;
    bucket_cell cells[BUCKET_CELLS];
} bucket_chart;

AW_INLINE radix_bits bucket_bits_of(bucket_map map, keys_t key)
{
    return BUCKET_IS_STABLE ? radix_bits_of(key) & map.mask : radix_bits_of(key);
}

/* Closes the gaps that would leave most of a 64-bit range empty. Floats leave out the magnitudes
 * near zero. Integers that are pairs of words leave out what the low word never holds. */
AW_INLINE radix_bits bucket_squeeze(bucket_map map, radix_bits bits)
{
    if (RADIX_KEY_BITS < 64 || map.is_even)
        return bits;
    if (RADIX_FRACTION_BITS)
        return bits >= RADIX_SIGN ? max(bits - map.least_magnitude, RADIX_SIGN)
                                  : min(bits + map.least_magnitude, RADIX_SIGN - 1);
    const uint high = (ulong)bits >> 32;
    const uint low = min(max((uint)bits, map.low_least) - map.low_least, map.low_span);
    return (ulong)high * map.low_span + high + low;
}

AW_INLINE uint bucket_top_word(radix_bits lifted)
{
    return (uint)((ulong)lifted >> (8 * sizeof(radix_bits) - 32));
}

/* Cuts the squeezed bits from `lowest` to `highest` into `parts`. */
AW_INLINE bucket_map bucket_with_range(bucket_map map, radix_bits lowest, radix_bits highest,
                                       uint parts)
{
    map.lowest = lowest;
    map.span = highest - lowest;
    map.lift = clz(map.span | 1);
    map.scale = upsample(parts, 0U) / (bucket_top_word((map.span | 1) << map.lift) + 1UL);
    return map;
}

/* The part in the high word, and a fraction of it in the low word. */
AW_INLINE ulong bucket_part(bucket_map map, radix_bits bits)
{
    const radix_bits offset = max(bucket_squeeze(map, bits), map.lowest) - map.lowest;
    return (ulong)bucket_top_word(min(offset, map.span) << map.lift) * map.scale;
}

AW_INLINE ulong bucket_position(bucket_map map, local const bucket_cell *cells, radix_bits bits)
{
    const ulong part = bucket_part(map, bits);
    if (map.is_even)
        return part;
    const bucket_cell cell = cells[part >> 32];
    const uint first = (cell >> 16) + (bits >= map.common) + (bits > map.common);
    return upsample(first, 0U) + (ulong)(uint)part * (cell & 0xffff);
}

AW_INLINE uint bucket_of(bucket_map map, local const bucket_cell *cells, keys_t key)
{
    return bucket_position(map, cells, bucket_bits_of(map, key)) >> 32;
}

/* Runs `statement`, compiled once for each kind of map. */
#if AW_IS_CPU
#define BUCKET_SPECIALISE(map, statement) statement
#else
#define BUCKET_SPECIALISE(map, statement) \
    if ((map).is_even) {                  \
        (map).is_even = true;             \
        statement;                        \
    } else {                              \
        (map).is_even = false;            \
        statement;                        \
    }
#endif
