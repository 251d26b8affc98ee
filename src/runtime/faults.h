/* Errors that only the device can find. Each call that may meet one has a word on the device, to
 * which its kernels write the number of a site. Reading the words turns those into pending errors.
 */
#ifndef AWI_RUNTIME_FAULTS_H
#define AWI_RUNTIME_FAULTS_H

#include "runtime/call.h"
#include "runtime/pending.h"

typedef struct awi_fault_site {
    const char *call, *argument, *cause;
    aw_status status;
} awi_fault_site;

typedef struct awi_faults {
    cl_mem words;        /* Each is 0, or what aw_fault() was first given in its call. */
    awi_origin *origins; /* Of each word. */
    uint32_t origin_capacity;
    uint32_t current; /* The current call's word. Those before it are earlier calls'. */
    bool are_unread;  /* A kernel that may write one has been queued since they were read. */
    awi_fault_site *sites;
    uint32_t site_count;
} awi_faults;

aw_status awi_open_faults(awi_faults *faults, cl_context context);
void awi_close_faults(awi_faults *faults);

/* The number for a kernel to pass to aw_fault(). Both texts must be string literals. */
uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause);

/* Runs the call's steps, waits, and makes pending errors of all faults so far. */
void awi_read_faults(awi_call *call);

/* If there may be faults, reads them. The first that no call has returned becomes the call's error.
 */
void awi_collect_fault(awi_call *call);

/* Moves on to the next call's word. If none is left, it waits to read them. */
void awi_pass_on_fault_word(awi_call *call);

/* Plans to copy the call's word to the start of `buffer`: 0 unless its steps so far meet a fault.
 */
void awi_plan_copy_of_fault(awi_call *call, cl_mem buffer);

#endif
