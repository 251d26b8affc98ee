/* Where the keys are too many for a dictionary, a sample tells whether they are still few enough to
 * be sorted by only some digits first. Slots: those of items.cl; sketches, with room for one for
 * each task; and first_digits, which gets their number, or 0. A key is one word.
 *
 * Distinct keys are counted by the least hash in each of many bins (Flajolet and Martin, 1985;
 * Lumbroso, 2010). That is the same in any order, so the choice repeats.
 */
#pragma once

#include "items.cl"

#include <anywarp/device/engine/key_words.cl>

enum {
    CENSUS_SPACING = 8, /* A task reads one of its tiles in so many. */
    CENSUS_BINS = 128,
    /* Few hashes are below this, so atomics are rare. It hides counts of less than some thousands,
     * for which the choice is the same. */
    CENSUS_CEILING = 1 << 27
};

/* The host's side of this is in keyed.c. */
typedef struct census_sketch {
    uint least[CENSUS_BINS];
    uint items;
    uint varying; /* A bit for each byte in which the keys do not all agree. */
} census_sketch;

AW_INLINE global census_sketch *census_sketch_of(const aw_env *env, uint task)
{
    return (global census_sketch *)sketches_address(env, 0) + task;
}

AW_INLINE void census_clear(local census_sketch *sketch)
{
    for (uint bin = aw_local_id(); bin < CENSUS_BINS; bin += AW_GROUP_SIZE)
        sketch->least[bin] = CENSUS_CEILING;
    if (aw_local_id() == 0)
        sketch->items = sketch->varying = 0;
    aw_group_sync(); /* It is clear before any adds to it. */
}

/* Writes the task's sketch. Its sample is empty unless it `has_many` keys. */
AW_INLINE void census_take(const aw_env *env, local census_sketch *sketch, uint task, bool has_many)
{
    census_clear(sketch);
    group_span span = group_own_span(has_many ? keys_length(env) : 0);
    span.begin += task % CENSUS_SPACING * span.step;
    const keys_t first = has_many ? keys_load(env, 0) : 0;
    keys_t changes = 0;
    uint count = 0;
    for (; span.begin < span.end; span.begin += CENSUS_SPACING * span.step) {
        group_items items = {.keys = {{0}}};
        group_load(env, span, &items);
        GROUP_EACH(row, k)
            if (items.held & GROUP_BIT(row, k)) {
                const uint hash = aw_top_bits(aw_scramble(items.keys[row][k]));
                if (hash < CENSUS_CEILING)
                    atomic_min(&sketch->least[hash % CENSUS_BINS], hash);
                changes |= items.keys[row][k] ^ first;
                count++;
            }
    }
    uint varying = 0;
    AW_EACH(byte, sizeof changes)
        varying |= ((uchar)(changes >> 8 * byte) != 0) << byte;
    if (count) {
        atomic_or(&sketch->varying, varying);
        atomic_add(&sketch->items, count);
    }
    aw_group_sync(); /* All have added to it. */
    for (uint w = aw_local_id(); w < sizeof *sketch / sizeof(uint); w += AW_GROUP_SIZE)
        ((global uint *)census_sketch_of(env, task))[w] = ((local uint *)sketch)[w];
}

/* A first sort needs four places for each key. It must spare more passes than the second sort takes
 * for its runs, and half a pass more for their sums. Those runs are at most as large a part of all
 * the items as the distinct keys are of the sample. */
AW_INLINE uint census_choose(local const census_sketch *sketch)
{
    uint sum = 1;
    AW_EACH(bin, CENSUS_BINS)
        sum += sketch->least[bin] / CENSUS_BINS;
    const ulong distinct = UINT_MAX / sum * (CENSUS_BINS - 1UL);
    const uint all = popcount(sketch->varying);
    const uint first = AW_DIVIDE_UP(64 - (uint)clz(4 * distinct), 8);
    const bool gains = first < all && first <= CENSUS_MOST_DIGITS &&
                       2 * all * distinct <= (2UL * (all - first) - 1) * sketch->items;
    return gains ? first : 0;
}

/* Joins the sketches of all `tasks`, and writes the choice. With none, it does nothing. */
AW_INLINE void census_conclude(const aw_env *env, local census_sketch *sketch, uint tasks)
{
    enum { TEAMS = AW_DIVIDE_UP(AW_GROUP_SIZE, CENSUS_BINS) };
    census_clear(sketch);
    for (uint i = aw_local_id(); i < TEAMS * CENSUS_BINS; i += AW_GROUP_SIZE) {
        uint least = CENSUS_CEILING;
#pragma unroll 16
        for (uint task = i / CENSUS_BINS; task < tasks; task += TEAMS)
            least = min(least, census_sketch_of(env, task)->least[i % CENSUS_BINS]);
        atomic_min(&sketch->least[i % CENSUS_BINS], least);
    }
    for (uint task = aw_local_id(); task < tasks; task += AW_GROUP_SIZE) {
        atomic_or(&sketch->varying, census_sketch_of(env, task)->varying);
        atomic_add(&sketch->items, census_sketch_of(env, task)->items);
    }
    aw_group_sync(); /* All have added to it. */
    if (tasks && aw_local_id() == 0)
        first_digits_store(env, 0, census_choose(sketch));
}
