#include "peers.h"
#include "row.h"

#include <math.h>
#include <stdlib.h>

enum { FRACTION_BITS = 24 };

static void add_fractions(job *j)
{
    float *const fractions = add_input(j, AW_F32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        fractions[i] =
            (float)(random_bits(&j->random) >> (64 - FRACTION_BITS)) / (1 << FRACTION_BITS);
}

static void prepare_bytes(job *j)
{
    add_random_input(j, AW_U8, j->n, ANY_BITS);
    add_output(j, AW_U32, (uint64_t)j->parameter);
}

static void prepare_floats(job *j)
{
    add_fractions(j);
    add_output(j, AW_U32, (uint64_t)j->parameter);
}

static void prepare_weighted(job *j)
{
    add_fractions(j);
    add_fractions(j);
    add_output(j, AW_F32, (uint64_t)j->parameter);
}

static aw_status run_bytes(job *j)
{
    return aw_histogram(j->aw, j->in[0], j->out[0],
                        AW_HISTOGRAM(.lower = aw_i32(0), .upper = aw_i64(j->parameter)));
}

/* A row with no weights has a zeroed second input, which means not given. */
static aw_status run_fractions(job *j, bool atomic)
{
    return aw_histogram(j->aw, j->in[0], j->out[0],
                        AW_HISTOGRAM(.lower = aw_f32(0), .upper = aw_f32(1), .weights = j->in[1],
                                     .atomic = atomic));
}

static aw_status run_repeatable(job *j)
{
    return run_fractions(j, false);
}

static aw_status run_atomic(job *j)
{
    return run_fractions(j, true);
}

static bool check(const job *j)
{
    const bool has_bytes = aw_view_type(j->in[0]) == AW_U8;
    const uint8_t *const bytes = j->host_in[0];
    const float *const fractions = j->host_in[0], *const weights = j->host_in[1];
    const uint64_t bins = (uint64_t)j->parameter;
    double *const sums = must_allocate(bins, sizeof *sums);
    for (uint64_t i = 0; i < j->n; i++)
        sums[has_bytes ? bytes[i] : (uint32_t)((double)fractions[i] * (double)bins)] +=
            weights ? weights[i] : 1;
    const double tolerance = weights ? 1e-5 : 0;
    bool is_right = true;
    for (uint64_t bin = 0; bin < bins; bin++)
        is_right &= fabsl(number_at(aw_view_type(j->out[0]), j->host_out[0], bin) - sums[bin]) <=
                    tolerance * sums[bin];
    free(sums);
    return is_right;
}

/* CUB rounds some float samples into the next bin. */
#define FLOATS prepare_floats, run_repeatable, check, "CUB", PEER(cub_histogram_f32)

static const row rows[] = {
    {"histogram/u8-256", prepare_bytes, run_bytes, check, "CUB", PEER(cub_histogram_u8), 1.0, 256},
    {"histogram/f32-256", FLOATS, .parameter = 256, .peer_differs = true},
    {"histogram/f32-15000", FLOATS, 6.0, 15000, .peer_differs = true},
    {"histogram/f32-million", prepare_floats, run_repeatable, check, .parameter = 1000000},
    {"histogram/weighted-atomic", prepare_weighted, run_atomic, check, .parameter = 15000},
    {"histogram/weighted", prepare_weighted, run_repeatable, check, .parameter = 15000},
};
ROWS(histogram, rows);
