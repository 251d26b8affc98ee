/* Shared virtual memory, which takes OpenCL 2.0 calls. Only a device that has it gets any.
 *
 * Planners deal in buffers, so a call gives each SVM pointer a made-up cl_mem, and its steps turn
 * that back into the pointer. A real buffer over the pointer will not do: OpenCL promises one only
 * at the start of an allocation. */
#ifndef AWI_RUNTIME_SVM_H
#define AWI_RUNTIME_SVM_H

#include "runtime/call.h"

/* Gives the stand-in for `address`, which lasts until the call closes. */
aw_status awi_svm_buffer(awi_call *call, void *address, cl_mem *buffer);

/* What `buffer` stands for; NULL for a real buffer. */
char *awi_svm_address(const awi_call *call, cl_mem buffer);

aw_status awi_set_svm_argument(cl_kernel kernel, cl_uint index, const void *address);
aw_status awi_enqueue_svm_clear(cl_command_queue queue, void *address, uint64_t bytes,
                                cl_event *event);

/* Each end is SVM or host memory. */
aw_status awi_enqueue_svm_copy(cl_command_queue queue, const void *from, void *to, uint64_t bytes,
                               cl_event *event);

#endif
