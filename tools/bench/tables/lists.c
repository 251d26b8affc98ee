#include "core/peers.h"
#include "row.h"

#include <stdlib.h>

static void prepare_multisplit(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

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

/* The list goes through the nodes in a random order, from node 0. `state` has that order. */
static void prepare_list(job *j)
{
    uint32_t *const nodes = j->state = must_allocate(j->n, sizeof *nodes);
    for (uint32_t rank = 1; rank < j->n; rank++) {
        const uint64_t other = 1 + random_below(&j->random, rank);
        nodes[rank] = nodes[other];
        nodes[other] = rank;
    }
    uint32_t *const next = add_input(j, AW_U32, j->n);
    for (uint64_t rank = 0; rank < j->n; rank++)
        next[nodes[rank]] = rank + 1 < j->n ? nodes[rank + 1] : UINT32_MAX;
    add_output(j, AW_U32, j->n);
}

static aw_status run_list_rank(job *j)
{
    return aw_list_rank(j->aw, j->in[0], aw_u32(0), j->out[0], NULL);
}

static bool check_list_rank(const job *j)
{
    const uint32_t *const nodes = j->state, *const ranks = j->host_out[0];
    for (uint64_t rank = 0; rank < j->n; rank++)
        if (ranks[nodes[rank]] != rank)
            return false;
    return true;
}

static void free_state(job *j)
{
    free(j->state);
}

#define MULTISPLIT prepare_multisplit, run_multisplit, check_multisplit

static const row rows[] = {
    {"multisplit/32", MULTISPLIT, "CUB sort", PEER(cub_sort_u32), 2.5, 32, .peer_differs = true},
    {"multisplit/256", MULTISPLIT, "CUB sort", PEER(cub_sort_u32), 0, 256, .peer_differs = true},
    {"list-rank/random", prepare_list, run_list_rank, check_list_rank, .items = UINT64_C(1) << 26,
     .finish = free_state},
};
ROWS(lists, rows);
