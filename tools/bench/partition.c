#include "peers.h"
#include "row.h"

#include <stdlib.h>

/* The layout of CUB's partition, and the stable one that it lacks. */
enum { REST_REVERSED, STABLE };

static void prepare_partition(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, 1);
}

static aw_status run_partition(job *j)
{
    return aw_partition(j->aw, j->in[0], j->out[0], j->out[1], aw_expr("a & 1"),
                        AW_PARTITION(.reverse_rest = j->parameter == REST_REVERSED));
}

static bool check_partition(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    const uint32_t count = *(const uint32_t *)j->host_out[1];
    uint64_t next[] = {j->parameter == STABLE ? count : j->n - 1, 0};
    const uint64_t step[] = {j->parameter == STABLE ? 1 : UINT64_MAX, 1};
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t part = in[i] & 1;
        if (next[part] >= j->n || out[next[part]] != in[i])
            return false;
        next[part] += step[part];
    }
    return next[1] == count;
}

static void prepare_three_ways(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, 2);
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, j->n);
    j->bytes = 2 * j->n * sizeof(uint32_t);
}

static aw_status run_three_ways(job *j)
{
    return aw_partition(
        j->aw, j->in[0], j->out[0], j->out[1], aw_expr("a & 1"),
        AW_PARTITION(.second = aw_expr("a & 2"), .middle = j->out[2], .rest = j->out[3]));
}

static bool check_three_ways(const job *j)
{
    static const size_t part_of_low_bits[] = {2, 0, 1, 0};
    const uint32_t *const in = j->host_in[0], *const counts = j->host_out[1];
    const uint32_t *const parts[] = {j->host_out[0], j->host_out[2], j->host_out[3]};
    uint32_t sizes[COUNT_OF(parts)] = {0};
    for (uint64_t i = 0; i < j->n; i++) {
        const size_t part = part_of_low_bits[in[i] % 4];
        if (parts[part][sizes[part]++] != in[i])
            return false;
    }
    return counts[0] == sizes[0] && counts[1] == sizes[1];
}

#define PARTITION prepare_partition, run_partition, check_partition, "CUB", PEER(cub_partition_odd)

static aw_status run_multisplit(job *j)
{
    const uint32_t buckets = (uint32_t)j->parameter;
    return aw_multisplit(j->aw, j->in[0], j->out[0], buckets,
                         aw_bind(aw_expr("mul_hi(a, buckets)"), "buckets", aw_u32(buckets)), NULL);
}

static uint64_t bucket_of(const job *j, uint32_t key)
{
    return key * (uint64_t)j->parameter >> 32;
}

static bool check_multisplit(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    uint64_t *const next = must_allocate((uint64_t)j->parameter + 1, sizeof *next);
    for (uint64_t i = 0; i < j->n; i++)
        next[bucket_of(j, in[i]) + 1]++;
    for (int64_t bucket = 0; bucket < j->parameter; bucket++)
        next[bucket + 1] += next[bucket];
    uint64_t i = 0;
    while (i < j->n && out[next[bucket_of(j, in[i])]++] == in[i])
        i++;
    free(next);
    return i == j->n;
}

#define MULTISPLIT prepare_words, run_multisplit, check_multisplit

static const row rows[] = {
    {"partition/half", PARTITION, 1.25, REST_REVERSED, .streams = true},
    {"partition/stable", PARTITION, 0, STABLE, .peer_differs = true},
    {"partition/three-ways", prepare_three_ways, run_three_ways, check_three_ways, "CUB",
     PEER(cub_partition_three_ways), .streams = true},
    {"multisplit/32", MULTISPLIT, "CUB sort", PEER(cub_sort_u32), 2.5, 32, .peer_differs = true},
    {"multisplit/256", MULTISPLIT, "CUB sort", PEER(cub_sort_u32), 0, 256, .peer_differs = true},
};
ROWS(partition, rows);
