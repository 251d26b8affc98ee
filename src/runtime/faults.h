/* Errors that only the device can find. A kernel writes the number of a site to one shared word,
 * and the next wait turns that back into a message. */
#ifndef AWI_FAULTS_H
#define AWI_FAULTS_H

#include "runtime/call.h"

typedef struct awi_fault_site {
    const char *call, *argument, *cause;
    aw_status status;
} awi_fault_site;

typedef struct awi_faults {
    cl_mem word; /* The first site to report since the last wait, or 0. */
    awi_fault_site *sites;
    uint32_t site_count;
    bool possible; /* Whether the next wait must read `word`. */
} awi_faults;

/* The number for a kernel to pass to aw_fault(). Both texts must be string literals. */
uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause);

/* Reads and clears the word, after the work so far. A fault becomes the call's error. */
void awi_collect_fault(awi_call *call);

#endif
