/* The end of a call, which draws on all the modules that it used. */
#include "runtime/close.h"

#include "runtime/context.h"
#include "runtime/faults.h"
#include "runtime/holds.h"
#include "runtime/steps.h"
#include "runtime/touches.h"

#include <inttypes.h>

void awi_note_error(const awi_call *call, bool is_returned)
{
    awi_context *const context = call->context;
    if (awi_ok(call))
        return;
    /* A fault was logged as it was read. */
    if (!call->fault_origin)
        awi_log(&context->log, AW_LOG_ERROR, "%s", aw_last_error());
    /* It may have failed between clearing the tile state and launching. */
    context->pool.epoch = 0;
    context->lost |= call->status == AW_ERROR_DEVICE_LOST;
    const awi_origin origin = {call->fault_origin ? call->fault_origin : context->calls,
                               awi_this_thread()};
    if (call->mode == AWI_FOR_REAL && !context->lost)
        awi_add_pending(&context->pending, origin, call->status, is_returned);
}

void awi_call_abandon(awi_call *call)
{
    awi_context *const context = call->context;
    awi_pool_end_call(&context->pool);
    if (call->mode == AWI_DRY_RUN)
        awi_pool_restore(&context->pool, context->real_pool);
    awi_free_span(&call->span);
    awi_release_holds(call);
    awi_arena_reset(&context->arena);
    awi_lock_release(context->lock);
}

static void record_work(awi_call *call)
{
    awi_context *const context = call->context;
    context->statistics.call_scratch_bytes = awi_pool_end_call(&context->pool);
    context->statistics.tile_items = call->tile_items;
    if (!call->began)
        return;
    awi_free_span(&context->latest_span);
    context->latest_span = call->span;
    call->span = (awi_span){0};
    awi_log(&context->log, AW_LOG_CALL, "%s: %" PRIu64 " bytes of scratch memory", call->name,
            context->statistics.call_scratch_bytes);
}

aw_status awi_call_close(awi_call *call)
{
    if (!call->context)
        return call->status;
    awi_run(call);
    if (call->reads_host)
        awi_run_and_wait(call);
    awi_pass_on_fault_word(call);
    const bool was_rehearsed = call->status == AWI_REHEARSED;
    if (was_rehearsed)
        call->status = AW_OK;
    if (call->began || was_rehearsed)
        record_work(call);
    awi_note_error(call, true);
    awi_settle_touches(call);
    awi_call_abandon(call);
    return call->status;
}
