#include "runtime/rehearsal.h"

#include "runtime/context.h"
#include "support/numbers.h"

aw_context *aw_dry_run(aw_context *context)
{
    return context ? &context->shared->handles[AWI_DRY_RUN] : NULL;
}

aw_context *aw_warm_up(aw_context *context)
{
    return context ? &context->shared->handles[AWI_WARM_UP] : NULL;
}

bool awi_fits(awi_call *call, void (*plan)(awi_call *call, const void *job), const void *job)
{
    if (!awi_ok(call))
        return true;
    const awi_saved_message saved = awi_save_message();
    awi_call trial = {.context = call->context, .name = call->name, .mode = AWI_DRY_RUN};
    const awi_pool original =
        awi_pool_imagine(&call->context->pool, awi_max(awi_scratch_room(call), 1));
    plan(&trial, job);
    awi_pool_restore(&call->context->pool, original);
    awi_restore_message(&saved);
    return trial.status != AW_ERROR_NO_MEMORY;
}
