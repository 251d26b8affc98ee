/* What a scratch limit and the reproducible option cost. */
#include "row.h"

enum { PAIRS = 80000000, UNLIMITED = 0, HALF = 2 };

static void prepare_pairs(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    uint32_t *const values = add_input(j, AW_U32, j->n);
    for (uint32_t i = 0; i < j->n; i++)
        values[i] = i;
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, j->n);
}

/* The parameter is the share of the data's size that scratch memory may take. */
static aw_status run_pairs(job *j)
{
    const uint64_t bytes = j->n * 2 * sizeof(uint32_t);
    aw_limit_scratch(j->aw, j->parameter ? bytes / (uint64_t)j->parameter : 0);
    const aw_status status = aw_sort(j->aw, j->in[0], j->out[0],
                                     AW_SORT(.values_in = j->in[1], .values_out = j->out[1]));
    aw_limit_scratch(j->aw, 0);
    return status;
}

/* Keys, and then indices, rise; a sum of hashes shows that the pairs are the input's. */
static bool check_pairs(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const keys = j->host_out[0],
                          *const values = j->host_out[1];
    uint64_t difference = 0, previous = 0;
    bool rises = true;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t pair = (uint64_t)keys[i] << 32 | values[i];
        rises &= pair >= previous;
        previous = pair;
        difference += scramble(pair) - scramble((uint64_t)in[i] << 32 | i);
    }
    return rises && difference == 0;
}

/* Sums of these stay far below 2^24, so are exact in any order. */
static void add_small_floats(job *j)
{
    float *const items = add_input(j, AW_F32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        items[i] = random_bits(&j->random) % 2 ? 1.0F : -1.0F;
}

static void prepare_reduce(job *j)
{
    add_small_floats(j);
    add_output(j, AW_F32, 1);
}

static void prepare_scan(job *j)
{
    add_small_floats(j);
    add_output(j, AW_F32, j->n);
}

static aw_status run_reduce(job *j)
{
    return aw_reduce(j->aw, j->in[0], j->out[0], AW_REDUCE(.reproducible = true));
}

static aw_status run_scan(job *j)
{
    return aw_scan(j->aw, j->in[0], j->out[0], AW_SCAN(.reproducible = true));
}

/* The output is the last of the running sums, or all of them. */
static bool check_sums(const job *j)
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

static const row rows[] = {
    {"limits/sort-pairs", prepare_pairs, run_pairs, check_pairs, .parameter = UNLIMITED,
     .items = PAIRS},
    {"limits/sort-pairs-half-scratch", prepare_pairs, run_pairs, check_pairs, .parameter = HALF,
     .items = PAIRS},
    {"limits/reproducible-reduce", prepare_reduce, run_reduce, check_sums},
    {"limits/reproducible-scan", prepare_scan, run_scan, check_sums},
};
ROWS(limits, rows);
