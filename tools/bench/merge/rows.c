#include "peers.h"
#include "row.h"

enum { TOP_KEYS = 1000, TOP_KEYS_PER_ROW = 32, ROW_LENGTH = 1 << 17 };

/* Half the items, as a random walk: about as if they were uniform and then sorted. */
static void add_sorted_input(job *j)
{
    const uint64_t count = j->n / 2, widest_gap = 2 * (UINT32_MAX / (count + 1));
    uint32_t *const keys = add_input(j, AW_U32, count);
    uint64_t key = 0;
    for (uint64_t i = 0; i < count; i++) {
        key += (random_bits(&j->random) >> 32) * widest_gap >> 32;
        keys[i] = key < UINT32_MAX ? (uint32_t)key : UINT32_MAX;
    }
}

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

static void prepare_sort(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

static aw_status run_sort(job *j)
{
    return aw_sort(j->aw, j->in[0], j->out[0], AW_SORT(.less = aw_expr("a < b")));
}

static uint64_t hash_of(uint64_t key)
{
    return random_bits(&key);
}

static bool check_sort(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    uint64_t difference = 0;
    for (uint64_t i = 0; i < j->n; i++) {
        if (i > 0 && out[i] < out[i - 1])
            return false;
        difference += hash_of(in[i]) - hash_of(out[i]);
    }
    return difference == 0;
}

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
        difference += top[i] > last ? hash_of(top[i]) : 0;
    }
    for (uint64_t i = 0; i < length; i++) {
        at_least_last += keys[i] >= last;
        difference -= keys[i] > last ? hash_of(keys[i]) : 0;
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
    {"merge/keys", prepare_merge, run_merge, check_merge, "CUB", PEER(cub_merge_keys), 1.0,
     .streams = true},
    {"merge/pairs", prepare_merge_pairs, run_merge, check_merge, "CUB", PEER(cub_merge_pairs),
     .streams = true},
    {"sets/intersection", prepare_sets, run_sets, check_sets, "Thrust",
     PEER(thrust_set_intersection), 1.15, AW_INTERSECTION, .streams = true},
    {"sets/union", prepare_sets, run_sets, check_sets, "Thrust", PEER(thrust_set_union), 0,
     AW_UNION, .streams = true},
    {"search/lower-bound", prepare_search, run_search, check_search, "Thrust",
     PEER(thrust_lower_bound), 2.0},
    {"sort/comparator", prepare_sort, run_sort, check_sort, "CUB", PEER(cub_merge_sort), 1.3},
    {"top/1000", prepare_top, run_top, check_top, "CUB sort", PEER(cub_sort_descending), 8.0,
     .peer_differs = true},
    {"top/batched", prepare_top, run_top, check_top, "CUB sort", PEER(cub_sort_rows_descending), 0,
     true, .peer_differs = true},
};
ROWS(merge, rows);
