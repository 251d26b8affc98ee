/* Checking the lane width of built kernels, where the driver chooses one for each. */
#ifndef AWI_DEVICE_WIDTH_H
#define AWI_DEVICE_WIDTH_H

#include "device/facts.h"

/* Whether every kernel of `program` has the lane width of `facts`. If not, it must be built again
 * with emulated lanes. */
bool awi_keeps_width(const awi_facts *facts, cl_program program);

#endif
