/** @file
 * Dense matrices and tridiagonal systems. Their sizes are known on the host, so none of their views
 * may have its length on the device. A matrix's gaps are never written, but here count as part of
 * it where overlap is concerned.
 */
#ifndef ANYWARP_DENSE_H
#define ANYWARP_DENSE_H

#include <anywarp/function.h>
#include <anywarp/matrix.h>

AW_BEGIN_DECLS

/** Writes the transpose of `in` to `out`. They have items of any one type, and do not overlap. */
AW_API aw_status aw_transpose(aw_context *context, aw_matrix in, aw_matrix out);

typedef struct aw_multiply_options {
    uint64_t size;
    aw_view alpha; /**< One item; 1 by default. If it is 0, `a` and `b` are ignored, NaNs too. */
    aw_view beta;  /**< One item; 0 by default. If it is 0, what `c` held is ignored, NaNs too. */
} aw_multiply_options;

#define AW_MULTIPLY(...) AW_OPTIONS(aw_multiply_options, __VA_ARGS__)

/** `c = alpha * a * b + beta * c`, computed in the type of `c`, which is AW_F32 or AW_F64.
 *
 * Overlap: `c` overlaps neither input. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_multiply(aw_context *context, aw_matrix a, aw_matrix b, aw_matrix c,
                             const aw_multiply_options *options);

typedef struct aw_tridiagonal_options {
    uint64_t size;
    /** The equations in each system, which lie end to end; 0 for one system. */
    uint64_t system_size;
} aw_tridiagonal_options;

#define AW_TRIDIAGONAL(...) AW_OPTIONS(aw_tridiagonal_options, __VA_ARGS__)

/** Solves `lower[i] x[i-1] + diagonal[i] x[i] + upper[i] x[i+1] = right[i]`, in the type of `x`,
 * which is AW_F32 or AW_F64. A system's first `lower` and last `upper` are ignored.
 *
 * Systems that are diagonally dominant or positive definite are shared among all work-items. One
 * whose rows must be exchanged is found, and solved with scaled partial pivoting by one work-item,
 * which is far slower unless there are thousands of systems. A zero pivot even then means that the
 * system is singular: its part of `x` gets its `right`, and AW_ERROR_DATA surfaces.
 *
 * Overlap: `x` may be exactly `right`. Repeatable: the same bits on every run.
 */
AW_API aw_status aw_solve_tridiagonal(aw_context *context, aw_view lower, aw_view diagonal,
                                      aw_view upper, aw_view right, aw_view x,
                                      const aw_tridiagonal_options *options);

AW_END_DECLS

#endif
