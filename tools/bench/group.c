/* Group-by on unsorted keys. */
#include "draw_types.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

#include <stdlib.h>

enum { KEYS, VALUES };
enum { SUMS, KEYS_OUT, COUNT };

/* With `bins`, keys take so many values: a group's number times `spread`. Unless `roomy`, the
 * outputs then have room for just those. */
static uint64_t add_operands(job *j, uint64_t spread)
{
    const draw *const d = &j->drawn;
    const items keys = add_drawn_items(j, j->n);
    for (uint64_t i = 0; d->of[SET_BINS] && i < j->n; i++)
        set_member(&keys, i, bin_of(d, &keys, i) * spread);
    add_summands(j, &d->value, j->n);
    const uint64_t room = d->of[SET_ROOMY] ? j->n : setting_or(j, SET_BINS, j->n);
    add_output(j, device_type(&d->value), room);
    j->bytes = j->n * (d->item.size + d->value.size);
    return room;
}

static void prepare_numbered(job *j)
{
    add_operands(j, 1);
}

static void prepare_keyed(job *j)
{
    add_output(j, j->drawn.item.scalar, add_operands(j, scramble(0) | 1));
    add_output(j, AW_U32, 1);
}

static aw_status run_numbered(job *j)
{
    return aw_reduce_by_group(j->aw, j->in[KEYS], j->in[VALUES], j->out[SUMS], NULL);
}

static aw_status run_keyed(job *j)
{
    return aw_group_by(j->aw, j->in[KEYS], j->in[VALUES], j->out[KEYS_OUT], j->out[SUMS],
                       j->out[COUNT], NULL);
}

/* Whether the job's sums are those of its values, if value i is in the group `numbers[i]`. */
static bool are_sums(const job *j, const uint32_t *numbers, uint64_t groups)
{
    const items values = VALUES_IN(j, VALUES), out = VALUES_OUT(j, SUMS);
    const size_t members = values.members;
    uint64_t *const sums = must_allocate(groups * members, sizeof *sums);
    for (uint64_t i = 0; i < j->n; i++)
        for (size_t member = 0; member < members; member++)
            sums[numbers[i] * members + member] += whole_at(&values, i * members + member);
    bool is_right = true;
    for (uint64_t member = 0; member < groups * members; member++)
        is_right &= holds_whole(&out, member, sums[member]);
    free(sums);
    return is_right;
}

static bool check_numbered(const job *j)
{
    const items keys = ITEMS_IN(j, KEYS);
    uint32_t *const numbers = must_allocate(j->n, sizeof *numbers);
    for (uint64_t i = 0; i < j->n; i++)
        numbers[i] = (uint32_t)lead_bits(&keys, i);
    const bool is_right = are_sums(j, numbers, j->drawn.of[SET_BINS]);
    free(numbers);
    return is_right;
}

/* The slot of a hash table that has 1 + the index of `key` in `distinct`, or else a free one. */
static uint32_t *slot_of(uint32_t *slots, uint64_t size, const items *distinct, uint64_t key)
{
    uint64_t at = (scramble(key) >> 32) * size >> 32;
    while (slots[at] && lead_bits(distinct, slots[at] - 1) != key)
        at = at + 1 < size ? at + 1 : 0;
    return &slots[at];
}

static bool check_keyed(const job *j)
{
    const items keys = ITEMS_IN(j, KEYS), distinct = ITEMS_OUT(j, KEYS_OUT);
    const uint32_t count = *(const uint32_t *)j->host_out[COUNT];
    if (count > aw_view_capacity(j->out[KEYS_OUT]))
        return false;
    const uint64_t size = 2 * (uint64_t)count + 1;
    uint32_t *const slots = must_allocate(size, sizeof *slots);
    uint32_t *const numbers = must_allocate(j->n, sizeof *numbers);
    bool *const is_met = must_allocate(count, sizeof *is_met), is_right = true;
    for (uint32_t group = 0; group < count; group++) {
        is_right &= group == 0 || rank_at(&distinct, group - 1) < rank_at(&distinct, group);
        *slot_of(slots, size, &distinct, lead_bits(&distinct, group)) = 1 + group;
    }
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t entry = *slot_of(slots, size, &distinct, lead_bits(&keys, i));
        is_right &= entry != 0;
        is_met[numbers[i] = entry - (entry != 0)] = true;
    }
    is_right = is_right && !memchr(is_met, false, count) && are_sums(j, numbers, count);
    free(slots);
    free(numbers);
    free(is_met);
    return is_right;
}

static void vary_numbered(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, GROUP_TYPES);
    const uint64_t most = d->of[SET_N] < MOST_BINS ? d->of[SET_N] : MOST_BINS;
    d->of[SET_BINS] = roll_size(roll, 2, roll_chance(roll, 50) ? 1000 : most);
    roll_data(d, roll);
}

static void vary_keyed(draw *d, dice *roll)
{
    vary_numbered(d, roll);
    if (roll_chance(roll, 50))
        d->of[SET_BINS] = 0;
    else
        d->of[SET_ROOMY] = roll_chance(roll, 50);
}

static const char *objection(const draw *d)
{
    if (is_float(d->item.scalar))
        return "type: the keys of a draw are integers";
    return d->of[SET_BINS] ? too_many_bins(d) : NULL;
}

static const primitive primitives[] = {
    {"reduce-by-group", prepare_numbered, run_numbered, check_numbered, "CUB",
     PEER(cub_reduce_by_group), vary_numbered, 1, WITH(DATA), WITH(VALUES) | WITH(BINS),
     .needs_scalars = true, .objection = objection},
    {"group-by", prepare_keyed, run_keyed, check_keyed, "CUB", PEER(cub_group_by), vary_keyed, 1,
     WITH(DATA) | WITH(BINS) | WITH(ROOMY), WITH(VALUES), .needs_scalars = true,
     .objection = objection},
};

static const row rows[] = {
    {"group/numbered-6", .draw = "reduce-by-group u32 n=100M values=f32 bins=6"},
    {"group/numbered-1000", .draw = "reduce-by-group u32 n=100M values=f32 bins=1000"},
    {"group/numbered-million", .draw = "reduce-by-group u32 n=100M values=f32 bins=1M"},
    {"group/keys-1000", .draw = "group-by u32 n=100M values=f32 bins=1000"},
    {"group/keys-5000-roomy", .draw = "group-by u32 n=100M values=f32 bins=5000 roomy"},
    {"group/keys-million", .draw = "group-by u32 n=100M values=f32 bins=1M"},
    {"group/keys-distinct", .draw = "group-by u32 n=100M values=f32"},
    {"group/keys-distinct-u64", .draw = "group-by u64 n=50M values=u32"},
};
ROWS_AND_PRIMITIVES(group, rows, primitives);
