#include "primitives/query/arg_reduce.h"

void awi_launch_arg_reduce(awi_program *program, awi_argument partials, uint64_t groups)
{
    if (groups > 1)
        AWI_LAUNCH(program, "arg_reduce_groups", 1, partials, awi_arg_u32((uint32_t)groups));
}
