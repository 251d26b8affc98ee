/** @file
 * Group-by: combining the values of each group, wherever they lie in the input.
 *
 * For several aggregates at once, make the values and their output zips. A built-in operator works
 * member by member, and your own can treat each member differently:
 *
 *     aw_group_by(aw, aw_zip(shop, day), aw_zip(price, price, aw_constant(aw_u32(1), n)),
 *                 aw_zip(shops, days), aw_zip(takings, dearest, sales), count,
 *                 AW_GROUP_BY(.op = aw_body("a.s0 += b.s0; a.s1 = max(a.s1, b.s1);"
 *                                           "a.s2 += b.s2; return a;")));
 *
 * Values are combined as by aw_reduce(), in the type of their output, but not in input order. Up to
 * a thousand groups or so take one read of the input, and little scratch. More take a sort.
 *
 * Overlap: none. Repeatable: the same bits on every run.
 */
#ifndef ANYWARP_GROUP_H
#define ANYWARP_GROUP_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** The most groups of aw_reduce_by_group(). */
#define AW_MAX_GROUPS 0x7fffffff

typedef struct aw_reduce_by_group_options {
    uint64_t size;
    aw_function op; /**< Associative and commutative. AW_PLUS by default. */
    aw_view init;   /**< One item, applied once to each group. Your own operator needs it. */
    aw_view where;  /**< As long as the input. Items for which it is zero are left out. */
} aw_reduce_by_group_options;

#define AW_REDUCE_BY_GROUP(...) AW_OPTIONS(aw_reduce_by_group_options, __VA_ARGS__)

/** `out[g]` combines each `values[i]` whose integer `groups[i]` is g. There are as many groups as
 * `out` has items, and one with no values gets `init`, or the operator's identity.
 *
 * An item with any other number is left out, and unless `where` has left it out already,
 * AW_ERROR_DATA surfaces.
 */
AW_API aw_status aw_reduce_by_group(aw_context *context, aw_view groups, aw_view values,
                                    aw_view out, const aw_reduce_by_group_options *options);

typedef struct aw_group_by_options {
    uint64_t size;
    aw_function op; /**< Associative and commutative. AW_PLUS by default. */
    aw_view where;  /**< As long as the input. Items for which it is zero are left out. */
} aw_group_by_options;

#define AW_GROUP_BY(...) AW_OPTIONS(aw_group_by_options, __VA_ARGS__)

/** Writes each distinct key to `keys_out`, in the ascending order of aw_sort(); its values combined
 * to `values_out`; and the number of distinct keys to `count`.
 *
 * Keys are scalars, vectors, zips or structs of up to AW_MAX_KEY_SIZE bytes. They are the same if
 * all their members are: -0 counts as +0, and every NaN as one NaN. Padding is ignored.
 *
 * `count` is one integer wide enough for the input's capacity. The outputs may be shorter than the
 * input, and what lies after the groups is untouched. Make them no longer than they need be:
 * outputs for few groups spare the scratch and launches of a sort.
 *
 * If they turn out too short, AW_ERROR_TRUNCATED surfaces. They then have the first groups or are
 * untouched, and `count` gets more than their length, though not always the full number.
 */
AW_API aw_status aw_group_by(aw_context *context, aw_view keys, aw_view values, aw_view keys_out,
                             aw_view values_out, aw_view count, const aw_group_by_options *options);

AW_END_DECLS

#endif
