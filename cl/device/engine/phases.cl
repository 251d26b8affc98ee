/* Runs phases of tasks in one launch, each phase seeing all that the earlier ones wrote. It needs a
 * back end with acquire and release.
 *
 * Tasks are numbered through all phases, and work-groups take them by ticket. So every task that
 * one waits for has been taken by a running work-group, however few of those fit the device.
 */
#pragma once

#include <anywarp/port/port.cl>

/* It lies among the ticket words of tile_state.cl, which are zero between launches. */
typedef struct phase_state {
    uint tickets, leavers;
    ulong finished; /* Tasks. */
} phase_state;

AW_INLINE uint phase_first_task(global phase_state *state, local uint *ticket)
{
    if (aw_local_id() == 0)
        *ticket = atomic_inc(&state->tickets);
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    return *ticket;
}

/* Finishes the work-group's task, and takes another. */
AW_INLINE uint phase_next_task(global phase_state *state, local uint *ticket)
{
    aw_group_sync_device(); /* The task's accesses come before the release, and the next ticket. */
    if (aw_local_id() == 0)
        aw_release_increment64(&state->finished);
    return phase_first_task(state, ticket);
}

AW_INLINE void phase_spin(global phase_state *state, uint tasks)
{
    while (aw_acquire64(&state->finished) < tasks)
        aw_pause();
}

/* Waits for the phases that consist of the first `tasks`. */
AW_INLINE void phase_await(global phase_state *state, uint tasks)
{
    if (aw_local_id() == 0)
        phase_spin(state, tasks);
    aw_group_sync_global(); /* The acquire comes before every work-item's accesses. */
}

/* Returns true to one work-item, once all `tasks` are finished and all work-groups have left. The
 * state is then zero again. */
AW_INLINE bool phase_leave(global phase_state *state, uint tasks)
{
    aw_group_sync(); /* No work-item of the group has any more use for the state. */
    if (aw_local_id() != 0 || atomic_inc(&state->leavers) != get_num_groups(0) - 1)
        return false;
    phase_spin(state, tasks);
    *state = (phase_state){0};
    return true;
}
