#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

#include <stdlib.h>

/* The layout of CUB's partition, and the stable one that it lacks. */
enum { REST_REVERSED, STABLE };
enum { FIRST_PART, COUNTS, MIDDLE, REST };

static void prepare_partition(job *j)
{
    const aw_type type = device_type(&j->drawn.item);
    const uint64_t percent = setting_or(j, SET_KEEP, 50);
    const bool has_three = j->drawn.of[SET_THREE_WAYS];
    add_drawn_items(j, j->n);
    add_output(j, type, j->n);
    add_output(j, AW_U32, has_three ? 2 : 1);
    set_limit(j, LIMIT, percent);
    j->functions[0] = is_below_limit(j, LIMIT);
    j->bytes = 2 * j->n * j->drawn.item.size;
    if (has_three) {
        add_output(j, type, j->n);
        add_output(j, type, j->n);
        set_limit(j, SECOND_LIMIT, (percent + 100) / 2);
        j->functions[1] = is_below_limit(j, SECOND_LIMIT);
    }
}

static aw_status run_partition(job *j)
{
    const bool reverses = !j->drawn.of[SET_THREE_WAYS] && j->parameter == REST_REVERSED;
    return aw_partition(j->aw, j->in[0], j->out[FIRST_PART], j->out[COUNTS], j->functions[0],
                        AW_PARTITION(.second = j->functions[1], .middle = j->out[MIDDLE],
                                     .rest = j->out[REST], .reverse_rest = reverses));
}

static bool check_partition(const job *j)
{
    const bool has_three = j->drawn.of[SET_THREE_WAYS];
    const bool reverses = !has_three && (j->parameter == REST_REVERSED || j->has_peers_outputs);
    const uint32_t *const counts = j->host_out[COUNTS];
    const items in = ITEMS_IN(j, 0);
    const items parts[] = {ITEMS_OUT(j, FIRST_PART), ITEMS_OUT(j, MIDDLE),
                           ITEMS_OUT(j, has_three ? REST : FIRST_PART)};
    const uint64_t steps[] = {1, 1, reverses ? UINT64_MAX : 1};
    const uint64_t second_limit = j->numbers[has_three ? SECOND_LIMIT : LIMIT];
    uint64_t next[] = {0, 0, has_three ? 0 : reverses ? j->n - 1 : counts[0]};
    for (uint64_t i = 0; i < j->n; i++) {
        const size_t part =
            (size_t)!is_below(&in, i, j->numbers[LIMIT]) + !is_below(&in, i, second_limit);
        if (next[part] >= j->n || !same_item(&in, i, &parts[part], next[part]))
            return false;
        next[part] += steps[part];
    }
    return next[0] == counts[0] && (!has_three || next[1] == counts[1]);
}

static void vary_partition(draw *d, dice *roll)
{
    d->of[SET_THREE_WAYS] = roll_chance(roll, 30);
    if (d->of[SET_THREE_WAYS])
        ROLL_ITEMS(d, roll, SCALAR_TYPES);
    else
        ROLL_ITEMS(d, roll, MOVED_TYPES);
    d->of[SET_KEEP] = roll_percent(roll);
}

/* A key's bucket is in its top bits, from bit `numbers[0]`, so that a radix sort of just those does
 * the same job. */
static void prepare_multisplit(job *j)
{
    const draw *const d = &j->drawn;
    const items keys = add_drawn_items(j, j->n);
    uint64_t shift = 8 * keys.size - 1;
    while (keys.all_bits >> shift < d->of[SET_BINS] - 1)
        shift--;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t below_bucket = lead_bits(&keys, i) & ((UINT64_C(1) << shift) - 1);
        set_member(&keys, i, bin_of(d, &keys, i) << shift | below_bucket);
    }
    add_output(j, d->item.scalar, j->n);
    if (d->value.size) {
        add_numbered_values(j, &d->value, j->n);
        add_output(j, device_type(&d->value), j->n);
    }
    j->numbers[0] = shift;
    j->functions[0] = aw_bind(aw_expr(d->value.size ? "a.s0 >> shift" : "a >> shift"), "shift",
                              aw_u32((uint32_t)shift));
}

static aw_status run_multisplit(job *j)
{
    const uint32_t buckets = (uint32_t)j->drawn.of[SET_BINS];
    if (!j->drawn.value.size)
        return aw_multisplit(j->aw, j->in[0], j->out[0], buckets, j->functions[0], NULL);
    return aw_multisplit(j->aw, aw_zip(j->in[0], j->in[1]), aw_zip(j->out[0], j->out[1]), buckets,
                         j->functions[0], NULL);
}

static bool check_multisplit(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    const items values_in = VALUES_IN(j, 1), values_out = VALUES_OUT(j, 1);
    const uint64_t buckets = j->drawn.of[SET_BINS], shift = j->numbers[0];
    uint64_t *const next = must_allocate(buckets + 1, sizeof *next);
    for (uint64_t i = 0; i < j->n; i++)
        next[(lead_bits(&in, i) >> shift) + 1]++;
    for (uint64_t bucket = 0; bucket < buckets; bucket++)
        next[bucket + 1] += next[bucket];
    bool is_right = true;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t place = next[lead_bits(&in, i) >> shift]++;
        is_right &= same_item(&in, i, &out, place) &&
                    (!values_in.size || same_item(&values_in, i, &values_out, place));
    }
    free(next);
    return is_right;
}

static void vary_multisplit(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, MULTISPLIT_TYPES);
    d->of[SET_BINS] = roll_size(roll, 2, 1024);
    if (roll_chance(roll, 40))
        roll_data(d, roll);
}

static const char *multisplit_objection(const draw *d)
{
    if (is_signed(d->item.scalar))
        return "multisplit: takes unsigned keys, whose top bits are the bucket";
    return too_many_bins(d);
}

static const primitive primitives[] = {
    {"partition", prepare_partition, run_partition, check_partition, "CUB", PEER(cub_partition),
     vary_partition, 2, WITH(KEEP) | WITH(THREE_WAYS)},
    {"multisplit", prepare_multisplit, run_multisplit, check_multisplit, "CUB sort",
     PEER(cub_sort_of_bucket_bits), vary_multisplit, 2, WITH(VALUES) | WITH(DATA), WITH(BINS),
     .needs_scalars = true, .objection = multisplit_objection},
};

static const row rows[] = {
    {"partition/half", .draw = "partition u32"},
    {"partition/stable", .draw = "partition u32", .parameter = STABLE},
    {"partition/three-ways", .draw = "partition u32 three-ways"},
    {"multisplit/32", .draw = "multisplit u32 bins=32"},
    {"multisplit/256", .draw = "multisplit u32 bins=256"},
};
ROWS_AND_PRIMITIVES(partition, rows, primitives);
