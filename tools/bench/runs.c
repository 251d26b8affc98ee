/* Work on runs of equal keys. A row's parameter is their mean length. */
#include "peers.h"
#include "row.h"

/* Where a row has them. */
enum { KEYS, VALUES };
enum { KEYS_OUT, COUNT, SUMS };

/* Returns the number of runs. */
static uint64_t add_keys(job *j)
{
    uint32_t *const keys = add_input(j, AW_U32, j->n);
    uint64_t runs = 0;
    for (uint64_t i = 0; i < j->n; runs++) {
        const uint64_t bits = random_bits(&j->random);
        const uint64_t end = i + 1 + (uint32_t)bits % (2 * (uint32_t)j->parameter - 1);
        for (; i < end && i < j->n; i++)
            keys[i] = (uint32_t)((bits >> 32 << 1) + runs % 2);
    }
    return runs;
}

/* Inputs with an item for each key, and outputs with an item for each run. */
static void prepare_packing(job *j, uint64_t inputs, uint64_t outputs)
{
    const uint64_t runs = add_keys(j);
    if (inputs > 1)
        add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, runs);
    add_output(j, AW_U32, 1);
    if (outputs > 1)
        add_output(j, AW_U32, runs);
}

static void prepare_unique(job *j)
{
    prepare_packing(j, 1, 1);
}

static void prepare_lengths(job *j)
{
    prepare_packing(j, 1, 2);
}

static void prepare_reduce(job *j)
{
    prepare_packing(j, 2, 2);
}

static aw_status run_unique(job *j)
{
    return aw_unique(j->aw, j->in[KEYS], j->out[KEYS_OUT], j->out[COUNT], NULL);
}

static aw_status run_lengths(job *j)
{
    return aw_unique(j->aw, j->in[KEYS], j->out[KEYS_OUT], j->out[COUNT],
                     AW_UNIQUE(.lengths = j->out[SUMS]));
}

static aw_status run_reduce(job *j)
{
    return aw_reduce_by_key(j->aw, j->in[KEYS], j->in[VALUES], j->out[KEYS_OUT], j->out[SUMS],
                            j->out[COUNT], NULL);
}

/* With no values, each key adds one. */
static bool check_packing(const job *j)
{
    const uint32_t *const keys = j->host_in[KEYS], *const keys_out = j->host_out[KEYS_OUT];
    const uint32_t *const values = j->input_count > VALUES ? j->host_in[VALUES] : NULL;
    const uint32_t *const sums = j->output_count > SUMS ? j->host_out[SUMS] : NULL;
    uint32_t runs = 0;
    for (uint64_t i = 0; i < j->n; runs++) {
        const uint32_t key = keys[i];
        uint32_t sum = 0;
        for (; i < j->n && keys[i] == key; i++)
            sum += values ? values[i] : 1;
        if (keys_out[runs] != key || (sums && sums[runs] != sum))
            return false;
    }
    return runs == *(const uint32_t *)j->host_out[COUNT];
}

static void prepare_scan(job *j)
{
    add_keys(j);
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

static aw_status run_scan(job *j)
{
    return aw_scan_by_key(j->aw, j->in[KEYS], j->in[VALUES], j->out[0], NULL);
}

static bool check_scan(const job *j)
{
    const uint32_t *const keys = j->host_in[KEYS], *const values = j->host_in[VALUES],
                          *const out = j->host_out[0];
    for (uint64_t i = 0; i < j->n; i++)
        if (out[i] != (i && keys[i] == keys[i - 1] ? out[i - 1] : 0) + values[i])
            return false;
    return true;
}

#define UNIQUE prepare_unique, run_unique, check_packing, "CUB", PEER(cub_unique)
#define LENGTHS prepare_lengths, run_lengths, check_packing, "CUB", PEER(cub_run_lengths)
#define REDUCE prepare_reduce, run_reduce, check_packing, "CUB", PEER(cub_reduce_by_key)
#define SCAN prepare_scan, run_scan, check_scan, "CUB", PEER(cub_scan_by_key)

static const row rows[] = {
    {"unique/runs-of-16", UNIQUE, 1.2, 16, .streams = true},
    {"run-lengths/runs-of-16", LENGTHS, 1.2, 16, .streams = true},
    {"reduce-by-key/runs-of-16", REDUCE, 1.2, 16, .streams = true},
    {"reduce-by-key/distinct", REDUCE, 0, 1, .streams = true},
    {"scan-by-key/runs-of-16", SCAN, 1.1, 16, .streams = true},
};
ROWS(runs, rows);
