/* The examples of docs/sharing.md: anywarp inside a program that has OpenCL code of its own. */
#include "../require.h"

#include <string.h>

enum { COUNT = 4 };
static const int32_t unsorted[COUNT] = {30, 10, 40, 20}, sorted[COUNT] = {10, 20, 30, 40};

static void on_one_queue(cl_command_queue queue, cl_mem buffer)
{
    int32_t result[COUNT] = {0};

    aw_context *aw;
    require(aw_open(&aw, AW_OPEN(.queue = queue)) == AW_OK);
    const aw_view keys = aw_buffer(AW_I32, buffer, COUNT);

    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof unsorted, unsorted, 0, NULL, NULL);
    aw_sort(aw, keys, keys, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof result, result, 0, NULL, NULL);
    require(aw_wait(aw) == AW_OK);

    require(memcmp(result, sorted, sizeof sorted) == 0);
    aw_close(aw);
}

static void across_queues(aw_context *aw, cl_command_queue other, cl_mem buffer)
{
    int32_t result[COUNT] = {0};
    const aw_view keys = aw_buffer(AW_I32, buffer, COUNT);

    cl_event written, done;
    clEnqueueWriteBuffer(other, buffer, CL_FALSE, 0, sizeof unsorted, unsorted, 0, NULL, &written);
    clFlush(other);

    aw_after_event(aw, written);
    aw_sort(aw, keys, keys, NULL);
    require(aw_record_event(aw, &done) == AW_OK);

    clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, sizeof result, result, 1, &done, NULL);
    clReleaseEvent(written);
    clReleaseEvent(done);

    require(aw_wait(aw) == AW_OK && memcmp(result, sorted, sizeof sorted) == 0);
}

int main(void)
{
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    cl_command_queue queue = clCreateCommandQueue(aw_cl_context(aw), aw_cl_device(aw), 0, NULL);
    cl_mem buffer = clCreateBuffer(aw_cl_context(aw), CL_MEM_READ_WRITE, sizeof sorted, NULL, NULL);
    require(queue && buffer);

    on_one_queue(queue, buffer);
    across_queues(aw, queue, buffer);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    aw_close(aw);
    return 0;
}
