/* Checks a device's facts by running kernels on it. */
#ifndef AWI_PROBE_H
#define AWI_PROBE_H

#include "runtime/call.h"

/* Sets the context's facts from `answers`. A native back end that fails its probe gives way to the
 * plain one, unless it was forced. */
aw_status awi_probe_facts(aw_context *context, const awi_answers *answers, awi_overrides overrides);

#endif
