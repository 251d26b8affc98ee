#include "row.h"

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

static const row rows[] = {
    {"list-rank/random", prepare_list, run_list_rank, check_list_rank, .items = UINT64_C(1) << 26},
};
ROWS(list, rows);
