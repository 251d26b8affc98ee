/** @file
 * The few greatest or smallest keys of many, and those of given ranks.
 */
#ifndef ANYWARP_TOP_H
#define ANYWARP_TOP_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_top_options {
    uint64_t size;
    aw_flag smallest; /**< Seek the smallest keys, not the greatest. */
    /** Whether its first key is smaller than its second, as for aw_sort(). AW_LESS by default. */
    aw_function less;
    aw_view values_in;  /**< Items of any type that travel with the keys. */
    aw_view values_out; /**< Where those of the keys found end up. */
    /** Gets each found key's index within its row. Integers wide enough for any such index. */
    aw_view indices;
    /** Makes a batch: the input is rows of this many keys, and each has its own result. Results
     * lie end to end. If the input's length is on the device, an incomplete last row is ignored;
     * otherwise it is refused. */
    uint64_t row_length;
    /** Finds the same items, but leaves each row's in any order, which may differ from run to run.
     * For a large `k` that saves a sort. */
    aw_flag unordered;
    /** Makes a batch of segments as in segments.h, in place of rows; they may overlap. Segment s
     * has the results from s * `k` on, and if it has fewer than `k` keys, leaves the rest of those
     * untouched. One work-group searches each. A bad one is taken as empty. */
    aw_view offsets, ends;
} aw_top_options;

#define AW_TOP(...) AW_OPTIONS(aw_top_options, __VA_ARGS__)

/** Writes the `k` greatest keys of `in` to `out`, greatest first; all, if there are fewer.
 *
 * The result is the start of what aw_sort() gives in the same direction: among equal keys the
 * first index wins, and NaNs are taken last. If `k` is a small part of the input, it costs about
 * one read of the keys. Whatever `less` does, no item of `in` is found twice.
 *
 * Short rows take one launch, and long ones at most three. Unless `unordered`, a `k` of more than
 * one work-group can sort, about a thousand, adds the launches of a sort.
 *
 * Overlap: none. Repeatable: the same bits on every run, unless `unordered`.
 */
AW_API aw_status aw_top(aw_context *context, aw_view in, aw_view out, uint64_t k,
                        const aw_top_options *options);

typedef struct aw_nth_options {
    uint64_t size;
    aw_flag descending; /**< Rank 0 is the greatest key. */
    aw_function less;   /**< As for aw_sort(). AW_LESS by default. */
    /** Gets each found key's index within its segment. Integers wide enough for any such index, and
     * with `fallback`, for the input's capacity. */
    aw_view indices;
    /** Segments as in segments.h; they may overlap. Each has a result for every rank, and those lie
     * end to end. A bad one is taken as empty. */
    aw_view offsets, ends;
    /** One item: the result where there are too few keys for a rank, or none for a quantile. Its
     * index is the number of keys. */
    aw_view fallback;
} aw_nth_options;

#define AW_NTH(...) AW_OPTIONS(aw_nth_options, __VA_ARGS__)

/** `out[j]` is the key that aw_sort() would put at `ranks[j]`, bit for bit: equal keys are ranked
 * by index, and NaNs come last. Ranks may be in any order.
 *
 * Integers are ranks from 0. A float q from 0 to 1 is a quantile: of n keys, the rank nearest to
 * q * (n - 1), or the lower of two. So `aw_f32(0.5)` gives the median, whatever n is.
 *
 * A negative rank, or any other float, leaves its result untouched and surfaces as AW_ERROR_DATA.
 * Without `fallback`, so does a rank of n or more, and any quantile of no keys.
 *
 * Each rank of a long input costs little more than one read of it, and scratch for an eighth to a
 * fifth of its keys, with their indices. Up to some thousand keys are read once for all ranks.
 * Where a sort is faster, the call takes one: for more than eight ranks of longer inputs or
 * segments, unless there are `ends`; for scalars too few to keep the device busy; and, if there is
 * room for a copy, for many even rows of scalars that are each a few dozen to some thousand long.
 *
 * Overlap: none. Repeatable, if `less` is an order; whatever it does, a result is one of its keys.
 */
AW_API aw_status aw_nth(aw_context *context, aw_view in, aw_view ranks, aw_view out,
                        const aw_nth_options *options);

AW_END_DECLS

#endif
