/* Several short calls in a row, where launches are most of the cost. */
#include "order.h"
#include "peers.h"

enum { SORTED, SUMS, ODD_SUMS, COUNT, TOTAL };

static void prepare(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, 1);
    add_output(j, AW_U32, 1);
}

/* An error of any call surfaces at the wait. */
static aw_status run(job *j)
{
    aw_sort(j->aw, j->in[0], j->out[SORTED], NULL);
    aw_scan(j->aw, j->out[SORTED], j->out[SUMS], NULL);
    aw_select(j->aw, j->out[SUMS], j->out[ODD_SUMS], j->out[COUNT], aw_expr("a & 1"), NULL);
    return aw_reduce(j->aw, j->out[SUMS], j->out[TOTAL], NULL);
}

static bool check(const job *j)
{
    item_type word;
    find_item_type("u32", &word);
    const sorted_pairs keys = {items_of(&word, j->host_in[0]),
                               items_of(&word, j->host_out[SORTED])};
    const uint32_t *const sorted = j->host_out[SORTED], *const sums = j->host_out[SUMS];
    const uint32_t *const odd_sums = j->host_out[ODD_SUMS];
    uint32_t sum = 0, count = 0, total = 0;
    bool is_right = is_sorted_range(&keys, 0, j->n);
    for (uint64_t i = 0; i < j->n; i++) {
        sum += sorted[i];
        total += sum;
        is_right &= sums[i] == sum && (sum % 2 == 0 || odd_sums[count++] == sum);
    }
    return is_right && count == *(const uint32_t *)j->host_out[COUNT] &&
           total == *(const uint32_t *)j->host_out[TOTAL];
}

static const row rows[] = {
    {"pipeline/four-short-calls", prepare, run, check, "CUB", PEER(cub_pipeline), .items = 3001},
};
ROWS(pipeline, rows);
