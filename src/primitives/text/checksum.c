#include "primitives/text/stages.h"

#include "expr/staging.h"
#include "primitives/engine/each.h"
#include "primitives/text/bytes.h"
#include "support/numbers.h"

enum { STRETCH_BYTES = 1024 };

uint32_t awi_checksum(awi_call *call, const awi_range *text)
{
    const awi_range *const sum = awi_scratch(call, AW_U32, 1);
    awi_plan_zero(call, sum);
    const awi_each each = awi_each_program(call, "device/text/checksum.cl");
    awi_define(each.program, "CRC_STRETCH_BYTES", STRETCH_BYTES);
    AWI_LAUNCH_EACH(each, "checksum", awi_divide_up(text->capacity, STRETCH_BYTES),
                    awi_arg_length(text), awi_arg_scratch(text), awi_arg_scratch(sum));
    uint32_t crc = 0;
    awi_read_back(call, sum, &crc);
    return crc;
}
