/** @file
 * Work on many runs of items at once.
 *
 * Segment k of an input is its items from `offsets[k]` up to `offsets[k + 1]`, so m segments have
 * m + 1 offsets, of any integer type. Items before the first offset or from the last on are neither
 * read nor written. Work is shared evenly whatever the mix of empty, tiny and huge segments.
 *
 * With the option `ends`, segment k goes from `offsets[k]` up to `ends[k]`, so there are m of each.
 * Such segments may be in any order and leave gaps, whose items are neither read nor written.
 *
 * A segment that ends before it begins, or lies outside the input, touches nothing outside the
 * views, and surfaces as AW_ERROR_DATA.
 */
#ifndef ANYWARP_SEGMENTS_H
#define ANYWARP_SEGMENTS_H

#include <anywarp/sort.h>

AW_BEGIN_DECLS

/** The offsets of `count` segments of `length` items each, such as a matrix's rows. They are
 * computed, and take no memory. They are also the fastest, as the work is laid out on the host,
 * unless the input's length is on the device. */
AW_API aw_view aw_even_offsets(uint64_t count, uint64_t length);

/** The offsets of the first `count` segments, which are one item more. `count` is as for aw_take(),
 * such as that of the aw_unique() that wrote `offsets`. */
AW_API aw_view aw_take_offsets(aw_view offsets, aw_view count);

typedef struct aw_segmented_reduce_options {
    uint64_t size;
    aw_function op; /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;   /**< One item, applied on the left of each segment. Your own `op` needs it. */
    aw_view ends;   /**< Segments may then overlap too. Each is summed by at most one work-group. */
    /** For AW_MIN or AW_MAX of scalars, with no `init`: gets the index within each segment of the
     * first item that is its result, or 0 if it is empty. Integers wide enough for any index of the
     * input. If these are all you need, make `out` an aw_discard(). */
    aw_view indices;
} aw_segmented_reduce_options;

#define AW_SEGMENTED_REDUCE(...) AW_OPTIONS(aw_segmented_reduce_options, __VA_ARGS__)

/** `out[k]` is the aw_reduce() of segment k: for an empty one, `init` or the identity.
 *
 * Overlap: none. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_segmented_reduce(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                                     const aw_segmented_reduce_options *options);

typedef struct aw_segmented_scan_options {
    uint64_t size;
    aw_function op;    /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;      /**< One item, applied on the left of each segment. */
    aw_flag exclusive; /**< Leave `in[i]` out of `out[i]`. Your own operator then needs `init`. */
    aw_view ends;      /**< Items in more than one segment get unspecified results. */
} aw_segmented_scan_options;

#define AW_SEGMENTED_SCAN(...) AW_OPTIONS(aw_segmented_scan_options, __VA_ARGS__)

/** Each segment of `out` is the aw_scan() of that segment of `in`.
 *
 * Overlap: `out` may be exactly `in`. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_segmented_scan(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                                   const aw_segmented_scan_options *options);

/** All but `ends` are as in aw_sort_options; so `indices` count from the start of the input. */
typedef struct aw_segmented_sort_options {
    uint64_t size;
    aw_flag descending;
    aw_view values_in, values_out;
    aw_bit_range bits;
    aw_function less;
    aw_view by;
    aw_view indices;
    /** Segments must not overlap. To check that, a sort in place first sorts their begins. */
    aw_view ends;
} aw_segmented_sort_options;

#define AW_SEGMENTED_SORT(...) AW_OPTIONS(aw_segmented_sort_options, __VA_ARGS__)

/** Each segment of `out` is that segment of `in`, in the stable order of aw_sort(). If segments are
 * bad or overlap, a sort in place surfaces AW_ERROR_DATA and loses nothing: it leaves the same
 * items, each with its value, in some order.
 *
 * Keys that are not scalars, and any with `less`, take a merge sort of all the segments' items,
 * which compares keys of different segments too.
 *
 * Overlap: each output may be exactly one of the inputs.
 */
AW_API aw_status aw_segmented_sort(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                                   const aw_segmented_sort_options *options);

typedef struct aw_run_length_decode_options {
    uint64_t size;
    aw_view ranks; /**< An integer output: each item's place in its run, from 0. */
    /** Makes each item of `out` from its run's item `a`, and its place in the run, `b`. That is a
     * u32, or a u64 if `out` has room for 2^32 items or more. */
    aw_function op;
} aw_run_length_decode_options;

#define AW_RUN_LENGTH_DECODE(...) AW_OPTIONS(aw_run_length_decode_options, __VA_ARGS__)

/** Writes `in[0]` to `out` `lengths[0]` times, then `in[1]` `lengths[1]` times, and so on, and the
 * sum of the lengths to the one-item `count`.
 *
 * If `out` is too short it gets what fits, and AW_ERROR_TRUNCATED surfaces. A negative length, or a
 * sum that `count` cannot hold, surfaces as AW_ERROR_DATA.
 *
 * Overlap: none.
 */
AW_API aw_status aw_run_length_decode(aw_context *context, aw_view in, aw_view lengths, aw_view out,
                                      aw_view count, const aw_run_length_decode_options *options);

typedef struct aw_batched_copy_options {
    uint64_t size;
    aw_view out_starts; /**< Where in `out` each piece goes. By default they go end to end. */
} aw_batched_copy_options;

#define AW_BATCHED_COPY(...) AW_OPTIONS(aw_batched_copy_options, __VA_ARGS__)

/** For each k, copies the `lengths[k]` items of `in` from `starts[k]` to `out`, converting as
 * aw_copy() does. Other items of `out` are untouched.
 *
 * A piece that is not within its view, or a negative length, surfaces as AW_ERROR_DATA, and more
 * items in all than `out` has as AW_ERROR_TRUNCATED.
 *
 * Overlap: none between the views. Pieces may overlap in `in`; where they do in `out`, any one
 * wins.
 */
AW_API aw_status aw_batched_copy(aw_context *context, aw_view in, aw_view starts, aw_view lengths,
                                 aw_view out, const aw_batched_copy_options *options);

AW_END_DECLS

#endif
