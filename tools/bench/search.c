#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

/* The keys are spread evenly, and `data` is for the needles. */
static void prepare(job *j)
{
    const uint64_t needles = j->drawn.of[SET_NEEDLES] = setting_or(j, SET_NEEDLES, j->n);
    add_items_like(j, "sorted", j->n);
    add_drawn_items(j, needles);
    add_output(j, AW_U32, needles);
    j->functions[0] = comparator_of(&j->drawn);
}

static aw_status run(job *j)
{
    return aw_search(j->aw, j->in[0], j->in[1], j->out[0], AW_LOWER_BOUND,
                     AW_SEARCH(.less = j->functions[0]));
}

static bool check(const job *j)
{
    const items keys = ITEMS_IN(j, 0), needles = ITEMS_IN(j, 1);
    const uint32_t *const bounds = j->host_out[0];
    for (uint64_t i = 0; i < j->drawn.of[SET_NEEDLES]; i++) {
        const uint64_t bound = bounds[i], needle = rank_at(&needles, i);
        if (bound > j->n || (bound > 0 && rank_at(&keys, bound - 1) >= needle) ||
            (bound < j->n && rank_at(&keys, bound) < needle))
            return false;
    }
    return true;
}

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SEARCH_TYPES);
    d->of[SET_NEEDLES] = roll_length(d, roll);
    d->of[SET_DATA] = roll_chance(roll, 50);
    if (d->of[SET_DATA])
        d->data = distribution_named(roll_chance(roll, 70) ? "sorted" : "zipf");
}

static const primitive primitives[] = {
    {"search", prepare, run, check, "Thrust", PEER(thrust_lower_bound), vary, 2,
     WITH(NEEDLES) | WITH(DATA)},
};

static const row rows[] = {
    {"search/lower-bound", .draw = "search u32 n=2^27"},
    {"search/sorted-needles", .draw = "search u32 n=2^26 data=sorted"},
};
ROWS_AND_PRIMITIVES(search, rows, primitives);
