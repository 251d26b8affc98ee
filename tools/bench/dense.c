#include "peers.h"
#include "row.h"

#include <math.h>
#include <stdlib.h>

static uint64_t side_of(const job *j)
{
    return (uint64_t)sqrt((double)j->n);
}

static aw_matrix square(const job *j, aw_view items)
{
    return aw_row_major(items, side_of(j), side_of(j), 0);
}

static void add_random_square(job *j, aw_type type)
{
    const uint64_t count = side_of(j) * side_of(j);
    void *const items = add_input(j, type, count);
    for (uint64_t i = 0; i < count; i++)
        set_number(type, items, i, (double)(int64_t)random_bits(&j->random) * 0x1p-63);
    j->numbers[0] = side_of(j);
}

static void prepare_multiply(job *j)
{
    const aw_type type = (aw_type)j->parameter;
    add_random_square(j, type);
    add_random_square(j, type);
    add_output(j, type, side_of(j) * side_of(j));
}

static aw_status run_multiply(job *j)
{
    return aw_multiply(j->aw, square(j, j->in[0]), square(j, j->in[1]), square(j, j->out[0]), NULL);
}

/* Freivalds's check: c v against a (b v), for a random v of signs. TF32 would fail it. */
static bool check_multiply(const job *j)
{
    const aw_type type = (aw_type)j->parameter;
    const uint64_t side = side_of(j);
    long double *const inner = must_allocate(side, sizeof *inner), error = 0, size = 0;
    for (uint64_t i = 0; i < side * side; i++) {
        uint64_t column = i % side;
        inner[i / side] += number_at(type, j->host_in[1], i) * (random_bits(&column) & 1 ? 1 : -1);
    }
    for (uint64_t line = 0; line < side; line++) {
        long double expected = 0, actual = 0;
        for (uint64_t k = 0; k < side; k++) {
            uint64_t column = k;
            expected += number_at(type, j->host_in[0], line * side + k) * inner[k];
            actual += number_at(type, j->host_out[0], line * side + k) *
                      (random_bits(&column) & 1 ? 1 : -1);
        }
        error += (actual - expected) * (actual - expected);
        size += expected * expected;
    }
    free(inner);
    return sqrtl(error / size) < (type == AW_F32 ? 2e-5 : 1e-13);
}

static void prepare_transpose(job *j)
{
    float *const items = add_input(j, AW_F32, side_of(j) * side_of(j));
    for (uint64_t i = 0; i < side_of(j) * side_of(j); i++)
        items[i] = (float)(uint32_t)random_bits(&j->random);
    add_output(j, AW_F32, side_of(j) * side_of(j));
    j->numbers[0] = side_of(j);
}

static aw_status run_transpose(job *j)
{
    return aw_transpose(j->aw, square(j, j->in[0]), square(j, j->out[0]));
}

static bool check_transpose(const job *j)
{
    enum { BAND = 16 };
    const uint64_t side = side_of(j);
    const float *const in = j->host_in[0], *const out = j->host_out[0];
    for (uint64_t band = 0; band < side; band += BAND)
        for (uint64_t column = 0; column < side; column++)
            for (uint64_t line = band; line < band + BAND && line < side; line++)
                if (in[line * side + column] != out[column * side + line])
                    return false;
    return true;
}

static void prepare_tridiagonal(job *j)
{
    const uint64_t size = j->numbers[0] =
        (uint64_t)j->parameter < j->n ? (uint64_t)j->parameter : j->n;
    const uint64_t n = j->n / size * size;
    for (int band = 0; band < 4; band++) {
        float *const items = add_input(j, AW_F32, n);
        for (uint64_t i = 0; i < n; i++)
            items[i] = (float)(int32_t)random_bits(&j->random) * 0x1p-31F + (band == 1 ? 3.5F : 0);
        for (uint64_t i = 0; i < n && band % 2 == 0; i += size)
            items[band ? i + size - 1 : i] = 0;
    }
    add_output(j, AW_F32, n);
}

static aw_status run_tridiagonal(job *j)
{
    return aw_solve_tridiagonal(j->aw, j->in[0], j->in[1], j->in[2], j->in[3], j->out[0],
                                AW_TRIDIAGONAL(.system_size = j->numbers[0]));
}

static bool check_tridiagonal(const job *j)
{
    const float *const lower = j->host_in[0], *const diagonal = j->host_in[1],
                       *const upper = j->host_in[2], *const right = j->host_in[3],
                       *const x = j->host_out[0];
    const uint64_t n = aw_view_capacity(j->out[0]);
    for (uint64_t i = 0; i < n; i++) {
        const float sum = (i ? lower[i] * x[i - 1] : 0) + diagonal[i] * x[i] +
                          (i + 1 < n ? upper[i] * x[i + 1] : 0);
        if (!(fabsf(sum - right[i]) < 1e-5F))
            return false;
    }
    return true;
}

#define MULTIPLY prepare_multiply, run_multiply, check_multiply, "cuBLAS"
#define TRIDIAGONAL \
    prepare_tridiagonal, run_tridiagonal, check_tridiagonal, "cuSPARSE", PEER(cusparse_tridiagonal)

static const row rows[] = {
    {"multiply/f32", MULTIPLY, PEER(cublas_multiply_f32), AW_F32, 1 << 24},
    {"multiply/f64", MULTIPLY, PEER(cublas_multiply_f64), AW_F64, 1 << 24},
    {"transpose/f32", prepare_transpose, run_transpose, check_transpose, "cuBLAS",
     PEER(cublas_transpose)},
    {"tridiagonal/512", TRIDIAGONAL, 512, 1 << 25, .peer_differs = true},
    {"tridiagonal/65536", TRIDIAGONAL, 65536, 1 << 25, .peer_differs = true},
};
ROWS(dense, rows);
