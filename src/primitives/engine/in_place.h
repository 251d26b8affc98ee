/* Preserves the input of an in-place call that fails on the device, because its data is bad or its
 * output too short. Calls whose outputs do not overlap their inputs pay nothing. */
#ifndef AWI_ENGINE_IN_PLACE_H
#define AWI_ENGINE_IN_PLACE_H

#include "expr/range.h"

/* Whether writing `out` could change any of the call's inputs, other than single values. */
bool awi_overwrites_input(awi_call *call, const awi_range *out);

/* awi_fills(), unless `out` overlaps an input: a call that fails then leaves it unwritten. */
void awi_fills_if_apart(awi_call *call, const awi_range *out, const awi_range *model);

/* `range`, but with no items if `value`, one unsigned integer, is above `limit`. */
const awi_range *awi_unless_above(awi_call *call, const awi_range *range, const awi_range *value,
                                  uint64_t limit);

/* `range`, but with no items if the steps so far report a fault. */
const awi_range *awi_unless_faulted(awi_call *call, const awi_range *range);

/* Copies `result` to `out`, unless that would overwrite an input and a fault has been reported. */
void awi_plan_result(awi_call *call, const awi_range *result, const awi_range *out);

/* Copies of the inputs that a call overwrites. */
typedef struct awi_backup {
    struct awi_backup *next;
    const awi_range *copy, *place;
} awi_backup;

/* For a call that gives each of `outputs` up to `most` items; NULL ones are ignored. If one of them
 * overwrites an input while another may be too short, what does not fit would be lost, so this
 * copies that input. Otherwise it returns NULL. */
const awi_backup *awi_plan_backup(awi_call *call, uint64_t most, const awi_range *const *outputs,
                                  uint32_t count);

/* Puts those inputs back, if the steps so far report a fault. */
void awi_plan_restore(awi_call *call, const awi_backup *backup);

#endif
