/* The host's side of cl/device/segments/sums.cl and fold.cl. */
#ifndef AWI_SEGMENTS_SUMS_H
#define AWI_SEGMENTS_SUMS_H

#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"

/* The tile and the program for a file that includes sums.cl. */
awi_balance awi_sums_new(awi_call *call, const char *file, awi_family family, awi_segments segments,
                         const awi_range *items, const awi_function *op);

/* The slots that result.cl adds. The sum has an `init`, or its operator an identity. */
void awi_result_slots(awi_call *call, awi_program *program, awi_scan sum);

/* Launches such a program, which sums in `type`: its kernel `sums_in_one_pass` if work-groups may
 * wait for each other, and otherwise the two that are named. */
void awi_launch_sums(awi_call *call, awi_balance balance, aw_type type, const char *first_pass,
                     const char *second_pass);

/* The same for the kernels of fold.cl. */
void awi_launch_fold(awi_call *call, awi_balance balance, aw_type type);

#endif
