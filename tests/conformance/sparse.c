#include "layouts.h"

#include <float.h>
#include <math.h>

enum { WIDTH = 1013 };

static void *random_fractions(trial *t, uint64_t count)
{
    void *const items = host_items(t, t->type, count);
    for (uint64_t i = 0; i < count; i++)
        set_number(t->type, items, i, (long double)(int64_t)random_bits(&t->random) / INT64_MAX);
    return items;
}

static int32_t *random_indices(trial *t, uint64_t count, uint64_t limit)
{
    int32_t *const indices = host_items(t, AW_I32, count);
    for (uint64_t i = 0; i < count; i++)
        indices[i] = (int32_t)random_below(&t->random, limit);
    return indices;
}

static void multiply_layout(trial *t, layout_kind kind, uint64_t n)
{
    const double alpha = 1.5, beta = -0.25;
    const layout rows = make_layout(t, kind, n);
    const int32_t *const columns = random_indices(t, n, WIDTH);
    const void *const values = random_fractions(t, n), *const x = random_fractions(t, WIDTH);
    const void *const old = random_fractions(t, rows.count);
    const aw_csr matrix = {rows.view, device_items(t, AW_I32, columns, n),
                           device_items(t, t->type, values, n)};
    const void *results[2];
    for (size_t run = 0; run < COUNT_OF(results); run++) {
        const aw_view y = device_items(t, t->type, old, rows.count);
        expect_ok(t, aw_csr_multiply(t->aw, matrix, device_items(t, t->type, x, WIDTH), y,
                                     AW_CSR_MULTIPLY(.alpha = aw_f32((float)alpha),
                                                     .beta = aw_f32((float)beta))));
        results[run] = download(t, y);
    }
    expect_same(t, "y of a second run", t->type, results[1], results[0], rows.count);

    const long double tolerance = 16 * (t->type == AW_F32 ? FLT_EPSILON : DBL_EPSILON);
    for (uint64_t k = 0; k < rows.count; k++) {
        long double sum = beta * number_at(t->type, old, k), size = fabsl(sum);
        for (uint64_t i = rows.offsets[k]; i < rows.offsets[k + 1]; i++) {
            const long double term =
                alpha * number_at(t->type, values, i) * number_at(t->type, x, (uint64_t)columns[i]);
            sum += term;
            size += fabsl(term);
        }
        expect(t, fabsl(number_at(t->type, results[0], k) - sum) <= tolerance * size);
    }
}

static void multiply_odd_matrices(trial *t)
{
    void *const nans = host_items(t, t->type, 2);
    set_number(t->type, nans, 0, NAN);
    set_number(t->type, nans, 1, NAN);
    const aw_view x = device_output(t, t->type, 4), y = device_items(t, t->type, nans, 2);
    const aw_csr_multiply_options *const options =
        AW_CSR_MULTIPLY(.alpha = aw_f32(1), .beta = aw_f32(0));
    aw_csr matrix = {device_items(t, AW_U32, (uint32_t[]){0, 0, 0}, 3), device_output(t, AW_I32, 0),
                     device_output(t, t->type, 0)};
    expect_ok(t, aw_csr_multiply(t->aw, matrix, x, y, options));
    expect_items(t, "y of an empty matrix", y, host_items(t, t->type, 2), 2);

    static const int32_t bad_columns[] = {4, -1};
    static const char *const messages[] = {"matrix.columns: a column is outside `x`: found 4, ",
                                           "matrix.columns: a column is outside `x`: found -1, "};
    matrix.offsets = device_items(t, AW_U32, (uint32_t[]){0, 0, 1}, 3);
    matrix.values = device_output(t, t->type, 1);
    for (size_t i = 0; i < COUNT_OF(bad_columns); i++) {
        matrix.columns = device_items(t, AW_I32, bad_columns + i, 1);
        expect_ok(t, aw_csr_multiply(t->aw, matrix, x, y, options));
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, messages[i]);
    }
    expect_error(t, aw_csr_multiply(t->aw, matrix, x, aw_slice(x, 0, 2), NULL), AW_ERROR_OVERLAP,
                 "y: overlaps `x`");
    expect_error(t, aw_csr_multiply(t->aw, matrix, x, device_output(t, AW_I32, 2), NULL),
                 AW_ERROR_TYPE, "y: its items are i32");
}

/* One row is long enough to be shared, and one is empty. The values and `x` are all NaN. */
static void multiply_by_zero(trial *t)
{
    const uint32_t n = (uint32_t)long_length(t);
    void *const nans = host_items(t, t->type, n);
    for (uint64_t i = 0; i < n; i++)
        set_number(t->type, nans, i, NAN);
    const aw_csr matrix = {device_items(t, AW_U32, (uint32_t[]){0, 1, 1, n}, 4),
                           device_items(t, AW_I32, host_items(t, AW_I32, n), n),
                           device_items(t, t->type, nans, n)};
    for (int beta = 0; beta <= 2; beta += 2) {
        void *const old = host_items(t, t->type, 3), *const expected = host_items(t, t->type, 3);
        for (uint64_t row = 0; row < 3; row++) {
            set_number(t->type, old, row, beta ? -(long double)row : NAN);
            set_number(t->type, expected, row, beta ? beta * -(long double)row : 0);
        }
        const aw_view y = device_items(t, t->type, old, 3);
        expect_ok(
            t, aw_csr_multiply(t->aw, matrix, matrix.values, y,
                               AW_CSR_MULTIPLY(.alpha = aw_f32(0), .beta = aw_f32((float)beta))));
        expect_items(t, "y", y, expected, 3);
    }
}

static void multiply(trial *t)
{
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
        multiply_layout(t, kind, long_length(t));
    multiply_odd_matrices(t);
    multiply_by_zero(t);
}

/* The second and third of four rows are empty, and one entry is given twice. */
static void from_coo_then_multiply(trial *t)
{
    int32_t rows[] = {3, 0, 3, 0, 3}, columns[] = {2, 1, 0, 0, 2};
    float values[] = {1, 2, 3, 4, 5}, y[4];
    const aw_csr matrix = {device_output(t, AW_U32, 5), aw_host(AW_I32, columns, 5),
                           aw_host(AW_F32, values, 5)};
    const aw_view row_view = aw_host(AW_I32, rows, 5);
    expect_ok(t, aw_csr_from_coo(t->aw, row_view, matrix.columns, matrix.values, matrix));
    expect_items(t, "offsets", matrix.offsets, (uint32_t[]){0, 2, 2, 2, 5}, 5);
    expect_same(t, "columns", AW_I32, columns, (int32_t[]){1, 0, 2, 0, 2}, 5);
    expect_ok(t, aw_csr_multiply(t->aw, matrix, aw_host_const(AW_F32, (float[]){1, 10, 100}, 3),
                                 aw_host(AW_F32, y, 4), NULL));
    expect_same(t, "y", AW_F32, y, (float[]){24, 0, 0, 603}, 4);
    rows[2] = 4;
    expect_error(t, aw_csr_from_coo(t->aw, row_view, matrix.columns, matrix.values, matrix),
                 AW_ERROR_DATA, "rows: an index is outside");
    expect_same(t, "the kept columns", AW_I32, columns, (int32_t[]){1, 0, 2, 0, 2}, 5);
    expect_same(t, "the kept values", AW_F32, values, (float[]){2, 4, 1, 3, 5}, 5);
}

static void from_many_entries(trial *t)
{
    enum { HEIGHT = 250 };
    const uint64_t n = long_length(t);
    const int32_t *const rows = random_indices(t, n, HEIGHT), *const columns =
                                                                  random_indices(t, n, WIDTH);
    const void *const values = random_items(t, AW_F32, n, ANY_BITS);
    uint32_t offsets[HEIGHT + 1] = {0};
    for (uint64_t i = 0; i < n; i++)
        offsets[rows[i] + 1]++;
    for (size_t k = 0; k < HEIGHT; k++)
        offsets[k + 1] += offsets[k];
    const aw_csr out = {device_output(t, AW_U32, HEIGHT + 1), device_output(t, AW_I32, n),
                        device_output(t, AW_F32, n)};
    expect_ok(t, aw_csr_from_coo(t->aw, device_items(t, AW_I32, rows, n),
                                 device_items(t, AW_I32, columns, n),
                                 device_items(t, AW_F32, values, n), out));
    const uint32_t *const order = stable_order(t, AW_I32, rows, n, false);
    expect_items(t, "offsets", out.offsets, offsets, HEIGHT + 1);
    expect_items(t, "columns", out.columns, reordered(t, AW_I32, columns, order, n), n);
    expect_items(t, "values", out.values, reordered(t, AW_F32, values, order, n), n);
}

static void from_coo(trial *t)
{
    from_coo_then_multiply(t);
    from_many_entries(t);
}

static const conformance_case cases[] = {
    {"sparse/multiply", multiply, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"sparse/from-coo", from_coo, ANY_SETTING},
};
SUITE(sparse, cases);
