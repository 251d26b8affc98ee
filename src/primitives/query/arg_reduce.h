/* The host's side of cl/device/query/arg_reduce.cl. */
#ifndef AWI_QUERY_ARG_REDUCE_H
#define AWI_QUERY_ARG_REDUCE_H

#include "expr/program.h"

/* Plans the launch that combines the `partials` of `groups` work-groups, if there are several. */
void awi_launch_arg_reduce(awi_program *program, awi_argument partials, uint64_t groups);

#endif
