/* The kernels of a file that is built on sums.cl, and has defined two passes over a chunk:
 * sums_first_pass() shares the chunk's tail, and sums_second_pass() may wait for earlier ones. What
 * lane 0 gets from the first, a `sums_kept`, is given to the second.
 */
#pragma once

#if CARRY_IS_SINGLE_PASS
AW_KERNEL void sums_in_one_pass(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    local uint ticket;
#ifdef SUMS_HAVE_SHORTCUT
    local sums_shortcut_storage shortcut;
    if (sums_shortcut(env, &shortcut))
        return;
#endif
    /* Chunks wait for earlier ones, so they go by ticket. The path's loads hide its latency. */
    const bool takes_ticket = aw_local_id() == 0 && get_num_groups(0) > 1;
    const uint taken = takes_ticket ? carry_take_ticket(CARRY_TILE_STATE) : 0;
    const balance_path path = balance_warps_path(env);
    if (aw_local_id() == 0)
        ticket = taken;
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    const sums_task task =
        sums_find_task(env, &storage.marks, CARRY_TILE_STATE, path, ticket * AW_WARPS + aw_warp());
    sums_second_pass(env, &storage.marks, task, sums_first_pass(env, &storage, task));
}
#else
#define SUMS_PARAMETERS \
    CARRY_TILE_STATE_PARAMETERS, global balance_index *cuts, global sums_kept *all_kept

AW_KERNEL void sums_first_launch(AW_BINDINGS, SUMS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const sums_task task = sums_find_task(env, &storage.marks, CARRY_TILE_STATE,
                                          balance_warps_path(env), balance_own_number());
    balance_note(task.chunk, cuts);
    const sums_kept kept = sums_first_pass(env, &storage, task);
    if (aw_lane() == 0)
        all_kept[task.number] = kept;
}

AW_KERNEL void sums_second_launch(AW_BINDINGS, SUMS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_marks marks;
    const balance_path path = balance_warps_path(env);
    const sums_task task = {CARRY_TILE_STATE, path, balance_own_number(),
                            balance_recall(path, cuts)};
    sums_second_pass(env, &marks, task, all_kept[task.number]);
}
#endif
