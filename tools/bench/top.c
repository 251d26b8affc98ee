#include "peers.h"
#include "row.h"

enum { TOP_KEYS = 1000, TOP_KEYS_PER_ROW = 32, ROW_LENGTH = 1 << 17 };

/* `numbers` gets the length of a row, and how many keys of each are sought. */
static void prepare_top(job *j)
{
    const uint64_t length = j->parameter && j->n > ROW_LENGTH ? ROW_LENGTH : j->n;
    const uint64_t k = j->parameter ? TOP_KEYS_PER_ROW : TOP_KEYS;
    j->numbers[0] = length;
    j->numbers[1] = k < length ? k : length;
    add_random_input(j, AW_U32, j->n / length * length, ANY_BITS);
    add_output(j, AW_U32, j->n / length * j->numbers[1]);
}

static aw_status run_top(job *j)
{
    return aw_top(j->aw, j->in[0], j->out[0], j->numbers[1],
                  AW_TOP(.row_length = j->parameter ? j->numbers[0] : 0));
}

/* The result descends, has just the row's keys above its last, and no more of that than the row. */
static bool is_top_of(const uint32_t *keys, uint64_t length, const uint32_t *top, uint64_t k)
{
    const uint32_t last = top[k - 1];
    uint64_t difference = 0, at_least_last = 0;
    for (uint64_t i = 0; i < k; i++) {
        if (i > 0 && top[i] > top[i - 1])
            return false;
        difference += top[i] > last ? scramble(top[i]) : 0;
    }
    for (uint64_t i = 0; i < length; i++) {
        at_least_last += keys[i] >= last;
        difference -= keys[i] > last ? scramble(keys[i]) : 0;
    }
    return difference == 0 && at_least_last >= k;
}

static bool check_top(const job *j)
{
    const uint32_t *const keys = j->host_in[0], *const out = j->host_out[0];
    const uint64_t length = j->numbers[0], k = j->numbers[1];
    for (uint64_t i = 0; i < j->n / length; i++)
        if (!is_top_of(keys + i * length, length, out + i * k, k))
            return false;
    return true;
}

static const row rows[] = {
    {"top/1000", prepare_top, run_top, check_top, "CUB sort", PEER(cub_sort_descending), 8.0,
     .peer_differs = true},
    {"top/batched", prepare_top, run_top, check_top, "CUB sort", PEER(cub_sort_rows_descending), 0,
     true, .peer_differs = true},
};
ROWS(top, rows);
