/* Clears a histogram's totals within its own launch, which saves a short call a third of its time.
 * The first work-group to start clears them, and the others wait for that before they add to any.
 * By then they have counted their samples, so they seldom find it unfinished. */
#pragma once

#if HISTOGRAM_CLEARS_TOTALS
typedef uint carry_t;
#define carry_op(env, a, b) (a)
#define CARRY_ORDERS_MEMORY
#include <anywarp/device/engine/carry.cl>

AW_INLINE void clear_if_first(CARRY_TILE_STATE_PARAMETERS, local bool *is_first,
                              global total_t *totals, uint count)
{
    if (aw_local_id() == 0)
        *is_first = get_num_groups(0) == 1 || carry_take_ticket(CARRY_TILE_STATE) == 0;
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    if (!*is_first)
        return;
    for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        totals[i] = 0;
    carry_sync_before_post(); /* Every work-item's stores come before the release. */
    if (aw_local_id() == 0 && get_num_groups(0) > 1)
        carry_publish(CARRY_TILE_STATE, 0, 0);
}

AW_INLINE void clear_await(CARRY_TILE_STATE_PARAMETERS)
{
    if (aw_local_id() == 0 && get_num_groups(0) > 1)
        carry_await(CARRY_TILE_STATE, 0);
    carry_sync_after_peeks(); /* The acquire comes before any work-item's additions. */
}
#else
/* The totals are ready before the launch. */
#define clear_if_first(state_words, state_epoch, is_first, totals, count)
#define clear_await(state_words, state_epoch)
#endif
