#include <anywarp/memory.h>

#include "expr/parts.h"
#include "expr/type.h"
#include "runtime/context.h"
#include "runtime/pipe.h"
#include "support/numbers.h"

#include <inttypes.h>

static aw_status allocate(awi_context *context, aw_type type, uint64_t count, aw_view *view)
{
    const aw_status valid = awi_blame(awi_check_type(type), "type");
    if (valid != AW_OK)
        return valid;
    if (count > context->facts.info.max_buffer_bytes / awi_size_of(type))
        return awi_fail(AW_ERROR_LIMIT,
                        "count: %" PRIu64 " items are over the device's limit of %" PRIu64
                        " bytes a buffer",
                        count, context->facts.info.max_buffer_bytes);
    cl_mem buffer = NULL;
    uint64_t handle = 0;
    const uint64_t bytes = awi_max(count * awi_size_of(type), 1);
    aw_status status = awi_pool_create_buffer(&context->pool, bytes, &buffer);
    if (status == AW_OK)
        status = awi_allocation_add(&context->allocations, buffer, bytes, &handle);
    if (status == AW_OK) {
        *view = aw_buffer(type, buffer, count);
        view->parts.as.list[0].value = handle;
    }
    return status;
}

aw_status aw_alloc(aw_context *context, aw_type type, uint64_t count, aw_view *view)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (!view) {
        awi_refuse(&call, AW_ERROR_ARGUMENT, "view: is NULL");
        return awi_call_close(&call);
    }
    *view = (aw_view){0};
    if (!awi_ok(&call) || !awi_check(&call, allocate(call.context, type, count, view)))
        awi_invalidate(&view->parts, call.status, "%s", aw_last_error());
    return awi_call_close(&call);
}

/* The part that holds the memory of a view, or of the view that it is a part of. */
static const aw_part *owner_of(const aw_part *part)
{
    while (part->kind >= AWI_PART_WINDOW && part->kind <= AWI_PART_DROP)
        part = awi_child_part(part, 0);
    return part;
}

aw_status aw_free(aw_context *context, aw_view view)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call) && awi_check(&call, awi_blame(awi_check_parts(&view.parts), "view"))) {
        const aw_part *const owner = owner_of(awi_root(&view.parts));
        if (owner->kind == AWI_PART_BUFFER &&
            awi_allocation_exists(&call.context->allocations, owner->value, owner->address)) {
            awi_forget_spoiled_buffer(&call.context->spoiled, awi_writable_address(owner));
            awi_allocation_remove(&call.context->allocations, owner->value, &call.context->buffers);
        } else {
            awi_refuse(&call, AW_ERROR_ARGUMENT,
                       "view: is not from this context's aw_alloc(), or was freed");
        }
    }
    return awi_call_close(&call);
}

aw_status aw_limit_scratch(aw_context *context, uint64_t bytes)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call)) {
        call.context->pool.limit = bytes;
        if (bytes && call.context->pool.bytes > bytes)
            awi_pool_trim(&call.context->pool);
    }
    return awi_call_close(&call);
}

aw_status aw_trim_scratch(aw_context *context)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call)) {
        awi_pool_trim(&call.context->pool);
        awi_free_pipe(call.context->pipe);
        call.context->pipe = NULL;
    }
    return awi_call_close(&call);
}
