/** @file
 * Combining two sorted ranges: merging, set operations and joining.
 *
 * `a` and `b` have keys of one type, each sorted by the `less` option. Two keys are equal if
 * neither is less than the other, so by default -0 equals +0 and all NaNs are equal.
 *
 * If an input is not sorted, or `less` is not a strict weak order, a merge still writes each key
 * once, with its value, but in no particular order. A set operation then writes some of the keys,
 * and a join some pairs of them, but none twice.
 *
 * Overlap: `a` and `b` may overlap each other, but no output may overlap an input.
 * Repeatable: the same bits on every run.
 */
#ifndef ANYWARP_MERGE_H
#define ANYWARP_MERGE_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_merge_options {
    uint64_t size;
    /** Whether its first key goes strictly before its second. AW_LESS by default; AW_GREATER is
     * for descending inputs. */
    aw_function less;
    aw_view a_values;   /**< Items of any type that travel with the keys of `a`, */
    aw_view b_values;   /**< and of the same type with those of `b`. */
    aw_view values_out; /**< Where they end up. */
} aw_merge_options;

#define AW_MERGE(...) AW_OPTIONS(aw_merge_options, __VA_ARGS__)

/** Writes all keys of `a` and `b` to `out`, sorted. Equal keys keep their order, with those of `a`
 * first. */
AW_API aw_status aw_merge(aw_context *context, aw_view a, aw_view b, aw_view out,
                          const aw_merge_options *options);

/** Of a key that is m times in `a` and n times in `b`, the result has: */
typedef enum aw_set_operation {
    AW_UNION = 1,           /**< All m of `a`, then the last n - m of `b`. */
    AW_INTERSECTION,        /**< The first min(m, n) of `a`. */
    AW_DIFFERENCE,          /**< The last m - n of `a`. */
    AW_SYMMETRIC_DIFFERENCE /**< The last m - n of `a`, or the last n - m of `b`. */
} aw_set_operation;

/** Writes the result of `operation` to `out`, sorted, and its length to `count`.
 *
 * `count` is one integer wide enough for the two inputs' capacities together. If `out` turns out
 * too short it gets what fits, `count` gets the full number, and AW_ERROR_TRUNCATED surfaces.
 * An intersection or a difference takes nothing from `b`, so needs no `b_values`.
 */
AW_API aw_status aw_merge_sets(aw_context *context, aw_view a, aw_view b, aw_view out,
                               aw_view count, aw_set_operation operation,
                               const aw_merge_options *options);

typedef struct aw_join_options {
    uint64_t size;
    aw_function less;   /**< As for aw_merge(). */
    aw_view a_values;   /**< Items of any type, one for each key of `a`, */
    aw_view b_values;   /**< and of any type for `b`. */
    aw_view values_out; /**< Gets an item for each match. */
    /** Makes that item from the two keys' values. Without it, the item is a zip of both, so with
     * aw_counting() values a join lists the matches' indices. */
    aw_function combine;
} aw_join_options;

#define AW_JOIN(...) AW_OPTIONS(aw_join_options, __VA_ARGS__)

/** The inner join: for each key of `a` in turn, and each equal key of `b` in turn, writes the key
 * of `a` to `out`. So a key that is m times in `a` and n times in `b` makes m * n matches.
 * Only `b` need be sorted.
 *
 * `count` is one integer wide enough for the capacity of `out`, and gets the number of matches. If
 * `out` turns out too short it gets what fits, `count` gets the full number or else the largest it
 * can hold, and AW_ERROR_TRUNCATED surfaces.
 */
AW_API aw_status aw_join(aw_context *context, aw_view a, aw_view b, aw_view out, aw_view count,
                         const aw_join_options *options);

AW_END_DECLS

#endif
