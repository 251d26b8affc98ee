/* Work on runs of equal keys. */
#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

/* Where a job has them. */
enum { KEYS, VALUES };
enum { KEYS_OUT, COUNT, OF_RUN };

/* Returns the number of runs. The top bit of their keys alternates. */
static uint64_t add_keys(job *j)
{
    const items keys = add_items(j, &j->drawn.item, j->n);
    const uint32_t lengths = 2 * (uint32_t)j->drawn.of[SET_RUN] - 1;
    uint64_t runs = 0;
    for (uint64_t i = 0; i < j->n; runs++) {
        const uint64_t bits = random_bits(&j->random), end = i + 1 + (uint32_t)bits % lengths;
        const uint64_t key = bits_of_fraction(&keys, runs << 63 | bits >> 2);
        for (; i < end && i < j->n; i++)
            set_item(&keys, i, key, runs);
    }
    return runs;
}

static uint64_t end_of_run(const job *j, const items *keys, uint64_t start)
{
    uint64_t end = start + 1;
    while (end < j->n && lead_bits(keys, end) == lead_bits(keys, start))
        end++;
    return end;
}

/* `of_run` is the type of a third output, or 0. */
static void prepare_packing(job *j, aw_type of_run)
{
    const uint64_t runs = add_keys(j);
    add_output(j, device_type(&j->drawn.item), runs);
    add_output(j, AW_U32, 1);
    if (of_run)
        add_output(j, of_run, runs);
}

static void prepare_unique(job *j)
{
    const item_type *const value = &j->drawn.value;
    prepare_packing(j, value->size ? device_type(value) : 0);
    if (value->size)
        add_numbered_values(j, value, j->n);
}

static void prepare_lengths(job *j)
{
    prepare_packing(j, AW_U32);
}

static void prepare_reduce(job *j)
{
    prepare_packing(j, device_type(&j->drawn.value));
    add_summands(j, &j->drawn.value, j->n);
}

static aw_status run_unique(job *j)
{
    return aw_unique(j->aw, j->in[KEYS], j->out[KEYS_OUT], j->out[COUNT],
                     AW_UNIQUE(.values_in = j->in[VALUES], .values_out = j->out[OF_RUN]));
}

static aw_status run_lengths(job *j)
{
    return aw_unique(j->aw, j->in[KEYS], j->out[KEYS_OUT], j->out[COUNT],
                     AW_UNIQUE(.lengths = j->out[OF_RUN]));
}

static aw_status run_reduce(job *j)
{
    return aw_reduce_by_key(j->aw, j->in[KEYS], j->in[VALUES], j->out[KEYS_OUT], j->out[OF_RUN],
                            j->out[COUNT], NULL);
}

static bool check_packing(const job *j)
{
    const items keys = ITEMS_IN(j, KEYS), keys_out = ITEMS_OUT(j, KEYS_OUT);
    const items values = VALUES_IN(j, VALUES), of_run = VALUES_OUT(j, OF_RUN);
    const bool sums = j->drawn.primitive->run == run_reduce;
    const uint32_t *const lengths = values.size ? NULL : j->host_out[OF_RUN];
    uint32_t run = 0;
    bool is_right = true;
    for (uint64_t start = 0, end; start < j->n; start = end, run++) {
        end = end_of_run(j, &keys, start);
        is_right &= same_item(&keys, start, &keys_out, run);
        is_right &= !lengths || lengths[run] == end - start;
        if (values.size)
            is_right &= sums ? is_sum(&values, start, end, &of_run, run)
                             : same_item(&values, start, &of_run, run);
    }
    return is_right && run == *(const uint32_t *)j->host_out[COUNT];
}

static void prepare_scan(job *j)
{
    add_keys(j);
    add_summands(j, &j->drawn.value, j->n);
    add_output(j, device_type(&j->drawn.value), j->n);
}

static aw_status run_scan(job *j)
{
    return aw_scan_by_key(j->aw, j->in[KEYS], j->in[VALUES], j->out[0], NULL);
}

static bool check_scan(const job *j)
{
    const items keys = ITEMS_IN(j, KEYS), values = VALUES_IN(j, VALUES), out = VALUES_OUT(j, 0);
    bool is_right = true;
    for (uint64_t start = 0, end; start < j->n; start = end) {
        end = end_of_run(j, &keys, start);
        is_right &= is_scan(&values, start, end, &out, false);
    }
    return is_right;
}

static void roll_run(draw *d, dice *roll)
{
    d->of[SET_RUN] = roll_size(roll, 1, roll_chance(roll, 50) ? 32 : d->of[SET_N]);
}

static void vary_unique(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, UNIQUE_TYPES);
    roll_run(d, roll);
}

static void vary_lengths(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, RUN_TYPES);
    roll_run(d, roll);
}

static void vary_by_key(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, BY_KEY_TYPES);
    roll_run(d, roll);
}

static const primitive primitives[] = {
    {"unique", prepare_unique, run_unique, check_packing, "CUB", PEER(cub_unique), vary_unique, 2,
     WITH(VALUES), WITH(RUN)},
    {"run-lengths", prepare_lengths, run_lengths, check_packing, "CUB", PEER(cub_run_lengths),
     vary_lengths, 1, .needs = WITH(RUN)},
    {"reduce-by-key", prepare_reduce, run_reduce, check_packing, "CUB", PEER(cub_reduce_by_key),
     vary_by_key, 2, .needs = WITH(VALUES) | WITH(RUN)},
    {"scan-by-key", prepare_scan, run_scan, check_scan, "CUB", PEER(cub_scan_by_key), vary_by_key,
     2, .needs = WITH(VALUES) | WITH(RUN)},
};

static const row rows[] = {
    {"unique/runs-of-16", .draw = "unique u32 run=16"},
    {"run-lengths/runs-of-16", .draw = "run-lengths u32 run=16"},
    {"reduce-by-key/runs-of-16", .draw = "reduce-by-key u32 values=u32 run=16"},
    {"reduce-by-key/distinct", .draw = "reduce-by-key u32 values=u32 run=1"},
    {"reduce-by-key/f64", .draw = "reduce-by-key u32 n=50M values=f64 run=16"},
    {"scan-by-key/runs-of-16", .draw = "scan-by-key u32 values=u32 run=16"},
    {"scan-by-key/f64", .draw = "scan-by-key u32 n=50M values=f64 run=16"},
};
ROWS_AND_PRIMITIVES(runs, rows, primitives);
