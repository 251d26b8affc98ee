/* Selection by rank. CUB has none, so the peer is its sort. */
#include "draw_types.h"
#include "offsets.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

enum { KEYS, OFFSETS, QUANTILES };

/* `k` quantiles, in steps of a power of two so that the host finds their ranks exactly. */
static uint64_t steps_of(const job *j)
{
    uint64_t steps = 2;
    while (steps <= setting_or(j, SET_K, 1))
        steps *= 2;
    return steps;
}

static void prepare(job *j)
{
    const uint64_t asked = setting_or(j, SET_K, 1);
    add_drawn_items(j, j->n);
    add_offsets(j, setting_or(j, SET_ROW, j->n));
    float *const quantiles = add_input(j, AW_F32, asked);
    for (uint64_t q = 0; q < asked; q++)
        quantiles[q] = (float)(q + 1) / (float)steps_of(j);
    const uint64_t results = j->numbers[SEGMENT_COUNT] * asked;
    /* The peer needs room for all the keys. */
    add_output(j, device_type(&j->drawn.item), results > j->n ? results : j->n);
    j->functions[0] = comparator_of(&j->drawn);
    j->bytes = (j->n + results) * j->drawn.item.size;
}

static aw_status run(job *j)
{
    aw_nth_options options = {sizeof options, .less = j->functions[0]};
    if (j->drawn.of[SET_RAGGED]) {
        options.offsets = j->in[OFFSETS];
        options.fallback = aw_slice(j->in[KEYS], 0, 1);
    } else if (j->drawn.of[SET_ROW]) {
        options.offsets = aw_even_offsets(j->numbers[SEGMENT_COUNT], j->drawn.of[SET_ROW]);
    }
    return aw_nth(j->aw, j->in[KEYS], j->in[QUANTILES], j->out[0], &options);
}

static bool has_rank(const items *in, uint64_t begin, uint64_t end, uint64_t found, uint64_t rank)
{
    uint64_t below = 0, equal = 0;
    for (uint64_t i = begin; i < end; i++) {
        const uint64_t key = rank_at(in, i);
        below += key < found;
        equal += key == found;
    }
    return below <= rank && rank < below + equal;
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, KEYS), out = ITEMS_OUT(j, 0);
    const uint32_t *const offsets = j->host_in[OFFSETS];
    const uint64_t asked = setting_or(j, SET_K, 1), steps = steps_of(j);
    bool is_right = true;
    for (uint64_t number = 0; number < j->numbers[SEGMENT_COUNT] * asked; number++) {
        const uint64_t begin = offsets[number / asked], end = offsets[number / asked + 1];
        if (begin == end) {
            is_right &= j->has_peers_outputs || same_item(&in, 0, &out, number);
            continue;
        }
        const uint64_t rank = ((number % asked + 1) * (end - begin - 1) + steps / 2 - 1) / steps;
        const uint64_t found = rank_at(&out, j->has_peers_outputs ? begin + rank : number);
        is_right &= has_rank(&in, begin, end, found, rank);
    }
    return is_right;
}

#define SEGMENT_TYPES(T) T(u32, none) T(f16, none) T(i64, none)

static void vary(draw *d, dice *roll)
{
    if (roll_chance(roll, 40)) {
        ROLL_ITEMS(d, roll, SEGMENT_TYPES);
        d->of[SET_ROW] = roll_size(roll, 16, d->of[SET_N] / 2);
        d->of[SET_RAGGED] = roll_chance(roll, 40);
        d->of[SET_N] -= d->of[SET_N] % d->of[SET_ROW];
    } else {
        ROLL_ITEMS(d, roll, NTH_TYPES);
    }
    d->of[SET_K] = roll_size(roll, 1, 15);
    roll_data(d, roll);
}

static const char *objection(const draw *d)
{
    return d->of[SET_RAGGED] && !d->of[SET_ROW] ? "ragged: goes with row=N" : NULL;
}

static peer_function find_peer(const draw *d)
{
    peer_finder *const of_all = PEER(cub_sort), *const of_rows = PEER(cub_segmented_sort);
    return of_all ? (d->of[SET_ROW] ? of_rows : of_all)(d) : NULL;
}

static const primitive primitives[] = {
    {"nth", prepare, run, check, "CUB sort", find_peer, vary, 1,
     WITH(DATA) | WITH(ROW) | WITH(RAGGED) | WITH(K), .objection = objection},
};

static const row rows[] = {
    {"nth/median", .draw = "nth f32 n=100M data=normal"},
    {"nth/quartiles", .draw = "nth f32 n=100M k=3 data=normal"},
};
ROWS_AND_PRIMITIVES(nth, rows, primitives);
