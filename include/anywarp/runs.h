/** @file
 * Runs: stretches of neighbouring keys that are equal. To bring all equal keys together, sort
 * first.
 *
 * A key starts a run unless `.equal` holds for the key before it (`a`) and itself (`b`). That is
 * AW_EQUAL by default, by which each NaN is a run of its own. A run's key is its first.
 *
 * An output with an item for each run may be shorter than the input, and the rest of it is
 * untouched. If it turns out too short it gets what fits, `count` gets the full number, and
 * AW_ERROR_TRUNCATED surfaces. `count` is one integer wide enough for the input's capacity, and may
 * be the input's length. Pass aw_discard() for an output that you do not need.
 *
 * An output that overwrites its input is left as it was if another turns out too short. Where that
 * can happen, the call takes scratch for a copy of that input.
 *
 * Repeatable: the same bits on every run.
 */
#ifndef ANYWARP_RUNS_H
#define ANYWARP_RUNS_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_unique_options {
    uint64_t size;
    aw_function equal;
    aw_view values_in;   /**< As long as the keys. */
    aw_view values_out;  /**< Gets the first value of each run. */
    aw_view starts;      /**< Gets the index at which each run starts. */
    aw_view lengths;     /**< Gets the length of each run: a run-length encoding. */
    uint64_t min_length; /**< Leave out shorter runs. Above 1, it takes scratch for all runs. */
    /** In place of `starts`: gets them, and then the input's length. So it needs one item more than
     * there are runs, and aw_take_offsets() makes the runs into segments. Not with `min_length`. */
    aw_view offsets;
} aw_unique_options;

#define AW_UNIQUE(...) AW_OPTIONS(aw_unique_options, __VA_ARGS__)

/** Writes the key of each run to `out`, and the number of runs to `count`.
 *
 * `starts`, `offsets` and `lengths` are integers wide enough for the input's capacity.
 *
 * Overlap: `out` may be exactly `in`, and `values_out` exactly `values_in`.
 */
AW_API aw_status aw_unique(aw_context *context, aw_view in, aw_view out, aw_view count,
                           const aw_unique_options *options);

typedef struct aw_reduce_by_key_options {
    uint64_t size;
    aw_function equal;
    aw_function op; /**< Associative; it need not commute. AW_PLUS by default. */
} aw_reduce_by_key_options;

#define AW_REDUCE_BY_KEY(...) AW_OPTIONS(aw_reduce_by_key_options, __VA_ARGS__)

/** Writes the key of each run to `keys_out`, its values combined to `values_out`, and the number of
 * runs to `count`. Values are combined as by aw_reduce(), in the type of `values_out`.
 *
 * Overlap: `keys_out` may be exactly `keys`, and `values_out` exactly `values`.
 */
AW_API aw_status aw_reduce_by_key(aw_context *context, aw_view keys, aw_view values,
                                  aw_view keys_out, aw_view values_out, aw_view count,
                                  const aw_reduce_by_key_options *options);

typedef struct aw_scan_by_key_options {
    uint64_t size;
    aw_function equal;
    aw_function op;    /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;      /**< One item, applied on the left of each run. */
    aw_flag exclusive; /**< Leave each value out of its result. Your own operator needs `init`. */
} aw_scan_by_key_options;

#define AW_SCAN_BY_KEY(...) AW_OPTIONS(aw_scan_by_key_options, __VA_ARGS__)

/** As aw_scan() of `values`, starting again at each run of `keys`.
 *
 * Overlap: `out` may be exactly `values` or `keys`.
 */
AW_API aw_status aw_scan_by_key(aw_context *context, aw_view keys, aw_view values, aw_view out,
                                const aw_scan_by_key_options *options);

AW_END_DECLS

#endif
