#include "offsets.h"
#include "peers.h"

#include <string.h>

static void prepare_sums(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_offsets(j, j->parameter);
    add_output(j, AW_U32, j->numbers[SEGMENT_COUNT]);
}

static void prepare_items(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_offsets(j, j->parameter);
    add_output(j, AW_U32, j->n);
}

static aw_status run_reduce(job *j)
{
    return aw_segmented_reduce(j->aw, j->in[0], j->in[1], j->out[0], NULL);
}

static aw_status run_scan(job *j)
{
    return aw_segmented_scan(j->aw, j->in[0], j->in[1], j->out[0], NULL);
}

static aw_status run_sort(job *j)
{
    return aw_segmented_sort(j->aw, j->in[0], j->in[1], j->out[0], NULL);
}

static bool check_sums(const job *j, bool scans)
{
    const uint32_t *const in = j->host_in[0], *const offsets = j->host_in[1];
    const uint32_t *const out = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++) {
        uint32_t sum = 0;
        for (uint64_t i = offsets[k]; i < offsets[k + 1]; i++) {
            sum += in[i];
            is_right &= !scans || out[i] == sum;
        }
        is_right &= scans || out[k] == sum;
    }
    return is_right;
}

static bool check_reduce(const job *j)
{
    return check_sums(j, false);
}

static bool check_scan(const job *j)
{
    return check_sums(j, true);
}

/* Each segment is in order, and a sum of hashes shows that it holds its own keys. */
static bool check_sort(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const offsets = j->host_in[1];
    const uint32_t *const out = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++) {
        uint64_t difference = 0;
        for (uint64_t i = offsets[k]; i < offsets[k + 1]; i++) {
            difference += scramble(in[i]) - scramble(out[i]);
            is_right &= i == offsets[k] || out[i - 1] <= out[i];
        }
        is_right &= difference == 0;
    }
    return is_right;
}

/* Adds each segment's length, and its start if the segments went in the opposite order. */
static void prepare_pieces(job *j)
{
    prepare_items(j);
    const uint32_t *const offsets = j->host_in[1];
    uint32_t *const lengths = add_input(j, AW_U32, j->numbers[SEGMENT_COUNT]);
    uint32_t *const targets = add_input(j, AW_U32, j->numbers[SEGMENT_COUNT]);
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++) {
        lengths[k] = offsets[k + 1] - offsets[k];
        targets[k] = (uint32_t)j->n - offsets[k + 1];
    }
}

static aw_status run_copy(job *j)
{
    return aw_batched_copy(j->aw, j->in[0], aw_slice(j->in[1], 0, j->numbers[SEGMENT_COUNT]),
                           j->in[2], j->out[0], AW_BATCHED_COPY(.out_starts = j->in[3]));
}

static bool check_copy(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const offsets = j->host_in[1];
    const uint32_t *const lengths = j->host_in[2], *const targets = j->host_in[3];
    const uint32_t *const out = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        is_right &= memcmp(out + targets[k], in + offsets[k], lengths[k] * sizeof *in) == 0;
    return is_right;
}

static void prepare_runs(job *j)
{
    prepare_pieces(j);
    j->bytes = (j->n + 2 * j->numbers[SEGMENT_COUNT]) * sizeof(uint32_t);
}

static aw_status run_decode(job *j)
{
    return aw_run_length_decode(j->aw, j->in[3], j->in[2], j->out[0], aw_discard(AW_U64, 1), NULL);
}

static bool check_decode(const job *j)
{
    const uint32_t *const offsets = j->host_in[1], *const runs = j->host_in[3];
    const uint32_t *const out = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        for (uint64_t i = offsets[k]; i < offsets[k + 1]; i++)
            is_right &= out[i] == runs[k];
    return is_right;
}

#define REDUCE prepare_sums, run_reduce, check_reduce, "CUB", PEER(cub_segmented_sum)
#define SORT prepare_items, run_sort, check_sort, "CUB", PEER(cub_segmented_sort)

static const row rows[] = {
    {"segmented-reduce/16", REDUCE, 30, 16},
    {"segmented-reduce/1000", REDUCE, 1.5, 1000},
    {"segmented-reduce/2^22", REDUCE, 1.4, 1 << 22},
    {"segmented-reduce/power-law", REDUCE, 3, POWER_LAW},
    {"segmented-scan/power-law", prepare_items, run_scan, check_scan, .parameter = POWER_LAW},
    {"segmented-sort/16", SORT, 1, 16},
    {"segmented-sort/1000", SORT, 4, 1000},
    {"segmented-sort/2^22", SORT, 2, 1 << 22},
    {"segmented-sort/power-law", SORT, 2, POWER_LAW},
    {"run-length-decode/16", prepare_runs, run_decode, check_decode, .parameter = 16},
    {"batched-copy/power-law", prepare_pieces, run_copy, check_copy, "CUB", PEER(cub_batched_copy),
     .parameter = POWER_LAW},
};
ROWS(segments, rows);
