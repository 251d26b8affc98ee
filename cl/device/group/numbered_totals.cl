/* The last launch of aw_reduce_by_group(). Slots: those of totals.cl, out, and init. If
 * GROUP_INIT_IS_FALLBACK, `init` is the operator's identity, and is used only for an empty group.
 */
#include "totals.cl"

AW_KERNEL void group_numbered_totals(AW_BINDINGS, uint tasks, uint chunk_bits)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const uint count = out_length(env);
    for (uint first = get_group_id(0) * GROUP_TEAMS; first < count;
         first += get_num_groups(0) * GROUP_TEAMS) {
        const uint group = first + aw_local_id() / GROUP_TEAM_SIZE, window = group / GROUP_COUNT;
        const bool has_tasks = group < count && window < GROUP_WINDOWS(env);
        uint begin = 0, end = has_tasks ? tasks : 0;
#if GROUP_HAS_WINDOWS
        if (has_tasks) {
            begin = group_first_task(env, window, chunk_bits);
            end = group_first_task(env, window + 1, chunk_bits);
        }
#endif
        carry_sum total = group_total(env, &lanes, group % GROUP_COUNT, begin, end);
        if (group < count && GROUP_MEMBER == 0) {
            if (!GROUP_INIT_IS_FALLBACK || !total.exists)
                carry_prepend(env, init_load(env, 0), &total);
            out_store(env, group, total.value);
        }
    }
}
