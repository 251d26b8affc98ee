/* Combines a group's sums from all tasks, in a fixed order. Slots: those of partials.cl.
 * A team of GROUP_TEAM_SIZE lanes takes each group. */
#pragma once

#include "partials.cl"

#define GROUP_TEAMS (AW_GROUP_SIZE / GROUP_TEAM_SIZE)
#define GROUP_MEMBER (aw_local_id() % GROUP_TEAM_SIZE)

/* The tasks that a work-item reads at once, to overlap the latency of the loads. */
enum {
    GROUP_NARROW_BATCH = GROUP_TEAM_SIZE == 1         ? 16
                         : GROUP_TEAM_SIZE < AW_LANES ? 8
                                                      : 4,
    GROUP_BATCH = AW_IS_CPU              ? 1
                  : sizeof(carry_t) > 16 ? 2
                                         : GROUP_NARROW_BATCH
};

#define AW_NAME partial
#define AW_TYPE carry_sum
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) carry_join(context, a, b)
#include <anywarp/warp.cl>

/* `count` tasks from `first` on. After the first `singles`, each of the next `runs` stands for a
 * run of GROUP_RUN_TASKS, whose sums have been folded into its own. */
typedef struct group_tasks {
    uint first, count, singles, runs;
} group_tasks;

AW_INLINE ulong group_task_at(group_tasks tasks, uint i)
{
    return tasks.first + i + min(sub_sat(i, tasks.singles), tasks.runs) * (GROUP_RUN_TASKS - 1);
}

/* Appends the sums at `place` of this work-item's next `batch` tasks, from number `first` on. A
 * numbered group's sum is loaded without waiting for its entry. */
AW_INLINE void group_append_tasks(const aw_env *env, carry_sum *total, uint place,
                                  group_tasks tasks, uint first, uint batch)
{
    uint entries[GROUP_BATCH];
    carry_t sums[GROUP_BATCH];
    AW_EACH(b, batch) {
        const ulong task = group_task_at(tasks, first + b * GROUP_TEAM_SIZE);
        entries[b] = entries_load(env, task * GROUP_PLACES + place);
        sums[b] =
            sums_load(env, task * GROUP_COUNT + (GROUP_HAS_KEYS ? sub_sat(entries[b], 1U) : place));
    }
    AW_EACH(b, batch)
        if (entries[b])
            carry_append(env, total, sums[b]);
}

/* The team's first member gets the total of the tasks at `place`. */
AW_INLINE carry_sum group_total(const aw_env *env, local aw_lanes *lanes, uint place,
                                group_tasks tasks)
{
    carry_sum total = carry_none();
    uint i = GROUP_MEMBER;
    AW_ROLLED
    for (; i + (GROUP_BATCH - 1) * GROUP_TEAM_SIZE < tasks.count;
         i += GROUP_BATCH * GROUP_TEAM_SIZE)
        group_append_tasks(env, &total, place, tasks, i, GROUP_BATCH);
    AW_ROLLED
    for (; i < tasks.count; i += GROUP_TEAM_SIZE)
        group_append_tasks(env, &total, place, tasks, i, 1);
    if (GROUP_TEAM_SIZE > 1)
        total = partial_warp_segmented_reduce(env, lanes, total, AW_LANES, GROUP_MEMBER == 0);
    return total;
}
