#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

static void prepare(job *j)
{
    const draw *const d = &j->drawn;
    const item_type value = sorted_value_type(d);
    const uint64_t capacity = d->of[SET_CAPACITY] > j->n ? d->of[SET_CAPACITY] : j->n;
    add_drawn_items(j, capacity);
    add_output(j, device_type(&d->item), capacity);
    if (value.size) {
        add_numbered_values(j, &value, capacity);
        add_output(j, device_type(&value), capacity);
    }
    if (d->of[SET_CAPACITY])
        *(uint32_t *)add_input(j, AW_U32, 1) = (uint32_t)j->n;
    j->functions[0] = comparator_of(d);
    j->bytes = j->n * (2 * d->item.size + d->value.size + value.size);
}

static aw_status run(job *j)
{
    const draw *const d = &j->drawn;
    aw_sort_options options = {sizeof options, .descending = d->of[SET_DESCENDING],
                               .less = j->functions[0]};
    if (d->of[SET_INDICES])
        options.indices = j->out[1];
    if (d->value.size)
        options.values_in = j->in[1], options.values_out = j->out[1];
    if (!d->of[SET_CAPACITY])
        return aw_sort(j->aw, j->in[0], j->out[0], &options);
    const aw_view *const length = &j->in[j->input_count - 1];
    if (d->value.size)
        options.values_in = aw_take(j->in[1], *length);
    return aw_sort(j->aw, aw_take(j->in[0], *length), j->out[0], &options);
}

static bool check(const job *j)
{
    const item_type value = sorted_value_type(&j->drawn);
    const sorted_pairs pairs = {ITEMS_IN(j, 0), ITEMS_OUT(j, 0), items_of(&value, j->host_in[1]),
                                items_of(&value, j->host_out[1]), j->drawn.of[SET_DESCENDING]};
    return is_sorted_range(&pairs, 0, j->n);
}

static void vary(draw *d, dice *roll)
{
    if (roll_chance(roll, 25)) {
        ROLL_ITEMS(d, roll, MERGE_SORT_TYPES);
        d->of[SET_COMPARATOR] = true;
    } else {
        ROLL_ITEMS(d, roll, RADIX_SORT_TYPES);
        d->of[SET_DESCENDING] = roll_chance(roll, 30);
    }
    roll_indices(d, roll);
    roll_data(d, roll);
}

static const char *objection(const draw *d)
{
    if (d->of[SET_INDICES] && d->value.size)
        return "indices: goes without values";
    return d->of[SET_CAPACITY] && d->of[SET_CAPACITY] < d->of[SET_N] ? "capacity: is less than n"
                                                                     : NULL;
}

static const primitive primitives[] = {
    {"sort", prepare, run, check, "CUB", PEER(cub_sort), vary, 5,
     WITH(VALUES) | WITH(DATA) | WITH(DESCENDING) | WITH(COMPARATOR) | WITH(INDICES) |
         WITH(CAPACITY),
     .objection = objection},
};

/* The parameter is the share of the data's size that scratch memory may take, or 0 for no limit. */
static aw_status run_limited(job *j)
{
    aw_limit_scratch(j->aw, j->parameter ? j->bytes / 2 / (uint64_t)j->parameter : 0);
    const aw_status status = run(j);
    aw_limit_scratch(j->aw, 0);
    return status;
}

/* `state` is the keys, and room for as many after them. */
static void prepare_on_host(job *j)
{
    prepare(j);
    j->state = must_allocate(2 * j->n, sizeof(uint32_t));
    memcpy(j->state, j->host_in[0], j->n * sizeof(uint32_t));
}

static aw_status run_on_host(job *j)
{
    uint32_t *const keys = j->state;
    return aw_sort(j->aw, aw_host_const(AW_U32, keys, j->n), aw_host(AW_U32, keys + j->n, j->n),
                   NULL);
}

/* It clears the result, so that the next side to be checked has to write its own. */
static bool check_on_host(const job *j)
{
    uint32_t *const sorted = (uint32_t *)j->state + j->n;
    memcpy(j->host_out[0], sorted, j->n * sizeof *sorted);
    memset(sorted, 0, j->n * sizeof *sorted);
    return check(j);
}

#define LIMITED .run = run_limited, .draw = "sort u32 n=80M values=u32"

static const row rows[] = {
    {"sort/u32", .draw = "sort u32"},
    {"sort/u64", .draw = "sort u64"},
    {"sort/normal-f32", .draw = "sort f32 data=normal"},
    {"sort/zipf", .draw = "sort u32 data=zipf"},
    {"sort/16-values", .draw = "sort u32 data=few:16"},
    {"sort/sorted", .draw = "sort u32 data=sorted"},
    {"sort/all-equal", .draw = "sort u32 data=few:1"},
    {"sort/pairs", .draw = "sort u32 values=u32"},
    {"sort/comparator", .draw = "sort u32 comparator"},
    {"sort/host-memory", prepare_on_host, run_on_host, check_on_host, "CUB", PEER(cub_sort_on_host),
     .draw = "sort u32 n=50M"},
    {"cliff/sort-offset", .draw = "sort u32 offset"},
    {"limits/sort-pairs", LIMITED},
    {"limits/sort-pairs-half-scratch", LIMITED, .parameter = 2},
};
ROWS_AND_PRIMITIVES(sort, rows, primitives);
