#include "runtime/steps.h"

#include "runtime/context.h"
#include "runtime/idle.h"
#include "runtime/pipe.h"
#include "runtime/svm.h"
#include "support/hash.h"
#include "support/numbers.h"

typedef enum step_kind {
    STEP_LAUNCH,
    STEP_CLEAR,
    STEP_FILL,
    STEP_COPY,
    STEP_WRITE,
    STEP_READ,
    STEP_PIPED_WRITE,
    STEP_PIPED_READ
} step_kind;

typedef struct transfer {
    cl_mem buffer, source;
    uint64_t offset, source_offset, bytes;
    const void *from_host;
    void *to_host;
    bool outlasts_call; /* The caller keeps the host memory until the transfer ends. */
} transfer;

typedef struct awi_step {
    struct awi_step *next;
    step_kind kind;
    union {
        awi_launch_step launch;
        transfer transfer;
        awi_download download; /* Of a piped read. */
    } as;
} awi_step;

/* A blank step, for the caller to fill in; NULL once the call has an error. */
static awi_step *add_step(awi_call *call, step_kind kind)
{
    awi_step *const added = awi_host_memory(call, sizeof *added);
    if (added) {
        added->kind = kind;
        *(call->first_step ? &call->last_step->next : &call->first_step) = added;
        call->last_step = added;
    }
    return added;
}

static void plan_transfer(awi_call *call, step_kind kind, transfer what)
{
    awi_step *const step = what.bytes ? add_step(call, kind) : NULL;
    if (step)
        step->as.transfer = what;
}

void awi_request_program(awi_call *call, awi_request request)
{
    awi_request **link = &call->requests;
    while (*link && (*link)->key != request.key)
        link = &(*link)->next;
    awi_request *const added = *link ? NULL : awi_host_memory(call, sizeof *added);
    if (added) {
        *added = request;
        *link = added;
    }
}

awi_launch_step *awi_add_launch(awi_call *call)
{
    awi_step *const step = add_step(call, STEP_LAUNCH);
    return step ? &step->as.launch : NULL;
}

void awi_plan_launch(awi_call *call, awi_launch_step launch)
{
    awi_launch_step *const added = awi_add_launch(call);
    if (added)
        *added = launch;
}

void awi_plan_clear(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes)
{
    /* Past the longest fill, copies of the part that it cleared do the rest. */
    plan_transfer(
        call, STEP_CLEAR,
        (transfer){.buffer = buffer, .offset = offset, .bytes = awi_min(bytes, AWI_LONGEST_FILL)});
    for (uint64_t done = AWI_LONGEST_FILL; done < bytes && awi_ok(call); done += AWI_LONGEST_FILL)
        awi_plan_buffer_copy(call, buffer, offset, buffer, offset + done,
                             awi_min(bytes - done, AWI_LONGEST_FILL));
}

void awi_plan_buffer_copy(awi_call *call, cl_mem from, uint64_t from_offset, cl_mem to,
                          uint64_t to_offset, uint64_t bytes)
{
    plan_transfer(call, STEP_COPY,
                  (transfer){.buffer = to,
                             .offset = to_offset,
                             .source = from,
                             .source_offset = from_offset,
                             .bytes = bytes});
}

static bool may_pipe(const awi_call *call, cl_mem buffer, const void *host)
{
    return awi_ok(call) && !awi_svm_address(call, buffer) &&
           !awi_is_pinned(call->context->pinned, host);
}

void awi_plan_write(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes,
                    const void *host)
{
    plan_transfer(
        call,
        may_pipe(call, buffer, host) && awi_choose_pipe(call, bytes) ? STEP_PIPED_WRITE
                                                                     : STEP_WRITE,
        (transfer){.buffer = buffer, .offset = offset, .bytes = bytes, .from_host = host});
}

void awi_plan_inline_write(awi_call *call, cl_mem buffer, uint64_t bytes, const void *host)
{
    for (uint64_t at = 0; at < bytes; at += AWI_INLINE_WRITE_BYTES)
        plan_transfer(call, STEP_FILL,
                      (transfer){.buffer = buffer,
                                 .offset = at,
                                 .bytes = AWI_INLINE_WRITE_BYTES,
                                 .from_host = (const char *)host + at});
}

bool awi_plan_piped_read(awi_call *call, awi_download download)
{
    const bool is_piped = awi_choose_pipe(call, awi_download_span(download));
    awi_step *const step = is_piped ? add_step(call, STEP_PIPED_READ) : NULL;
    if (step)
        step->as.download = download;
    return is_piped;
}

void awi_plan_read(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes, void *host)
{
    if (!bytes || !may_pipe(call, buffer, host) ||
        !awi_plan_piped_read(call, (awi_download){buffer, offset, host, bytes, 1, 1}))
        plan_transfer(
            call, STEP_READ,
            (transfer){.buffer = buffer, .offset = offset, .bytes = bytes, .to_host = host});
}

void awi_plan_unawaited(awi_call *call, cl_mem buffer, uint64_t offset, uint64_t bytes, void *host,
                        bool is_upload)
{
    plan_transfer(call, is_upload ? STEP_WRITE : STEP_READ,
                  (transfer){.buffer = buffer,
                             .offset = offset,
                             .bytes = bytes,
                             .from_host = host,
                             .to_host = host,
                             .outlasts_call = true});
}

/* NULL unless it is an SVM pointer. */
static const void *svm_of(const awi_call *call, const awi_argument *argument)
{
    return call->svm && argument->is_buffer ? awi_svm_address(call, argument->immediate.buffer)
                                            : NULL;
}

static aw_status set_argument(const awi_call *call, cl_kernel kernel, cl_uint index,
                              const awi_argument *argument)
{
    const awi_context *const context = call->context;
    if (svm_of(call, argument))
        return awi_set_svm_argument(kernel, index, svm_of(call, argument));
    if (!argument->is_buffer || argument->immediate.buffer || context->facts.prefers_null_buffers)
        return awi_set_argument(kernel, index, argument);
    /* Mesa 26 crashes on a null buffer, even one that is never read. */
    const awi_argument stand_in = awi_arg_buffer(context->stand_in);
    return awi_set_argument(kernel, index, &stand_in);
}

/* Once a parameter has had an SVM pointer, NVIDIA's driver (580) refuses launches that give it a
 * buffer. So each choice of the parameters that take SVM has a kernel object of its own. */
static aw_status choose_kernel(const awi_call *call, const awi_launch_step *launch,
                               cl_kernel *kernel)
{
    uint64_t choice = 0;
    for (size_t i = 0; call->svm && i < launch->argument_count; i++)
        if (svm_of(call, &launch->arguments[i]))
            choice = awi_hash_number(choice, i + 1);
    *kernel = launch->kernel;
    return choice ? awi_get_twin(&call->context->programs, choice, kernel) : AW_OK;
}

static aw_status enqueue_launch(const awi_call *call, const awi_launch_step *launch,
                                cl_event *event)
{
    cl_kernel kernel;
    aw_status status = choose_kernel(call, launch, &kernel);
    for (cl_uint i = 0; i < launch->argument_count && status == AW_OK; i++)
        status = set_argument(call, kernel, i, &launch->arguments[i]);
    if (status != AW_OK)
        return status;
    awi_context *const context = call->context;
    context->statistics.launches++;
    return awi_cl_status(clEnqueueNDRangeKernel(context->queue, kernel, launch->dimensions, NULL,
                                                launch->global_size, launch->group_size, 0, NULL,
                                                event),
                         "clEnqueueNDRangeKernel");
}

static aw_status enqueue_on_svm(const awi_call *call, step_kind kind, const transfer *t,
                                cl_event *event)
{
    cl_command_queue queue = call->context->queue;
    char *const items = awi_svm_address(call, t->buffer) + t->offset;
    if (kind == STEP_CLEAR)
        return awi_enqueue_svm_clear(queue, items, t->bytes, event);
    if (kind == STEP_READ)
        return awi_enqueue_svm_copy(queue, items, t->to_host, t->bytes, event);
    const char *const from =
        kind == STEP_COPY ? awi_svm_address(call, t->source) + t->source_offset : t->from_host;
    return awi_enqueue_svm_copy(queue, from, items, t->bytes, event);
}

static aw_status enqueue(const awi_call *call, const awi_step *step, cl_event *event)
{
    static const cl_uint zero = 0;
    cl_command_queue queue = call->context->queue;
    const transfer *const t = &step->as.transfer;
    if (step->kind != STEP_LAUNCH && awi_svm_address(call, t->buffer))
        return enqueue_on_svm(call, step->kind, t, event);
    switch (step->kind) {
    case STEP_LAUNCH:
        return enqueue_launch(call, &step->as.launch, event);
    case STEP_CLEAR: {
        const size_t pattern_size = (t->offset | t->bytes) % sizeof zero ? 1 : sizeof zero;
        return awi_cl_status(clEnqueueFillBuffer(queue, t->buffer, &zero, pattern_size, t->offset,
                                                 t->bytes, 0, NULL, event),
                             "clEnqueueFillBuffer");
    }
    case STEP_FILL:
        return awi_cl_status(clEnqueueFillBuffer(queue, t->buffer, t->from_host, t->bytes,
                                                 t->offset, t->bytes, 0, NULL, event),
                             "clEnqueueFillBuffer");
    case STEP_COPY:
        return awi_cl_status(clEnqueueCopyBuffer(queue, t->source, t->buffer, t->source_offset,
                                                 t->offset, t->bytes, 0, NULL, event),
                             "clEnqueueCopyBuffer");
    case STEP_WRITE:
        return awi_cl_status(clEnqueueWriteBuffer(queue, t->buffer, CL_FALSE, t->offset, t->bytes,
                                                  t->from_host, 0, NULL, event),
                             "clEnqueueWriteBuffer");
    case STEP_READ:
    default:
        return awi_cl_status(clEnqueueReadBuffer(queue, t->buffer, CL_FALSE, t->offset, t->bytes,
                                                 t->to_host, 0, NULL, event),
                             "clEnqueueReadBuffer");
    }
}

/* On an out-of-order queue, makes what follows wait for all that came before. */
static bool keep_order(awi_call *call)
{
    const awi_context *const context = call->context;
    if (!awi_ok(call) || !context->out_of_order)
        return awi_ok(call);
    return awi_check(call,
                     awi_cl_status(clEnqueueBarrierWithWaitList(context->queue, 0, NULL, NULL),
                                   "clEnqueueBarrierWithWaitList"));
}

/* The pipe keeps its events, so markers stand for its transfers in a timed call's span. */
static void mark_span(awi_call *call)
{
    cl_event marker = NULL;
    if (awi_ok(call) && call->context->is_timed &&
        awi_check(call,
                  awi_cl_status(clEnqueueMarkerWithWaitList(call->context->queue, 0, NULL, &marker),
                                "clEnqueueMarkerWithWaitList")))
        awi_extend_span(&call->span, marker);
}

static void run_piped(awi_call *call, const awi_step *step)
{
    call->began = call->reads_host = call->has_piped = true;
    mark_span(call);
    const transfer *const t = &step->as.transfer;
    if (step->kind == STEP_PIPED_WRITE)
        awi_pipe_write(call, t->buffer, t->offset, (awi_stretch){t->from_host, t->bytes});
    else
        awi_pipe_read(call, step->as.download);
    mark_span(call);
}

static void run_step(awi_call *call, const awi_step *step)
{
    cl_event event = NULL;
    if (!awi_check(call, enqueue(call, step, call->context->is_timed ? &event : NULL)))
        return;
    if (event)
        awi_extend_span(&call->span, event);
    call->began = true;
    call->context->faults.are_unread |= step->kind == STEP_LAUNCH && call->fault_word;
    call->reads_host |=
        (step->kind == STEP_WRITE || step->kind == STEP_READ) && !step->as.transfer.outlasts_call;
}

/* Builds the requested programs, and gives their launches kernels. */
static void meet_requests(awi_call *call)
{
    awi_programs *const programs = &call->context->programs;
    awi_check(call, awi_build_requests(programs, call->requests));
    call->requests = NULL;
    for (awi_step *step = call->first_step; step && awi_ok(call); step = step->next) {
        awi_launch_step *const launch = &step->as.launch;
        if (step->kind == STEP_LAUNCH && !launch->kernel)
            awi_check(call, awi_get_kernel(programs, awi_find_program(programs, launch->key),
                                           launch->name, &launch->kernel));
    }
}

bool awi_run(awi_call *call)
{
    if (call->requests && awi_ok(call))
        meet_requests(call);
    const awi_step *step = call->first_step;
    call->first_step = NULL;
    for (; call->mode == AWI_WARM_UP && step; step = step->next)
        if (step->kind == STEP_LAUNCH)
            awi_launch_idle(call, &step->as.launch);
    if (call->mode != AWI_FOR_REAL && awi_ok(call)) {
        /* Among the steps that are dropped may be the clearing of the tile state. */
        call->context->pool.epoch = 0;
        call->status = AWI_REHEARSED;
    }
    if (!step || !awi_ok(call))
        return awi_ok(call);
    for (; keep_order(call) && step; step = step->next)
        if (step->kind == STEP_PIPED_WRITE || step->kind == STEP_PIPED_READ)
            run_piped(call, step);
        else
            run_step(call, step);
    awi_pool_settle(&call->context->pool);
    return awi_ok(call);
}

bool awi_run_and_wait(awi_call *call)
{
    const bool had_error = !awi_ok(call);
    awi_run(call);
    /* Even after an error, the driver must be done with host memory before the call returns. */
    if (call->mode != AWI_FOR_REAL || (had_error && !call->reads_host))
        return false;
    if (call->has_piped)
        awi_drain_pipe(call);
    call->reads_host = call->has_piped = false;
    /* A driver reports a kernel's crash at some later call, under any code. What tells a lost
     * device from a passing failure is that waiting fails again. */
    const cl_int code = clFinish(call->context->queue);
    if (code == CL_SUCCESS)
        awi_forget_retired(&call->context->buffers);
    else if (clFinish(call->context->queue) != CL_SUCCESS)
        call->status = awi_fail(AW_ERROR_DEVICE_LOST,
                                "%s: the device was lost: clFinish failed with OpenCL error %d",
                                call->name, code);
    return awi_ok(call) && awi_check(call, awi_cl_status(code, "clFinish"));
}
