/* The host's side of cl/device/query/arg_reduce.cl. */
#ifndef AWI_QUERY_ARG_REDUCE_H
#define AWI_QUERY_ARG_REDUCE_H

#include "primitives/engine/chain.h"

/* Plans the launch that combines the candidates of `groups` work-groups, if they need one. */
void awi_launch_arg_reduce(awi_call *call, awi_program *program, awi_tile_slots state,
                           aw_type candidate, uint64_t groups);

#endif
