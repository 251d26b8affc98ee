#include "runtime/rehearsal.h"

#include "runtime/context.h"
#include "support/numbers.h"

aw_context *aw_dry_run(aw_context *context)
{
    return context ? &context->real[AWI_DRY_RUN] : NULL;
}

aw_context *aw_warm_up(aw_context *context)
{
    return context ? &context->real[AWI_WARM_UP] : NULL;
}

awi_real_scratch awi_imagine_scratch(aw_context *context, uint64_t limit)
{
    const awi_real_scratch real = {context->pool, context->tile_state};
    context->pool = (awi_pool){.limit = limit, .is_imaginary = true};
    context->tile_state = (awi_tile_state){0};
    return real;
}

void awi_restore_scratch(aw_context *context, awi_real_scratch real)
{
    awi_pool_end_call(&context->pool);
    awi_pool_trim(context);
    context->pool = real.pool;
    context->tile_state = real.tile_state;
}

bool awi_fits(awi_call *call, void (*plan)(awi_call *call, const void *job), const void *job)
{
    if (!awi_ok(call))
        return true;
    const awi_saved_message saved = awi_save_message();
    awi_call trial = {.context = call->context, .name = call->name, .mode = AWI_DRY_RUN};
    const awi_real_scratch real =
        awi_imagine_scratch(call->context, awi_max(awi_scratch_room(call), 1));
    plan(&trial, job);
    awi_restore_scratch(call->context, real);
    awi_restore_message(&saved);
    return trial.status != AW_ERROR_NO_MEMORY;
}
