/** @file
 * Stable sorting.
 */
#ifndef ANYWARP_SORT_H
#define ANYWARP_SORT_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** A range of bits; make it with aw_bits(). Zeroed, it means all bits. */
typedef struct aw_bit_range {
    uint32_t begin, end;
    aw_flag given;
} aw_bit_range;

/** Bits `begin` to `end` - 1, where bit 0 is the least significant. It may be empty. */
AW_API aw_bit_range aw_bits(uint32_t begin, uint32_t end);

typedef struct aw_sort_options {
    uint64_t size;
    aw_flag descending;
    aw_view values_in;  /**< Items of any type that travel with the keys. */
    aw_view values_out; /**< Where they end up. */
    /** Compare only these bits of each key's rank: the key itself if unsigned, with the sign bit
     * flipped if signed, and with all bits flipped for a negative float. */
    aw_bit_range bits;
} aw_sort_options;

#define AW_SORT(...) AW_OPTIONS(aw_sort_options, __VA_ARGS__)

/** Sorts `in` into `out`. Equal keys keep their order, descending too.
 *
 * -0 equals +0, and NaNs come last in either direction. Keys keep their bits.
 *
 * Overlap: all input is read before any output is written, so outputs may overlap inputs freely.
 */
AW_API aw_status aw_sort(aw_context *context, aw_view in, aw_view out,
                         const aw_sort_options *options);

AW_END_DECLS

#endif
