/* Pinned host memory, and copies that do not wait. */
#include <anywarp/memory.h>

#include "expr/operand.h"
#include "runtime/context.h"
#include "runtime/steps.h"
#include "runtime/svm.h"
#include "support/numbers.h"

#include <stdlib.h>

static aw_status allocate(awi_context *context, uint64_t bytes, void **memory)
{
    aw_status status = awi_blame(awi_check_buffer_size(&context->buffers, bytes), "bytes");
    if (status != AW_OK)
        return status;
    awi_pinned *const added = malloc(sizeof *added);
    if (!added)
        return awi_out_of_memory();
    status = awi_pin(context->cl, context->queue, awi_max(bytes, 1), added);
    if (status != AW_OK) {
        free(added);
        return status;
    }
    added->next = context->pinned;
    context->pinned = added;
    *memory = added->bytes;
    return AW_OK;
}

aw_status aw_alloc_host(aw_context *context, uint64_t bytes, void **memory)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (memory) {
        *memory = NULL;
        if (awi_ok(&call))
            awi_check(&call, allocate(call.context, bytes, memory));
    } else {
        awi_refuse(&call, AW_ERROR_ARGUMENT, "memory: is NULL");
    }
    return awi_call_close(&call);
}

aw_status aw_free_host(aw_context *context, void *memory)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call) && memory) {
        awi_pinned **link = &call.context->pinned;
        while (*link && (*link)->bytes != memory)
            link = &(*link)->next;
        if (*link)
            awi_free_pinned(call.context->queue, link);
        else
            awi_refuse(&call, AW_ERROR_ARGUMENT,
                       "memory: is not from this context's aw_alloc_host(), or was freed");
    }
    return awi_call_close(&call);
}

static void require_arrays(awi_call *call, const awi_range *from, const awi_range *to)
{
    if (!awi_ok(call))
        return;
    if (!awi_is_contiguous(from) || !awi_is_contiguous(to))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: is not contiguous memory of a length that the host knows; aw_copy() takes "
                   "any view",
                   awi_is_contiguous(from) ? "out" : "in");
    else if (!awi_same_type(from->type, to->type))
        awi_refuse(call, AW_ERROR_TYPE, "out: is %s, and `in` is %s; aw_copy() converts",
                   awi_name_of(to->type).chars, awi_name_of(from->type).chars);
    else if (from->capacity && !from->memory->host == !to->memory->host)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "out: must be host memory if `in` is not, and only then");
}

static bool is_closed_to_host(awi_call *call, cl_mem buffer, bool is_upload)
{
    cl_mem_flags flags = 0;
    awi_check(call,
              awi_cl_status(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL),
                            "clGetMemObjectInfo"));
    return flags &
           (CL_MEM_HOST_NO_ACCESS | (is_upload ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY));
}

static void plan_transfer(awi_call *call, const awi_range *device, char *host, uint64_t bytes,
                          bool is_upload)
{
    cl_mem buffer = device->memory->buffer;
    if (awi_svm_address(call, buffer) || !is_closed_to_host(call, buffer, is_upload)) {
        awi_plan_unawaited(call, buffer, device->start, bytes, host, is_upload);
        return;
    }
    cl_mem scratch = awi_device_memory(call, bytes);
    if (!is_upload)
        awi_plan_buffer_copy(call, buffer, device->start, scratch, 0, bytes);
    awi_plan_unawaited(call, scratch, 0, bytes, host, is_upload);
    if (is_upload)
        awi_plan_buffer_copy(call, scratch, 0, buffer, device->start, bytes);
}

static void start_copy(awi_call *call, const awi_range *from, const awi_range *to)
{
    const bool is_upload = from->memory->host != NULL;
    const awi_range *const host = is_upload ? from : to;
    char *const address = host->memory->host + host->start;
    /* Keeps awi_accept() from giving it a copy on the device. */
    host->memory->host = NULL;
    if (awi_accept(call))
        plan_transfer(call, is_upload ? to : from, address,
                      from->capacity * awi_size_of(from->type), is_upload);
    /* A driver need not start on a command before its queue is flushed. */
    if (awi_run(call))
        awi_check(call, awi_cl_status(clFlush(call->context->queue), "clFlush"));
}

aw_status aw_start_copy(aw_context *context, aw_view in, aw_view out)
{
    awi_call call = awi_call_open(context, __func__);
    const awi_range *const from = awi_input(&call, "in", &in);
    const awi_range *const to = awi_output(&call, "out", &out);
    awi_fit(&call, from, to);
    require_arrays(&call, from, to);
    awi_fills(&call, to, from);
    if (awi_ok(&call) && from->capacity)
        start_copy(&call, from, to);
    return awi_finish(&call);
}
