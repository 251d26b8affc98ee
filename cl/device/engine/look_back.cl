/* Decoupled look-back (Merrill and Garland, 2016): the sum of all tiles before `tile`, which is not
 * the first, from what they have posted. The first warp calls it, and lane 0 gets the result.
 *
 * How far back the nearest inclusive sum lies depends on timing. Unless CARRY_IS_EXACT, values are
 * folded one by one from the left, as every inclusive sum was, so that timing changes no bit.
 */
#pragma once

#include "carry.cl"

#if AW_BACKEND == AW_BACKEND_PLAIN

/* Emulated lanes cannot work while other warps wait, so lane 0 looks back alone. */
AW_INLINE carry_t carry_look_back(const aw_env *env, local aw_lanes *lanes, carry_tile_state state,
                                  uint tile)
{
    carry_t sum;
    if (aw_lane() != 0)
        return carry_none().value;
    uint slot = tile - 1;
    for (carry_status status; (status = carry_peek(state, slot, &sum)) != CARRY_INCLUSIVE;)
        slot -= status == CARRY_AGGREGATE;
    while (++slot < tile) {
        carry_t value;
        carry_status status;
        do
            status = carry_peek(state, slot, &value);
        while (status == CARRY_PENDING);
        sum = status == CARRY_INCLUSIVE ? value : carry_op(env, sum, value);
    }
    return sum;
}

#else

/* Reads the AW_LANES slots before `end`, one a lane, until all from the nearest inclusive sum on
 * are posted. Returns the lanes that hold an inclusive sum. */
AW_INLINE aw_mask carry_read_window(local aw_lanes *lanes, carry_tile_state state, uint end,
                                    carry_t *value)
{
    for (;;) {
        const bool has_slot = end + aw_lane() >= AW_LANES;
        const carry_status status =
            has_slot ? carry_peek(state, end + aw_lane() - AW_LANES, value) : CARRY_PENDING;
        const aw_mask inclusive = aw_ballot(lanes, status == CARRY_INCLUSIVE);
        const aw_mask pending = aw_ballot(lanes, status == CARRY_PENDING);
        /* The masks are disjoint, so the greater has the highest lane: the nearest slot. */
        if (inclusive > pending || (CARRY_IS_EXACT && !pending))
            return inclusive;
    }
}

AW_INLINE carry_t carry_look_back(const aw_env *env, local aw_lanes *lanes, carry_tile_state state,
                                  uint tile)
{
    carry_t value = carry_none().value;
#if CARRY_IS_EXACT
    carry_sum sum = carry_none();
    for (uint end = tile;; end -= AW_LANES) {
        const aw_mask inclusive = carry_read_window(lanes, state, end, &value);
        const uint first = aw_last_lane(inclusive | 1);
        value = carry_shuffle(lanes, value, (aw_lane() + first) % AW_LANES);
        const carry_t window = carry_warp_reduce(env, lanes, value, AW_LANES - first);
        if (aw_lane() == 0)
            sum = carry_join(env, carry_some(window), sum);
        if (inclusive)
            return sum.value;
    }
#else
    const uint first = aw_last_lane(carry_read_window(lanes, state, tile, &value));
    carry_t sum = carry_shuffle(lanes, value, first);
    AW_EACH(lane, AW_LANES) {
        const carry_t next = carry_shuffle(lanes, value, lane);
        if (lane > first)
            sum = carry_op(env, sum, next);
    }
    return sum;
#endif
}

#endif
