/** @file
 * Moving items about, and visiting each.
 *
 * Most moves are aw_copy() or aw_transform() of a view:
 *
 *     fill       aw_copy(aw, aw_constant(aw_f32(1), n), x)
 *     sequence   aw_copy(aw, aw_counting(AW_I32, 0, n), x)
 *     tabulate   aw_transform(aw, aw_counting(AW_I64, 0, n), x, aw_expr("a * a"), NULL)
 *     gather     aw_copy(aw, aw_gather(x, indices), y)
 *     scatter    aw_copy(aw, x, aw_gather(y, indices))
 *     replace    aw_transform(aw, x, x, aw_expr("a < 0 ? 0 : a"), NULL)
 *     swap       aw_copy(aw, aw_zip(x, y), aw_zip(y, x))
 *     reverse    aw_copy(aw, aw_reverse(x), y)
 *     shuffle    aw_copy(aw, aw_shuffled(x, seed), y)
 */
#ifndef ANYWARP_MOVE_H
#define ANYWARP_MOVE_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** As aw_copy(), but `out` may overlap `in` in any way: all is read before anything is written.
 *
 * It reverses, shuffles, shifts or permutes in place. Where the two overlap it takes scratch for a
 * copy of `in`, except to reverse memory.
 */
AW_API aw_status aw_move(aw_context *context, aw_view in, aw_view out);

/** Runs `function` exactly once on each item, in no particular order and many at a time.
 *
 * The function returns nothing, and acts through aw_bind_writable(). Calls that may meet at one
 * address need OpenCL's atomics.
 *
 * Overlap: what the function writes may not overlap `in`. To change items, see aw_transform().
 */
AW_API aw_status aw_for_each(aw_context *context, aw_view in, aw_function function);

typedef struct aw_differences_options {
    uint64_t size;
    aw_function op; /**< Of an item (`a`) and the one before it (`b`). AW_MINUS by default. */
} aw_differences_options;

#define AW_DIFFERENCES(...) AW_OPTIONS(aw_differences_options, __VA_ARGS__)

/** `out[0] = in[0]`, and `out[i] = in[i] op in[i - 1]`, computed in the type of `out`.
 * To set each item against the one after it, reverse both views.
 *
 * Overlap: `out` may be exactly `in`.
 */
AW_API aw_status aw_differences(aw_context *context, aw_view in, aw_view out,
                                const aw_differences_options *options);

AW_END_DECLS

#endif
