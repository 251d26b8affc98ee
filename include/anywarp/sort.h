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

/** Scalar `keys` with their order reversed, to give each of several keys its own direction:
 * `.by = aw_zip(aw_descending(revenue), date)`. It is an aw_map() that negates floats and
 * complements the rest, so NaNs still come last, and it serves any call that orders keys. */
AW_API aw_view aw_descending(aw_view keys);

/** How a sort did its work, which may depend on the keys. The result does not. */
typedef enum aw_sort_method {
    AW_SORT_BY_MERGING,  /**< A merge sort. */
    AW_SORT_BY_TILES,    /**< One launch or two, for few keys. */
    AW_SORT_BY_DIGITS,   /**< A radix pass for each byte; on the single-pass path, that varies. */
    AW_SORT_BY_BUCKETS,  /**< Three moves, however wide the keys. */
    AW_SORT_BY_COUNTING, /**< One read and one write, for keys that take few values. */
    AW_SORT_BY_COPYING   /**< The keys were in order. */
} aw_sort_method;

typedef struct aw_sort_options {
    uint64_t size;
    aw_flag descending;
    aw_view values_in;  /**< Items of any type that travel with the keys. */
    aw_view values_out; /**< Where they end up. */
    /** Compare only this range of each key's radix bits, which are the key itself if unsigned,
     * with the sign bit flipped if signed, and with all bits flipped for a negative float.
     * It needs scalar keys, and no `less` of your own. */
    aw_bit_range bits;
    /** Your own order: whether its first key goes strictly before its second. If that is not a
     * strict weak order, as "a < b" is not among NaNs, the items come in no particular order, but
     * each still comes once, with its value and index. */
    aw_function less;
    /** The keys, one for each item of the input, if they are not the items themselves: an
     * aw_field() or aw_map() of the input, say, or an aw_zip() of several, the weightiest first.
     * See aw_descending(). */
    aw_view by;
    /** Gets the index in the input of each item of the output. Integers wide enough for any such
     * index. If these are all you need, make `out` an aw_discard(). */
    aw_view indices;
    /** One integer, which gets the aw_sort_method; of the last piece, if there are several. With
     * it, host views must fit on the device. */
    aw_view method;
} aw_sort_options;

#define AW_SORT(...) AW_OPTIONS(aw_sort_options, __VA_ARGS__)

/** Sorts `in` into `out`. Equal keys keep their order, descending too.
 *
 * Without `less`, -0 equals +0, NaNs come last in either direction, and vectors, zips and structs
 * compare member by member. Keys keep their bits.
 *
 * Scalar keys are sorted by their bits, as are keys of several scalars that fit in 32 bits, or in
 * 64 if they are given as `by`. A long sort looks at them on the device to choose its
 * aw_sort_method. Other keys, and any with `less`, take a merge sort.
 *
 * Under a scratch limit (see aw_limit_scratch()) scalar keys are sorted in up to 32 pieces that are
 * then merged, if the outputs are memory that is exactly, or apart from, the inputs.
 *
 * Overlap: all input is read before any output is written, so outputs may overlap inputs freely.
 * Repeatable: the same bits on every run.
 */
AW_API aw_status aw_sort(aw_context *context, aw_view in, aw_view out,
                         const aw_sort_options *options);

AW_END_DECLS

#endif
