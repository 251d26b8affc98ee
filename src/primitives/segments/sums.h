/* The host's side of cl/device/segments/sums.cl and sums_kernels.cl. */
#ifndef AWI_SEGMENTS_SUMS_H
#define AWI_SEGMENTS_SUMS_H

#include "primitives/engine/load_balance.h"

/* The tile and the program for a file that includes sums.cl. */
awi_balance awi_sums_new(awi_call *call, const char *file, awi_family family, awi_segments segments,
                         const awi_range *items, const awi_function *op);

/* Launches such a program, which sums in `type`. */
void awi_launch_sums(awi_call *call, awi_balance balance, aw_type type);

#endif
