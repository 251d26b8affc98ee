#include "primitives/runs/heads.h"

#include "primitives/engine/neighbours.h"

void awi_head_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *keys,
                    const awi_function *equal, const awi_range *out)
{
    awi_neighbour_slots(call, program, tile, keys, out);
    awi_function_slot(program, "equal", equal ? equal : awi_builtin(call, AW_OPERATOR_EQUAL),
                      awi_comparison_of(keys->type));
}
