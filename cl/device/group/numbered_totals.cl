/* The last launches of aw_reduce_by_group(). Slots: those of totals.cl, out, and init. If
 * GROUP_INIT_IS_FALLBACK, `init` is the operator's identity, and is used only for an empty group.
 */
#include "totals.cl"

#if GROUP_HAS_WINDOWS
/* One window may have nearly all the tasks, which would be far too many for a work-item. So first a
 * work-group takes each run of tasks, and if they are all of one window, folds them into the first.
 */
AW_KERNEL void group_fold_runs(AW_BINDINGS, uint chunk_bits)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const uint first = get_group_id(0) * GROUP_RUN_TASKS;
    const uint end = group_first_task(env, group_window_of(env, first, chunk_bits) + 1, chunk_bits);
    for (uint place = aw_local_id(); first + GROUP_RUN_TASKS <= end && place < GROUP_COUNT;
         place += AW_GROUP_SIZE) {
        const carry_sum sum =
            group_total(env, &lanes, place, (group_tasks){first, GROUP_RUN_TASKS});
        if (sum.exists) {
            sums_store(env, (ulong)first * GROUP_COUNT + place, sum.value);
            entries_store(env, (ulong)first * GROUP_COUNT + place, 1 + place);
        }
    }
}

AW_INLINE group_tasks group_tasks_of(const aw_env *env, uint window, uint chunk_bits)
{
    const uint first = group_first_task(env, window, chunk_bits);
    const uint count = group_first_task(env, window + 1, chunk_bits) - first;
    const uint singles = -first % GROUP_RUN_TASKS, runs = sub_sat(count, singles) / GROUP_RUN_TASKS;
    return (group_tasks){first, count - runs * (GROUP_RUN_TASKS - 1), singles, runs};
}
#endif

AW_KERNEL void group_numbered_totals(AW_BINDINGS, uint tasks, uint chunk_bits)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const uint count = out_length(env);
    for (uint first = get_group_id(0) * GROUP_TEAMS; first < count;
         first += get_num_groups(0) * GROUP_TEAMS) {
        const uint group = first + aw_local_id() / GROUP_TEAM_SIZE, window = group / GROUP_COUNT;
        const bool has_tasks = group < count && window < GROUP_WINDOWS(env);
        group_tasks own = {.count = has_tasks ? tasks : 0};
#if GROUP_HAS_WINDOWS
        if (has_tasks)
            own = group_tasks_of(env, window, chunk_bits);
#endif
        carry_sum total = group_total(env, &lanes, group % GROUP_COUNT, own);
        if (group < count && GROUP_MEMBER == 0) {
            if (!GROUP_INIT_IS_FALLBACK || !total.exists)
                carry_prepend(env, init_load(env, 0), &total);
            out_store(env, group, total.value);
        }
    }
}
