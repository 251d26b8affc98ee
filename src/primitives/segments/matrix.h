/* Even segments that are the rows or columns of a matrix. */
#ifndef AWI_SEGMENTS_MATRIX_H
#define AWI_SEGMENTS_MATRIX_H

#include "primitives/engine/accumulator.h"
#include "primitives/segments/reduce.h"

/* These plan nothing, and return false, unless the segments are the columns of a matrix that is
 * stored by rows. */
bool awi_plan_column_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines);
bool awi_plan_column_scan(awi_call *call, awi_scan scan, awi_even even);

/* The same, unless patches suit them as rows. Segments that lie end to end are rows too. */
bool awi_plan_row_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines);
bool awi_plan_row_scan(awi_call *call, awi_scan scan, awi_even even);

#endif
