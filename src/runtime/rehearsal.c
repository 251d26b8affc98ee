#include "runtime/rehearsal.h"

#include "runtime/context.h"
#include "runtime/steps.h"
#include "support/numbers.h"

aw_context *aw_dry_run(aw_context *context)
{
    return context ? &context->shared->handles[AWI_DRY_RUN] : NULL;
}

aw_context *aw_warm_up(aw_context *context)
{
    return context ? &context->shared->handles[AWI_WARM_UP] : NULL;
}

/* Returns the status of a dry run of `plan`, which if `builds` goes as far as its programs. */
static aw_status try_plan(awi_call *call, awi_planner *plan, const void *job, bool builds)
{
    const awi_saved_message saved = awi_save_message();
    awi_call trial = {
        call->context,   call->arena, AWI_DRY_RUN, call->name, .operands = call->operands,
        .svm = call->svm};
    const awi_pool original =
        awi_pool_imagine(&call->context->pool, awi_max(awi_scratch_room(call), 1));
    plan(&trial, job);
    if (builds)
        awi_run(&trial);
    awi_pool_restore(&call->context->pool, original);
    awi_restore_message(&saved);
    return trial.status;
}

bool awi_fits(awi_call *call, awi_planner *plan, const void *job)
{
    return !awi_ok(call) || try_plan(call, plan, job, false) != AW_ERROR_NO_MEMORY;
}

void awi_plan_stages(awi_call *call, awi_planner *plan, const void *job)
{
    if (call->mode == AWI_FOR_REAL && *awi_tally_of(&call->context->tally, call->name) == 1)
        try_plan(call, plan, job, true);
    plan(call, job);
}
