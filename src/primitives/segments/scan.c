#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"
#include "primitives/runs/runs.h"
#include "primitives/segments/matrix.h"
#include "primitives/segments/packing.h"
#include "primitives/segments/sums.h"
#include "support/numbers.h"

static const awi_function *with_number(awi_call *call, const awi_function *function,
                                       const char *name, aw_type type, uint64_t number)
{
    const awi_range *const value = awi_convert(call, awi_number(call, number), type);
    return awi_bind(call, function, (awi_binding){name, AWI_PART_BOUND_VALUE, value});
}

/* Whether index `b` is not a multiple of `length`, without a division (Granlund and Montgomery,
 * 1994): multiplying by the inverse of the odd part of `length`, and rotating out its factors of
 * two, maps the multiples to their quotients and all else above those. */
static const awi_function *continues_segment(awi_call *call, aw_type index, uint64_t length)
{
    const uint32_t twos = awi_bit_width(length & -length) - 1;
    const uint64_t odd = length >> twos, all = awi_largest(index);
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd; /* Newton's step doubles the bits that are right. */
    const awi_function *test = awi_expr(call, "rotate(b * inverse, turn) > most");
    test = with_number(call, test, "inverse", index, inverse & all);
    test = with_number(call, test, "turn", index, awi_bit_width(all) - twos);
    return with_number(call, test, "most", index, all / length);
}

/* A scan by key, whose keys are the items' indices. */
static void plan_even(awi_call *call, awi_scan scan, awi_even even)
{
    scan.in = awi_even_items(call, even, scan.in);
    scan.out = awi_even_items(call, even, scan.out);
    const awi_range *const indices = awi_indices_of(call, scan.in);
    awi_plan_scan_by_key(call, indices, continues_segment(call, indices->type, even.length), scan);
}

static void plan(awi_call *call, awi_scan scan, awi_segments segments)
{
    if (segments.are_apart) {
        const awi_packing packing = awi_plan_packing(call, segments, scan.in);
        scan.in = awi_gather(call, scan.in, packing.places);
        scan.out = awi_gather(call, scan.out, packing.places);
        segments = packing.segments;
    }
    const awi_even even = awi_even_of(segments, scan.in);
    if (even.length) {
        if (!awi_plan_column_scan(call, scan, even) && !awi_plan_row_scan(call, scan, even))
            plan_even(call, scan, even);
        return;
    }
    const aw_type type = scan.out->type;
    const awi_range *const items = awi_convert(call, scan.in, type);
    const awi_balance balance = awi_sums_new(call, "device/segments/scan.cl",
                                             AWI_FAMILY_SEGMENTED_SCAN, segments, items, scan.op);
    awi_range_slot(balance.program, "out", scan.out);
    if (scan.init)
        awi_range_slot(balance.program, "init", scan.init);
    awi_define(balance.program, "SCAN_HAS_INIT", scan.init != NULL);
    awi_define(balance.program, "SCAN_IS_EXCLUSIVE", scan.exclusive);
    awi_launch_sums(call, balance, type);
}

aw_status aw_segmented_scan(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                            const aw_segmented_scan_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_segmented_scan_options *const own = AWI_OPTIONS(&call, options);
    awi_scan scan = {.exclusive = own->exclusive};
    scan.in = awi_input(&call, "in", &in);
    const awi_segments segments = awi_segments_input(&call, &offsets, &own->ends);
    scan.out = awi_output(&call, "out", &out);
    scan.op = awi_optional_operator(&call, "op", &own->op);
    scan.init = awi_optional_item_as_is(&call, "init", &own->init);
    awi_allow_in_place(&call, scan.in, scan.out);
    scan.in = awi_fit(&call, scan.in, scan.out);
    scan = awi_in_accumulator(&call, scan);
    scan.init = awi_scan_seed(&call, scan);
    if (awi_accept(&call))
        plan(&call, scan, segments);
    return awi_finish(&call);
}
