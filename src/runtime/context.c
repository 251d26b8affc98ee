/* Asking about a context. */
#include "runtime/context.h"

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
    const aw_status status = awi_check_context(context, __func__);
    if (status != AW_OK)
        return status;
    return awi_blame(awi_write_result(info, &context->facts.info, sizeof *info), __func__);
}

aw_status aw_get_statistics(aw_context *context, aw_statistics *statistics)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    if (awi_ok(&call)) {
        aw_statistics now = call.context->statistics;
        now.scratch_bytes = call.context->pool.bytes;
        awi_check(&call, awi_write_result(statistics, &now, sizeof now));
    }
    return awi_call_close(&call);
}
