/** @file
 * The few greatest or smallest keys of many.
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

AW_END_DECLS

#endif
