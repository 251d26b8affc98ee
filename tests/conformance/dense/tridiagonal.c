#include "fixtures.h"

#include <float.h>
#include <math.h>

typedef struct bands {
    void *lower, *diagonal, *upper, *right;
} bands;

static bands dominant_bands(trial *t, uint64_t n)
{
    const bands b = {random_items(t, t->type, n, SMALL_NUMBERS), host_items(t, t->type, n),
                     random_items(t, t->type, n, SMALL_NUMBERS),
                     random_items(t, t->type, n, SMALL_NUMBERS)};
    for (uint64_t i = 0; i < n; i++)
        set_number(t->type, b.diagonal, i, random_below(&t->random, 2) ? 6.5 : -7);
    return b;
}

/* Solves in place, and returns the view of the solution. */
static aw_view solve(trial *t, bands b, uint64_t n, uint64_t size)
{
    const aw_view x = device_items(t, t->type, b.right, n);
    expect_ok(t, aw_solve_tridiagonal(t->aw, device_items(t, t->type, b.lower, n),
                                      device_items(t, t->type, b.diagonal, n),
                                      device_items(t, t->type, b.upper, n), x, x,
                                      AW_TRIDIAGONAL(.system_size = size)));
    return x;
}

/* With several systems, the first is poisoned, which must not reach the others. */
static void expect_solution(trial *t, uint64_t size, uint64_t count)
{
    const uint64_t n = size * count;
    const bands b = dominant_bands(t, n);
    for (uint64_t i = 0; i < count; i++) {
        set_number(t->type, b.lower, i * size, NAN);
        set_number(t->type, b.upper, i * size + size - 1, NAN);
    }
    if (count > 1)
        set_number(t->type, b.diagonal, size / 2, NAN);
    const void *const x = download(t, solve(t, b, n, count > 1 ? size : 0));
    for (uint64_t i = count > 1 ? size : 0; i < n; i++) {
        long double sum = number_at(t->type, b.diagonal, i) * number_at(t->type, x, i);
        if (i % size)
            sum += number_at(t->type, b.lower, i) * number_at(t->type, x, i - 1);
        if ((i + 1) % size)
            sum += number_at(t->type, b.upper, i) * number_at(t->type, x, i + 1);
        expect(t, fabsl(sum - number_at(t->type, b.right, i)) < (t->type == AW_F32 ? 2e-5 : 1e-13));
    }
}

static void solves_tridiagonal(trial *t)
{
    static const uint64_t shapes[][2] = {{1, 0}, {1, 1},  {1, 40}, {2, 3},   {7, 50},
                                         {8, 1}, {16, 9}, {64, 1}, {65, 11}, {512, 2}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_solution(t, shapes[i][0], shapes[i][1]);
    expect_solution(t, long_length(t), 1);
}

static void set_row(trial *t, bands b, uint64_t i, const long double row[4])
{
    set_number(t->type, b.lower, i, row[0]);
    set_number(t->type, b.diagonal, i, row[1]);
    set_number(t->type, b.upper, i, row[2]);
    set_number(t->type, b.right, i, row[3]);
}

static long double epsilon(const trial *t)
{
    return t->type == AW_F32 ? FLT_EPSILON : DBL_EPSILON;
}

static long double random_fraction(trial *t)
{
    return (long double)(int64_t)random_bits(&t->random) / INT64_MAX;
}

static long double random_scale(trial *t)
{
    return ldexpl(1, (int)random_below(&t->random, 81) - 40);
}

/* Each row's residual is as small as rounding that row and its system's `x` would make it. */
static void expect_small_residuals(trial *t, bands b, uint64_t size, uint64_t count)
{
    const void *const x = download(t, solve(t, b, size * count, size));
    for (uint64_t first = 0; first < size * count; first += size) {
        long double largest = 0;
        for (uint64_t i = first; i < first + size; i++)
            largest = fmaxl(largest, fabsl(number_at(t->type, x, i)));
        for (uint64_t i = first; i < first + size; i++) {
            const void *const row[] = {b.lower, b.diagonal, b.upper};
            long double residual = number_at(t->type, b.right, i), weight = 0;
            for (uint64_t k = i == first; k < (i + 1 < first + size ? 3U : 2U); k++) {
                residual -= number_at(t->type, row[k], i) * number_at(t->type, x, i + k - 1);
                weight += fabsl(number_at(t->type, row[k], i));
            }
            expect(t, isfinite(largest) && fabsl(residual) <= 100 * epsilon(t) * weight * largest);
        }
    }
}

typedef enum system_kind {
    DOMINANT,
    ANY_ITEMS,
    ONE_TINY_PIVOT, /* In a row that is cut off from the one before, wherever that falls. */
    NO_DIAGONAL,    /* But for the last item, without which an odd size is singular. */
    WAVES,          /* Indefinite, with pivots that look safe for some way. */
    SYSTEM_KINDS
} system_kind;

/* Rows are scaled at random. */
static void fill_system(trial *t, bands b, uint64_t first, uint64_t size, system_kind kind)
{
    const uint64_t odd_row = random_below(&t->random, size);
    for (uint64_t i = 0; i < size; i++) {
        long double row[4] = {random_fraction(t), 3, random_fraction(t), random_fraction(t)};
        if (kind == ANY_ITEMS) {
            row[1] = random_fraction(t);
        } else if (kind == ONE_TINY_PIVOT && i == odd_row) {
            row[0] = 0;
            row[1] = 1e-10L;
        } else if (kind == NO_DIAGONAL || kind == WAVES) {
            row[0] = row[2] = 1;
            row[1] = kind == WAVES ? 1.99L : i + 1 == size;
        }
        const long double scale = random_scale(t);
        for (size_t k = 0; k < COUNT_OF(row); k++)
            row[k] *= scale;
        set_row(t, b, first + i, row);
    }
}

/* Neighbouring systems are of different kinds, so both methods share packets. */
static void exchanges_rows(trial *t)
{
    for (int scaled = 0; scaled < 2; scaled++) {
        const long double scale = scaled ? 1e20L : 1;
        const bands b = dominant_bands(t, 2);
        set_row(t, b, 0, (long double[]){NAN, 1e-20L * scale, scale, scale});
        set_row(t, b, 1, (long double[]){1, 1, NAN, 2});
        const void *const x = download(t, solve(t, b, 2, 0));
        expect(t, fabsl(number_at(t->type, x, 0) - 1) + fabsl(number_at(t->type, x, 1) - 1) <
                      4 * epsilon(t));
    }
    static const uint64_t shapes[][2] = {{2, 200}, {3, 200},  {7, 100},  {8, 100},
                                         {9, 100}, {64, 100}, {67, 100}, {600, 20}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const uint64_t size = shapes[i][0], count = shapes[i][1];
        const bands b = dominant_bands(t, size * count);
        for (uint64_t k = 0; k < count; k++)
            fill_system(t, b, k * size, size, (system_kind)(k % SYSTEM_KINDS));
        expect_small_residuals(t, b, size, count);
    }
    const bands b = dominant_bands(t, long_length(t));
    fill_system(t, b, 0, long_length(t), NO_DIAGONAL);
    expect_small_residuals(t, b, long_length(t), 1);
}

/* A positive definite matrix that is not dominant, with its rows and columns scaled alike.
 * Exchanges would lose the small unknowns. */
static void keeps_scaled_unknowns(trial *t)
{
    enum { N = 1000 };
    const bands b = dominant_bands(t, N);
    long double *const scales = host_memory(t, N + 2, sizeof *scales);
    for (uint64_t i = 1; i <= N; i++)
        scales[i] = random_scale(t);
    for (uint64_t i = 0; i < N; i++) {
        const long double *const s = scales + i, diagonal = i % 2 ? 1 : 16;
        const long double sum = diagonal + (i > 0) + (i + 1 < N);
        set_row(t, b, i,
                (long double[]){s[1] * s[0], s[1] * s[1] * diagonal, s[1] * s[2], s[1] * sum});
    }
    const void *const x = download(t, solve(t, b, N, 0));
    for (uint64_t i = 0; i < N; i++)
        expect(t, fabsl(number_at(t->type, x, i) * scales[i + 1] - 1) < 16 * epsilon(t));
}

static void reports_a_zero_pivot(trial *t)
{
    enum { N = 100 };
    for (uint64_t row = 0; row < N; row += 21) {
        const bands b = dominant_bands(t, N);
        set_row(t, b, row, (long double[]){0, 0, 0, 1});
        const aw_view x = solve(t, b, N, 0);
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "a system is singular: at index 0 (");
        expect_items(t, "the right side", x, b.right, N);
    }
}

static const conformance_case cases[] = {
    {"tridiagonal/residual", solves_tridiagonal, EVERY_SETTING, TYPES(AW_F32, AW_F64)},
    {"tridiagonal/exchanges", exchanges_rows, ANY_SETTING, TYPES(AW_F32, AW_F64)},
    {"tridiagonal/scaled", keeps_scaled_unknowns, ANY_SETTING, TYPES(AW_F32)},
    {"tridiagonal/zero-pivot", reports_a_zero_pivot, ANY_SETTING, TYPES(AW_F32)},
};
SUITE(tridiagonal, cases);
