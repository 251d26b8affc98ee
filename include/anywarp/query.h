/** @file
 * Questions about items: where, how many, and whether.
 *
 * An index or count is an integer wide enough for the input's capacity, and "nowhere" is the
 * input's length. An `answer` is one AW_BOOL or other scalar, and gets 1 or 0.
 *
 * To ask about two views, map them to one. They are equal if aw_all() holds of
 * `aw_map(AW_BOOL, AW_EQUAL, x, y)` and AW_NONZERO, and aw_find() with `.invert` gives the first
 * place where they differ.
 *
 * Overlap: no output may overlap the items. Repeatable: the same result on every run and device.
 */
#ifndef ANYWARP_QUERY_H
#define ANYWARP_QUERY_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** @name Least and greatest
 * Of equals, the first wins. The default order skips NaNs unless all are NaN.
 * @{ */

typedef struct aw_extreme_options {
    uint64_t size;
    aw_function less; /**< A strict weak order. AW_LESS by default. */
    aw_view value;    /**< Gets the item at each index. It is untouched if the input is empty. */
} aw_extreme_options;

#define AW_EXTREME(...) AW_OPTIONS(aw_extreme_options, __VA_ARGS__)

/** The index of the least item. */
AW_API aw_status aw_argmin(aw_context *context, aw_view in, aw_view index,
                           const aw_extreme_options *options);

/** The index of the greatest item. */
AW_API aw_status aw_argmax(aw_context *context, aw_view in, aw_view index,
                           const aw_extreme_options *options);

/** Two indices, in one pass: that of the least item, then that of the greatest. */
AW_API aw_status aw_argminmax(aw_context *context, aw_view in, aw_view indices,
                              const aw_extreme_options *options);

/** @}
 * @name Predicates
 * All but aw_count() stop soon after the item that settles the question, except that a function
 * that writes runs on every item.
 * @{ */

typedef struct aw_query_options {
    uint64_t size;
    aw_flag invert; /**< Ask about the items that fail the predicate. */
} aw_query_options;

#define AW_QUERY(...) AW_OPTIONS(aw_query_options, __VA_ARGS__)

/** The number of items that satisfy `predicate`. */
AW_API aw_status aw_count(aw_context *context, aw_view in, aw_view count, aw_function predicate,
                          const aw_query_options *options);

/** The index of the first item that satisfies `predicate`. */
AW_API aw_status aw_find(aw_context *context, aw_view in, aw_view index, aw_function predicate,
                         const aw_query_options *options);

/** Whether some item satisfies `predicate`. */
AW_API aw_status aw_any(aw_context *context, aw_view in, aw_view answer, aw_function predicate,
                        const aw_query_options *options);

/** Whether every item satisfies `predicate`, or with `.invert`, whether none does. */
AW_API aw_status aw_all(aw_context *context, aw_view in, aw_view answer, aw_function predicate,
                        const aw_query_options *options);

/** Whether the items that satisfy `predicate` all come before those that do not. */
AW_API aw_status aw_is_partitioned(aw_context *context, aw_view in, aw_view answer,
                                   aw_function predicate, const aw_query_options *options);

typedef struct aw_is_sorted_options {
    uint64_t size;
    aw_function less; /**< AW_LESS by default. AW_GREATER is the descending order of aw_sort(). */
    aw_view until;    /**< Gets the index of the first item that is out of order. */
} aw_is_sorted_options;

#define AW_IS_SORTED(...) AW_OPTIONS(aw_is_sorted_options, __VA_ARGS__)

/** Whether no item is less than the one before it. */
AW_API aw_status aw_is_sorted(aw_context *context, aw_view in, aw_view answer,
                              const aw_is_sorted_options *options);

/** @} */

AW_END_DECLS

#endif
