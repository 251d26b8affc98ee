#include "runtime/span.h"

#include "support/error.h"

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

aw_status awi_measure_span(awi_span span, double *seconds)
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
