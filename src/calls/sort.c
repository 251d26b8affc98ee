#include <anywarp/sort.h>

#include "expr/operand.h"
#include "primitives/sort/operands.h"
#include "primitives/sort/pieces.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/sort.h"
#include "stream/stream.h"

aw_bit_range aw_bits(uint32_t begin, uint32_t end)
{
    return (aw_bit_range){begin, end, true};
}

aw_view aw_descending(aw_view keys)
{
    aw_view result = {0};
    if (!awi_admit(&result.parts, __func__, &keys.parts))
        return result;
    const aw_type type = aw_view_type(keys);
    if (!type || !awi_scalar_of(type)) {
        awi_invalidate(&result.parts, AW_ERROR_TYPE,
                       "%s: the keys are not scalars; give it each field by itself", __func__);
        return result;
    }
    return aw_map(type, aw_expr(awi_is_float(type) ? "-a" : type == AW_BOOL ? "!a" : "~a"), keys);
}

/* Returns false after an error, or after sorting host views that are too large for the device. */
static bool is_on_device(awi_call *call, awi_sort sort, const awi_radix_sort *by_bits)
{
    return (sort.method || !awi_stream_sort(call, sort, by_bits)) && awi_accept(call);
}

static void sort_scalars(awi_call *call, awi_sort sort, aw_bit_range bits)
{
    awi_radix_sort by_bits = {sort.in, sort.out, awi_descends(sort), .method = sort.method};
    awi_take_bits(call, bits, &by_bits);
    if (is_on_device(call, sort, &by_bits))
        awi_plan_bounded_sort(call, by_bits);
}

aw_status aw_sort(aw_context *context, aw_view in, aw_view out, const aw_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_sort_options *const own = AWI_OPTIONS(&call, options);
    awi_sort sort = awi_take_sort(&call, AWI_SORT_ARGUMENTS(in, out, own), true);
    sort.is_whole_call = true;
    if (awi_given(&own->method.parts))
        sort.method = awi_count_output(&call, "method", &own->method, AW_SORT_BY_COPYING);
    if (awi_takes_scalar_sort(sort))
        sort_scalars(&call, sort, own->bits);
    else if (is_on_device(&call, sort, NULL))
        awi_plan_sort(&call, sort);
    return awi_finish(&call);
}
