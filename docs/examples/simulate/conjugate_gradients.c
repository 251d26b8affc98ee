/* Solves Poisson's equation on a square by conjugate gradients. Every scalar stays on the device,
 * so the iterations are queued without one wait. Writes potential.pgm. */
#include "../example.h"

#include <math.h>

enum { SIDE = 64, CELLS = SIDE * SIDE, STENCIL = 5, ITERATIONS = 200 };

static uint32_t offsets[CELLS + 1], columns[STENCIL * CELLS];
static float values[STENCIL * CELLS], charges[CELLS], potential[CELLS];

static void make_laplacian(void)
{
    static const int steps[STENCIL][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    uint32_t entries = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        for (size_t k = 0; k < STENCIL; k++) {
            const int x = cell % SIDE + steps[k][0], y = cell / SIDE + steps[k][1];
            if (x >= 0 && x < SIDE && y >= 0 && y < SIDE) {
                columns[entries] = (uint32_t)(y * SIDE + x);
                values[entries++] = k ? -1 : 4;
            }
        }
        offsets[cell + 1] = entries;
    }
}

static aw_view upload(aw_context *aw, aw_type type, const void *items, uint64_t count)
{
    const aw_view view = allocate(aw, type, count);
    aw_copy(aw, aw_host_const(type, items, count), view);
    return view;
}

static void dot(aw_context *aw, aw_view x, aw_view y, aw_view result)
{
    aw_reduce(aw, aw_map(AW_F32, AW_TIMES, x, y), result, NULL);
}

/* `out = x + sign * (top / bottom) * y`, where `top` and `bottom` are on the device. */
static void add_scaled(aw_context *aw, aw_view x, float sign, aw_view top, aw_view bottom,
                       aw_view y, aw_view out)
{
    aw_function sum = aw_expr("bottom > 0 ? a + direction * top / bottom * b : a");
    sum = aw_bind(aw_bind(aw_bind(sum, "direction", aw_f32(sign)), "top", top), "bottom", bottom);
    aw_copy(aw, aw_map(AW_F32, sum, x, y), out);
}

/* `x` starts at zero. `history` gets the squared residual before each iteration, and at the end. */
static void solve(aw_context *aw, aw_csr matrix, aw_view x, aw_view history)
{
    const aw_view residual = upload(aw, AW_F32, charges, CELLS);
    const aw_view direction = upload(aw, AW_F32, charges, CELLS);
    const aw_view product = allocate(aw, AW_F32, CELLS), curvature = allocate(aw, AW_F32, 1);

    dot(aw, residual, residual, history);
    for (uint64_t k = 0; k < ITERATIONS; k++) {
        const aw_view before = aw_slice(history, k, 1), after = aw_slice(history, k + 1, 1);
        aw_csr_multiply(aw, matrix, direction, product, NULL);
        dot(aw, direction, product, curvature);
        add_scaled(aw, x, 1, before, curvature, direction, x);
        add_scaled(aw, residual, -1, before, curvature, product, residual);
        dot(aw, residual, residual, after);
        add_scaled(aw, residual, 1, after, before, direction, direction);
    }
}

static double true_residual(void)
{
    double sum = 0;
    for (size_t row = 0; row < CELLS; row++) {
        double rest = charges[row];
        for (uint32_t k = offsets[row]; k < offsets[row + 1]; k++)
            rest -= (double)values[k] * potential[columns[k]];
        sum += rest * rest;
    }
    return sqrt(sum);
}

int main(void)
{
    static float history[ITERATIONS + 1];
    static uint8_t pixels[CELLS];
    make_laplacian();
    charges[20 * SIDE + 20] = 1;
    charges[40 * SIDE + 45] = -1;

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    const aw_csr matrix = {upload(aw, AW_U32, offsets, CELLS + 1),
                           upload(aw, AW_U32, columns, offsets[CELLS]),
                           upload(aw, AW_F32, values, offsets[CELLS])};
    const aw_view x = upload(aw, AW_F32, potential, CELLS);
    const aw_view squares = allocate(aw, AW_F32, ITERATIONS + 1);
    solve(aw, matrix, x, squares);
    aw_copy(aw, x, aw_host(AW_F32, potential, CELLS));
    aw_copy(aw, squares, aw_host(AW_F32, history, ITERATIONS + 1));
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    printf("iteration  residual\n");
    for (size_t k = 0; k <= ITERATIONS; k += 25)
        printf("%9zu  %.2e\n", k, sqrtf(history[k]));
    printf("computed on the host: %.2e\n", true_residual());
    for (size_t i = 0; i < CELLS; i++)
        pixels[i] = (uint8_t)(128 + 127 * tanhf(4 * potential[i]));
    write_picture("potential.pgm", pixels, SIDE, SIDE, GREY);
    require(true_residual() < 1e-4);
    return EXIT_SUCCESS;
}
