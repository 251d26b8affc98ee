/** @file
 * Looking up many keys in a sorted range.
 */
#ifndef ANYWARP_SEARCH_H
#define ANYWARP_SEARCH_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** What aw_search() writes for a needle. */
typedef enum aw_search_answer {
    AW_LOWER_BOUND = 1, /**< How many keys are less than it. */
    AW_UPPER_BOUND,     /**< How many keys it is not less than. */
    AW_EQUAL_RANGE,     /**< Both, to a zip or vector of two integers. */
    AW_CONTAINS         /**< 1 if a key equals it and otherwise 0, to any scalar. */
} aw_search_answer;

typedef struct aw_search_options {
    uint64_t size;
    /** Whether its first key goes strictly before its second. AW_LESS by default; AW_GREATER is
     * for descending keys. */
    aw_function less;
    /** Segments of `sorted` as in segments.h, one for each needle, which is sought only there.
     * Bounds count from its start. With `ends` they may repeat, so needles that each name a segment
     * can aw_gather() both. A bad segment is taken as empty, and surfaces as AW_ERROR_DATA. */
    aw_view offsets, ends;
} aw_search_options;

#define AW_SEARCH(...) AW_OPTIONS(aw_search_options, __VA_ARGS__)

/** Looks up each of `needles` in `sorted`, and writes the `answer` to the same place in `out`.
 *
 * Needles have the keys' type. They may be in any order, and are found fastest if they are sorted,
 * nearly sorted or clustered. A key equals a needle if neither is less than the other. Bounds go to
 * integers wide enough for the capacity of `sorted`.
 *
 * If the keys are not sorted by `less`, or that is not a strict weak order, each bound is some
 * number from 0 to the length of `sorted`.
 *
 * Overlap: `out` may be exactly `needles`. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_search(aw_context *context, aw_view sorted, aw_view needles, aw_view out,
                           aw_search_answer answer, const aw_search_options *options);

AW_END_DECLS

#endif
