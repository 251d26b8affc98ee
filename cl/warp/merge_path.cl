/* The merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012): where to cut two sorted runs, so
 * that the pieces can be merged independently. Macros, since the runs may be in any memory. */
#pragma once

#include <anywarp/port/port.cl>

/* Binary search: raises `low` to the first index `at` below `high` for which the expression
 * `passes` is false, or to `high`. The `index` type can hold low + high. */
#define AW_BISECT(index, low, high, at, passes)        \
    for (index bisect_end = high; low < bisect_end;) { \
        const index at = (low + bisect_end) / 2;       \
        if (passes)                                    \
            low = at + 1;                              \
        else                                           \
            bisect_end = at;                           \
    }

/* Sets `from_a` to how many of the first `diagonal` items of the merge come from run a. The
 * expression `a_goes_first` says whether item `i` of a goes before item `j` of b. Whatever it says,
 * `i`, `j` and the cut stay within the runs. */
#define AW_MERGE_PATH(index, from_a, a_count, b_count, diagonal, i, j, a_goes_first)              \
    {                                                                                             \
        index j;                                                                                  \
        from_a = (diagonal)-min(diagonal, b_count);                                               \
        AW_BISECT(index, from_a, min(diagonal, a_count), i, (j = (diagonal)-1 - i, a_goes_first)) \
    }

/* A merge in local memory, of the runs [begin, middle) and [middle, end). One work-item makes a
 * share of it, from `place` on. */
typedef struct aw_merge_task {
    uint begin, middle, end, place;
} aw_merge_task;
