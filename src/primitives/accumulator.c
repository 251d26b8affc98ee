#include "primitives/accumulator.h"

#include "expr/narrow.h"
#include "expr/widen.h"

awi_scan awi_in_accumulator(awi_call *call, awi_scan sum)
{
    /* A minimum or maximum does not round. A user's operator sees a short float as a float, but is
     * written for a struct or zip as it is stored. */
    const aw_type stored = sum.out->type;
    const bool widens = sum.op->builtin ? !awi_is_exact(sum.op, stored) : awi_is_float(stored);
    const aw_type type = widens ? awi_widened(call, stored) : stored;
    if (type != stored) {
        /* Any struct of as many scalars would convert to a zip, so refuse the wrong ones first. */
        awi_convert(call, sum.in, stored);
        if (sum.init)
            awi_convert(call, sum.init, stored);
    }
    sum.out = awi_convert(call, sum.out, type);
    sum.init = awi_narrow_init(call, sum.init, type, sum.op);
    return sum;
}
