#include "runtime/fault_words.h"

#include <stdlib.h>

/* aw_fault(), in cl/expr/nodes.cl, takes a word's index above a site's number. */
enum { SITE_BITS = 16, SITE_MASK = (1 << SITE_BITS) - 1 };

aw_status awi_open_fault_words(awi_fault_words *faults, cl_context context)
{
    cl_uint *const zeros = calloc(AWI_FAULT_WORDS, sizeof *zeros);
    if (!zeros)
        return awi_out_of_memory();
    cl_int code;
    faults->words = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   AWI_FAULT_WORDS * sizeof *zeros, zeros, &code);
    free(zeros);
    return awi_cl_status(code, "clCreateBuffer");
}

void awi_close_fault_words(awi_fault_words *faults)
{
    if (faults->words)
        clReleaseMemObject(faults->words);
    free(faults->origins);
    free(faults->sites);
}

aw_status awi_assign_fault_word(awi_fault_words *faults, awi_origin origin)
{
    if (faults->current == faults->origin_capacity) {
        const uint32_t capacity = faults->origin_capacity ? 2 * faults->origin_capacity : 16;
        awi_origin *const grown = realloc(faults->origins, capacity * sizeof *grown);
        if (!grown)
            return awi_out_of_memory();
        faults->origins = grown;
        faults->origin_capacity = capacity;
    }
    faults->origins[faults->current] = origin;
    return AW_OK;
}

/* From 1; 0 if memory ran out. */
static uint32_t number_of(awi_fault_words *faults, awi_fault_site sought)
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

uint32_t awi_fault_number(awi_fault_words *faults, awi_fault_site site)
{
    const uint32_t number = number_of(faults, site);
    return number ? faults->current << SITE_BITS | number : 0;
}

void awi_list_faults(const awi_fault_words *faults, const uint32_t *words, size_t count,
                     const awi_logger *log, awi_pending *pending)
{
    /* These may be another thread's errors, which must not replace this one's message. */
    const awi_saved_message saved = awi_save_message();
    for (size_t i = 0; i < count && i < faults->origin_capacity; i++) {
        const uint32_t number = words[i] & SITE_MASK;
        if (!number || number > faults->site_count)
            continue;
        const awi_fault_site *const site = &faults->sites[number - 1];
        awi_fail(site->status, "%s: %s: %s", site->call, site->argument, site->cause);
        awi_log(log, AW_LOG_ERROR, "%s", aw_last_error());
        awi_add_pending(pending, faults->origins[i], site->status, false);
    }
    awi_restore_message(&saved);
}
