/* Offsets from lengths, for spread.cl. Slots: lengths if SPREAD_ADDS_LENGTHS, segment_count, room,
 * and sums, the inclusive sums of the lengths. A negative length converts to a huge one, and the
 * sums saturate, so that it shows in the total.
 *
 * Few lengths are not worth the launch of a scan. If SPREAD_ADDS_LENGTHS, each work-group adds them
 * up itself, into a part of `sums` that is its own.
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_NAME extent
#define AW_TYPE ulong
#define AW_OP(a, b) add_sat(a, b)
#include <anywarp/block.cl>

AW_INLINE ulong spread_first_sum(const aw_env *env)
{
    return SPREAD_ADDS_LENGTHS ? get_group_id(0) * segment_count_load(env, 0) : 0;
}

AW_INLINE void spread_add_lengths(const aw_env *env, local aw_lanes *lanes,
                                  local extent_block_storage *storage)
{
#if SPREAD_ADDS_LENGTHS
    const uint count = segment_count_load(env, 0), each = AW_DIVIDE_UP(count, AW_GROUP_SIZE);
    const uint begin = aw_local_id() * each, end = min(begin + each, count);
    ulong sum = 0;
    for (uint k = begin; k < end; k++)
        sum = add_sat(sum, lengths_load(env, k));
    sum = extent_block_exclusive_scan(lanes, storage, sum, 0);
    for (uint k = begin; k < end; k++) {
        sum = add_sat(sum, lengths_load(env, k));
        sums_store(env, spread_first_sum(env) + k, sum);
    }
    aw_group_sync_global(); /* All sums are stored before any is read. */
#endif
}

AW_INLINE ulong spread_sum_before(const aw_env *env, ulong segment)
{
    return segment ? sums_load(env, spread_first_sum(env) + segment - 1) : 0;
}

/* The same, cut to the output's room. */
AW_INLINE ulong spread_items_before(const aw_env *env, ulong segment)
{
    return min(spread_sum_before(env, segment), room_load(env, 0));
}

AW_INLINE ulong spread_total(const aw_env *env)
{
    return spread_sum_before(env, segment_count_load(env, 0));
}
