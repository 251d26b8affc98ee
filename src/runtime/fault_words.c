#include "runtime/fault_words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* As in cl/expr/fault.cl: a word's index goes above a site's number, and these make up a form. */
enum { SITE_BITS = 16, SITE_MASK = (1 << SITE_BITS) - 1 };
enum { UNSIGNED = 1, NEGATIVE, F32, F64, INDEX, HAS_LENGTH = 8 };

aw_status awi_open_fault_words(awi_fault_words *faults, cl_context context)
{
    awi_fault_record *const zeros = calloc(AWI_FAULT_WORDS, sizeof *zeros);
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
static uint32_t number_of(awi_fault_words *faults, const awi_fault_site *sought)
{
    for (uint32_t i = 0; i < faults->site_count; i++) {
        const awi_fault_site *const site = &faults->sites[i];
        if (site->call == sought->call && site->argument == sought->argument &&
            site->cause == sought->cause)
            return i + 1;
    }
    awi_fault_site *const grown = realloc(faults->sites, (faults->site_count + 1) * sizeof *grown);
    if (!grown)
        return 0;
    faults->sites = grown;
    grown[faults->site_count] = *sought;
    return ++faults->site_count;
}

uint32_t awi_fault_number(awi_fault_words *faults, const awi_fault_site *site)
{
    const uint32_t number = number_of(faults, site);
    return number ? faults->current << SITE_BITS | number : 0;
}

static void show_value(aw_status status, uint32_t form, uint64_t bits)
{
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    if (form == UNSIGNED)
        awi_fail(status, "%s: found %" PRIu64, aw_last_error(), bits);
    else if (form == NEGATIVE)
        awi_fail(status, "%s: found -%" PRIu64, aw_last_error(), -bits);
    else if (form == F32)
        awi_fail(status, "%s: found %.9g", aw_last_error(), (double)single);
    else if (form == F64)
        awi_fail(status, "%s: found %.17g", aw_last_error(), wide);
    else if (form == INDEX)
        awi_fail(status, "%s: at index %" PRIu64, aw_last_error(), bits);
}

static void set_message(const awi_fault_site *site, awi_fault_record record, uint64_t ordinal)
{
    awi_fail(site->status, "%s: %s: %s", site->call, site->argument, site->cause);
    show_value(site->status, record.form % HAS_LENGTH, record.value);
    if (record.form & HAS_LENGTH)
        awi_fail(site->status, "%s, against a length of %" PRIu64, aw_last_error(), record.length);
    awi_fail(site->status, "%s (in call %" PRIu64 " of %s on this context)", aw_last_error(),
             ordinal, site->call);
}

void awi_list_faults(const awi_fault_words *faults, const awi_fault_record *records, size_t count,
                     const awi_logger *log, awi_pending *pending)
{
    /* These may be another thread's errors, which must not replace this one's message. */
    const awi_saved_message saved = awi_save_message();
    for (size_t i = 0; i < count && i < faults->origin_capacity; i++) {
        const uint32_t number = records[i].word & SITE_MASK;
        if (!number || number > faults->site_count)
            continue;
        const awi_fault_site *const site = &faults->sites[number - 1];
        awi_origin origin = faults->origins[i];
        origin.site = number;
        set_message(site, records[i], origin.ordinal);
        awi_log(log, AW_LOG_ERROR, "%s", aw_last_error());
        awi_add_pending(pending, origin, site->status, false);
    }
    awi_restore_message(&saved);
}
