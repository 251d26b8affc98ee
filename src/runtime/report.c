#include "runtime/report.h"

#include "runtime/context.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void awi_log(const aw_context *context, aw_log_level level, const char *format, ...)
{
    if (!context->log)
        return;
    char message[AWI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context->log(context->log_data, level, message);
}

void awi_dump_source(const aw_context *context, uint64_t key, const awi_text *source)
{
    if (!context->dump_dir)
        return;
    char *const path = awi_format("%s/%016" PRIx64 ".cl", context->dump_dir, key);
    if (path && awi_replace_file(path, source->chars, source->length))
        awi_log(context, AW_LOG_NOTE, "wrote %s", path);
    else
        awi_log(context, AW_LOG_WARNING, "cannot write source to \"%s\"", context->dump_dir);
    free(path);
}

void awi_extend_span(awi_span *span, cl_event event)
{
    if (span->last)
        clReleaseEvent(span->last);
    *(span->first ? &span->last : &span->first) = event;
}

void awi_free_span(awi_span *span)
{
    if (span->first)
        clReleaseEvent(span->first);
    if (span->last)
        clReleaseEvent(span->last);
    *span = (awi_span){0};
}

static aw_status measure(awi_span span, double *seconds)
{
    cl_event last = span.last ? span.last : span.first;
    cl_int code = clWaitForEvents(1, &last);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clWaitForEvents");
    cl_ulong start = 0, end = 0;
    code =
        clGetEventProfilingInfo(span.first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    if (code == CL_SUCCESS)
        *seconds = (double)(end - start) * 1e-9;
    return awi_cl_status(code, "clGetEventProfilingInfo");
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
        awi_check(&call, measure(call.context->latest_span, seconds));
    return awi_call_close(&call);
}
