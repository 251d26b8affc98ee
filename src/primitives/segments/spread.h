/* Load-balanced expansion, as a step of a larger call. */
#ifndef AWI_SEGMENTS_SPREAD_H
#define AWI_SEGMENTS_SPREAD_H

#include "expr/range.h"

/* Lays the indices of the pieces with `starts` and `lengths` end to end in `out`. Each piece is
 * within the capacity of `out`, so if they do not all fit, they overlap, and AW_ERROR_DATA
 * surfaces. Returns scratch with the inclusive sums of the lengths. */
const awi_range *awi_plan_indices_of_pieces(awi_call *call, const awi_range *starts,
                                            const awi_range *lengths, const awi_range *out);

#endif
