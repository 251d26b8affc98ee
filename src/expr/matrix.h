/* A caller's description of a matrix. */
#ifndef AWI_EXPR_MATRIX_H
#define AWI_EXPR_MATRIX_H

#include <anywarp/matrix.h>

/* Its leading dimension, also where that was given as 0. */
uint64_t awi_leading_of(const aw_matrix *matrix);

/* Refuses one whose lines overlap, or do not fit its view, which has `capacity` items. */
aw_status awi_check_matrix(const aw_matrix *matrix, uint64_t capacity, bool is_dynamic);

#endif
