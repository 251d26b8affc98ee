#include "draw_types.h"
#include "offsets.h"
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

static uint64_t row_count(const job *j)
{
    return j->drawn.of[SET_RAGGED] ? j->numbers[SEGMENT_COUNT] : j->n / row_length(j);
}

static void prepare(job *j)
{
    uint64_t *const k = &j->drawn.of[SET_K];
    *k = *k < row_length(j) ? *k : row_length(j);
    add_drawn_items(j, j->n);
    if (j->drawn.of[SET_RAGGED])
        add_offsets(j, row_length(j));
    add_output(j, device_type(&j->drawn.item), row_count(j) * *k);
    if (j->drawn.of[SET_INDICES])
        add_output(j, AW_U32, row_count(j) * *k);
    j->functions[0] = comparator_of(&j->drawn);
}

static aw_status run(job *j)
{
    const uint64_t *const of = j->drawn.of;
    return aw_top(j->aw, j->in[0], j->out[0], of[SET_K],
                  AW_TOP(.smallest = of[SET_SMALLEST], .less = j->functions[0],
                         .indices = j->out[1], .row_length = of[SET_RAGGED] ? 0 : of[SET_ROW],
                         .unordered = of[SET_UNORDERED], .offsets = j->in[1]));
}

/* Where a row's keys are, and its results. */
typedef struct top_row {
    uint64_t begin, length, first_result, results;
} top_row;

static top_row row_of(const job *j, uint64_t number)
{
    const uint32_t *const offsets = j->host_in[1];
    const uint64_t begin = offsets ? offsets[number] : number * row_length(j),
                   k = j->drawn.of[SET_K];
    const uint64_t length = offsets ? offsets[number + 1] - begin : row_length(j);
    return (top_row){begin, length, number * k, k < length ? k : length};
}

/* The result has just the row's keys that beat its worst, and no more of that than the row. */
static bool has_top_keys(const job *j, const items *in, const items *out, top_row r)
{
    const uint64_t flip = j->drawn.of[SET_SMALLEST] ? UINT64_MAX : 0;
    const bool is_ordered = !j->drawn.of[SET_UNORDERED] && !j->has_peers_outputs;
    uint64_t worst = UINT64_MAX, difference = 0, as_good = 0;
    for (uint64_t i = r.first_result; i < r.first_result + r.results; i++) {
        const uint64_t rank = rank_at(out, i) ^ flip;
        if (is_ordered && rank > worst)
            return false;
        worst = rank < worst ? rank : worst;
    }
    for (uint64_t i = r.first_result; i < r.first_result + r.results; i++)
        if ((rank_at(out, i) ^ flip) > worst)
            difference += item_hash(out, i, 0);
    for (uint64_t i = r.begin; i < r.begin + r.length; i++) {
        const uint64_t rank = rank_at(in, i) ^ flip;
        as_good += rank >= worst;
        if (rank > worst)
            difference -= item_hash(in, i, 0);
    }
    return difference == 0 && as_good >= r.results;
}

/* Each index leads to its key, and none comes twice. */
static bool has_right_indices(const job *j, const items *in, const items *out, top_row r,
                              bool *is_taken)
{
    const uint32_t *const indices = j->host_out[1];
    for (uint64_t i = r.first_result; i < r.first_result + r.results; i++) {
        const uint64_t at = r.begin + indices[i];
        if (indices[i] >= r.length || is_taken[at] || !same_item(in, at, out, i))
            return false;
        is_taken[at] = true;
    }
    return true;
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    bool *const is_taken = must_allocate(j->n, sizeof *is_taken), is_right = true;
    for (uint64_t number = 0; number < row_count(j) && is_right; number++) {
        const top_row r = row_of(j, number);
        is_right = has_top_keys(j, &in, &out, r) &&
                   (!j->drawn.of[SET_INDICES] || has_right_indices(j, &in, &out, r, is_taken));
    }
    free(is_taken);
    return is_right;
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
    if (d->of[SET_RAGGED] && !d->of[SET_ROW])
        return "ragged: goes with row=N";
    const uint64_t length = d->of[SET_ROW] ? d->of[SET_ROW] : d->of[SET_N];
    return length && d->of[SET_K] > length ? "k: is more than there are keys to choose from" : NULL;
}

static const primitive primitives[] = {
    {"top", prepare, run, check, "CUB", PEER(cub_top), vary, 3,
     WITH(DATA) | WITH(ROW) | WITH(RAGGED) | WITH(INDICES) | WITH(SMALLEST) | WITH(UNORDERED),
     WITH(K), .objection = objection},
};

static const row rows[] = {
    {"top/1000", .draw = "top u32 k=1000"},
    {"top/million-unordered", .draw = "top f32 n=100M k=1M data=normal indices unordered"},
    {"top/batched", .draw = "top u32 row=2^17 k=32"},
    {"top/short-rows", .draw = "top f32 rows=16384 row=256 k=8 data=normal indices"},
    {"top/ragged", .draw = "top f32 n=2^26 row=1000 ragged k=10 data=normal indices"},
};
ROWS_AND_PRIMITIVES(top, rows, primitives);
