/* Where sorts keep their entries between passes, and how they avoid moving large ones. */
#ifndef AWI_SORT_MOVES_H
#define AWI_SORT_MOVES_H

#include "primitives/engine/pairs.h"

/* `range` without the takes and fits that shorten it. */
const awi_range *awi_uncut(const awi_range *range);

/* Whether `range` reads back what was written to it. */
bool awi_is_storage(const awi_range *range);

/* Longer runs are written faster. So where a key and its value make one 64-bit word, a sort may
 * keep them joined between its passes. */
bool awi_can_join(const awi_call *call, awi_pairs pairs);

/* As awi_scratch_pairs(), for a sort's output. If it can hold them joined too, `as_words` gets the
 * same memory for that, and otherwise NULL. */
awi_pairs awi_scratch_to_sort(awi_call *call, awi_pairs model, const awi_range **as_words);

/* The destinations of a sort's `moves`, which alternate so that the last is `out`. */
typedef struct awi_ping_pong {
    awi_pairs out;
    uint32_t moves;
    awi_pairs spare; /* For the last move but one, and every second move before it. */
    awi_pairs rest;  /* For the moves between those. */
} awi_ping_pong;

/* Takes scratch for `spare`, unless that is given, and for `rest` where the output cannot serve. */
awi_ping_pong awi_take_ping_pong(awi_call *call, awi_pairs in, awi_ping_pong buffers);

/* `move` counts from 0. */
awi_pairs awi_destination(const awi_ping_pong *buffers, uint32_t move);

/* A sort by index: large values stay put while their indices are sorted, and then move once. */
typedef struct awi_by_index {
    const awi_range *values, *sorted_values;
    const awi_range *order;
    bool has_gaps; /* Whether the sort may leave some items of its output unwritten. */
} awi_by_index;

/* Whether a radix sort of `pairs` is faster by index. */
bool awi_has_large_values(awi_pairs pairs);

/* Replaces the values of `in` with their indices, and those of `out` with scratch. Plan their sort
 * next, and then awi_plan_gather_values(). */
awi_by_index awi_carry_indices(awi_call *call, awi_pairs *in, awi_pairs *out, bool has_gaps);
void awi_plan_gather_values(awi_call *call, awi_by_index sort);

#endif
