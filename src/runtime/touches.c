#include "runtime/touches.h"

#include "runtime/context.h"

#include <string.h>

awi_touch *awi_add_touch(awi_call *call)
{
    awi_touch *const added = awi_arena_take(call->arena, sizeof *added);
    if (!added) {
        awi_check(call, awi_out_of_memory());
        call->context->spoiled.unlisted = call->status;
        return NULL;
    }
    added->next = call->touches;
    call->touches = added;
    return added;
}

void awi_cover(awi_call *call, const char *label, uint64_t count, awi_coverage coverage)
{
    for (awi_touch *at = call->touches; at; at = at->next)
        if (at->label == label && at->writes && !at->is_scattered) {
            at->count = awi_min(at->count, count);
            at->coverage = coverage;
        }
}

void awi_reads_output(awi_call *call, const char *label)
{
    for (awi_touch *at = call->touches; at; at = at->next)
        at->reads |= at->label == label;
}

/* Restates a touch of a sub-buffer as one of its parent. */
static aw_status find_parent(awi_touch *touch)
{
    if (!touch->may_be_sub_buffer)
        return AW_OK;
    cl_mem parent = NULL;
    size_t offset = 0;
    cl_int code = clGetMemObjectInfo(touch->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                                     &parent, NULL);
    if (code == CL_SUCCESS && parent)
        code = clGetMemObjectInfo(touch->buffer, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
    if (code == CL_INVALID_MEM_OBJECT)
        touch->count = 0;
    else if (code != CL_SUCCESS)
        return awi_cl_status(code, "clGetMemObjectInfo");
    touch->buffer = parent ? parent : touch->buffer;
    touch->start += offset;
    touch->may_be_sub_buffer = false;
    return AW_OK;
}

static awi_extent extent_of(const awi_touch *touch)
{
    return awi_items_extent(touch->start, touch->step, touch->count, touch->size);
}

/* A copy that lasts until the call closes. */
static const awi_cause *keep_cause(awi_call *call, const awi_cause *cause)
{
    const size_t size = strlen(cause->message) + 1;
    awi_cause *const kept = awi_host_memory(call, sizeof *kept + size);
    if (kept) {
        *kept = *cause;
        kept->message = memcpy(kept + 1, cause->message, size);
    }
    return kept;
}

void awi_check_touches(awi_call *call)
{
    if (!awi_ok(call) || !awi_is_any_spoiled(&call->context->spoiled))
        return;
    const awi_spoiled *const spoiled = &call->context->spoiled;
    size_t outputs = 0;
    bool writes_host = false;
    for (awi_touch *at = call->touches; at && awi_check(call, find_parent(at)); at = at->next) {
        outputs += at->writes;
        writes_host |= at->writes && !at->buffer;
    }
    for (const awi_touch *at = call->touches; at && awi_ok(call) && !call->cause; at = at->next) {
        /* A call's only output cannot spoil another by being read. */
        const bool is_source = at->reads && at->count && !(at->writes && outputs == 1);
        const awi_cause *const cause =
            is_source ? awi_why_spoiled(spoiled, at->buffer, extent_of(at)) : NULL;
        if (cause)
            call->cause = keep_cause(call, cause);
        if (cause && writes_host)
            awi_refuse(call, cause->status,
                       "%s: depends on a call whose error aw_wait() has yet to report: %s",
                       at->label, cause->message);
    }
    if (writes_host && spoiled->unlisted != AW_OK)
        awi_refuse(call, spoiled->unlisted,
                   "may depend on a call whose error aw_wait() has yet to report");
}

/* After truncation or bad data the outputs hold what the call's header promises: not spoiled. */
static bool left_outputs_unwritten(const awi_call *call)
{
    return !awi_ok(call) && call->status != AW_ERROR_TRUNCATED &&
           !(call->status == AW_ERROR_DATA && call->is_planned);
}

static void spoil_outputs(awi_call *call, const awi_cause *cause)
{
    awi_context *const context = call->context;
    awi_forget_released_buffers(&context->spoiled);
    for (awi_touch *at = call->touches; at; at = at->next) {
        aw_status status = at->writes ? find_parent(at) : AW_OK;
        if (status == AW_OK && at->writes && at->count)
            status = awi_spoil(&context->spoiled, at->buffer, extent_of(at), call->name, cause);
        if (status != AW_OK) {
            awi_log(&context->log, AW_LOG_ERROR, "%s: %s: %s", call->name, at->label,
                    aw_last_error());
            context->spoiled.unlisted = cause->status;
        }
    }
}

/* If only the device knows how many items are written, the rest keep their contents. Such an output
 * counts as mended only by a call of the same name as the one that spoiled it: a retry. */
static void mend_outputs(awi_call *call)
{
    for (const awi_touch *at = call->touches; at; at = at->next)
        if (at->coverage != AWI_COVERS_SOME && at->count)
            awi_mend(&call->context->spoiled, at->buffer, extent_of(at),
                     at->coverage == AWI_COVERS_COUNTED ? call->name : NULL);
}

void awi_settle_touches(awi_call *call)
{
    if (!call->touches)
        return;
    if (call->cause || left_outputs_unwritten(call)) {
        const awi_saved_message saved = awi_save_message();
        const awi_cause own = {call->status, saved.chars, awi_this_thread(), false};
        spoil_outputs(call, call->cause ? call->cause : &own);
        awi_restore_message(&saved);
    } else if (awi_is_any_spoiled(&call->context->spoiled)) {
        mend_outputs(call);
    }
}
