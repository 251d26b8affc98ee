/** @file
 * Combining all items into one.
 */
#ifndef ANYWARP_REDUCE_H
#define ANYWARP_REDUCE_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_reduce_options {
    uint64_t size;
    aw_function op; /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;   /**< One item, applied once on the left. */
} aw_reduce_options;

#define AW_REDUCE(...) AW_OPTIONS(aw_reduce_options, __VA_ARGS__)

/** `out[0] = in[0] op in[1] op ...`, computed in the type of `out`.
 *
 * An empty input gives `init`, or a built-in operator's identity. With your own operator, `init`
 * is required if the input is empty or has its length on the device.
 *
 * Overlap: `out` may be `init`. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_reduce(aw_context *context, aw_view in, aw_view out,
                           const aw_reduce_options *options);

AW_END_DECLS

#endif
