#include "primitives/dense/matrix.h"

#include "expr/matrix.h"
#include "support/numbers.h"

#include <inttypes.h>

awi_matrix awi_transposed(awi_matrix matrix)
{
    return (awi_matrix){matrix.items, matrix.columns, matrix.rows, matrix.leading,
                        !matrix.by_columns};
}

void awi_require_host_length(awi_call *call, const awi_range *range)
{
    if (range->dynamic)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: its length cannot be on the device", range->label);
}

void awi_require_reals(awi_call *call, const awi_range *range)
{
    if (range->type != AW_F32 && range->type != AW_F64)
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, not f32 or f64", range->label,
                   awi_name_of(range->type).chars);
}

static awi_matrix checked(awi_call *call, const aw_matrix *given, const awi_range *items)
{
    if (awi_ok(call))
        awi_check(call, awi_blame(awi_check_matrix(given, items->capacity, items->dynamic),
                                  items->label));
    return (awi_matrix){items, given->rows, given->columns, awi_leading_of(given),
                        given->by_columns};
}

awi_matrix awi_matrix_input(awi_call *call, const char *label, const aw_matrix *matrix)
{
    return checked(call, matrix, awi_input(call, label, &matrix->items));
}

awi_matrix awi_matrix_output(awi_call *call, const char *label, const aw_matrix *matrix)
{
    return checked(call, matrix, awi_output(call, label, &matrix->items));
}

void awi_fills_matrix(awi_call *call, const awi_matrix *matrix)
{
    const uint64_t length = matrix->by_columns ? matrix->rows : matrix->columns;
    if (matrix->leading == length)
        awi_fills(call, matrix->items, awi_discard(call, AW_U8, matrix->rows * matrix->columns));
}

void awi_require_shape(awi_call *call, const awi_matrix *matrix, uint64_t rows, uint64_t columns)
{
    if (matrix->rows != rows || matrix->columns != columns)
        awi_refuse(call, AW_ERROR_SIZE,
                   "%s: is %" PRIu64 " by %" PRIu64 ", but must be %" PRIu64 " by %" PRIu64,
                   matrix->items->label, matrix->rows, matrix->columns, rows, columns);
}

uint64_t awi_square_count(awi_call *call, const awi_matrix *matrix, uint64_t side)
{
    const uint64_t count = awi_divide_up(matrix->rows, side) * awi_divide_up(matrix->columns, side);
    if (count > INT32_MAX)
        awi_refuse(call, AW_ERROR_LIMIT,
                   "%s: has more than 2^31 squares of %" PRIu64 " items a side",
                   matrix->items->label, side);
    return count;
}
