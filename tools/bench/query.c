/* Questions about all the items. */
#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

static void prepare_argmin(job *j)
{
    add_drawn_items(j, j->n);
    add_output(j, AW_I64, 1);
    add_output(j, j->drawn.item.scalar, 1);
}

static aw_status run_argmin(job *j)
{
    return aw_argmin(j->aw, j->in[0], j->out[0], AW_EXTREME(.value = j->out[1]));
}

static bool check_argmin(const job *j)
{
    const items in = ITEMS_IN(j, 0), least = ITEMS_OUT(j, 1);
    uint64_t best = 0;
    for (uint64_t i = 1; i < j->n; i++)
        if (rank_at(&in, i) < rank_at(&in, best))
            best = i;
    return *(const uint64_t *)j->host_out[0] == best && same_item(&in, best, &least, 0);
}

static void vary_argmin(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SCALAR_TYPES);
    roll_data(d, roll);
}

static void prepare_count(job *j)
{
    add_drawn_items(j, j->n);
    add_output(j, AW_U32, 1);
    set_limit(j, LIMIT, setting_or(j, SET_KEEP, 50));
    j->functions[0] = is_below_limit(j, LIMIT);
}

static aw_status run_count(job *j)
{
    return aw_count(j->aw, j->in[0], j->out[0], j->functions[0], NULL);
}

static bool check_count(const job *j)
{
    const items in = ITEMS_IN(j, 0);
    uint32_t passes = 0;
    for (uint64_t i = 0; i < j->n; i++)
        passes += is_below(&in, i, j->numbers[LIMIT]);
    return *(const uint32_t *)j->host_out[0] == passes;
}

static void vary_count(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SCALAR_TYPES);
    d->of[SET_KEEP] = roll_percent(roll);
}

/* One item is at the bottom of the range, and all others in its top half. */
static void prepare_find(job *j)
{
    const items in = add_items(j, &j->drawn.item, j->n);
    const uint64_t match = (j->n - 1) * setting_or(j, SET_AT, 100) / 100;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t fraction = i == match ? 0 : scramble(i) | UINT64_C(1) << 63;
        set_item(&in, i, bits_of_fraction(&in, fraction), i);
    }
    add_output(j, AW_U32, 1);
    set_limit(j, LIMIT, 25);
    j->functions[0] = is_below_limit(j, LIMIT);
    j->numbers[ITEMS_TO_MATCH] = match + 1;
    j->bytes = (match + 1) * in.size;
}

static aw_status run_find(job *j)
{
    return aw_find(j->aw, j->in[0], j->out[0], j->functions[0], NULL);
}

/* The peer counts the matches. */
static bool check_find(const job *j)
{
    return *(const uint32_t *)j->host_out[0] ==
           (j->has_peers_outputs ? 1 : j->numbers[ITEMS_TO_MATCH] - 1);
}

static void vary_find(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SCALAR_TYPES);
    d->of[SET_AT] = roll_chance(roll, 30) ? 100 : roll_percent(roll);
}

static const primitive primitives[] = {
    {"argmin", prepare_argmin, run_argmin, check_argmin, "CUB", PEER(cub_argmin), vary_argmin, 1,
     WITH(DATA), .needs_scalars = true},
    {"count", prepare_count, run_count, check_count, "CUB", PEER(cub_count), vary_count, 1,
     WITH(KEEP)},
    {"find", prepare_find, run_find, check_find, "CUB count", PEER(cub_count_to_match), vary_find,
     1, WITH(AT)},
};

static const row rows[] = {
    {"argmin/u32", .draw = "argmin u32"},
    {"count/half", .draw = "count u32"},
    {"find/last", .draw = "find u32"},
    {"find/early", .draw = "find u32 at=1"},
};
ROWS_AND_PRIMITIVES(query, rows, primitives);
