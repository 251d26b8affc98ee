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
    uint tickets;
    ulong finished; /* Tasks in the lower half, and work-groups that have left in the upper. */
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

/* Waits for the phases that consist of the first `tasks`. */
AW_INLINE void phase_await(global phase_state *state, uint tasks)
{
    if (aw_local_id() == 0)
        while ((uint)aw_acquire64(&state->finished) < tasks)
            aw_pause();
    aw_group_sync_global(); /* The acquire comes before every work-item's accesses. */
}

/* The last work-group to leave zeroes the state, and there one work-item gets true. */
AW_INLINE bool phase_leave(global phase_state *state)
{
    aw_group_sync(); /* No work-item of the group has any more use for the state. */
    if (aw_local_id() != 0 ||
        atom_add(&state->finished, upsample(1U, 0U)) >> 32 != get_num_groups(0) - 1)
        return false;
    *state = (phase_state){0};
    return true;
}

/* Leaves, and counts as finished a task that writes nothing which others read, so may be done
 * afterwards. Some work-group must stay to await that task, and to take the rest. */
AW_INLINE void phase_leave_ahead(global phase_state *state)
{
    if (aw_local_id() == 0)
        atom_add(&state->finished, upsample(1U, 1U));
}
