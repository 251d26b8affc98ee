/* Ranges that are lines of one width: a matrix by rows or by columns, and repeated items. */
#ifndef AWI_EXPR_GRID_H
#define AWI_EXPR_GRID_H

#include "expr/range.h"

/* Item i is item `start` + i / `width` * `pitch` + i % `width` * `step` of another range. */
typedef struct awi_grid {
    uint64_t start, width, pitch, step;
} awi_grid;

/* `count` such items of `range`. If its length is on the device, the grid must repeat it. */
const awi_range *awi_grid_of(awi_call *call, const awi_range *range, awi_grid grid, uint64_t count);

/* How the `count` lines of a range, of `length` items each, are stored: as rows that start
 * `leading` items apart, or as the columns of such rows. */
typedef struct awi_lines {
    uint64_t count, length, leading;
    bool are_columns;
} awi_lines;

/* The lines in the first `count` items of `range`, if those are whole lines of the first matrix
 * that it is made of item for item, and the host knows its length. Otherwise all zeros. */
awi_lines awi_lines_of(const awi_range *range, uint64_t count);

/* The items of `range` in the places that `lines` gives them. Those in the gaps between rows must
 * not be used. Any range will do, but a matrix that is stored so becomes plain memory, whose
 * packets are wide loads. Functions still see each item's index in `range`. */
const awi_range *awi_as_stored(awi_call *call, const awi_range *range, awi_lines lines);

#endif
