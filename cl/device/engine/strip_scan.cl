/* Reductions and scans of one warp's strip, for the `carry_t` and carry_op() of carry.cl. */
#pragma once

#include "carry.cl"

/* The sum of this lane's packet in `row`; unspecified if it holds nothing there. */
AW_INLINE carry_t strip_fold_packet(const aw_env *env, aw_strip strip, uint row,
                                    const carry_t *packet)
{
    carry_t sum = packet[0];
    AW_EACH(k, AW_PACKET - 1)
        if (aw_holds(strip, row, k + 1))
            sum = carry_op(env, sum, packet[k + 1]);
    return sum;
}

/* Lane 0 gets the sum of the strip's packets, for an operator that commutes. */
AW_INLINE carry_t strip_sum_in_any_order(const aw_env *env, local aw_lanes *lanes, aw_strip strip,
                                         const carry_t packets[AW_ROWS])
{
    carry_t own = packets[0];
    AW_EACH(row, AW_ROWS - 1)
        if (aw_holds(strip, row + 1, 0))
            own = carry_op(env, own, packets[row + 1]);
    return carry_warp_reduce(env, lanes, own, aw_lanes_in_row(strip, 0));
}

/* Replaces the sum of each of this lane's packets with its exclusive prefix within the strip, which
 * is unspecified for the strip's first packet. Returns the strip's aggregate to every lane. */
AW_INLINE carry_t strip_scan(const aw_env *env, local aw_lanes *lanes, aw_strip strip,
                             carry_t packets[AW_ROWS])
{
    carry_sum rows = carry_none();
    AW_EACH(row, AW_ROWS) {
        const uint count = aw_lanes_in_row(strip, row);
        const carry_t inclusive = carry_warp_inclusive_scan(env, lanes, packets[row], count);
        const carry_t before = carry_shuffle_up(lanes, inclusive, 1);
        const carry_t whole_row = carry_shuffle(lanes, inclusive, max(count, 1U) - 1);
        const bool follows = aw_lane() > 0 && aw_lane() < count;
        packets[row] = follows ? carry_then(env, rows, before).value : rows.value;
        if (count > 0)
            rows = carry_then(env, rows, whole_row);
    }
    return rows.value;
}

/* The exclusive prefix of this lane's packet in `row`, from the strip's own prefix and the
 * `packets` that strip_scan() wrote. */
AW_INLINE carry_sum strip_before_packet(const aw_env *env, aw_strip strip, uint row,
                                        carry_sum before_strip, const carry_t packets[AW_ROWS])
{
    if (aw_place(row, 0) > 0 && aw_holds(strip, row, 0))
        before_strip = carry_then(env, before_strip, packets[row]);
    return before_strip;
}
