/* Clears a histogram's totals within its own launch, which saves a short call a third of its time.
 * The first work-group to start clears them, and the others wait for that before they add to any.
 * By then they have counted their samples, so they seldom find it unfinished. */
#pragma once

typedef uint carry_t;
#define carry_op(env, a, b) (a)
#define CARRY_ORDERS_MEMORY
#include <anywarp/device/engine/carry.cl>

/* A barrier must follow. */
AW_INLINE void clear_elect(carry_tile_state state, local bool *is_first)
{
    if (aw_local_id() == 0)
        *is_first = get_num_groups(0) == 1 || carry_take_ticket(state) == 0;
}

AW_INLINE void clear_totals(carry_tile_state state, global total_t *totals, uint count)
{
    for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        totals[i] = 0;
    carry_sync_before_post(); /* Every work-item's stores come before the release. */
    if (aw_local_id() == 0 && get_num_groups(0) > 1)
        carry_publish(state, 0, 0);
}

AW_INLINE void clear_await(carry_tile_state state)
{
    if (aw_local_id() == 0 && get_num_groups(0) > 1)
        carry_await(state, 0);
    carry_sync_after_peeks(); /* The acquire comes before any work-item's additions. */
}
