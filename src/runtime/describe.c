/* Asking about a context. */
#include "runtime/call.h"
#include "runtime/context.h"

cl_context aw_cl_context(const aw_context *context)
{
    return context ? context->shared->cl : NULL;
}

cl_device_id aw_cl_device(const aw_context *context)
{
    return context ? context->shared->facts.info.id : NULL;
}

cl_command_queue aw_cl_queue(const aw_context *context)
{
    return context ? context->shared->queue : NULL;
}

const char *aw_kernel_dir(const aw_context *context)
{
    return context ? context->shared->programs.compiler.kernel_dir : NULL;
}

const char *aw_cache_dir(const aw_context *context)
{
    return context ? context->shared->programs.compiler.cache_dir : NULL;
}

aw_status aw_describe(const aw_context *context, aw_device_info *info)
{
    const aw_status status = awi_check_context(context, __func__);
    if (status != AW_OK)
        return status;
    return awi_blame(awi_write_result(info, &context->shared->facts.info, sizeof *info), __func__);
}

aw_status aw_get_statistics(aw_context *context, aw_statistics *statistics)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call)) {
        aw_statistics now = call.context->statistics;
        now.scratch_bytes = call.context->pool.bytes;
        now.scratch_allocations = call.context->pool.blocks_made;
        awi_check(&call, awi_write_result(statistics, &now, sizeof now));
    }
    return awi_call_close(&call);
}

aw_status aw_device_time(aw_context *context, double *seconds)
{
    awi_call call = awi_call_open(context, __func__);
    if (seconds)
        *seconds = 0;
    else
        awi_refuse(&call, AW_ERROR_ARGUMENT, "seconds: is NULL");
    if (awi_ok(&call) && !call.context->is_timed)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "context: was not opened with `timed`");
    if (seconds && awi_ok(&call) && call.context->latest_span.first)
        awi_check(&call, awi_measure_span(call.context->latest_span, seconds));
    return awi_call_close(&call);
}
