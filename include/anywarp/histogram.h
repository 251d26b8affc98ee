/** @file
 * Counting items, or summing their weights, by bin.
 */
#ifndef ANYWARP_HISTOGRAM_H
#define ANYWARP_HISTOGRAM_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** The most bins in one call, over all channels. */
#define AW_MAX_BINS 0x7fffffff

typedef struct aw_histogram_options {
    uint64_t size;
    /** Even bins over [`lower`, `upper`). Each is one item: a number, or a vector with a number for
     * each channel. No rounding moves a sample across the edge of a bin. */
    aw_view lower, upper;
    /** Or any bins: bin k is [`edges[k]`, `edges[k + 1]`), and edges never fall. Channels share one
     * list, or have a list each, end to end. */
    aw_view edges;
    aw_view weights;   /**< A number for each item; whole, for integer bins. 1 by default. */
    uint64_t channels; /**< Use only this many of an item's channels, such as RGB of RGBA. */
    aw_flag add;       /**< Add to what `bins` holds. */
    aw_flag atomic;    /**< Sum floats in any order: faster, but rounding varies by run. */
} aw_histogram_options;

#define AW_HISTOGRAM(...) AW_OPTIONS(aw_histogram_options, __VA_ARGS__)

/** `bins[k]` is the number of samples of `in` that fall in bin k, or the sum of their weights.
 *
 * With neither bounds nor edges, bin k is [k, k + 1): a sample is its bin's number. Samples that
 * are in no bin, NaNs among them, are left out. Samples, bounds and edges may have any mix of
 * types. An integer is rounded only if it meets a float, and is beyond 2^53, or 2^24 on a device
 * without f64.
 *
 * An item that is a vector, zip or struct has a channel for each of its numbers, up to
 * AW_MAX_INPUTS. `bins` then holds one histogram after another, all of one length.
 *
 * Integer bins must be wide enough to count every item. AW_ERROR_DATA surfaces for a bin that
 * cannot hold its sum of weights, or with `add` its new count; for bounds that are not finite and
 * rising; and for edges that fall. Integer bounds must both fit in i64, or both in u64.
 *
 * Overlap: none. Repeatable unless `atomic`, and in any order of the items: float weights are
 * summed in fixed point, in steps of at most `n / 2^60` of the largest weight in their bin, or for
 * f64 the square of that. Up to 2^33 items, the steps are also so fine that all of a bin's
 * roundings come to under 0.025% of that weight. This reads the input twice.
 */
AW_API aw_status aw_histogram(aw_context *context, aw_view in, aw_view bins,
                              const aw_histogram_options *options);

AW_END_DECLS

#endif
