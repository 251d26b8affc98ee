#include "runtime/buffers.h"

#include "support/error.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <string.h>

/* A marker costs a flush, so small buffers share one. Even the smallest buffer takes a page. */
enum { PAGE_BYTES = 4096, BATCH_BYTES = 8 << 20, MOST_BYTES = AWI_MOST_BATCHES * BATCH_BYTES };

void awi_retire(awi_buffers *buffers, cl_mem buffer, uint64_t bytes)
{
    clReleaseMemObject(buffer);
    buffers->unmarked_bytes += awi_max(bytes, PAGE_BYTES);
}

static void forget_oldest(awi_buffers *buffers)
{
    clReleaseEvent(buffers->batches[0].marker);
    memmove(buffers->batches, buffers->batches + 1, --buffers->batch_count * sizeof(awi_batch));
}

static uint64_t marked_bytes(const awi_buffers *buffers)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < buffers->batch_count; i++)
        bytes += buffers->batches[i].bytes;
    return bytes;
}

/* Waits until at most MOST_BYTES are retired, or only the latest batch is. */
static aw_status bound_retired(awi_buffers *buffers)
{
    if (buffers->unmarked_bytes < BATCH_BYTES)
        return AW_OK;
    cl_event marker = NULL;
    cl_int code = clEnqueueMarkerWithWaitList(buffers->queue, 0, NULL, &marker);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clEnqueueMarkerWithWaitList");
    buffers->batches[buffers->batch_count++] = (awi_batch){marker, buffers->unmarked_bytes};
    buffers->unmarked_bytes = 0;
    /* Sparing the latest batch leaves the device with work while the host waits. */
    aw_status status = awi_cl_status(clFlush(buffers->queue), "clFlush");
    for (; buffers->batch_count > 1 && marked_bytes(buffers) > MOST_BYTES; forget_oldest(buffers))
        if (status == AW_OK)
            status =
                awi_cl_status(clWaitForEvents(1, &buffers->batches[0].marker), "clWaitForEvents");
    return status;
}

bool awi_await_retired(awi_buffers *buffers)
{
    if ((!buffers->batch_count && !buffers->unmarked_bytes) ||
        clFinish(buffers->queue) != CL_SUCCESS)
        return false;
    awi_forget_retired(buffers);
    return true;
}

void awi_forget_retired(awi_buffers *buffers)
{
    while (buffers->batch_count)
        forget_oldest(buffers);
    buffers->unmarked_bytes = 0;
}

void awi_close_buffers(awi_buffers *buffers)
{
    awi_forget_retired(buffers);
    if (buffers->idle_queue)
        clReleaseCommandQueue(buffers->idle_queue);
}

/* The migration discards the contents, so it must end before the buffer's first use. It has a queue
 * to itself: it then waits for no other work, and NVIDIA's driver (580) crashes on one that is held
 * up by a user event. */
static aw_status find_memory(awi_buffers *buffers, cl_mem buffer)
{
    cl_int code = CL_SUCCESS;
    if (!buffers->idle_queue)
        buffers->idle_queue = clCreateCommandQueue(buffers->cl, buffers->device, 0, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateCommandQueue");
    code = clEnqueueMigrateMemObjects(buffers->idle_queue, 1, &buffer,
                                      CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clEnqueueMigrateMemObjects");
    return awi_cl_status(clFinish(buffers->idle_queue), "clFinish");
}

aw_status awi_check_buffer_size(const awi_buffers *buffers, uint64_t bytes)
{
    const uint64_t limit = buffers->max_bytes;
    return bytes <= limit
               ? AW_OK
               : awi_fail(AW_ERROR_LIMIT,
                          "needs a buffer of %" PRIu64 " bytes, and the device's limit is %" PRIu64,
                          bytes, limit);
}

aw_status awi_create_buffer(awi_buffers *buffers, uint64_t bytes, cl_mem *buffer)
{
    aw_status status = awi_check_buffer_size(buffers, bytes);
    if (status == AW_OK)
        status = bound_retired(buffers);
    if (status != AW_OK)
        return status;
    cl_int code;
    *buffer = clCreateBuffer(buffers->cl, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateBuffer");
    status = find_memory(buffers, *buffer);
    if (status != AW_OK) {
        clReleaseMemObject(*buffer);
        *buffer = NULL;
    }
    return status;
}

aw_status awi_create_blank_buffer(cl_context cl, cl_mem *buffer)
{
    cl_int code;
    *buffer = clCreateBuffer(cl, CL_MEM_READ_WRITE, PAGE_BYTES, NULL, &code);
    return awi_cl_status(code, "clCreateBuffer");
}
