/** @file
 * Keeping some items and dropping the rest.
 */
#ifndef ANYWARP_SELECT_H
#define ANYWARP_SELECT_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_select_options {
    uint64_t size;
    aw_view stencil; /**< As long as the input. The predicate sees its items instead. */
    aw_flag invert;  /**< Keep the items that fail the predicate. */
} aw_select_options;

#define AW_SELECT(...) AW_OPTIONS(aw_select_options, __VA_ARGS__)

/** Writes the items that satisfy `predicate` to `out`, in order, and their number to `count`.
 *
 * `count` is one integer wide enough for the input's capacity. The rest of `out` is untouched.
 * `out` may be shorter than `in`: if it turns out too short it gets what fits, `count` gets the
 * full number, and AW_ERROR_TRUNCATED surfaces.
 *
 * Overlap: `out` may be exactly `in` or the stencil, and `count` may be the input's length.
 */
AW_API aw_status aw_select(aw_context *context, aw_view in, aw_view out, aw_view count,
                           aw_function predicate, const aw_select_options *options);

AW_END_DECLS

#endif
