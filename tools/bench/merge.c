#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

static void prepare_merge(job *j)
{
    const draw *const d = &j->drawn;
    const uint64_t first = j->numbers[0] = j->n * setting_or(j, SET_FIRST, 50) / 100;
    add_items_like(j, "sorted", first);
    add_items_like(j, "sorted", j->n - first);
    add_output(j, device_type(&d->item), j->n);
    if (d->value.size) {
        add_random_items(j, &d->value, first);
        add_random_items(j, &d->value, j->n - first);
        add_output(j, device_type(&d->value), j->n);
    }
    j->functions[0] = comparator_of(d);
}

static aw_status run_merge(job *j)
{
    return aw_merge(j->aw, j->in[0], j->in[1], j->out[0],
                    AW_MERGE(.less = j->functions[0], .a_values = j->in[2], .b_values = j->in[3],
                             .values_out = j->out[1]));
}

static bool check_merge(const job *j)
{
    const items keys[] = {ITEMS_IN(j, 0), ITEMS_IN(j, 1)}, out = ITEMS_OUT(j, 0);
    const items values[] = {VALUES_IN(j, 2), VALUES_IN(j, 3)}, values_out = VALUES_OUT(j, 1);
    const uint64_t lengths[] = {j->numbers[0], j->n - j->numbers[0]};
    uint64_t taken[2] = {0};
    for (uint64_t i = 0; i < j->n; i++) {
        const size_t side =
            taken[0] == lengths[0] ||
            (taken[1] < lengths[1] && rank_at(&keys[1], taken[1]) < rank_at(&keys[0], taken[0]));
        if (!same_item(&keys[side], taken[side], &out, i) ||
            (values_out.size && !same_item(&values[side], taken[side], &values_out, i)))
            return false;
        taken[side]++;
    }
    return true;
}

static void vary_merge(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, MERGE_TYPES);
    d->of[SET_FIRST] = roll_percent(roll);
}

static const primitive primitives[] = {
    {"merge", prepare_merge, run_merge, check_merge, "CUB", PEER(cub_merge), vary_merge, 2,
     WITH(VALUES) | WITH(FIRST)},
};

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
    add_items_like(j, "sorted", j->n / 2);
    add_items_like(j, "sorted", j->n / 2);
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

#define SETS prepare_sets, run_sets, check_sets, "Thrust"

static const row rows[] = {
    {"merge/keys", .draw = "merge u32"},
    {"merge/pairs", .draw = "merge u32 values=u32"},
    {"sets/intersection", SETS, PEER(thrust_set_intersection), AW_INTERSECTION,
     .draw = "merge u32"},
    {"sets/union", SETS, PEER(thrust_set_union), AW_UNION, .draw = "merge u32"},
};
ROWS_AND_PRIMITIVES(merge, rows, primitives);
