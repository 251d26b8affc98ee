#include "runtime/faults.h"

#include "runtime/context.h"
#include "runtime/steps.h"

#include <stdlib.h>

/* aw_fault(), in cl/expr/nodes.cl, takes a word's index above a site's number. */
enum { SITE_BITS = 16, SITE_MASK = (1 << SITE_BITS) - 1, WORDS = 1 << 16 };

aw_status awi_open_faults(awi_faults *faults, cl_context context)
{
    cl_uint *const zeros = calloc(WORDS, sizeof *zeros);
    if (!zeros)
        return awi_out_of_memory();
    cl_int code;
    faults->words = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   WORDS * sizeof *zeros, zeros, &code);
    free(zeros);
    return awi_cl_status(code, "clCreateBuffer");
}

void awi_close_faults(awi_faults *faults)
{
    if (faults->words)
        clReleaseMemObject(faults->words);
    free(faults->origins);
    free(faults->sites);
}

static bool take_word(awi_call *call, awi_faults *faults)
{
    if (faults->current == faults->origin_capacity) {
        const uint32_t capacity = faults->origin_capacity ? 2 * faults->origin_capacity : 16;
        awi_origin *const grown = realloc(faults->origins, capacity * sizeof *grown);
        if (!grown)
            return awi_check(call, awi_out_of_memory());
        faults->origins = grown;
        faults->origin_capacity = capacity;
    }
    faults->origins[faults->current] = (awi_origin){call->context->calls, awi_this_thread()};
    call->fault_word = faults->words;
    return true;
}

/* From 1; 0 if memory ran out. */
static uint32_t number_of(awi_faults *faults, awi_fault_site sought)
{
    for (uint32_t i = 0; i < faults->site_count; i++) {
        const awi_fault_site *const site = &faults->sites[i];
        if (site->call == sought.call && site->argument == sought.argument &&
            site->cause == sought.cause)
            return i + 1;
    }
    awi_fault_site *const grown = realloc(faults->sites, (faults->site_count + 1) * sizeof *grown);
    if (!grown)
        return 0;
    faults->sites = grown;
    grown[faults->site_count] = sought;
    return ++faults->site_count;
}

uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause)
{
    if (!awi_ok(call))
        return 0;
    awi_faults *const faults = &call->context->faults;
    if (!call->fault_word && !take_word(call, faults))
        return 0;
    const uint32_t site = number_of(faults, (awi_fault_site){call->name, argument, cause, status});
    if (!site)
        awi_check(call, awi_out_of_memory());
    return faults->current << SITE_BITS | site;
}

static void add_fault(aw_context *context, awi_origin origin, uint32_t number)
{
    if (!number || number > context->faults.site_count)
        return;
    const awi_fault_site *const site = &context->faults.sites[number - 1];
    awi_fail(site->status, "%s: %s: %s", site->call, site->argument, site->cause);
    awi_log(context, AW_LOG_ERROR, "%s", aw_last_error());
    awi_add_pending(&context->pending, origin, site->status, false);
    context->tile_state.stale = true;
}

void awi_read_faults(awi_call *call)
{
    awi_faults *const faults = &call->context->faults;
    const size_t count = (size_t)faults->current + 1;
    uint32_t *const words = awi_host_memory(call, count * sizeof *words);
    awi_plan_read(call, faults->words, 0, count * sizeof *words, words);
    if (!awi_run_and_wait(call))
        return;
    size_t end = count;
    while (end && !words[end - 1])
        end--;
    awi_plan_clear(call, faults->words, 0, end * sizeof *words);
    if (!awi_run(call))
        return;
    faults->are_unread = false;
    if (!end)
        return;
    /* These may be another thread's errors, which must not replace this one's message. */
    const awi_saved_message saved = awi_save_message();
    for (size_t i = 0; i < end && i < faults->origin_capacity; i++)
        add_fault(call->context, faults->origins[i], words[i] & SITE_MASK);
    awi_restore_message(&saved);
}

void awi_collect_fault(awi_call *call)
{
    if (!awi_ok(call))
        return;
    aw_context *const context = call->context;
    if (context->faults.are_unread || call->fault_word)
        awi_read_faults(call);
    else if (awi_has_unreturned(&context->pending))
        awi_run_and_wait(call);
    if (awi_ok(call) && awi_has_unreturned(&context->pending))
        call->status = awi_take_unreturned(&context->pending, &call->fault_origin);
}

void awi_pass_on_fault_word(awi_call *call)
{
    awi_faults *const faults = &call->context->faults;
    const bool used_its_word = call->fault_word && call->began;
    if (used_its_word && faults->are_unread && faults->current == WORDS - 1 && awi_ok(call))
        awi_read_faults(call);
    /* If the last word could not be read, the next call shares it. */
    if (!faults->are_unread)
        faults->current = 0;
    else if (used_its_word && faults->current < WORDS - 1)
        faults->current++;
}

void awi_plan_copy_of_fault(awi_call *call, cl_mem buffer)
{
    if (!awi_ok(call))
        return;
    const awi_faults *const faults = &call->context->faults;
    awi_plan_buffer_copy(call, faults->words, faults->current * sizeof(cl_uint), buffer, 0,
                         sizeof(cl_uint));
}
