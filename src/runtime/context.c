/* Waiting for a context, joining it to events, and asking about it. */
#include "runtime/context.h"

aw_status aw_wait(aw_context *context)
{
    awi_call call = awi_call_open(context, __func__);
    if (!context)
        return call.status;
    /* Collecting a fault waits too, and once is enough. */
    if (context->faults.possible)
        awi_collect_fault(&call);
    else
        awi_run_and_wait(&call);

    aw_status status = call.status;
    context->lost |= status == AW_ERROR_DEVICE_LOST;
    context->tile_state.stale |= status != AW_OK;
    if (context->first_error != AW_OK && !context->lost)
        status = awi_fail(context->first_error, "%s", context->first_message);
    context->first_error = call.status = AW_OK;
    awi_call_close(&call);
    return status;
}

aw_status aw_after_event(aw_context *context, cl_event event)
{
    awi_call call = awi_call_open(context, __func__);
    if (!event)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "event: is NULL");
    if (awi_ok(&call))
        awi_check(&call,
                  awi_cl_status(clEnqueueBarrierWithWaitList(context->queue, 1, &event, NULL),
                                "clEnqueueBarrierWithWaitList"));
    return awi_call_close(&call);
}

aw_status aw_record_event(aw_context *context, cl_event *event)
{
    awi_call call = awi_call_open(context, __func__);
    if (!event)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "event: is NULL");
    else
        *event = NULL;
    if (awi_ok(&call))
        awi_check(&call, awi_cl_status(clEnqueueMarkerWithWaitList(context->queue, 0, NULL, event),
                                       "clEnqueueMarkerWithWaitList"));
    /* Another queue may wait for an event only once the event's own queue is flushed. */
    if (awi_ok(&call) && !awi_check(&call, awi_cl_status(clFlush(context->queue), "clFlush"))) {
        clReleaseEvent(*event);
        *event = NULL;
    }
    return awi_call_close(&call);
}

cl_context aw_cl_context(const aw_context *context)
{
    return context ? context->cl : NULL;
}

cl_device_id aw_cl_device(const aw_context *context)
{
    return context ? context->facts.info.id : NULL;
}

cl_command_queue aw_cl_queue(const aw_context *context)
{
    return context ? context->queue : NULL;
}

const char *aw_kernel_dir(const aw_context *context)
{
    return context ? context->kernel_dir : NULL;
}

const char *aw_cache_dir(const aw_context *context)
{
    return context ? context->cache_dir : NULL;
}

aw_status aw_describe(const aw_context *context, aw_device_info *info)
{
    if (!context)
        return awi_fail(AW_ERROR_ARGUMENT, "aw_describe: context: is NULL");
    return awi_blame(awi_write_result(info, &context->facts.info, sizeof *info), __func__);
}

aw_status aw_get_statistics(aw_context *context, aw_statistics *statistics)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, awi_write_result(statistics, &context->statistics, sizeof *statistics));
    return awi_call_close(&call);
}
