/* Makes the plan of plan.cl. Slots: length, and those of histogram.cl.
 *
 * That takes three phases: one task to guess, while a few zero the counts; a share of the histogram
 * for each work-group; and a task to lay out each LAY_OUT_BUCKETS, or a share of a dictionary's
 * values to rank. If BUCKET_HAS_PHASES they are one launch, and otherwise a launch each. */
#include "dictionary.cl"
#include "guess.cl"
#include "histogram.cl"
#include "lay_out.cl"
#include "rank_values.cl"

typedef union planning_storage {
    guess_storage guess;
    histogram_storage histogram;
    lay_out_storage lay_out;
#if BUCKET_MAY_LIST
    dictionary_storage dictionary;
    rank_values_storage rank_values;
#endif
} planning_storage;

AW_INLINE void planning_start(const aw_env *env, local planning_storage *storage,
                              global bucket_plan *plan, global uint4 *counts, RADIX_BIT_PARAMETERS,
                              uint counter_limit, uint task, uint length)
{
    if (task == 0)
        guess(env, &storage->guess, plan, begin_bit, end_bit, counter_limit, length);
    else
        for (uint i = aw_striped_place(task - 1); i <= counter_limit / 4;
             i += (BUCKET_FIRST_TASKS - 1) * AW_GROUP_SIZE)
            counts[i] = 0;
}

/* Stable moves have no use for `starts`, so it is their table, of which they need `zero_quads`. */
AW_INLINE void planning_count(const aw_env *env, local planning_storage *storage,
                              global bucket_plan *plan, global uint4 *counts, global uint4 *starts,
                              uint zero_quads, uint share, uint length)
{
    for (uint i = aw_striped_place(share); BUCKET_IS_STABLE && i < zero_quads;
         i += get_global_size(0))
        starts[i] = 0;
#if BUCKET_MAY_LIST
    if (plan->is_listed)
        dictionary_take_share(env, &storage->dictionary, plan, counts, share, length);
    else
#endif
        histogram_take_share(env, &storage->histogram, plan, counts, share, length);
}

AW_INLINE uint planning_last_tasks(global const bucket_plan *plan)
{
    return BUCKET_MAY_LIST && plan->is_listed ? get_num_groups(0) : lay_out_tasks(plan);
}

AW_INLINE void planning_finish(local planning_storage *storage, global bucket_plan *plan,
                               global uint4 *counts, global uint4 *starts,
                               global bucket_tile *tiles, global bucket_tile *pieces, uint task,
                               uint length)
{
#if BUCKET_MAY_LIST
    if (plan->is_listed)
        rank_values(&storage->rank_values, plan, counts, (global uint *)starts, task, length);
    else
#endif
        lay_out(&storage->lay_out, plan, counts, starts, tiles, pieces, task, length);
}

/* `counts` and `starts` have room for one more than `counter_limit`. Fewer keys than `least_length`
 * are left to the radix passes. */
AW_KERNEL void bucket_planning(AW_BINDINGS, global bucket_plan *plan, global uint4 *counts,
                               global uint4 *starts, global bucket_tile *tiles,
                               global bucket_tile *pieces, RADIX_BIT_PARAMETERS, uint counter_limit,
                               uint least_length, uint zero_quads, BUCKET_PHASE_PARAMETER)
{
    AW_OPEN_ENVIRONMENT(env);
    local planning_storage storage;
    const uint length = length_load(env, 0);
    if (length < least_length) {
        if (get_global_id(0) == 0)
            plan->method = BUCKET_BY_DIGITS;
        return;
    }
#if BUCKET_HAS_PHASES
    local uint ticket;
    uint task = phase_first_task(phases, &ticket);
    for (; task < BUCKET_FIRST_TASKS; task = phase_next_task(phases, &ticket))
        planning_start(env, &storage, plan, counts, begin_bit, end_bit, counter_limit, task,
                       length);
    phase_await(phases, BUCKET_FIRST_TASKS);
    const uint counted =
        BUCKET_FIRST_TASKS + (plan->guess == BUCKET_BY_DIGITS ? 0 : get_num_groups(0));
    const uint tasks = counted + planning_last_tasks(plan);
    for (; task < counted; task = phase_next_task(phases, &ticket))
        planning_count(env, &storage, plan, counts, starts, zero_quads, task - BUCKET_FIRST_TASKS,
                       length);
    for (; task < tasks; task = phase_next_task(phases, &ticket)) {
        phase_await(phases, counted);
        planning_finish(&storage, plan, counts, starts, tiles, pieces, task - counted, length);
    }
    phase_leave(phases);
#else
    const uint task = get_group_id(0);
    if (phase == 0)
        planning_start(env, &storage, plan, counts, begin_bit, end_bit, counter_limit, task,
                       length);
    else if (phase == 1 && plan->guess != BUCKET_BY_DIGITS)
        planning_count(env, &storage, plan, counts, starts, zero_quads, task, length);
    else if (phase == 2 && task < planning_last_tasks(plan))
        planning_finish(&storage, plan, counts, starts, tiles, pieces, task, length);
#endif
}
