/* Taking a call's arguments, one at a time. */
#include "expr/operand.h"

#include "expr/effects.h"
#include "expr/lower.h"
#include "expr/narrow.h"

#include <inttypes.h>

awi_operand *awi_add_operand(awi_call *call, const char *label, const awi_range *range,
                             awi_footprint *footprints)
{
    awi_operand *const added = awi_host_memory(call, sizeof *added);
    if (added) {
        added->next = call->operands;
        added->label = label;
        added->range = range;
        added->footprints = footprints;
        call->operands = added;
    }
    return added;
}

/* Records the memory that `given` touches. The planner gets `planned` in its place. */
static const awi_range *add_range(awi_call *call, const awi_range *given, const awi_range *planned,
                                  awi_role role)
{
    awi_footprint *const footprints =
        awi_range_footprints(call, given, role == AWI_ROLE_WRITE, role == AWI_ROLE_READ_ONE);
    awi_add_operand(call, given->label, planned, footprints);
    return planned;
}

const awi_range *awi_input(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const in = awi_lower_view(call, label, view, AWI_ROLE_READ);
    return add_range(call, in, awi_evaluate_once(call, in), AWI_ROLE_READ);
}

const awi_range *awi_input_read_once(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const in = awi_lower_view(call, label, view, AWI_ROLE_READ);
    return add_range(call, in, awi_hoist_effects(call, in), AWI_ROLE_READ);
}

const awi_range *awi_output(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const out = awi_lower_view(call, label, view, AWI_ROLE_WRITE);
    return add_range(call, out, awi_hoist_effects(call, out), AWI_ROLE_WRITE);
}

const awi_function *awi_mapping_input(awi_call *call, const char *label,
                                      const aw_function *function)
{
    const awi_function *const lowered = awi_lower_function(call, label, function);
    awi_add_operand(call, label, NULL, awi_function_footprints(call, lowered));
    return awi_hoist_bound_effects(call, lowered);
}

static const awi_function *refuse_if_writes(awi_call *call, const awi_function *function)
{
    if (awi_function_writes(function))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: may not write, since it does not run once an item; bind its memory with "
                   "aw_bind_table()",
                   function->label);
    return function;
}

const awi_function *awi_function_input(awi_call *call, const char *label,
                                       const aw_function *function)
{
    return refuse_if_writes(call, awi_mapping_input(call, label, function));
}

const awi_range *awi_optional_input(awi_call *call, const char *label, const aw_view *view)
{
    return awi_given(&view->parts) ? awi_input(call, label, view) : NULL;
}

const awi_range *awi_optional_output(awi_call *call, const char *label, const aw_view *view)
{
    return awi_given(&view->parts) ? awi_output(call, label, view) : NULL;
}

const awi_function *awi_optional_mapping(awi_call *call, const char *label,
                                         const aw_function *function, aw_operator otherwise)
{
    return awi_given(&function->parts)
               ? awi_mapping_input(call, label, function)
               : awi_keep_function(call, (awi_function){.label = label, .builtin = otherwise});
}

const awi_function *awi_optional_function(awi_call *call, const char *label,
                                          const aw_function *function, aw_operator otherwise)
{
    return refuse_if_writes(call, awi_optional_mapping(call, label, function, otherwise));
}

const awi_function *awi_optional_operator(awi_call *call, const char *label,
                                          const aw_function *function)
{
    const awi_function *const op = awi_optional_function(call, label, function, AW_OPERATOR_PLUS);
    if (op->builtin == AW_OPERATOR_MINUS || op->builtin > AW_OPERATOR_XOR)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: this built-in operator is not associative", label);
    return op;
}

const awi_range *awi_optional_item_as_is(awi_call *call, const char *label, const aw_view *view)
{
    if (!awi_given(&view->parts))
        return NULL;
    const awi_range *const item = awi_lower_view(call, label, view, AWI_ROLE_READ_ONE);
    if (item->capacity != 1 || item->dynamic)
        awi_refuse(call, AW_ERROR_SIZE, "%s: must be exactly one item", label);
    return add_range(call, item, awi_evaluate_once(call, item), AWI_ROLE_READ_ONE);
}

const awi_range *awi_optional_item(awi_call *call, const char *label, const aw_view *view,
                                   aw_type type)
{
    return awi_narrow(call, awi_optional_item_as_is(call, label, view), type);
}

const awi_range *awi_items_output(awi_call *call, const char *label, const aw_view *view,
                                  uint32_t count)
{
    const awi_range *const all = awi_lower_view(call, label, view, AWI_ROLE_WRITE);
    if (all->dynamic)
        awi_refuse(call, AW_ERROR_SIZE, "%s: takes %s, so its length cannot be on the device",
                   label, count == 1 ? "one item" : "a fixed number of items");
    else if (!all->capacity)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has no room for an item", label);
    else if (all->capacity < count)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has no room for %u items", label, count);
    const awi_range *const out = awi_slice(call, all, 0, count);
    return add_range(call, out, awi_hoist_effects(call, out), AWI_ROLE_WRITE);
}

const awi_range *awi_item_output(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const item = awi_items_output(call, label, view, 1);
    awi_fills(call, item, item);
    return item;
}

void awi_require_integers(awi_call *call, const awi_range *range, uint64_t largest)
{
    if (!awi_is_integer(range->type))
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, not integers", range->label,
                   awi_name_of(range->type).chars);
    else if (awi_largest(range->type) < largest)
        awi_refuse(call, AW_ERROR_TYPE, "%s: %s is too narrow to hold %" PRIu64, range->label,
                   awi_name_of(range->type).chars, largest);
}

const awi_range *awi_count_output(awi_call *call, const char *label, const aw_view *view,
                                  uint64_t largest)
{
    const awi_range *const count = awi_item_output(call, label, view);
    awi_require_integers(call, count, largest);
    return awi_convert(call, count, AW_U64);
}

const awi_range *awi_integers_input(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const range = awi_input(call, label, view);
    awi_require_integers(call, range, 0);
    return range;
}

const awi_range *awi_integer_item(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const item = awi_optional_item_as_is(call, label, view);
    if (!item) {
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required", label);
        return awi_number(call, 0);
    }
    awi_require_integers(call, item, 0);
    return awi_convert(call, item, AW_U64);
}

void awi_require_both(awi_call *call, const char *first_label, const awi_range *first,
                      const char *second_label, const awi_range *second)
{
    if (!first != !second)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required, since `%s` is given",
                   first ? second_label : first_label, first ? first_label : second_label);
}
