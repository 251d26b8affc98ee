/** @file
 * Applying a function to each item.
 */
#ifndef ANYWARP_TRANSFORM_H
#define ANYWARP_TRANSFORM_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_transform_options {
    uint64_t size;
    aw_view where; /**< As long as the input. Where it is zero, nothing is evaluated or written. */
} aw_transform_options;

#define AW_TRANSFORM(...) AW_OPTIONS(aw_transform_options, __VA_ARGS__)

/** `out[i] = function(in[i])`. For several inputs, zip them, or aw_copy() an aw_map().
 *
 * Overlap: `out` may be exactly `in`.
 */
AW_API aw_status aw_transform(aw_context *context, aw_view in, aw_view out, aw_function function,
                              const aw_transform_options *options);

AW_END_DECLS

#endif
