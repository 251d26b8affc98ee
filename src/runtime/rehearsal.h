/* Planning without running: dry runs, warm-ups, and trying a plan against the scratch limit. */
#ifndef AWI_RUNTIME_REHEARSAL_H
#define AWI_RUNTIME_REHEARSAL_H

#include "runtime/call.h"

typedef void awi_planner(awi_call *call, const void *job);

/* Whether what `plan` would plan for `job` fits awi_scratch_room(). It leaves no step, error or
 * device memory behind, and no range that `plan` made may be used afterwards. */
bool awi_fits(awi_call *call, awi_planner *plan, const void *job);

/* Runs a planner that waits for the device between its stages, and that guesses the answers in a
 * rehearsal. The first such call on a context is rehearsed first, so that the programs of all its
 * stages are built side by side. */
void awi_plan_stages(awi_call *call, awi_planner *plan, const void *job);

#endif
