/* Sums by `op` of the slot `values` that start again at the head of each run.
 * The carry_t of some items is how many heads they have (s0), and their sum since the last (s1).
 */
#pragma once

#include "heads.cl"

#include <anywarp/device/engine/read.cl>

/* Only the steps that load keys or compare them test bounds. */
#define CHAIN_SPECIALISES_ITSELF

#define AW_NAME runs_value
#define AW_TYPE values_t
#include <anywarp/warp.cl>

AW_INLINE values_t runs_add(const aw_env *env, values_t sum, values_t next, bool starts_again)
{
    if (!starts_again) {
        aw_opaque(0); /* Otherwise the compiler always adds, and selects each word of the result. */
        next = op_apply(env, sum, next);
    }
    return next;
}

AW_INLINE carry_t carry_op(const aw_env *env, carry_t a, carry_t b)
{
    return (carry_t){a.s0 + b.s0, runs_add(env, a.s1, b.s1, b.s0 > 0)};
}

/* Makes a head of each place that the strip has no item for. No sum reaches across a head, so then
 * the operator sees only real values, with no more tests of the strip's length. */
AW_INLINE void runs_mark_empty_places(aw_strip strip, strip_marks *heads)
{
    AW_EACH(row, AW_ROWS) {
        const uint held = min(sub_sat(strip.count, aw_place(row, 0)), (uint)AW_PACKET);
        if (!strip.is_whole)
            marks_set_packet(heads, row, (1U << AW_PACKET) - (1U << held));
    }
    marks_seal(heads);
}

AW_FETCHED_ROW_TYPE(aw_fetched_keys, in);
AW_FETCHED_ROW_TYPE(aw_fetched_values, values);

/* What a warp needs to arrange the keys and values that it has fetched; see read.cl. */
typedef union runs_fetched {
    aw_fetched_keys keys;
    aw_fetched_values values;
} runs_fetched;

AW_INLINE void runs_fetch_keys(const aw_env *env, aw_strip strip, neighbour_strip *keys)
{
    AW_FETCH_STRIP(in, env, strip, keys->items);
    neighbour_load_edge(env, strip, keys);
}

AW_INLINE void runs_fetch_values(const aw_env *env, aw_strip strip,
                                 values_t values[AW_ROWS][AW_PACKET])
{
    if (!strip.is_whole) {
        /* A conditional load would hold its register from the kernel's start. Giving each value a
         * zero here, after a compiler barrier, frees the registers until now. */
        aw_issue_loads();
        strip = (aw_strip){aw_opaque64(strip.first), aw_opaque(strip.count), false};
        AW_CLEAR_STRIP(values, values);
    }
    AW_FETCH_STRIP(values, env, strip, values);
    aw_issue_loads();
}

enum { RUNS_NO_HEAD = AW_STRIP_ITEMS };

/* These sums go back to the nearest head, or failing that to the start of the strip. */
typedef struct runs_sums {
    values_t before[AW_ROWS]; /* Before each packet; unspecified for the strip's first. */
    values_t at_end;
    uint first_headed; /* The place of the first packet with a head, or RUNS_NO_HEAD. */
} runs_sums;

/* A scan in which this lane's sum starts at the lane `first`. */
AW_INLINE values_t runs_scan_lanes(const aw_env *env, local aw_lanes *lanes, values_t sum,
                                   uint first)
{
    AW_UNROLL
    for (uint distance = 1; distance < AW_LANES; distance *= 2)
        sum = runs_add(env, runs_value_scan_step(lanes, sum, distance), sum,
                       !aw_scan_joins_from(first, distance));
    return sum;
}

AW_INLINE void runs_sum_strip(const aw_env *env, local aw_lanes *lanes, const strip_marks *heads,
                              values_t values[AW_ROWS][AW_PACKET], runs_sums *sums)
{
    sums->first_headed = RUNS_NO_HEAD;
    AW_EACH(row, AW_ROWS) {
        values_t sum = values[row][0];
        AW_EACH(k, AW_PACKET - 1)
            sum = runs_add(env, sum, values[row][k + 1], marks_has(heads, row, k + 1));

        const aw_mask headed = aw_ballot(lanes, marks_of_packet(heads, row) != 0);
        const aw_mask nearer = headed & AW_ALL_LANES >> (AW_LANES - 1 - aw_lane());
        sum = runs_scan_lanes(env, lanes, sum, aw_last_lane(nearer | 1));
        sum = runs_add(env, sums->at_end, sum, row == 0 || nearer);

        sums->before[row] = runs_value_shuffle_up(lanes, sum, 1);
        if (row > 0 && aw_lane() == 0)
            sums->before[row] = sums->at_end;
        sums->at_end = runs_value_shuffle(lanes, sum, AW_LANES - 1);
        if (headed && sums->first_headed == RUNS_NO_HEAD)
            sums->first_headed = row * AW_ROW_ITEMS + aw_first_lane(headed) * AW_PACKET;
    }
}
