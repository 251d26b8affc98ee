/* The slots of the kernels that select by rank. */
#include "primitives/top/nth_plan.h"

#include "runtime/faults.h"

void awi_nth_slots(awi_call *call, const awi_nth *nth, awi_program *program)
{
    const bool by_quantile = awi_is_float(nth->ranks->type);
    const char *const illegal =
        by_quantile ? "a quantile is not from 0 to 1" : "a rank is negative";
    const char *const missing = by_quantile ? "there are no items to take a quantile of"
                                            : "a rank is not below the number of items";
    awi_top_result_slots(call, &nth->top, program);
    awi_range_slot(program, "ranks", nth->ranks);
    awi_define(program, "NTH_BY_QUANTILE", by_quantile);
    awi_define(program, "NTH_HAS_FALLBACK", nth->fallback != NULL);
    awi_site_slot(call, program, "bad_rank", awi_fault(call, AW_ERROR_DATA, "ranks", illegal));
    if (nth->fallback)
        awi_range_slot(program, "fallback", nth->fallback);
    else
        awi_site_slot(call, program, "missing_rank",
                      awi_fault(call, AW_ERROR_DATA, "ranks", missing));
}
