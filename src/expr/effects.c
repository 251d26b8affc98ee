#include "expr/effects.h"

#include "expr/copy.h"
#include "expr/operand.h"

static bool range_writes(const awi_range *range)
{
    if (range->function && awi_function_writes(range->function))
        return true;
    /* AWI_LENGTH's child and AWI_FIT's second child give only lengths, so run no function. */
    const uint32_t evaluated = range->kind == AWI_LENGTH ? 0
                               : range->kind == AWI_FIT  ? 1
                                                         : range->child_count;
    for (uint32_t i = 0; i < evaluated; i++)
        if (range_writes(range->children[i]))
            return true;
    return false;
}

bool awi_function_writes(const awi_function *function)
{
    for (uint32_t i = 0; i < function->binding_count; i++)
        if (function->bindings[i].kind == AWI_PART_BOUND_WRITABLE ||
            range_writes(function->bindings[i].range))
            return true;
    return false;
}

/* Its memory comes later, since a streamed call needs only a piece of it. */
static const awi_range *stand_in_for(awi_call *call, const awi_range *range)
{
    const awi_range *const scratch =
        awi_keep_range(call, (awi_range){.kind = AWI_MEMORY,
                                         .label = range->label,
                                         .type = range->type,
                                         .capacity = range->capacity,
                                         .readable = true,
                                         .step = awi_size_of(range->type),
                                         .memory = awi_host_memory(call, sizeof(awi_memory))});
    awi_operand *const operand = awi_add_operand(call, range->label, scratch, NULL);
    if (operand)
        operand->stands_for = range;
    return awi_as_long_as(call, scratch, range);
}

const awi_range *awi_evaluate_once(awi_call *call, const awi_range *range)
{
    range = awi_hoist_effects(call, range);
    return awi_ok(call) && range_writes(range) ? stand_in_for(call, range) : range;
}

/* Whether one pass over `parent` may read an item of this child more than once. */
static bool is_reread(const awi_range *parent, uint32_t child)
{
    switch (parent->kind) {
    case AWI_TAKE:
    case AWI_DROP:
        return child == 1;
    case AWI_GRID:
        return awi_repeats(parent);
    case AWI_GATHER:
        /* Indices may repeat, and a planner may read what it scatters to. */
        return child == (parent->writable ? 1 : 0);
    default:
        return false;
    }
}

const awi_range *awi_hoist_effects(awi_call *call, const awi_range *range)
{
    if (!awi_ok(call) || !range_writes(range))
        return range;
    if (range->kind == AWI_WINDOW && !range->step) {
        const awi_range *const item = awi_slice(call, range->children[0], range->start, 1);
        return awi_constant(call, awi_evaluate_once(call, item), range->capacity);
    }
    awi_range hoisted = *range;
    for (uint32_t i = 0; i < range->child_count; i++)
        hoisted.children[i] =
            (is_reread(range, i) ? awi_evaluate_once : awi_hoist_effects)(call, range->children[i]);
    if (range->function)
        hoisted.function = awi_hoist_bound_effects(call, range->function);
    return awi_keep_range(call, hoisted);
}

const awi_function *awi_hoist_bound_effects(awi_call *call, const awi_function *function)
{
    if (!awi_ok(call) || !awi_function_writes(function))
        return function;
    awi_function unbound = *function;
    unbound.binding_count = 0;
    const awi_function *hoisted = awi_keep_function(call, unbound);
    for (uint32_t i = 0; i < function->binding_count; i++) {
        awi_binding binding = function->bindings[i];
        binding.range = awi_evaluate_once(call, binding.range);
        hoisted = awi_bind(call, hoisted, binding);
    }
    return hoisted;
}

const awi_range *awi_claim_stand_in(awi_call *call, const awi_footprint *footprint)
{
    awi_operand *operand = call->operands;
    while (operand && !(operand->stands_for && operand->range->memory == footprint->leaf->memory))
        operand = operand->next;
    if (!operand || footprint->scattered || footprint->one_item || footprint->route ||
        footprint->step != operand->range->step || footprint->count != operand->range->capacity)
        return NULL;
    const awi_range *const source = operand->stands_for;
    operand->stands_for = NULL;
    return source;
}

/* The list runs from the latest operand back, and a stand-in may be filled from earlier ones. */
static void plan_from_earliest(awi_call *call, const awi_operand *operand)
{
    while (operand && !operand->stands_for)
        operand = operand->next;
    if (!operand)
        return;
    plan_from_earliest(call, operand->next);
    const awi_range *const scratch = operand->range;
    scratch->memory->buffer = scratch->memory->space =
        awi_device_memory(call, scratch->capacity * awi_size_of(scratch->type));
    awi_plan_copy(call, operand->stands_for, scratch);
}

void awi_plan_stand_ins(awi_call *call)
{
    if (awi_ok(call))
        plan_from_earliest(call, call->operands);
}
