#include "peers.h"
#include "sorted_input.h"

static void prepare_search(job *j)
{
    add_sorted_input(j);
    add_random_input(j, AW_U32, j->n / 2, ANY_BITS);
    add_output(j, AW_U32, j->n / 2);
}

static aw_status run_search(job *j)
{
    return aw_search(j->aw, j->in[0], j->in[1], j->out[0], AW_LOWER_BOUND, NULL);
}

static bool check_search(const job *j)
{
    const uint32_t *const keys = j->host_in[0], *const needles = j->host_in[1];
    const uint32_t *const bounds = j->host_out[0];
    const uint64_t count = j->n / 2;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t bound = bounds[i];
        if (bound > count || (bound > 0 && keys[bound - 1] >= needles[i]) ||
            (bound < count && keys[bound] < needles[i]))
            return false;
    }
    return true;
}

static const row rows[] = {
    {"search/lower-bound", prepare_search, run_search, check_search, "Thrust",
     PEER(thrust_lower_bound), 2.0},
};
ROWS(search, rows);
