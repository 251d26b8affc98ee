#include "runtime/call.h"

#include "runtime/context.h"
#include "runtime/tuning_file.h"
#include "support/numbers.h"
#include "support/process.h"

aw_status awi_check_context(const aw_context *context, const char *name)
{
    return awi_blame(
        context ? awi_check_process() : awi_fail(AW_ERROR_ARGUMENT, "context: is NULL"), name);
}

awi_call awi_call_open_locked(aw_context *context, const char *name)
{
    awi_context *const shared = context->shared;
    shared->calls++;
    ++*awi_tally_of(&shared->tally, name);
    if (context->mode == AWI_DRY_RUN)
        shared->real_pool = awi_pool_imagine(&shared->pool, awi_pool_assured_limit(&shared->pool));
    const aw_status status =
        shared->lost
            ? awi_fail(AW_ERROR_DEVICE_LOST, "%s: the device was lost; close the context", name)
            : AW_OK;
    return (awi_call){shared, &shared->arena, context->mode, name, status};
}

awi_call awi_call_open(aw_context *context, const char *name)
{
    const aw_status status = awi_check_context(context, name);
    if (status != AW_OK)
        return (awi_call){.name = name, .status = status};
    awi_lock_acquire(context->shared->lock);
    return awi_call_open_locked(context, name);
}

void awi_adopt_error(awi_call *call, aw_status status)
{
    /* A refusal promises untouched outputs, which no longer holds once work has begun. */
    if (call->began && aw_error_kind_of(status) == AW_REFUSED)
        status = status == AW_ERROR_NO_MEMORY ? AW_ERROR_LATE_MEMORY
                 : status == AW_ERROR_SETUP   ? AW_ERROR_DRIVER
                                              : status;
    call->status = awi_blame(status, call->name);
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

const void *awi_options_of(awi_call *call, const void *given, size_t size)
{
    /* Not const, so that it takes no room in the library's file. */
    static uint64_t zeros[AWI_MOST_OPTION_BYTES / sizeof(uint64_t)];
    if (given && awi_ok(call) && *(const uint64_t *)given == size)
        return given;
    void *const own = given ? awi_host_memory(call, size) : NULL;
    if (!own)
        return zeros;
    awi_check(call, awi_read_options(own, size, given));
    return own;
}

cl_mem awi_device_memory(awi_call *call, uint64_t bytes)
{
    awi_block *block;
    return awi_ok(call) && awi_check(call, awi_pool_take(&call->context->pool, bytes, &block))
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
    if (!awi_ok(call))
        return 0;
    const awi_context *const context = call->context;
    return awi_pool_room(&context->pool, awi_what_is_left(context->facts.info.global_bytes,
                                                          context->allocations.bytes));
}

uint64_t awi_steady_scratch_room(const awi_call *call)
{
    return awi_ok(call)
               ? awi_pool_room(&call->context->pool, awi_facts_of(call)->info.global_bytes / 4)
               : 0;
}

const awi_facts *awi_facts_of(const awi_call *call)
{
    return &call->context->facts;
}

awi_tile awi_choose_tile(awi_call *call, awi_family family, awi_demand demand)
{
    awi_context *const context = call->context;
    awi_load_tuning(&context->shapes, &context->facts.info, &context->log);
    const aw_tile_shape shape =
        awi_shape_for(&context->shapes, &context->facts, family, demand.item_bytes);
    const awi_tile tile = awi_fit_shape(&context->facts, shape, demand);
    call->tile_items = (uint32_t)awi_max(call->tile_items, tile.items);
    return tile;
}
