/* Buffers that a call keeps alive until it closes, though its context does not own them. */
#ifndef AWI_RUNTIME_HOLDS_H
#define AWI_RUNTIME_HOLDS_H

#include "runtime/call.h"

/* Refuses memory from aw_alloc() unless it is alive, and from a context on the same cl_context.
 * Another context's is held. It works even if the call has an error, and leaves that as it is. */
aw_status awi_hold_allocation(awi_call *call, uint64_t handle, cl_mem buffer);

void awi_release_holds(awi_call *call);

#endif
