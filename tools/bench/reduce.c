#include "cliffs.h"
#include "exact_floats.h"
#include "peers.h"

static void prepare_reduce(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, 1);
}

static aw_status run_reduce(job *j)
{
    return aw_reduce(j->aw, part(j, j->in[0]), j->out[0], AW_REDUCE(.op = plus(j)));
}

static aw_status run_sum_of_squares(job *j)
{
    return aw_reduce(j->aw, aw_map(AW_U32, aw_expr("a * a"), j->in[0]), j->out[0], NULL);
}

static bool check_sum(const job *j, bool squares)
{
    const uint32_t *const in = (const uint32_t *)j->host_in[0] + first_item(j);
    uint32_t sum = 0;
    for (uint64_t i = 0; i < item_count(j); i++)
        sum += squares ? in[i] * in[i] : in[i];
    return sum == *(const uint32_t *)j->host_out[0];
}

static bool check_reduce(const job *j)
{
    return check_sum(j, false);
}

static bool check_sum_of_squares(const job *j)
{
    return check_sum(j, true);
}

static void prepare_reproducible_reduce(job *j)
{
    add_small_floats(j);
    add_output(j, AW_F32, 1);
}

static aw_status run_reproducible_reduce(job *j)
{
    return aw_reduce(j->aw, j->in[0], j->out[0], AW_REDUCE(.reproducible = true));
}

#define REDUCE prepare_reduce, run_reduce, check_reduce

static const row rows[] = {
    {"reduce/u32", REDUCE, "CUB", PEER(cub_sum), 1.0, .streams = true},
    {"reduce/fused", prepare_reduce, run_sum_of_squares, check_sum_of_squares, "CUB",
     PEER(cub_sum_of_squares), 1.0, .streams = true},
    {"cliff/reduce-odd", REDUCE, .parameter = ODD_LENGTH},
    {"cliff/reduce-offset", REDUCE, .parameter = OFFSET},
    {"cliff/reduce-own-operator", REDUCE, .parameter = OWN_OPERATOR},
    {"limits/reproducible-reduce", prepare_reproducible_reduce, run_reproducible_reduce,
     check_sums},
};
ROWS(reduce, rows);
