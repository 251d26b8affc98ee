/* Warming up a driver that compiles a kernel only as it first runs. */
#ifndef AWI_RUNTIME_IDLE_H
#define AWI_RUNTIME_IDLE_H

#include "runtime/launch.h"

/* On such a driver, runs the kernel of `launch` so that it returns at once, and waits for that
 * alone. Only the library's kernels can, in work-groups of one: see AW_IS_IDLE in cl/expr/nodes.cl.
 * Other launches are left as they are. */
void awi_launch_idle(awi_call *call, const awi_launch_step *launch);

#endif
