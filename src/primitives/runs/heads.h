/* The host's side of cl/device/runs/heads.cl. */
#ifndef AWI_RUNS_HEADS_H
#define AWI_RUNS_HEADS_H

#include "expr/program.h"

/* Fills its slots, for a kernel that writes `out`. A NULL `equal` is AW_EQUAL. */
void awi_head_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *keys,
                    const awi_function *equal, const awi_range *out);

#endif
