/* The host's side of cl/device/histogram/bins.cl. */
#ifndef AWI_HISTOGRAM_LEVELS_H
#define AWI_HISTOGRAM_LEVELS_H

#include "expr/program.h"
#include "primitives/histogram/histogram.h"

/* Chooses the type in which samples meet the bounds or edges, and fills the slots for those and the
 * slot `in`, whose numbers have that type unless it `keeps_bytes`. Returns the fault site for
 * bounds or edges that do not rise, or 0 if they surely do. */
uint32_t awi_level_slots(awi_call *call, awi_program *program, const awi_histogram *h,
                         bool keeps_bytes);

#endif
