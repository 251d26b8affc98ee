/* Questions about all the items. */
#include "peers.h"
#include "row.h"

static void prepare_argmin(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_I64, 1);
    add_output(j, AW_U32, 1);
}

static aw_status run_argmin(job *j)
{
    return aw_argmin(j->aw, j->in[0], j->out[0], AW_EXTREME(.value = j->out[1]));
}

static bool check_argmin(const job *j)
{
    const uint32_t *const in = j->host_in[0];
    uint64_t best = 0;
    for (uint64_t i = 1; i < j->n; i++)
        if (in[i] < in[best])
            best = i;
    return *(const uint64_t *)j->host_out[0] == best &&
           *(const uint32_t *)j->host_out[1] == in[best];
}

static void prepare_count(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, 1);
}

static aw_status run_count(job *j)
{
    return aw_count(j->aw, j->in[0], j->out[0], aw_expr("a & 1"), NULL);
}

static bool check_count(const job *j)
{
    const uint32_t *const in = j->host_in[0];
    uint32_t odd = 0;
    for (uint64_t i = 0; i < j->n; i++)
        odd += in[i] & 1;
    return *(const uint32_t *)j->host_out[0] == odd;
}

/* The row's parameter is how far in the one zero is, in percent. */
static uint64_t place_of_zero(const job *j)
{
    return (j->n - 1) * (uint64_t)j->parameter / 100;
}

static void prepare_find(job *j)
{
    uint32_t *const items = add_input(j, AW_U32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        items[i] = i == place_of_zero(j) ? 0 : (uint32_t)random_bits(&j->random) | 1;
    add_output(j, AW_U32, 1);
    j->bytes = (place_of_zero(j) + 1) * sizeof *items;
}

static aw_status run_find(job *j)
{
    return aw_find(j->aw, j->in[0], j->out[0], aw_expr("a == 0"), NULL);
}

static bool check_find(const job *j)
{
    return *(const uint32_t *)j->host_out[0] == place_of_zero(j);
}

#define FIND \
    prepare_find, run_find, check_find, "Thrust", PEER(thrust_find_zero), .peer_differs = true

static const row rows[] = {
    {"argmin/u32", prepare_argmin, run_argmin, check_argmin, "CUB", PEER(cub_argmin),
     .streams = true},
    {"count/odd", prepare_count, run_count, check_count, "CUB", PEER(cub_count_odd),
     .streams = true},
    {"find/last", FIND, .parameter = 100, .streams = true},
    {"find/early", FIND, .parameter = 1},
};
ROWS(query, rows);
