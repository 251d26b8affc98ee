#include "primitives/tables/each.h"

static const awi_tuning_row rows[] = {
    {"", 4, {256, 1, 4, 64}},
    {"serial", 4, {1, 1, 4, 4}},
};
static const awi_family family = AWI_FAMILY("each", rows);

awi_each awi_each_program(awi_call *call, const char *file)
{
    const awi_tile tile = awi_choose_tile(
        call, &family, (awi_demand){.item_bytes = sizeof(uint32_t), .max_packet = 1});
    return (awi_each){awi_program_new(call, file, tile), tile};
}
