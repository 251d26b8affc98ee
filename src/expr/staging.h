/* Host views: their copies on the device, and the way back. */
#ifndef AWI_EXPR_STAGING_H
#define AWI_EXPR_STAGING_H

#include "expr/operand.h"

/* Gives every operand's host memory a buffer, and plans the uploads. */
void awi_stage_inputs(awi_call *call);

/* Runs the call's steps, and copies what they wrote to the host outputs. Of an output that the call
 * did not promise to fill, only the bytes that have changed are stored. */
void awi_fetch_outputs(awi_call *call);

/* Runs the call's steps, and copies contiguous scratch to `host`. Returns awi_ok().
 * For planners whose next step depends on data; their header must say that they wait. */
bool awi_read_back(awi_call *call, const awi_range *range, void *host);

#endif
