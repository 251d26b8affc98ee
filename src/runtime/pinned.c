#include "runtime/pinned.h"

#include "support/error.h"

#include <stdlib.h>

aw_status awi_pin(cl_context cl, cl_command_queue queue, uint64_t size, awi_pinned *pinned)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(cl, CL_MEM_ALLOC_HOST_PTR, size, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateBuffer");
    char *const bytes = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           size, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        *pinned = (awi_pinned){.buffer = buffer, .bytes = bytes, .size = size};
    else
        clReleaseMemObject(buffer);
    return awi_cl_status(code, "clEnqueueMapBuffer");
}

void awi_unpin(cl_command_queue queue, const awi_pinned *pinned)
{
    if (!pinned->bytes)
        return;
    clEnqueueUnmapMemObject(queue, pinned->buffer, pinned->bytes, 0, NULL, NULL);
    clReleaseMemObject(pinned->buffer);
}

bool awi_is_pinned(const awi_pinned *list, const void *address)
{
    while (list && (uintptr_t)address - (uintptr_t)list->bytes >= list->size)
        list = list->next;
    return list != NULL;
}

void awi_free_pinned(cl_command_queue queue, awi_pinned **link)
{
    awi_pinned *const pinned = *link;
    *link = pinned->next;
    awi_unpin(queue, pinned);
    free(pinned);
}
