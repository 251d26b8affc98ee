/* Running a function that writes, through aw_bind_writable(), exactly once for each item.
 *
 * Kernels read an item twice, or never, as suits them. So a range whose functions write is replaced
 * by a stand-in: scratch memory that one copy fills before the planner's own steps.
 *
 * The three functions that make stand-ins must be called before awi_accept(). Where nothing writes,
 * they return their argument.
 */
#ifndef AWI_EXPR_EFFECTS_H
#define AWI_EXPR_EFFECTS_H

#include "expr/footprint.h"

bool awi_function_writes(const awi_function *function);

/* The items of `range`, to be read any number of times. */
const awi_range *awi_evaluate_once(awi_call *call, const awi_range *range);

/* `range`, to be read or written once at each index. Only the parts that one pass still evaluates
 * many times get stand-ins: a gather's source, a constant's item, counts and bound values. */
const awi_range *awi_hoist_effects(awi_call *call, const awi_range *range);
const awi_function *awi_hoist_bound_effects(awi_call *call, const awi_function *function);

/* For a streamed call, which fills a stand-in a piece at a time. If `footprint` reads a whole
 * stand-in in order, returns the range that it replaces, and awi_accept() will not fill it.
 * Otherwise NULL. */
const awi_range *awi_claim_stand_in(awi_call *call, const awi_footprint *footprint);

/* For awi_accept(): gives memory to each stand-in, and plans to fill it. */
void awi_plan_stand_ins(awi_call *call);

#endif
