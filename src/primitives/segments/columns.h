/* The host's side of cl/device/segments/columns.cl, which sums and scans share. */
#ifndef AWI_SEGMENTS_COLUMNS_H
#define AWI_SEGMENTS_COLUMNS_H

#include "expr/program.h"
#include "primitives/segments/even.h"

/* Wider items fill cache lines by themselves, so need no help to coalesce. */
enum { AWI_MAX_COLUMN_ITEM_BYTES = 64 };

/* A matrix, of items in rows that start `leading` apart. */
typedef struct awi_columns {
    const awi_range *items;
    uint64_t rows, leading;
    const awi_range *columns; /* Its length is their number. */
    bool is_widened; /* Its items are converted from some that are half as wide, or less. */
    bool is_memory;  /* They come straight from memory, so to read its gaps runs no function. */
} awi_columns;

/* The segments of `items`, as the columns of a matrix of `type`: the one that they are, or else one
 * with no gaps. */
awi_columns awi_columns_of(awi_call *call, const awi_range *items, awi_even even, aw_type type);

/* The kernel's `columns_layout`. */
typedef struct awi_column_layout {
    uint64_t rows, part_rows, in_leading, out_leading;
    uint32_t across, bands, stripes, parts;
} awi_column_layout;

typedef struct awi_division {
    awi_column_layout layout;
    awi_tile tile;
    bool is_narrow, is_spread;
    uint32_t item_bytes; /* As they are loaded. */
    uint32_t folds;      /* If it is folded, the matrix's rows in one of the layout's; or 0. */
} awi_division;

/* How a launch may take the rows. In any order they can be folded, but a last launch must also
 * unfold them. */
typedef enum awi_column_order {
    AWI_IN_ORDER,
    AWI_IN_ANY_ORDER,
    AWI_IN_ANY_ORDER_LAST
} awi_column_order;

/* Each stripe is a single part. */
awi_division awi_divide_columns(awi_call *call, awi_family family, awi_columns in, awi_columns out,
                                awi_column_order order);

/* Enough parts to fill the device, and to keep running sums that round short. */
uint64_t awi_parts_for_loops(const awi_division *d, bool is_exact);

/* Cuts each stripe into at most `most` parts of whole tiles. */
void awi_cut_stripes(awi_division *d, uint64_t most);

/* Of all the stripes. Each takes a work-group. */
static inline uint64_t awi_part_count(const awi_division *d)
{
    return (uint64_t)d->layout.stripes * d->layout.parts;
}

/* Adds what columns.cl needs to sum a work-item's `packet` of columns. */
void awi_column_slots(awi_program *program, const awi_function *op, aw_type sum, uint32_t packet);

/* A program with the slots of column_tile.cl. */
awi_program *awi_columns_program(awi_call *call, const char *file, const awi_division *d,
                                 awi_columns in, const awi_function *op);

/* A matrix with a row of sums for each part, or for each fold of each; see column_reduce.c. */
awi_columns awi_plan_part_sums(awi_call *call, awi_division d, awi_columns in,
                               const awi_function *op);

#endif
