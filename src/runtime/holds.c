#include "runtime/holds.h"

#include "runtime/context.h"

typedef struct awi_hold {
    struct awi_hold *next;
    cl_mem buffer;
    uint64_t handle;
} awi_hold;

/* Takes over a reference to the buffer, even on error. */
static aw_status add_hold(awi_call *call, awi_hold hold)
{
    awi_hold *const added = awi_arena_take(call->arena, sizeof *added);
    if (!added) {
        clReleaseMemObject(hold.buffer);
        return awi_out_of_memory();
    }
    *added = hold;
    added->next = call->holds;
    call->holds = added;
    return AW_OK;
}

aw_status awi_hold_allocation(awi_call *call, uint64_t handle, cl_mem buffer)
{
    const awi_context *const context = call->context;
    if (awi_allocation_exists(&context->allocations, handle, buffer))
        return AW_OK;
    for (const awi_hold *hold = call->holds; hold; hold = hold->next)
        if (hold->handle == handle && hold->buffer == buffer)
            return AW_OK;
    const awi_saved_message saved = awi_save_message();
    aw_status status = awi_allocation_borrow(context->cl, handle, buffer);
    if (status == AW_OK)
        status = add_hold(call, (awi_hold){.buffer = buffer, .handle = handle});
    if (!awi_ok(call))
        awi_restore_message(&saved);
    return status;
}

void awi_release_holds(awi_call *call)
{
    for (; call->holds; call->holds = call->holds->next)
        clReleaseMemObject(call->holds->buffer);
}
