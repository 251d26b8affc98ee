#include "fixtures.h"

#include <math.h>
#include <string.h>

typedef struct held_matrix {
    aw_matrix matrix;
    void *host;
    uint64_t count;
} held_matrix;

static held_matrix random_matrix(trial *t, aw_type type, uint64_t rows, uint64_t columns,
                                 uint64_t gap, bool by_columns)
{
    const uint64_t leading = (by_columns ? rows : columns) + gap;
    const uint64_t count = (by_columns ? columns : rows) * leading;
    void *const host = random_items(t, type, count, type <= AW_BOOL ? SMALL_NUMBERS : ANY_BITS);
    const aw_view items = device_items(t, type, host, count);
    return (held_matrix){
        (by_columns ? aw_column_major : aw_row_major)(items, rows, columns, leading), host, count};
}

static uint64_t cell(const held_matrix *m, uint64_t row, uint64_t column)
{
    const uint64_t leading = m->matrix.leading;
    return m->matrix.by_columns ? column * leading + row : row * leading + column;
}

static double *as_doubles(trial *t, const held_matrix *m)
{
    double *const numbers = host_items(t, AW_F64, m->count);
    for (uint64_t i = 0; i < m->count; i++)
        numbers[i] = (double)number_at(t->type, m->host, i);
    return numbers;
}

/* Small whole numbers make every order of summing exact. Bits of `layout` are by_columns. */
static void expect_product(trial *t, const uint64_t size[4], unsigned layout, int beta)
{
    const uint64_t rows = size[0], columns = size[1], depth = size[2], gap = size[3];
    const held_matrix a = random_matrix(t, t->type, rows, depth, gap, layout & 1);
    const held_matrix b = random_matrix(t, t->type, depth, columns, gap, layout & 2);
    held_matrix c = random_matrix(t, t->type, rows, columns, gap, layout & 4);
    if (!beta && rows && columns) {
        set_number(t->type, c.host, 0, NAN);
        c.matrix.items = device_items(t, t->type, c.host, c.count);
    }
    expect_ok(t, aw_multiply(t->aw, a.matrix, b.matrix, c.matrix,
                             AW_MULTIPLY(.alpha = aw_i32(2), .beta = aw_i32(beta))));
    const double *const left = as_doubles(t, &a), *const right = as_doubles(t, &b);
    const void *const actual = download(t, c.matrix.items);
    for (uint64_t i = 0; i < rows * columns; i++) {
        const uint64_t row = i / columns, column = i % columns, at = cell(&c, row, column);
        double sum = 0;
        for (uint64_t k = 0; k < depth; k++)
            sum += left[cell(&a, row, k)] * right[cell(&b, k, column)];
        set_number(t->type, c.host, at,
                   2 * sum + (beta ? beta * number_at(t->type, c.host, at) : 0));
    }
    for (uint64_t i = 0; i < c.count; i++)
        expect(t, number_at(t->type, actual, i) == number_at(t->type, c.host, i));
}

static void expect_products(trial *t, unsigned layout)
{
    static const uint64_t sizes[][4] = {{1, 1, 1, 0},   {0, 3, 2, 0},      {5, 3, 0, 1},
                                        {7, 130, 9, 3}, {132, 136, 36, 4}, {129, 257, 33, 0}};
    for (size_t i = 0; i < (t->max_length < 30000 ? 4 : COUNT_OF(sizes)); i++)
        expect_product(t, sizes[i], layout, i % 2 ? 3 : 0);
}

/* `a` and `b` are all NaN. Alpha is on the device. */
static void expect_no_product(trial *t, uint64_t depth, long double alpha, int beta)
{
    enum { SIDE = 33, CELLS = SIDE * SIDE };
    void *const nans = host_items(t, t->type, CELLS), *const old = host_items(t, t->type, CELLS);
    void *const expected = host_items(t, t->type, CELLS);
    for (uint64_t i = 0; i < CELLS; i++) {
        set_number(t->type, nans, i, NAN);
        set_number(t->type, old, i, beta ? -(long double)i : NAN);
        set_number(t->type, expected, i, beta ? beta * -(long double)i : 0);
    }
    void *const scale = host_items(t, t->type, 1);
    set_number(t->type, scale, 0, alpha);
    const aw_view in = device_items(t, t->type, nans, CELLS),
                  c = device_items(t, t->type, old, CELLS);
    expect_ok(t, aw_multiply(t->aw, aw_row_major(in, SIDE, depth, 0),
                             aw_row_major(in, depth, SIDE, 0), aw_row_major(c, SIDE, SIDE, 0),
                             AW_MULTIPLY(.alpha = device_items(t, t->type, scale, 1),
                                         .beta = aw_i32(beta))));
    expect_items(t, "c", c, expected, CELLS);
}

static void multiplies_by_nothing(trial *t)
{
    expect_no_product(t, 33, 0, 2);
    expect_no_product(t, 33, -0.0L, 0);
    expect_no_product(t, 0, INFINITY, 2);
    expect_no_product(t, 0, NAN, 0);
}

static void multiplies(trial *t)
{
    expect_products(t, 0);
    expect_products(t, 7);
}

static void multiplies_transposes(trial *t)
{
    expect_products(t, t->type == AW_F32 ? 3 : 1);
    expect_products(t, t->type == AW_F32 ? 4 : 5);
}

static void expect_transpose(trial *t, aw_type type, uint64_t rows, uint64_t columns,
                             bool by_columns)
{
    const held_matrix in = random_matrix(t, type, rows, columns, rows % 3, by_columns);
    const held_matrix out = random_matrix(t, type, columns, rows, 2, false);
    expect_ok(t, aw_transpose(t->aw, in.matrix, out.matrix));
    const size_t size = aw_type_size(type);
    for (uint64_t row = 0; row < rows; row++)
        for (uint64_t column = 0; column < columns; column++)
            memcpy((char *)out.host + cell(&out, column, row) * size,
                   (const char *)in.host + cell(&in, row, column) * size, size);
    expect_items(t, "the transpose", out.matrix.items, out.host, out.count);
}

static void transposes(trial *t)
{
    expect_transpose(t, t->type, 1, 1, false);
    expect_transpose(t, t->type, 0, 5, false);
    expect_transpose(t, t->type, 64, 128, false);
    expect_transpose(t, t->type, 131, 67, false);
}

static void transposes_structs_by_columns(trial *t)
{
    expect_transpose(t, words_type(3), 70, 33, true);
}

static void refuses_bad_shapes(trial *t)
{
    const aw_view in = device_output(t, AW_F32, 12), out = device_output(t, AW_F32, 12);
    const aw_matrix a = aw_row_major(in, 3, 4, 0), c = aw_row_major(out, 3, 3, 0);
    expect_error(t, aw_multiply(t->aw, a, a, c, NULL), AW_ERROR_SIZE,
                 "b: is 3 by 4, but must be 4 by 4");
    expect_error(t, aw_multiply(t->aw, a, aw_transposed(a), aw_row_major(in, 3, 3, 0), NULL),
                 AW_ERROR_OVERLAP, "c: overlaps");
    expect_error(t, aw_transpose(t->aw, a, aw_row_major(out, 4, 3, 4)), AW_ERROR_SIZE, "too few");
    expect_error(t, aw_transpose(t->aw, a, aw_row_major(out, 4, 3, 2)), AW_ERROR_ARGUMENT,
                 "leading");
    expect_error(t, aw_transpose(t->aw, aw_row_major(in, UINT64_C(1) << 62, 4, 0), c),
                 AW_ERROR_SIZE, "too few");
    expect_error(t,
                 aw_solve_tridiagonal(t->aw, in, in, in, in, out, AW_TRIDIAGONAL(.system_size = 5)),
                 AW_ERROR_SIZE, "5 does not divide 12");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"multiply/plain", multiplies, EVERY_SETTING, TYPES(AW_F32, AW_F64)},
    {"multiply/transposed", multiplies_transposes, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"multiply/no-product", multiplies_by_nothing, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"transpose/scalars", transposes, EVERY_SETTING, TYPES(AW_F32, AW_U8, AW_U64)},
    {"transpose/structs", transposes_structs_by_columns, ANY_SETTING},
    {"dense/refusals", refuses_bad_shapes, FIRST_SETTING},
};
SUITE(dense, cases);
