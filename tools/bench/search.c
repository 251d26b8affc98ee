#include "draw_types.h"
#include "offsets.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

enum { KEYS, NEEDLES, OFFSETS, ROW_NUMBERS };

/* Each needle names a row, and is a key from there or near it. */
static void add_rows(job *j)
{
    const items keys = ITEMS_IN(j, KEYS), needles = ITEMS_IN(j, NEEDLES);
    const uint64_t length = j->drawn.of[SET_ROW];
    const int32_t *const offsets = add_offsets(j, length);
    uint32_t *const numbers = add_input(j, AW_U32, j->drawn.of[SET_NEEDLES]);
    for (uint64_t i = 0; i < j->drawn.of[SET_NEEDLES]; i++) {
        numbers[i] = (uint32_t)random_below(&j->random, j->numbers[SEGMENT_COUNT]);
        const uint64_t at =
            ((uint64_t)offsets[numbers[i]] + random_below(&j->random, length)) % j->n;
        memcpy(needles.bytes + i * keys.size, keys.bytes + at * keys.size, keys.size);
    }
}

/* The keys are spread evenly, and `data` is for the needles. */
static void prepare(job *j)
{
    const uint64_t needles = j->drawn.of[SET_NEEDLES] = setting_or(j, SET_NEEDLES, j->n);
    add_items_like(j, "sorted", j->n);
    add_drawn_items(j, needles);
    if (j->drawn.of[SET_ROW])
        add_rows(j);
    add_output(j, AW_U32, needles);
    j->functions[0] = comparator_of(&j->drawn);
}

static aw_status run(job *j)
{
    aw_search_options options = {sizeof options, .less = j->functions[0]};
    if (j->drawn.of[SET_ROW]) {
        options.offsets = aw_gather(j->in[OFFSETS], j->in[ROW_NUMBERS]);
        options.ends =
            aw_gather(aw_slice(j->in[OFFSETS], 1, j->numbers[SEGMENT_COUNT]), j->in[ROW_NUMBERS]);
    }
    return aw_search(j->aw, j->in[KEYS], j->in[NEEDLES], j->out[0], AW_LOWER_BOUND, &options);
}

static bool check(const job *j)
{
    const items keys = ITEMS_IN(j, KEYS), needles = ITEMS_IN(j, NEEDLES);
    const uint32_t *const offsets = j->host_in[OFFSETS], *const numbers = j->host_in[ROW_NUMBERS];
    const uint32_t *const bounds = j->host_out[0];
    for (uint64_t i = 0; i < j->drawn.of[SET_NEEDLES]; i++) {
        const uint64_t begin = offsets ? offsets[numbers[i]] : 0,
                       end = offsets ? offsets[numbers[i] + 1] : j->n;
        const uint64_t bound = begin + bounds[i], needle = rank_at(&needles, i);
        if (bound > end || (bound > begin && rank_at(&keys, bound - 1) >= needle) ||
            (bound < end && rank_at(&keys, bound) < needle))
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
     WITH(NEEDLES) | WITH(DATA) | WITH(ROW) | WITH(RAGGED)},
};

static const row rows[] = {
    {"search/lower-bound", .draw = "search u32 n=2^27"},
    {"search/sorted-needles", .draw = "search u32 n=2^26 data=sorted"},
    {"search/ragged", .draw = "search u32 n=2^26 row=1000 ragged"},
};
ROWS_AND_PRIMITIVES(search, rows, primitives);
