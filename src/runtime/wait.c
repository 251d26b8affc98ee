/* Waiting for a context, and joining it to events. */
#include "runtime/close.h"
#include "runtime/context.h"
#include "runtime/faults.h"
#include "runtime/steps.h"

#include <math.h>

/* A nap lasts this share of the time waited so far, so a wait ends at most that much late. */
static const double NAP_SHARE = 1.0 / 16, LONGEST_NAP = 0.005;

typedef struct timer {
    double start, seconds;
} timer;

/* Returns false, at once, if the time is up. */
static bool nap(timer limit)
{
    const double spent = awi_seconds_now() - limit.start;
    if (spent >= limit.seconds)
        return false;
    awi_sleep(spent * NAP_SHARE < LONGEST_NAP ? spent * NAP_SHARE : LONGEST_NAP);
    return true;
}

static aw_status record_event(const awi_context *context, cl_event *event)
{
    cl_int code = clEnqueueMarkerWithWaitList(context->queue, 0, NULL, event);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clEnqueueMarkerWithWaitList");
    /* Until its queue is flushed, an event need never complete. */
    code = clFlush(context->queue);
    if (code != CL_SUCCESS) {
        clReleaseEvent(*event);
        *event = NULL;
    }
    return awi_cl_status(code, "clFlush");
}

/* OpenCL has no wait with a time-out, so this checks a marker between naps. Work that failed counts
 * as ended. */
static aw_status await_queue(const awi_context *context, timer limit, bool *has_ended)
{
    cl_event marker = NULL;
    const aw_status status = record_event(context, &marker);
    if (status != AW_OK)
        return status;
    cl_int code, state = CL_QUEUED;
    do
        code =
            clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    while (code == CL_SUCCESS && state > CL_COMPLETE && nap(limit));
    clReleaseEvent(marker);
    *has_ended = state <= CL_COMPLETE;
    return awi_cl_status(code, "clGetEventInfo");
}

/* Waits, closes the call, and hands over the next pending error. */
static aw_status end_wait(awi_call *call)
{
    awi_context *const context = call->context;
    /* Errors from here on concern work that has begun. */
    call->began = true;
    /* Reading faults waits too, and once is enough. */
    if (context->faults.are_unread)
        awi_read_faults(call);
    else
        awi_run_and_wait(call);
    context->is_overdue = false;
    awi_pass_on_fault_word(call);

    awi_note_error(call, false);
    const aw_status status = context->lost ? call->status : awi_take_pending(&context->pending);
    awi_forgive(&context->spoiled);
    awi_call_abandon(call);
    return status;
}

aw_status aw_wait(aw_context *context)
{
    awi_call call = awi_call_open(awi_real(context), __func__);
    return call.context ? end_wait(&call) : call.status;
}

static aw_status time_out(double seconds)
{
    return awi_fail(AW_ERROR_TIMEOUT, "aw_wait_for: the device is still at work after %g s",
                    seconds);
}

aw_status aw_wait_for(aw_context *context, double seconds)
{
    const aw_status status = awi_check_context(context, __func__);
    if (status != AW_OK)
        return status;
    if (isnan(seconds))
        return awi_fail(AW_ERROR_ARGUMENT, "aw_wait_for: seconds: is not a number");
    const timer limit = {awi_seconds_now(), seconds};
    /* Another thread's call may be waiting for the same work. */
    while (!awi_lock_try(context->shared->lock))
        if (!nap(limit))
            return time_out(seconds);

    awi_call call = awi_call_open_locked(awi_real(context), __func__);
    call.began = true;
    bool has_ended = true;
    if (awi_ok(&call) && awi_check(&call, await_queue(call.context, limit, &has_ended)) &&
        !has_ended) {
        call.context->is_overdue = true;
        awi_call_abandon(&call);
        return time_out(seconds);
    }
    if (awi_ok(&call))
        return end_wait(&call);
    /* The work may not have ended, so its errors stay for the next wait. */
    awi_call_abandon(&call);
    return call.status;
}

aw_status aw_after_event(aw_context *context, cl_event event)
{
    awi_call call = awi_call_open(context, __func__);
    if (!event)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "event: is NULL");
    if (awi_ok(&call) && call.mode == AWI_FOR_REAL)
        awi_check(&call,
                  awi_cl_status(clEnqueueBarrierWithWaitList(call.context->queue, 1, &event, NULL),
                                "clEnqueueBarrierWithWaitList"));
    return awi_call_close(&call);
}

aw_status aw_record_event(aw_context *context, cl_event *event)
{
    awi_call call = awi_call_open(context, __func__);
    if (event) {
        *event = NULL;
        if (awi_ok(&call))
            awi_check(&call, record_event(call.context, event));
    } else {
        awi_refuse(&call, AW_ERROR_ARGUMENT, "event: is NULL");
    }
    return awi_call_close(&call);
}
