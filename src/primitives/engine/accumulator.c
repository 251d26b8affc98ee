#include "primitives/engine/accumulator.h"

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
    sum.total = sum.total ? awi_convert(call, sum.total, type) : NULL;
    sum.init = awi_narrow_init(call, sum.init, type, sum.op);
    return sum;
}

const awi_range *awi_scan_seed(awi_call *call, awi_scan scan)
{
    if (scan.init || !scan.exclusive)
        return scan.init;
    const awi_function *const op = scan.op ? scan.op : awi_builtin(call, AW_OPERATOR_PLUS);
    const awi_range *const identity = awi_identity(call, op, scan.out->type);
    if (!identity)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "init: is required for an exclusive scan, since `%s` has no known identity",
                   op->label);
    return identity;
}

const awi_range *awi_empty_sum(awi_call *call, awi_scan sum)
{
    const awi_range *const item = sum.init ? sum.init : awi_identity(call, sum.op, sum.out->type);
    if (!item && (sum.in->dynamic || !sum.in->capacity))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "init: is required, since `%s` has no known identity and `%s` %s", sum.op->label,
                   sum.in->label, sum.in->dynamic ? "may be empty" : "is empty");
    return item;
}
