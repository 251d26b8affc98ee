/* The host's side of cl/device/engine/neighbours.cl. */
#ifndef AWI_ENGINE_NEIGHBOURS_H
#define AWI_ENGINE_NEIGHBOURS_H

#include "expr/program.h"

/* Fills the slots `in` and `edges`, for a kernel that writes `out`. If that overlaps `in`, it plans
 * the copy of each tile's last item. */
void awi_neighbour_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *in,
                         const awi_range *out);

#endif
