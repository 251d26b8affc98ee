/* The host's side of cl/device/query/arg_reduce.cl. */
#ifndef AWI_QUERY_ARG_REDUCE_H
#define AWI_QUERY_ARG_REDUCE_H

#include "expr/program.h"

/* Ends a kernel that had `groups` work-groups. */
void awi_launch_arg_reduce(awi_program *program, awi_argument of_group, uint64_t groups);

#endif
