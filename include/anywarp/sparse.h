/** @file
 * Sparse matrices.
 */
#ifndef ANYWARP_SPARSE_H
#define ANYWARP_SPARSE_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** A matrix in compressed sparse rows. Row k has the entries from `offsets[k]` up to
 * `offsets[k + 1]`, in any order; entries with the same column add up. */
typedef struct aw_csr {
    aw_view offsets; /**< Integers: one more than there are rows. */
    aw_view columns; /**< Integers: each entry's column, from 0. */
    aw_view values;  /**< Each entry's value. */
} aw_csr;

typedef struct aw_csr_multiply_options {
    uint64_t size;
    aw_view alpha; /**< One item; 1 by default. If it is 0, the values and `x` have no effect. */
    aw_view beta;  /**< One item; 0 by default. If it is 0, what `y` held has no effect. */
} aw_csr_multiply_options;

#define AW_CSR_MULTIPLY(...) AW_OPTIONS(aw_csr_multiply_options, __VA_ARGS__)

/** `y = alpha * matrix * x + beta * y`, computed in the type of `y`, which is f32 or f64.
 *
 * Work is shared evenly whatever the rows' lengths. Offsets that fall or lie outside the entries,
 * and columns outside `x`, touch nothing outside the views, and surface as AW_ERROR_DATA.
 *
 * Overlap: none. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_csr_multiply(aw_context *context, aw_csr matrix, aw_view x, aw_view y,
                                 const aw_csr_multiply_options *options);

/** Builds `out` from a list of entries in any order: `values[i]` at `rows[i]` and `columns[i]`.
 *
 * The length of `out.offsets` gives the number of rows, at most 2^31 - 2. A row's entries keep
 * their order; aw_segmented_sort() can then order them by column. A row outside the matrix surfaces
 * as AW_ERROR_DATA.
 *
 * Overlap: all input is read before any output is written, so outputs may overlap inputs freely.
 * If one does, a bad row leaves them all as they were.
 */
AW_API aw_status aw_csr_from_coo(aw_context *context, aw_view rows, aw_view columns, aw_view values,
                                 aw_csr out);

AW_END_DECLS

#endif
