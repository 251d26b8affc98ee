/* Checks a device's facts by running kernels on it. */
#ifndef AWI_RUNTIME_PROBE_H
#define AWI_RUNTIME_PROBE_H

#include "runtime/call.h"

/* Sets the context's facts from `answers`. A native back end that fails its probe gives way to the
 * plain one, unless it was forced. Refuses a device whose compiler is faulty. */
aw_status awi_probe_facts(aw_context *context, const awi_answers *answers, awi_overrides overrides);

/* Whether every kernel of a built program has the lane width of `facts`. Where the driver chooses
 * for each kernel, one that has not must be built again with emulated lanes. */
bool awi_keeps_width(const awi_facts *facts, cl_program program);

#endif
