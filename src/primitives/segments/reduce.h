/* The methods of a segmented reduce. */
#ifndef AWI_SEGMENTS_REDUCE_H
#define AWI_SEGMENTS_REDUCE_H

#include "primitives/segments/even.h"

/* It sums in the type of `out`. */
typedef struct awi_reduction {
    const awi_range *in, *out;
    const awi_function *op;
    const awi_range *init;
    bool init_is_fallback;     /* It is only the result for an empty segment. */
    const awi_range *begins;   /* If not NULL, a sum is an item and its index, less this. */
    const awi_function *beats; /* In that case, whether `op` picks an item over an earlier one. */
} awi_reduction;

/* The type of what a work-item loads: an index takes no register until its item is picked. */
aw_type awi_held_type(awi_reduction sum);

/* The slots of cl/device/segments/result.cl. */
void awi_result_slots(awi_program *program, awi_reduction sum);

/* A tile and a program for a file that includes cl/device/segments/teams.cl. */
awi_tile awi_teams_tile(awi_call *call, aw_type type);
awi_program *awi_teams_program(awi_call *call, const char *file, awi_tile tile, awi_reduction sum);

/* Here and in matrix.h, `lines` is what awi_even_lines() gives for the input. */
void awi_plan_even_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines);
void awi_plan_ragged_reduce(awi_call *call, awi_reduction sum, awi_segments segments);

#endif
