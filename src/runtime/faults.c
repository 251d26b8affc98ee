#include "runtime/faults.h"

#include "runtime/context.h"
#include "runtime/steps.h"

uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause)
{
    if (!awi_ok(call))
        return 0;
    awi_fault_words *const faults = &call->context->faults;
    if (!call->fault_word) {
        const awi_origin origin = {call->context->calls, awi_this_thread(),
                                   *awi_tally_of(&call->context->tally, call->name)};
        if (!awi_check(call, awi_assign_fault_word(faults, origin)))
            return 0;
        call->fault_word = faults->words;
    }
    const uint32_t number =
        awi_fault_number(faults, &(awi_fault_site){call->name, argument, cause, status});
    if (!number)
        awi_check(call, awi_out_of_memory());
    return number;
}

void awi_read_faults(awi_call *call)
{
    awi_fault_words *const faults = &call->context->faults;
    const size_t count = (size_t)faults->current + 1;
    awi_fault_record *const records = awi_host_memory(call, count * sizeof *records);
    awi_plan_read(call, faults->words, 0, count * sizeof *records, records);
    if (!awi_run_and_wait(call))
        return;
    size_t end = count;
    while (end && !records[end - 1].word)
        end--;
    awi_plan_clear(call, faults->words, 0, end * sizeof *records);
    if (!awi_run(call))
        return;
    faults->are_unread = false;
    if (!end)
        return;
    awi_list_faults(faults, records, end, &call->context->log, &call->context->pending);
    call->context->pool.epoch = 0;
}

void awi_collect_fault(awi_call *call)
{
    if (!awi_ok(call))
        return;
    awi_context *const context = call->context;
    if (context->faults.are_unread || call->fault_word)
        awi_read_faults(call);
    else if (awi_has_unreturned(&context->pending))
        awi_run_and_wait(call);
    if (awi_ok(call) && awi_has_unreturned(&context->pending))
        call->status = awi_take_unreturned(&context->pending, &call->fault_origin);
}

void awi_pass_on_fault_word(awi_call *call)
{
    awi_fault_words *const faults = &call->context->faults;
    const bool used_its_word = call->fault_word && call->began;
    if (used_its_word && faults->are_unread && faults->current == AWI_FAULT_WORDS - 1 &&
        awi_ok(call))
        awi_read_faults(call);
    /* If the last word could not be read, the next call shares it. */
    if (!faults->are_unread)
        faults->current = 0;
    else if (used_its_word && faults->current < AWI_FAULT_WORDS - 1)
        faults->current++;
}

void awi_plan_copy_of_fault(awi_call *call, cl_mem buffer)
{
    if (!awi_ok(call))
        return;
    const awi_fault_words *const faults = &call->context->faults;
    awi_plan_buffer_copy(call, faults->words, faults->current * sizeof(awi_fault_record), buffer, 0,
                         sizeof(cl_uint));
}
