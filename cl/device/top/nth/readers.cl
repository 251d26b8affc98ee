/* Selection by rank from long rows, by Floyd and Rivest's narrowing (1975). A round is two
 * launches:
 *
 *   1. narrow.cl ranks a sample for each result, and takes from it a window that has the entry
 *      sought. It claims readers for the result, as many as the source is long.
 *   2. In filter.cl each reader is a work-group. It counts the entries before the window, and
 *      copies those within it, about a tenth, to a list. That list is the next round's source.
 *
 * Once a source is short, narrow.cl searches it by itself. A window misses, or its list overflows,
 * about once in ten million times. The whole row is then searched, which is slow but right.
 */
#pragma once

#include <anywarp/device/top/window.cl>

/* One result's part in one round. Lists are given by their places among the call's entries. */
typedef struct nth_job {
    ulong number;
    ulong source, count, k; /* The first round reads the row itself. */
    ulong window, room;     /* The window's two bounds, and then its list. */
    uint has_low, has_high;
} nth_job;

enum { NTH_BOUNDS = 2 };

/* All start as zeros. A job's readers are neighbours. */
typedef struct nth_reader {
    nth_job job;
    uint member, members; /* An unclaimed reader has no members. */
    ulong before, within; /* What it counted. */
    uint cursor;          /* Of a job's first reader: the length of its list. */
    uint claimed;         /* Of a round's first reader: how many have been claimed. */
} nth_reader;

AW_INLINE top_row nth_row_of(const aw_env *env, ulong number, ulong row_length)
{
    return top_row_at(env, number / ranks_length(env), row_length);
}
