#include "primitives/text/stages.h"

#include "primitives/text/bytes.h"
#include "support/numbers.h"

uint32_t awi_checksum(awi_call *call, const awi_range *text)
{
    const awi_range *const sum = awi_scratch(call, AW_U32, 1);
    awi_plan_zero(call, sum);
    const awi_each each = awi_stages_program(call);
    AWI_LAUNCH_EACH(each, "checksum", awi_divide_up(text->capacity, AWI_CRC_STRETCH_BYTES),
                    awi_arg_length(text), awi_arg_scratch(text), awi_arg_scratch(sum));
    uint32_t crc = 0;
    awi_learn(call, sum, &crc);
    return crc;
}
