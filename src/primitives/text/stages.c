#include "primitives/text/stages.h"

awi_each awi_stages_program(awi_call *call)
{
    const awi_each each = awi_each_program(call, "device/text/stages.cl");
    awi_define(each.program, "CRC_STRETCH_BYTES", AWI_CRC_STRETCH_BYTES);
    awi_define(each.program, "SUFFIX_FIRST_BYTES", AWI_SUFFIX_FIRST_BYTES);
    return each;
}
