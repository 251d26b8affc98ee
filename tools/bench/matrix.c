/* Sums, scans and copies along either axis of a matrix that is stored by rows. */
#include "draw_types.h"
#include "primitive.h"
#include "sums.h"

#include <stdlib.h>

typedef struct shape {
    uint64_t rows, columns, pitch;
    uint64_t lines, length; /* The segments: rows, or columns. */
} shape;

static shape shape_of(const job *j)
{
    const uint64_t columns = j->drawn.of[SET_ROW], rows = j->n / columns;
    const bool is_down = j->drawn.of[SET_BY_COLUMNS];
    return (shape){rows, columns, columns + j->drawn.of[SET_GAP], is_down ? columns : rows,
                   is_down ? rows : columns};
}

static aw_view in_lines(const job *j, aw_view stored)
{
    const shape s = shape_of(j);
    const aw_matrix matrix = aw_row_major(stored, s.rows, s.columns, s.pitch);
    return j->drawn.of[SET_BY_COLUMNS] ? aw_by_columns(matrix) : aw_by_rows(matrix);
}

/* A copy of a stored matrix with its segments end to end, to be freed. */
static items end_to_end(const job *j, items stored)
{
    const shape s = shape_of(j);
    const items copy = items_of(&j->drawn.item, must_allocate(j->n, stored.size));
    for (uint64_t r = 0; r < s.rows; r++)
        for (uint64_t c = 0; c < s.columns; c++) {
            const uint64_t to = j->drawn.of[SET_BY_COLUMNS] ? c * s.rows + r : r * s.columns + c;
            memcpy(copy.bytes + to * copy.size, stored.bytes + (r * s.pitch + c) * copy.size,
                   copy.size);
        }
    return copy;
}

static void prepare_reduce(job *j)
{
    const shape s = shape_of(j);
    const items in = add_summands(j, &j->drawn.item, s.rows * s.pitch);
    add_output(j, device_type(&j->drawn.item), s.lines);
    j->bytes = (j->n + s.lines) * in.size;
}

static aw_status run_reduce(job *j)
{
    const shape s = shape_of(j);
    const aw_view zero = aw_host_const(device_type(&j->drawn.item), (char[LARGEST_ITEM]){0}, 1);
    return aw_segmented_reduce(
        j->aw, in_lines(j, j->in[0]), aw_even_offsets(s.lines, s.length), j->out[0],
        j->drawn.of[SET_OWN_OPERATOR] ? AW_SEGMENTED_REDUCE(.op = plus_of(&j->drawn), .init = zero)
                                      : NULL);
}

static bool check_reduce(const job *j)
{
    const shape s = shape_of(j);
    const items in = end_to_end(j, ITEMS_IN(j, 0)), out = ITEMS_OUT(j, 0);
    bool is_right = true;
    for (uint64_t k = 0; k < s.lines; k++)
        is_right &= is_sum(&in, k * s.length, (k + 1) * s.length, &out, k);
    free(in.bytes);
    return is_right;
}

static void prepare_scan(job *j)
{
    const shape s = shape_of(j);
    const items in = add_summands(j, &j->drawn.item, s.rows * s.pitch);
    add_output(j, device_type(&j->drawn.item), s.rows * s.pitch);
    j->bytes = 2 * j->n * in.size;
}

static aw_status run_scan(job *j)
{
    const shape s = shape_of(j);
    return aw_segmented_scan(j->aw, in_lines(j, j->in[0]), aw_even_offsets(s.lines, s.length),
                             in_lines(j, j->out[0]),
                             AW_SEGMENTED_SCAN(.exclusive = j->drawn.of[SET_EXCLUSIVE]));
}

static bool check_scan(const job *j)
{
    const shape s = shape_of(j);
    const items in = end_to_end(j, ITEMS_IN(j, 0)), out = end_to_end(j, ITEMS_OUT(j, 0));
    bool is_right = true;
    for (uint64_t k = 0; k < s.lines; k++)
        is_right &=
            is_scan(&in, k * s.length, (k + 1) * s.length, &out, j->drawn.of[SET_EXCLUSIVE]);
    free(in.bytes);
    free(out.bytes);
    return is_right;
}

static void prepare_copy(job *j)
{
    const shape s = shape_of(j);
    const items in = add_summands(j, &j->drawn.item, s.rows * s.pitch);
    add_output(j, device_type(&j->drawn.item), j->n);
    j->bytes = 2 * j->n * in.size;
}

static aw_status run_copy(job *j)
{
    return aw_copy(j->aw, in_lines(j, j->in[0]), j->out[0]);
}

static bool check_copy(const job *j)
{
    const items in = end_to_end(j, ITEMS_IN(j, 0));
    const bool is_right = memcmp(in.bytes, j->host_out[0], j->n * in.size) == 0;
    free(in.bytes);
    return is_right;
}

/* Half the matrices have gaps: up to a multiple of 512 bytes as allocators leave, or any. */
static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, ROW_SUM_TYPES);
    const uint64_t columns = roll_size(roll, 2, d->of[SET_N] / 2);
    d->of[SET_ROW] = columns;
    d->of[SET_N] -= d->of[SET_N] % columns;
    d->of[SET_BY_COLUMNS] = roll_chance(roll, 60);
    const uint64_t to_boundary = -columns % (512 / (d->item.size / d->item.members));
    if (roll_chance(roll, 50))
        d->of[SET_GAP] = to_boundary < columns ? to_boundary : roll_size(roll, 1, columns);
}

#define ANY_MATRIX (WITH(GAP) | WITH(BY_COLUMNS))

static const primitive primitives[] = {
    {"matrix-reduce", prepare_reduce, run_reduce, check_reduce, .vary = vary,
     .takes = ANY_MATRIX | WITH(OWN_OPERATOR), .needs = WITH(ROW)},
    {"matrix-scan", prepare_scan, run_scan, check_scan, .vary = vary,
     .takes = ANY_MATRIX | WITH(EXCLUSIVE), .needs = WITH(ROW)},
    {"matrix-copy", prepare_copy, run_copy, check_copy, .vary = vary, .takes = ANY_MATRIX,
     .needs = WITH(ROW)},
};

static const row rows[] = {
    {"matrix-copy/pitched-rows", .draw = "matrix-copy f32 row=1001 gap=23"},
    {"matrix-copy/columns", .draw = "matrix-copy f32 row=1000 by-columns"},
    {"matrix-reduce/pitched-rows", .draw = "matrix-reduce f32 row=1001 gap=23"},
    {"matrix-reduce/columns", .draw = "matrix-reduce f32 row=1000 by-columns"},
    {"matrix-reduce/pitched-columns", .draw = "matrix-reduce f32 row=1001 gap=23 by-columns"},
    {"matrix-reduce/3-columns", .draw = "matrix-reduce f32 row=3 by-columns"},
    {"matrix-scan/pitched-rows", .draw = "matrix-scan f32 row=1001 gap=23"},
    {"matrix-scan/columns", .draw = "matrix-scan f32 row=1000 by-columns"},
    {"matrix-scan/pitched-columns", .draw = "matrix-scan f32 row=1001 gap=23 by-columns"},
    {"matrix-scan/3-columns", .draw = "matrix-scan f32 row=3 by-columns"},
    {"matrix-scan/30-columns", .draw = "matrix-scan f32 row=30 by-columns"},
};
ROWS_AND_PRIMITIVES(matrix, rows, primitives);
