#include "primitives/histogram/bins.h"

#include "expr/copy.h"
#include "expr/narrow.h"
#include "primitives/histogram/histogram.h"

static const awi_function *of_i128(awi_call *call, const char *expression)
{
    return awi_keep_function(
        call, (awi_function){.text = expression,
                             .helpers = "#include <anywarp/device/histogram/i128.cl>"});
}

static const awi_range *as_i128(awi_call *call, const awi_range *integers)
{
    return integers->type == AWI_I128
               ? integers
               : awi_map(call, AWI_I128, of_i128(call, "I128_FROM(a)"), &integers, 1);
}

static const awi_range *whole_sum(awi_call *call, const awi_range *a, const awi_range *b)
{
    return awi_map(call, AWI_I128, of_i128(call, "i128_add(a, b)"),
                   AWI_RANGES(as_i128(call, a), as_i128(call, b)));
}

static void plan_integer_bins(awi_call *call, const awi_histogram *h, const awi_range *sums)
{
    const aw_type type = h->bins->type;
    const uint64_t highest = awi_largest(type);
    const uint64_t lowest = awi_scalar_of(type)->kind == AWI_SIGNED ? ~highest : 0;
    const awi_function *test = of_i128(call, "i128_is_within(a, (long)lowest, highest)");
    test = awi_bind_number(call, test, "lowest", lowest);
    test = awi_bind_number(call, test, "highest", highest);

    sums = h->adds ? whole_sum(call, h->bins, sums) : as_i128(call, sums);
    const awi_range *const fits = awi_map(call, AW_BOOL, test, &sums, 1);
    awi_plan_copy(call, awi_map(call, type, awi_expr(call, "a.x"), &sums, 1),
                  awi_checked(call, h->bins, fits, AWI_BIN_OVERFLOWS));
}

static aw_type real_for(const awi_histogram *h)
{
    return h->bins->type == AW_F64 ? AW_F64 : AW_F32;
}

/* A running float is a sum, x, and what that has lost by rounding, y: Knuth's two-sum. */
static const awi_range *compensated_sum(awi_call *call, const awi_histogram *h,
                                        const awi_range *sums)
{
    static const awi_function add = {
        .label = "anywarp",
        .text = "const __typeof__(b) next = b + a.y, sum = a.x + next, kept = sum - a.x;"
                "a.y = isfinite(sum) ? (a.x - (sum - kept)) + (next - kept) : 0;"
                "a.x = sum;"
                "return a;",
        .is_body = true};
    return awi_map(call, h->running->type, &add,
                   AWI_RANGES(h->running, awi_convert(call, sums, real_for(h))));
}

void awi_plan_bins(awi_call *call, const awi_histogram *h, const awi_range *sums)
{
    const bool has_floats = awi_is_float(h->bins->type);
    const aw_type real = real_for(h);
    if (h->running)
        awi_plan_copy(
            call, has_floats ? compensated_sum(call, h, sums) : whole_sum(call, h->running, sums),
            h->running);
    else if (!has_floats && (h->adds || h->weights))
        plan_integer_bins(call, h, sums);
    else if (h->adds)
        awi_plan_copy(
            call,
            awi_map(call, real, awi_builtin(call, AW_OPERATOR_PLUS),
                    AWI_RANGES(awi_convert(call, h->bins, real), awi_convert(call, sums, real))),
            h->bins);
    else
        awi_plan_copy(call, sums, h->bins);
}

const awi_range *awi_plan_running_sums(awi_call *call, const awi_histogram *h)
{
    const bool has_floats = awi_is_float(h->bins->type);
    if (!has_floats && !h->weights)
        return NULL;
    const awi_range *const running =
        awi_scratch(call, has_floats ? AW_VECTOR(real_for(h), 2) : AWI_I128, h->bins->capacity);
    awi_plan_zero(call, running);
    return running;
}

void awi_plan_last_sums(awi_call *call, awi_histogram h)
{
    const awi_range *const running = h.running;
    h.running = NULL;
    if (running)
        awi_plan_bins(call, &h,
                      running->type == AWI_I128 ? running : awi_field(call, running, "x"));
}
