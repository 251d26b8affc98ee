#include "primitives/query/arg_reduce.h"

void awi_launch_arg_reduce(awi_call *call, awi_program *program, awi_tile_slots state,
                           aw_type candidate, uint64_t groups)
{
    if (groups > 1 && !awi_is_single_pass(call, awi_size_of(candidate)))
        AWI_LAUNCH(program, "arg_reduce_groups", 1, state.words, state.epoch,
                   awi_arg_u32((uint32_t)groups));
}
