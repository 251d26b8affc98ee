/* Faults: errors that only a kernel can find, such as a bad index. The kernel writes the number of
 * its check to the call's word in device memory, and a later wait reads that and reports it. */
#ifndef AWI_RUNTIME_FAULTS_H
#define AWI_RUNTIME_FAULTS_H

#include "runtime/call.h"

/* The number for a kernel to pass to aw_fault_at() or its kin. Both texts must be string literals.
 */
uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause);

/* Runs the call's steps, waits, and makes pending errors of all faults so far. */
void awi_read_faults(awi_call *call);

/* Reads any faults. The first that no call has returned yet becomes this call's error. */
void awi_collect_fault(awi_call *call);

/* Moves on to the next call's word. If none is left, it waits to read them. */
void awi_pass_on_fault_word(awi_call *call);

/* Plans to copy the call's word, which is 0 unless an earlier step faults, to `buffer`. */
void awi_plan_copy_of_fault(awi_call *call, cl_mem buffer);

#endif
