/** @file
 * Matrices, and their rows and columns as views.
 *
 * A matrix is a plain value, like the view in it. Its size is known on the host, so that view's
 * length cannot be on the device.
 */
#ifndef ANYWARP_MATRIX_H
#define ANYWARP_MATRIX_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** A view seen as a matrix. Make it with aw_row_major() or aw_column_major(). */
typedef struct aw_matrix {
    aw_view items;
    uint64_t rows, columns;
    uint64_t leading; /**< Items from one row's start to the next's, or one column's. */
    aw_flag by_columns;
} aw_matrix;

/** `leading` is the pitch in items, BLAS's leading dimension; or 0 if there are no gaps. Gaps are
 * never written, and `items` need not have one after the last row or column. */
AW_API aw_matrix aw_row_major(aw_view items, uint64_t rows, uint64_t columns, uint64_t leading);
AW_API aw_matrix aw_column_major(aw_view items, uint64_t rows, uint64_t columns, uint64_t leading);

/** The same items, with rows for columns. Nothing moves. */
AW_API aw_matrix aw_transposed(aw_matrix matrix);

/** The matrix's items, row after row, without the gaps. With `aw_even_offsets(rows, columns)` each
 * row is a segment. It can be written if `matrix.items` can.
 *
 * The view is invalid if the pitch is less than a stored row or column, or the items are too few.
 * The gaps are no part of it, so matrices with one pitch that lie side by side do not overlap. */
AW_API aw_view aw_by_rows(aw_matrix matrix);

/** The same, column after column. With `aw_even_offsets(columns, rows)` each is a segment. */
AW_API aw_view aw_by_columns(aw_matrix matrix);

AW_END_DECLS

#endif
