/** @file
 * Prefix sums, for any associative operator.
 */
#ifndef ANYWARP_SCAN_H
#define ANYWARP_SCAN_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_scan_options {
    uint64_t size;
    aw_function op;    /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;      /**< One item, applied once on the left. */
    aw_flag exclusive; /**< Leave `in[i]` out of `out[i]`. Your own operator then needs `init`. */
    aw_flag reproducible; /**< Each output has the bits that a reproducible aw_reduce() gives. */
    /** One item, which gets the sum of `init` and all the items, even if the scan is exclusive. It
     * is computed as the outputs are. If `in` may be empty, your own operator needs `init`. */
    aw_view total;
} aw_scan_options;

#define AW_SCAN(...) AW_OPTIONS(aw_scan_options, __VA_ARGS__)

/** `out[i] = in[0] op ... op in[i]`, computed in the type of `out`. Floats and `init` are treated
 * as by aw_reduce().
 *
 * Outputs group their additions differently. So a float scan of items that are not negative can
 * fall from one output to the next, by rounding. If it must not, scan it again with AW_MAX.
 *
 * Overlap: `out` may be exactly `in`, and `total` may be `init` or the input's length.
 * Repeatable: the same bits on every run.
 */
AW_API aw_status aw_scan(aw_context *context, aw_view in, aw_view out,
                         const aw_scan_options *options);

AW_END_DECLS

#endif
