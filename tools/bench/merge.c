#include "peers.h"
#include "sorted_input.h"

static void prepare_merge(job *j)
{
    add_sorted_input(j);
    add_sorted_input(j);
    add_output(j, AW_U32, j->n / 2 * 2);
}

static void prepare_merge_pairs(job *j)
{
    prepare_merge(j);
    add_random_input(j, AW_U32, j->n / 2, ANY_BITS);
    add_random_input(j, AW_U32, j->n / 2, ANY_BITS);
    add_output(j, AW_U32, j->n / 2 * 2);
}

static aw_status run_merge(job *j)
{
    return aw_merge(j->aw, j->in[0], j->in[1], j->out[0],
                    AW_MERGE(.a_values = j->in[2], .b_values = j->in[3], .values_out = j->out[1]));
}

static bool check_merge(const job *j)
{
    const uint32_t *const a = j->host_in[0], *const b = j->host_in[1], *const out = j->host_out[0];
    const uint32_t *const values = j->host_out[1];
    const uint64_t half = j->n / 2;
    uint64_t taken[2] = {0};
    for (uint64_t i = 0; i < 2 * half; i++) {
        const size_t side = taken[0] == half || (taken[1] < half && b[taken[1]] < a[taken[0]]);
        const uint32_t *const keys = j->host_in[side], *const own_values = j->host_in[2 + side];
        if (out[i] != keys[taken[side]] || (values && values[i] != own_values[taken[side]]))
            return false;
        taken[side]++;
    }
    return true;
}

/* The length of the result, or UINT64_MAX if `out` is given and does not start with it. */
static uint64_t walk_sets(const job *j, const uint32_t *out)
{
    const uint32_t *const a = j->host_in[0], *const b = j->host_in[1];
    const uint64_t half = j->n / 2;
    uint64_t count = 0;
    for (uint64_t i = 0, k = 0; i < half || k < half;) {
        const uint64_t x = i < half ? a[i] : UINT64_MAX, y = k < half ? b[k] : UINT64_MAX;
        if (j->parameter == AW_UNION || x == y) {
            if (out && out[count] != (x < y ? x : y))
                return UINT64_MAX;
            count++;
        }
        i += x <= y;
        k += y <= x;
    }
    return count;
}

static void prepare_sets(job *j)
{
    add_sorted_input(j);
    add_sorted_input(j);
    add_output(j, AW_U32, walk_sets(j, NULL));
}

static aw_status run_sets(job *j)
{
    return aw_merge_sets(j->aw, j->in[0], j->in[1], j->out[0], aw_discard(AW_U64, 1),
                         (aw_set_operation)j->parameter, NULL);
}

static bool check_sets(const job *j)
{
    return walk_sets(j, j->host_out[0]) != UINT64_MAX;
}

static const row rows[] = {
    {"merge/keys", prepare_merge, run_merge, check_merge, "CUB", PEER(cub_merge_keys), 1.0,
     .streams = true},
    {"merge/pairs", prepare_merge_pairs, run_merge, check_merge, "CUB", PEER(cub_merge_pairs),
     .streams = true},
    {"sets/intersection", prepare_sets, run_sets, check_sets, "Thrust",
     PEER(thrust_set_intersection), 1.15, AW_INTERSECTION, .streams = true},
    {"sets/union", prepare_sets, run_sets, check_sets, "Thrust", PEER(thrust_set_union), 0,
     AW_UNION, .streams = true},
};
ROWS(merge, rows);
