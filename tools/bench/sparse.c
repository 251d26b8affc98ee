/* The size is the number of entries, and the parameter their type. Values are small whole numbers,
 * so that sums are exact in any order. */
#include "offsets.h"
#include "peers.h"

#include <math.h>

enum { OFFSETS, COLUMNS, VALUES, X };

static void add_numbers(job *j, uint64_t entries)
{
    const aw_type type = (aw_type)j->parameter;
    j->numbers[ENTRY_COUNT] = entries;
    add_random_input(j, type, entries, SMALL_NUMBERS);
    add_random_input(j, type, j->numbers[SEGMENT_COUNT], SMALL_NUMBERS);
    add_output(j, type, j->numbers[SEGMENT_COUNT]);
}

/* Five points on a square grid. */
static void prepare_stencil(job *j)
{
    const int32_t side = (int32_t)sqrt((double)j->n / 5) + 1, rows = side * side;
    const uint64_t entries = 5 * (uint64_t)rows - 4 * (uint64_t)side;
    j->numbers[SEGMENT_COUNT] = (uint64_t)rows;
    int32_t *const offsets = add_input(j, AW_I32, (uint64_t)rows + 1);
    int32_t *const columns = add_input(j, AW_I32, entries);
    for (int32_t k = 0, end = 0; k < rows; offsets[++k] = end) {
        const int32_t neighbours[] = {k - side, k % side ? k - 1 : -1, k,
                                      (k + 1) % side ? k + 1 : -1, k + side};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++)
            if (neighbours[i] >= 0 && neighbours[i] < rows)
                columns[end++] = neighbours[i];
    }
    add_numbers(j, entries);
}

/* Each row's columns are random, and rise. */
static void prepare_power_law(job *j)
{
    const int32_t *const offsets = add_offsets(j, POWER_LAW);
    const uint64_t rows = j->numbers[SEGMENT_COUNT];
    int32_t *const columns = add_input(j, AW_I32, j->n);
    for (uint64_t k = 0; k < rows; k++) {
        const uint64_t length = (uint64_t)(offsets[k + 1] - offsets[k]);
        for (uint64_t i = 0; i < length; i++)
            columns[(uint64_t)offsets[k] + i] =
                (int32_t)((i * rows + random_below(&j->random, rows)) / length);
    }
    add_numbers(j, j->n);
}

static aw_status run(job *j)
{
    return aw_csr_multiply(j->aw, (aw_csr){j->in[OFFSETS], j->in[COLUMNS], j->in[VALUES]}, j->in[X],
                           j->out[0], NULL);
}

static double real_at(const job *j, const void *items, int32_t index)
{
    return j->parameter == AW_F32 ? ((const float *)items)[index] : ((const double *)items)[index];
}

static bool check(const job *j)
{
    const int32_t *const offsets = j->host_in[OFFSETS], *const columns = j->host_in[COLUMNS];
    bool is_right = true;
    for (int32_t k = 0; k < (int32_t)j->numbers[SEGMENT_COUNT]; k++) {
        double sum = 0;
        for (int32_t i = offsets[k]; i < offsets[k + 1]; i++)
            sum += real_at(j, j->host_in[VALUES], i) * real_at(j, j->host_in[X], columns[i]);
        is_right &= real_at(j, j->host_out[0], k) == sum;
    }
    return is_right;
}

#define F32 run, check, "cuSPARSE", PEER(cusparse_multiply_f32), AW_F32, 1 << 26
#define F64 run, check, "cuSPARSE", PEER(cusparse_multiply_f64), AW_F64, 1 << 26

static const row rows[] = {
    {"sparse/stencil-f32", prepare_stencil, F32},
    {"sparse/stencil-f64", prepare_stencil, F64},
    {"sparse/power-law-f32", prepare_power_law, F32},
    {"sparse/power-law-f64", prepare_power_law, F64},
};
ROWS(sparse, rows);
