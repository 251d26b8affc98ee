/* Floats whose sums have the same bits in any order, for the rows in the reproducible one. */
#ifndef BENCH_EXACT_FLOATS_H
#define BENCH_EXACT_FLOATS_H

#include "row.h"

/* Sums of these stay far below 2^24, so are exact in any order. */
static inline void add_small_floats(job *j)
{
    float *const items = add_input(j, AW_F32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        items[i] = random_bits(&j->random) % 2 ? 1.0F : -1.0F;
}

/* The output is the last of the running sums, or all of them. */
static inline bool check_sums(const job *j)
{
    const float *const in = j->host_in[0], *const out = j->host_out[0];
    const uint64_t first = j->n - aw_view_capacity(j->out[0]);
    int32_t sum = 0;
    bool agrees = true;
    for (uint64_t i = 0; i < j->n; i++) {
        sum += (int32_t)in[i];
        agrees &= i < first || out[i - first] == (float)sum;
    }
    return agrees;
}

#endif
