/* The steps that a call plans, and running them on the queue. */
#ifndef AWI_RUNTIME_STEPS_H
#define AWI_RUNTIME_STEPS_H

#include "runtime/launch.h"
#include "runtime/download.h"
#include "runtime/programs.h"

/* Has a program built, along with the call's other requests, before the planned steps run. Its
 * subject must last until then. */
void awi_request_program(awi_call *call, awi_request request);

/* The second gives a blank launch, for the caller to fill in; NULL once the call has an error. */
void awi_plan_launch(awi_call *call, awi_launch_step launch);
awi_launch_step *awi_add_launch(awi_call *call);

void awi_plan_clear(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes);

/* Both are real buffers, or both stand for SVM: OpenCL has no copy from one kind to the other. */
void awi_plan_buffer_copy(awi_call *call, cl_mem from, uint64_t from_offset, cl_mem to,
                          uint64_t to_offset, uint64_t bytes);

/* `host` must last until the call next waits, which it does at the latest as it closes. */
void awi_plan_write(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes,
                    const void *host);
void awi_plan_read(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes, void *host);

/* Writes the start of `buffer` with nothing to wait for, since the bytes travel in the commands.
 * Each holds AWI_INLINE_WRITE_BYTES, of which `bytes` is a multiple. `host` must last until the
 * steps are queued. */
enum { AWI_INLINE_WRITE_BYTES = 128 };
void awi_plan_inline_write(awi_call *call, cl_mem buffer, uint64_t bytes, const void *host);

/* Either of those, for memory that the user keeps: the call does not wait for the transfer. */
void awi_plan_unawaited(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes, void *host,
                        bool is_upload);

/* Plans a download through the pipe, if that is the faster way. Returns whether it is. */
bool awi_plan_piped_read(awi_call *call, awi_download download);

/* Queue the planned steps; the second also waits for them. Both return awi_ok(). */
bool awi_run(awi_call *call);
bool awi_run_and_wait(awi_call *call);

#endif
