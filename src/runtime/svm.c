#define CL_TARGET_OPENCL_VERSION 200
#include "runtime/svm.h"

#include "runtime/context.h"

/* Its own address is the made-up cl_mem. */
typedef struct awi_svm {
    struct awi_svm *next;
    char *address;
} awi_svm;

/* A driver of OpenCL 1.2 refuses the question. */
static bool has_svm(cl_device_id device)
{
    cl_device_svm_capabilities kinds = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL);
    return kinds != 0;
}

aw_status awi_svm_buffer(awi_call *call, void *address, cl_mem *buffer)
{
    const aw_device_info *const device = &call->context->facts.info;
    if (!call->svm && !has_svm(device->id))
        return awi_fail(AW_ERROR_UNSUPPORTED, "%s has no shared virtual memory", device->name);
    awi_svm *const added = awi_arena_take(&call->context->arena, sizeof *added);
    if (!added)
        return awi_out_of_memory();
    *added = (awi_svm){call->svm, address};
    call->svm = added;
    *buffer = (cl_mem)added;
    return AW_OK;
}

char *awi_svm_address(const awi_call *call, cl_mem buffer)
{
    awi_svm *at = call->svm;
    while (at && (cl_mem)at != buffer)
        at = at->next;
    return at ? at->address : NULL;
}

aw_status awi_set_svm_argument(cl_kernel kernel, cl_uint index, const void *address)
{
    return awi_cl_status(clSetKernelArgSVMPointer(kernel, index, address),
                         "clSetKernelArgSVMPointer");
}

aw_status awi_enqueue_svm_clear(cl_command_queue queue, void *address, uint64_t bytes,
                                cl_event *event)
{
    static const cl_uint zero = 0;
    const size_t pattern_size = ((uintptr_t)address | bytes) % sizeof zero ? 1 : sizeof zero;
    return awi_cl_status(
        clEnqueueSVMMemFill(queue, address, &zero, pattern_size, bytes, 0, NULL, event),
        "clEnqueueSVMMemFill");
}

aw_status awi_enqueue_svm_copy(cl_command_queue queue, const void *from, void *to, uint64_t bytes,
                               cl_event *event)
{
    return awi_cl_status(clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, bytes, 0, NULL, event),
                         "clEnqueueSVMMemcpy");
}
