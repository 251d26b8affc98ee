#include "runtime/retired.h"

#include "support/error.h"
#include "support/numbers.h"

#include <string.h>

/* A marker costs a flush, so small buffers share one. Even the smallest takes a page. */
enum { PAGE_BYTES = 4096, BATCH_BYTES = 8 << 20, MOST_BYTES = AWI_MOST_BATCHES * BATCH_BYTES };

void awi_retire(awi_retired *retired, cl_mem buffer, uint64_t bytes)
{
    clReleaseMemObject(buffer);
    retired->unmarked_bytes += awi_max(bytes, PAGE_BYTES);
}

static void forget_oldest(awi_retired *retired)
{
    clReleaseEvent(retired->batches[0].marker);
    memmove(retired->batches, retired->batches + 1, --retired->count * sizeof(awi_batch));
}

static uint64_t marked_bytes(const awi_retired *retired)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < retired->count; i++)
        bytes += retired->batches[i].bytes;
    return bytes;
}

aw_status awi_bound_retired(awi_retired *retired, cl_command_queue queue)
{
    if (retired->unmarked_bytes < BATCH_BYTES)
        return AW_OK;
    cl_event marker = NULL;
    cl_int code = clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clEnqueueMarkerWithWaitList");
    retired->batches[retired->count++] = (awi_batch){marker, retired->unmarked_bytes};
    retired->unmarked_bytes = 0;
    /* Sparing the latest batch leaves the device with work while the host waits. */
    aw_status status = awi_cl_status(clFlush(queue), "clFlush");
    for (; retired->count > 1 && marked_bytes(retired) > MOST_BYTES; forget_oldest(retired))
        if (status == AW_OK)
            status =
                awi_cl_status(clWaitForEvents(1, &retired->batches[0].marker), "clWaitForEvents");
    return status;
}

bool awi_await_retired(awi_retired *retired, cl_command_queue queue)
{
    if ((!retired->count && !retired->unmarked_bytes) || clFinish(queue) != CL_SUCCESS)
        return false;
    awi_forget_retired(retired);
    return true;
}

void awi_forget_retired(awi_retired *retired)
{
    while (retired->count)
        forget_oldest(retired);
    retired->unmarked_bytes = 0;
}
