/* A matrix argument of a call. */
#ifndef AWI_DENSE_MATRIX_H
#define AWI_DENSE_MATRIX_H

#include "expr/operand.h"

#include <anywarp/dense.h>

typedef struct awi_matrix {
    const awi_range *items;
    uint64_t rows, columns, leading;
    bool by_columns;
} awi_matrix;

/* These refuse a matrix that its view is too short for. */
awi_matrix awi_matrix_input(awi_call *call, const char *label, const aw_matrix *matrix);
awi_matrix awi_matrix_output(awi_call *call, const char *label, const aw_matrix *matrix);

/* awi_fills() for an output that the call does not read. It does nothing if there are gaps. */
void awi_fills_matrix(awi_call *call, const awi_matrix *matrix);

awi_matrix awi_transposed(awi_matrix matrix);

void awi_require_shape(awi_call *call, const awi_matrix *matrix, uint64_t rows, uint64_t columns);
void awi_require_host_length(awi_call *call, const awi_range *range);
void awi_require_reals(awi_call *call, const awi_range *range);

/* The work-groups for squares of `side` over a matrix. Refuses more than a launch can have. */
uint64_t awi_square_count(awi_call *call, const awi_matrix *matrix, uint64_t side);

#endif
