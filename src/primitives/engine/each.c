#include "primitives/engine/each.h"

awi_each awi_each_program(awi_call *call, const char *file)
{
    const awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_EACH, (awi_demand){.item_bytes = sizeof(uint32_t), .max_packet = 1});
    return (awi_each){awi_program_new(call, file, tile), tile};
}
