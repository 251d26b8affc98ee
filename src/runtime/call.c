#include "runtime/call.h"

#include "runtime/context.h"
#include "runtime/steps.h"
#include "runtime/touches.h"
#include "support/numbers.h"
#include "support/process.h"

#include <inttypes.h>

aw_status awi_check_context(const aw_context *context, const char *name)
{
    return awi_blame(
        context ? awi_check_process() : awi_fail(AW_ERROR_ARGUMENT, "context: is NULL"), name);
}

awi_call awi_call_open_locked(aw_context *context, const char *name)
{
    aw_context *const real = context->real;
    awi_call call = {.context = real, .mode = (awi_mode)(context - real), .name = name};
    real->calls++;
    if (call.mode == AWI_DRY_RUN)
        real->set_aside = awi_imagine_scratch(real, awi_pool_assured_limit(&real->pool));
    if (real->lost)
        awi_refuse(&call, AW_ERROR_DEVICE_LOST, "the device was lost; close the context");
    return call;
}

awi_call awi_call_open(aw_context *context, const char *name)
{
    const aw_status status = awi_check_context(context, name);
    if (status != AW_OK)
        return (awi_call){.name = name, .status = status};
    awi_lock_acquire(context->lock);
    return awi_call_open_locked(context, name);
}

void awi_note_error(const awi_call *call, bool is_returned)
{
    aw_context *const context = call->context;
    if (awi_ok(call))
        return;
    /* A fault was logged as it was read. */
    if (!call->fault_origin)
        awi_log(context, AW_LOG_ERROR, "%s", aw_last_error());
    context->tile_state.stale = true;
    context->lost |= call->status == AW_ERROR_DEVICE_LOST;
    const awi_origin origin = {call->fault_origin ? call->fault_origin : context->calls,
                               awi_this_thread()};
    if (call->mode == AWI_FOR_REAL && !context->lost)
        awi_add_pending(&context->pending, origin, call->status, is_returned);
}

void awi_call_abandon(awi_call *call)
{
    aw_context *const context = call->context;
    awi_pool_end_call(&context->pool);
    if (call->mode == AWI_DRY_RUN)
        awi_restore_scratch(context, context->set_aside);
    awi_free_span(&call->span);
    awi_arena_reset(&context->arena);
    awi_lock_release(context->lock);
}

static void record_work(awi_call *call)
{
    aw_context *const context = call->context;
    context->statistics.call_scratch_bytes = awi_pool_end_call(&context->pool);
    context->statistics.tile_items = call->tile_items;
    if (!call->began)
        return;
    awi_free_span(&context->latest_span);
    context->latest_span = call->span;
    call->span = (awi_span){0};
    awi_log(context, AW_LOG_CALL, "%s: %" PRIu64 " bytes of scratch memory", call->name,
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

bool awi_check(awi_call *call, aw_status status)
{
    if (status == AW_OK || !awi_ok(call))
        return awi_ok(call);
    if (call->began && aw_error_kind_of(status) == AW_REFUSED)
        status = status == AW_ERROR_NO_MEMORY ? AW_ERROR_LATE_MEMORY
                 : status == AW_ERROR_SETUP   ? AW_ERROR_DRIVER
                                              : status;
    call->status = awi_blame(status, call->name);
    return false;
}

void awi_refuse(awi_call *call, aw_status status, const char *format, ...)
{
    if (!awi_ok(call))
        return;
    va_list arguments;
    va_start(arguments, format);
    awi_check(call, awi_vfail(status, format, arguments));
    va_end(arguments);
}

void awi_options(awi_call *call, void *own, size_t size, const void *given)
{
    awi_check(call, awi_read_options(own, size, awi_ok(call) ? given : NULL));
}

void *awi_host_memory(awi_call *call, size_t size)
{
    if (!awi_ok(call))
        return NULL;
    void *const memory = awi_arena_take(&call->context->arena, size);
    if (!memory)
        awi_check(call, awi_out_of_memory());
    return memory;
}

cl_mem awi_device_memory(awi_call *call, uint64_t bytes)
{
    awi_block *block;
    return awi_ok(call) && awi_check(call, awi_pool_take(call->context, bytes, &block))
               ? block->buffer
               : NULL;
}

uint64_t awi_scratch_mark(const awi_call *call)
{
    return awi_ok(call) ? call->context->pool.leases : 0;
}

void awi_scratch_release(awi_call *call, uint64_t mark)
{
    if (!awi_ok(call))
        return;
    awi_pool_release(&call->context->pool, mark);
    if (!call->first_step)
        awi_pool_settle(&call->context->pool);
}

uint64_t awi_scratch_room(const awi_call *call)
{
    return awi_ok(call) ? awi_pool_room(call->context) : 0;
}

const awi_facts *awi_facts_of(const awi_call *call)
{
    return &call->context->facts;
}

awi_tile awi_choose_tile(awi_call *call, awi_family family, awi_demand demand)
{
    const aw_tile_shape shape = awi_shape_for(call->context, family, demand.item_bytes);
    const awi_tile tile = awi_fit_shape(awi_facts_of(call), shape, demand);
    call->tile_items = (uint32_t)awi_max(call->tile_items, tile.items);
    return tile;
}
