/* Planning without running: dry runs, warm-ups, and trying a plan against the scratch limit. */
#ifndef AWI_RUNTIME_REHEARSAL_H
#define AWI_RUNTIME_REHEARSAL_H

#include "runtime/call.h"

/* Whether what `plan` would plan for `job` fits awi_scratch_room(). It leaves no step, error or
 * device memory behind, and no range that `plan` made may be used afterwards. */
bool awi_fits(awi_call *call, void (*plan)(awi_call *call, const void *job), const void *job);

#endif
