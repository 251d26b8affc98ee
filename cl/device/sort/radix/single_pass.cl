/* One pass of a radix sort on the single-pass path. Slots: length, and those of onesweep.cl. */
#include "onesweep.cl"
#include "schedule.cl"

AW_KERNEL void radix_onesweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint launch,
                              global onesweep_state *state, global radix_count *posts)
{
    AW_OPEN_ENVIRONMENT(env);
    local onesweep_storage storage;
    const ulong length = length_load(env, 0);
    const radix_task task = radix_task_of(launch, state->varying_digits, begin_bit, end_bit);
    if (task.is_idle || length == 0)
        return;
    const onesweep s = {&storage,
                        state,
                        posts,
                        task.pass,
                        state->histograms[task.digit],
                        radix_field_of(task.digit, begin_bit, end_bit)};
    onesweep_run(env, &s, length);
}
