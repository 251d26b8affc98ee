/* Maps keys to buckets, in order. cells.cl chooses the map so that buckets get about equally many.
 *
 * The range of the keys is cut into at most BUCKET_CELLS equal cells, and keys outside it go to the
 * ends. A table shares out 2^16 positions among the cells, by how many keys each has. A bucket is
 * an equal stretch of positions. */
#pragma once

#include <anywarp/device/sort/radix/bits.cl>

#define BUCKET_CELLS (4 * BUCKET_FANOUT)
#define BUCKET_HAS_TIES (!BUCKET_IS_STABLE && RADIX_FRACTION_BITS)

typedef struct bucket_map {
    radix_bits mask;               /* The bits that the sort compares. */
    uint low_least, low_span;      /* The range of the low words of 64-bit integers. */
    radix_bits gap_end, gap_width; /* The floats near zero, which the range leaves out. */
    radix_bits lowest, span;       /* The range, with such gaps closed. */
    uint lift;                     /* Shifts the span up to the top bit. */
    uint bucket_count;
    uint shift; /* From a position, times 2^16, to its bucket. */
    uint has_common;
    radix_bits common; /* If so, this key has a bucket of its own, which cuts another in two. */
} bucket_map;

/* A line through the cell's positions: its slope in the low half, and its intercept in the high. */
typedef uint bucket_cell;

/* Where ties.cl looks after zeros and NaNs, a float's quick bits will do. It fills their word. */
AW_INLINE radix_bits bucket_bits_of(bucket_map map, keys_t key)
{
    return BUCKET_HAS_TIES    ? radix_quick_bits(key)
           : BUCKET_IS_STABLE ? radix_bits_of(key) & map.mask
                              : radix_bits_of(key);
}

/* The inverse, unless BUCKET_IS_STABLE. */
AW_INLINE keys_t bucket_key_of(radix_bits bits)
{
    return RADIX_FRACTION_BITS ? radix_quick_key(bits) : radix_key_of(bits, 0);
}

/* Closes the gaps that would leave most of a range empty. Floats leave out the magnitudes near
 * zero. Integers that are pairs of words leave out what the low word never holds. */
AW_INLINE radix_bits bucket_close_gaps(bucket_map map, radix_bits bits)
{
    if (RADIX_FRACTION_BITS)
        return min(bits, max(bits, map.gap_end) - map.gap_width);
    if (RADIX_KEY_BITS < 64)
        return bits;
    const uint low = min(max((uint)bits, map.low_least) - map.low_least, map.low_span);
    return ((ulong)bits >> 32) * map.low_span + low;
}

/* The top word of `offset` << `lift`. */
AW_INLINE uint bucket_lifted(radix_bits offset, uint lift)
{
    return (uint)((ulong)(offset << lift) >> (8 * sizeof(radix_bits) - 32));
}

/* The cell in the high half, and a fraction of it in the low. */
AW_INLINE uint bucket_cell_of(bucket_map map, radix_bits bits)
{
    const radix_bits closed = bucket_close_gaps(map, bits), offset = closed - map.lowest;
    uint place;
    if (RADIX_KEY_BITS <= 32)
        place = bucket_lifted(min(max(closed, map.lowest) - map.lowest, map.span), map.lift);
    else /* The same clamp. Choosing among words takes half the instructions. */
        place = offset <= map.span    ? bucket_lifted(offset, map.lift)
                : closed < map.lowest ? 0
                                      : bucket_lifted(map.span, map.lift);
    return place / (0x10000 / BUCKET_CELLS);
}

/* Times 2^16. */
AW_INLINE uint bucket_position(bucket_map map, local const bucket_cell *cells, radix_bits bits)
{
    const uint place = bucket_cell_of(map, bits);
    const bucket_cell cell = cells[place >> 16];
    return place * (cell & 0xffff) + cell;
}

/* Finds the buckets of `count` keys, a constant, and drops their `low_bits`. */
AW_INLINE void bucket_find(bucket_map map, local const bucket_cell *cells, const keys_t *keys,
                           uint count, uint low_bits, uint *buckets)
{
    AW_EACH(k, count)
        buckets[k] = bucket_position(map, cells, bucket_bits_of(map, keys[k]));
    if (map.has_common)
        AW_EACH(k, count) {
            const radix_bits bits = bucket_bits_of(map, keys[k]);
            buckets[k] += (uint)((bits >= map.common) + (bits > map.common)) << map.shift;
        }
    AW_EACH(k, count)
        buckets[k] >>= map.shift + low_bits;
}

AW_INLINE uint bucket_of(bucket_map map, local const bucket_cell *cells, keys_t key)
{
    uint bucket;
    bucket_find(map, cells, &key, 1, 0, &bucket);
    return bucket;
}
