#include "primitives/engine/in_place.h"

#include "expr/copy.h"
#include "expr/grid.h"
#include "expr/operand.h"
#include "runtime/faults.h"
#include "support/numbers.h"

static bool overlaps_input(const awi_call *call, const awi_footprint *write)
{
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at; at = at->next)
            if (!at->written && !at->one_item && awi_footprints_overlap(at, write))
                return true;
    return false;
}

bool awi_overwrites_input(awi_call *call, const awi_range *out)
{
    for (const awi_footprint *at = awi_range_footprints(call, out, true, false); at; at = at->next)
        if (at->written && overlaps_input(call, at))
            return true;
    return false;
}

void awi_fills_if_apart(awi_call *call, const awi_range *out, const awi_range *model)
{
    if (!awi_overwrites_input(call, out))
        awi_fills(call, out, model);
}

const awi_range *awi_unless_above(awi_call *call, const awi_range *range, const awi_range *value,
                                  uint64_t limit)
{
    const awi_range *const length =
        awi_map(call, AW_U64, awi_expr(call, "a > b ? 0 : c"),
                AWI_RANGES(value, awi_number(call, limit), awi_length(call, range)));
    return awi_take(call, range, length);
}

const awi_range *awi_unless_faulted(awi_call *call, const awi_range *range)
{
    const awi_range *const fault = awi_scratch(call, AW_U32, 1);
    if (awi_ok(call))
        awi_plan_copy_of_fault(call, fault->memory->buffer);
    return awi_unless_above(call, range, fault, 0);
}

void awi_plan_result(awi_call *call, const awi_range *result, const awi_range *out)
{
    awi_plan_copy(call, awi_overwrites_input(call, out) ? awi_unless_faulted(call, result) : result,
                  out);
}

static bool another_may_be_short(uint64_t most, const awi_range *const *outputs, uint32_t count,
                                 uint32_t own)
{
    for (uint32_t i = 0; i < count; i++)
        if (i != own && outputs[i] && (outputs[i]->dynamic || outputs[i]->capacity < most))
            return true;
    return false;
}

/* The memory under the first `most` items of an output, which itself may not be readable. */
static const awi_range *memory_under(awi_call *call, const awi_footprint *write, uint64_t most)
{
    awi_range memory = *write->leaf;
    memory.start = write->start;
    memory.step = write->step;
    memory.capacity = write->route ? write->count : awi_min(write->count, most);
    memory.readable = true;
    const awi_range *const span = awi_keep_range(call, memory);
    if (!write->pitch)
        return span;
    return awi_grid_of(call, span, (awi_grid){0, write->width, write->pitch, 1},
                       awi_divide_up(write->count, write->pitch) * write->width);
}

const awi_backup *awi_plan_backup(awi_call *call, uint64_t most, const awi_range *const *outputs,
                                  uint32_t count)
{
    awi_backup *first = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!outputs[i] || !another_may_be_short(most, outputs, count, i))
            continue;
        for (const awi_footprint *at = awi_range_footprints(call, outputs[i], true, false); at;
             at = at->next) {
            const bool is_at_risk = at->written && overlaps_input(call, at);
            awi_backup *const added = is_at_risk ? awi_host_memory(call, sizeof *added) : NULL;
            if (!added)
                continue;
            const awi_range *const place = memory_under(call, at, most);
            *added = (awi_backup){first, awi_plan_stash(call, place), place};
            first = added;
        }
    }
    return first;
}

void awi_plan_restore(awi_call *call, const awi_backup *backup)
{
    for (; backup; backup = backup->next) {
        const awi_range *const all_unless_faulted =
            awi_length(call, awi_unless_faulted(call, backup->copy));
        awi_plan_copy(call, awi_drop(call, backup->copy, all_unless_faulted), backup->place);
    }
}
