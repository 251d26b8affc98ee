/* Matrices, and the views that are lines of one width: their rows or columns, and repetitions. */
#include "expr/matrix.h"

#include "expr/view.h"
#include "support/numbers.h"

#include <inttypes.h>

aw_matrix aw_row_major(aw_view items, uint64_t rows, uint64_t columns, uint64_t leading)
{
    return (aw_matrix){items, rows, columns, leading, false};
}

aw_matrix aw_column_major(aw_view items, uint64_t rows, uint64_t columns, uint64_t leading)
{
    return (aw_matrix){items, rows, columns, leading, true};
}

aw_matrix aw_transposed(aw_matrix matrix)
{
    return (aw_matrix){matrix.items, matrix.columns, matrix.rows, matrix.leading,
                       !matrix.by_columns};
}

/* The items of a row as it is stored, or of a column. */
static uint64_t line_length(const aw_matrix *matrix)
{
    return matrix->by_columns ? matrix->rows : matrix->columns;
}

uint64_t awi_leading_of(const aw_matrix *matrix)
{
    return matrix->leading ? matrix->leading : line_length(matrix);
}

aw_status awi_check_matrix(const aw_matrix *matrix, uint64_t capacity, bool is_dynamic)
{
    const uint64_t lines = matrix->by_columns ? matrix->columns : matrix->rows;
    const uint64_t length = line_length(matrix), leading = awi_leading_of(matrix);
    if (is_dynamic)
        return awi_fail(AW_ERROR_ARGUMENT, "its length cannot be on the device");
    if (leading < length)
        return awi_fail(AW_ERROR_ARGUMENT,
                        "the leading dimension %" PRIu64 " (the pitch) is less than the %" PRIu64
                        " items of a %s",
                        leading, length, matrix->by_columns ? "column" : "row");
    if (lines && length && (length > capacity || lines - 1 > (capacity - length) / leading))
        return awi_fail(AW_ERROR_SIZE,
                        "has %" PRIu64 " items, too few for %" PRIu64 " by %" PRIu64
                        " with a leading dimension of %" PRIu64,
                        capacity, matrix->rows, matrix->columns, leading);
    return AW_OK;
}

/* Makes `root`, the root of `view`, into `lines` lines of `width` items. */
static void grid(aw_view *view, const char *constructor, aw_part *root, uint64_t lines,
                 uint64_t width, uint64_t pitch, uint64_t step)
{
    if (width && lines > AWI_MAX_ITEMS / width) {
        awi_invalidate(&view->parts, AW_ERROR_LIMIT,
                       "%s: %" PRIu64 " times %" PRIu64 " items is over the limit of 2^52",
                       constructor, lines, width);
        return;
    }
    /* Items that are evenly spaced stay memory, if they were. */
    const uint64_t count = lines * width, spacing = width == 1 ? pitch : step;
    if (!count || (spacing && (lines == 1 || pitch == width * spacing))) {
        awi_narrow_view(view, constructor, root, 0,
                        count ? (int64_t)awi_min(spacing, AWI_MAX_ITEMS) : 1, count);
        return;
    }
    aw_part part = awi_part_like(root, AWI_PART_GRID, 1);
    part.capacity = count;
    part.value = width;
    part.start = pitch;
    part.step = (int64_t)step;
    awi_push_part(&view->parts, constructor, part);
}

static aw_view repeated(const char *constructor, const aw_view *view, uint64_t times, bool by_item)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, constructor, view);
    if (root && !(root->flags & AWI_READABLE))
        awi_invalidate(&result.parts, AW_ERROR_ARGUMENT, "%s: the view cannot be read",
                       constructor);
    else if (root && by_item)
        grid(&result, constructor, root, root->capacity, times, 1, 0);
    else if (root)
        grid(&result, constructor, root, times, root->capacity, 0, 1);
    if (result.parts.count)
        result.parts.as.list[result.parts.count - 1].flags &= (uint16_t)~AWI_WRITABLE;
    return result;
}

aw_view aw_repeat_each(aw_view view, uint64_t times)
{
    return repeated(__func__, &view, times, true);
}

aw_view aw_repeat_all(aw_view view, uint64_t times)
{
    return repeated(__func__, &view, times, false);
}

/* A matrix's items, a row or a column at a time. */
static aw_view in_lines(const char *constructor, const aw_matrix *matrix, bool by_columns)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, constructor, &matrix->items);
    if (!root)
        return result;
    const aw_status status = awi_check_matrix(matrix, root->capacity, root->flags & AWI_DYNAMIC);
    const uint64_t lines = by_columns ? matrix->columns : matrix->rows;
    const uint64_t width = by_columns ? matrix->rows : matrix->columns;
    if (status != AW_OK)
        awi_invalidate(&result.parts, status, "%s: %s", constructor, aw_last_error());
    else if (by_columns == (matrix->by_columns != 0))
        grid(&result, constructor, root, lines, width, awi_leading_of(matrix), 1);
    else
        grid(&result, constructor, root, lines, width, 1, awi_leading_of(matrix));
    return result;
}

aw_view aw_by_rows(aw_matrix matrix)
{
    return in_lines(__func__, &matrix, false);
}

aw_view aw_by_columns(aw_matrix matrix)
{
    return in_lines(__func__, &matrix, true);
}
