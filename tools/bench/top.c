#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

#include <stdlib.h>

/* Beyond this, sorting the result is much of the work, and CUB's is not sorted. */
enum { MOST_SORTED = 256, MOST_DRAWN = 1 << 21 };

static uint64_t row_length(const job *j)
{
    return setting_or(j, SET_ROW, j->n);
}

static void prepare(job *j)
{
    uint64_t *const k = &j->drawn.of[SET_K];
    *k = *k < row_length(j) ? *k : row_length(j);
    const uint64_t found = j->n / row_length(j) * *k;
    add_drawn_items(j, j->n);
    add_output(j, device_type(&j->drawn.item), found);
    if (j->drawn.of[SET_INDICES])
        add_output(j, AW_U32, found);
    j->functions[0] = comparator_of(&j->drawn);
}

static aw_status run(job *j)
{
    const uint64_t *const of = j->drawn.of;
    return aw_top(j->aw, j->in[0], j->out[0], of[SET_K],
                  AW_TOP(.smallest = of[SET_SMALLEST], .less = j->functions[0],
                         .indices = j->out[1], .row_length = of[SET_ROW],
                         .unordered = of[SET_UNORDERED]));
}

/* The result has just the row's keys that beat its worst, and no more of that than the row. */
static bool has_top_keys(const job *j, const items *in, const items *out, uint64_t row_number)
{
    const uint64_t length = row_length(j), k = j->drawn.of[SET_K];
    const uint64_t flip = j->drawn.of[SET_SMALLEST] ? UINT64_MAX : 0;
    const bool is_ordered = !j->drawn.of[SET_UNORDERED] && !j->has_peers_outputs;
    uint64_t worst = UINT64_MAX, difference = 0, as_good = 0;
    for (uint64_t i = row_number * k; i < (row_number + 1) * k; i++) {
        const uint64_t rank = rank_at(out, i) ^ flip;
        if (is_ordered && rank > worst)
            return false;
        worst = rank < worst ? rank : worst;
    }
    for (uint64_t i = row_number * k; i < (row_number + 1) * k; i++)
        if ((rank_at(out, i) ^ flip) > worst)
            difference += item_hash(out, i, 0);
    for (uint64_t i = row_number * length; i < (row_number + 1) * length; i++) {
        const uint64_t rank = rank_at(in, i) ^ flip;
        as_good += rank >= worst;
        if (rank > worst)
            difference -= item_hash(in, i, 0);
    }
    return difference == 0 && as_good >= k;
}

/* Each index leads to its key, and none comes twice. */
static bool has_right_indices(const job *j, const items *in, const items *out)
{
    const uint32_t *const indices = j->host_out[1];
    const uint64_t length = row_length(j), k = j->drawn.of[SET_K];
    bool *const is_taken = must_allocate(j->n, sizeof *is_taken), is_right = true;
    for (uint64_t i = 0; i < j->n / length * k && is_right; i++) {
        const uint64_t at = i / k * length + indices[i];
        is_right = indices[i] < length && !is_taken[at] && same_item(in, at, out, i);
        if (is_right)
            is_taken[at] = true;
    }
    free(is_taken);
    return is_right;
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    for (uint64_t row_number = 0; row_number < j->n / row_length(j); row_number++)
        if (!has_top_keys(j, &in, &out, row_number))
            return false;
    return !j->drawn.of[SET_INDICES] || has_right_indices(j, &in, &out);
}

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, TOP_TYPES);
    const uint64_t half = d->of[SET_N] / 2;
    d->of[SET_K] = roll_size(roll, 1, half < MOST_DRAWN ? half : MOST_DRAWN);
    d->of[SET_UNORDERED] = d->of[SET_K] > MOST_SORTED;
    d->of[SET_INDICES] = roll_chance(roll, 70);
    d->of[SET_SMALLEST] = d->of[SET_INDICES] && roll_chance(roll, 40);
    roll_data(d, roll);
}

static const char *objection(const draw *d)
{
    const uint64_t length = d->of[SET_ROW] ? d->of[SET_ROW] : d->of[SET_N];
    return length && d->of[SET_K] > length ? "k: is more than there are keys to choose from" : NULL;
}

static const primitive primitives[] = {
    {"top", prepare, run, check, "CUB", PEER(cub_top), vary, 3,
     WITH(DATA) | WITH(ROW) | WITH(INDICES) | WITH(SMALLEST) | WITH(UNORDERED), WITH(K),
     .objection = objection},
};

static const row rows[] = {
    {"top/1000", .draw = "top u32 k=1000"},
    {"top/million-unordered", .draw = "top f32 n=100M k=1M data=normal indices unordered"},
    {"top/batched", .draw = "top u32 row=2^17 k=32"},
    {"top/short-rows", .draw = "top f32 rows=16384 row=256 k=8 data=normal indices"},
};
ROWS_AND_PRIMITIVES(top, rows, primitives);
