/* Checks a device's facts by running kernels on it. */
#ifndef AWI_RUNTIME_PROBE_H
#define AWI_RUNTIME_PROBE_H

#include "device/facts.h"
#include "runtime/handle.h"

/* Sets the context's facts from `answers`. A native back end that fails its probe gives way to the
 * plain one, unless it was forced. Refuses a device that the kernels cannot run on. */
aw_status awi_probe_facts(awi_context *context, const awi_answers *answers,
                          awi_overrides overrides);

#endif
