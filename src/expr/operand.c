#include "expr/operand.h"

#include "expr/lower.h"
#include "expr/staging.h"
#include "runtime/faults.h"
#include "runtime/steps.h"

#include <inttypes.h>

/* An input that an output may overlap. */
typedef struct awi_permit {
    struct awi_permit *next;
    const awi_operand *in;
    bool in_any_way;
} awi_permit;

static void add_operand(awi_call *call, awi_operand operand)
{
    awi_operand *const added = awi_host_memory(call, sizeof *added);
    if (added) {
        *added = operand;
        added->next = call->operands;
        call->operands = added;
    }
}

static const awi_range *add_range(awi_call *call, const awi_range *range, awi_role role)
{
    add_operand(
        call, (awi_operand){.label = range->label,
                            .range = range,
                            .footprints = awi_range_footprints(call, range, role == AWI_ROLE_WRITE,
                                                               role == AWI_ROLE_READ_ONE)});
    return range;
}

static awi_operand *operand_of(const awi_call *call, const awi_range *range)
{
    awi_operand *operand = range && awi_ok(call) ? call->operands : NULL;
    while (operand && operand->range != range)
        operand = operand->next;
    return operand;
}

const awi_range *awi_input(awi_call *call, const char *label, const aw_view *view)
{
    return add_range(call, awi_lower_view(call, label, view, AWI_ROLE_READ), AWI_ROLE_READ);
}

const awi_range *awi_output(awi_call *call, const char *label, const aw_view *view)
{
    return add_range(call, awi_lower_view(call, label, view, AWI_ROLE_WRITE), AWI_ROLE_WRITE);
}

const awi_function *awi_function_input(awi_call *call, const char *label,
                                       const aw_function *function)
{
    const awi_function *const lowered = awi_lower_function(call, label, function);
    add_operand(
        call, (awi_operand){.label = label, .footprints = awi_function_footprints(call, lowered)});
    return lowered;
}

const awi_range *awi_optional_input(awi_call *call, const char *label, const aw_view *view)
{
    return awi_given(&view->parts) ? awi_input(call, label, view) : NULL;
}

const awi_range *awi_optional_output(awi_call *call, const char *label, const aw_view *view)
{
    return awi_given(&view->parts) ? awi_output(call, label, view) : NULL;
}

const awi_function *awi_optional_function(awi_call *call, const char *label,
                                          const aw_function *function, aw_operator otherwise)
{
    return awi_given(&function->parts)
               ? awi_function_input(call, label, function)
               : awi_keep_function(call, (awi_function){.label = label, .builtin = otherwise});
}

const awi_function *awi_optional_operator(awi_call *call, const char *label,
                                          const aw_function *function)
{
    const awi_function *const op = awi_optional_function(call, label, function, AW_OPERATOR_PLUS);
    if (op->builtin == AW_OPERATOR_MINUS || op->builtin > AW_OPERATOR_XOR)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: this built-in operator is not associative", label);
    return op;
}

const awi_range *awi_optional_item(awi_call *call, const char *label, const aw_view *view,
                                   aw_type type)
{
    if (!awi_given(&view->parts))
        return NULL;
    const awi_range *const item = awi_lower_view(call, label, view, AWI_ROLE_READ_ONE);
    if (item->capacity != 1 || item->dynamic)
        awi_refuse(call, AW_ERROR_SIZE, "%s: must be exactly one item", label);
    return awi_convert(call, add_range(call, item, AWI_ROLE_READ_ONE), type);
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
    return add_range(call, awi_slice(call, all, 0, count), AWI_ROLE_WRITE);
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

static void permit(awi_call *call, const awi_range *in, const awi_range *out, bool in_any_way)
{
    awi_operand *const output = operand_of(call, out);
    awi_permit *const added = output ? awi_host_memory(call, sizeof *added) : NULL;
    if (added) {
        *added = (awi_permit){output->permits, operand_of(call, in), in_any_way};
        output->permits = added;
    }
}

void awi_allow_in_place(awi_call *call, const awi_range *in, const awi_range *out)
{
    permit(call, in, out, false);
}

void awi_allow_overlap(awi_call *call, const awi_range *in, const awi_range *out)
{
    permit(call, in, out, true);
}

void awi_fills(awi_call *call, const awi_range *out, const awi_range *model)
{
    awi_operand *const output = operand_of(call, out);
    if (output && awi_is_contiguous(out) && !model->dynamic) {
        output->is_filled = true;
        output->filled = model->capacity;
    }
}

void awi_fills_counted(awi_call *call, const awi_range *out, const awi_range *count)
{
    awi_operand *const output = operand_of(call, out);
    if (count && count->kind == AWI_CONVERT)
        count = count->children[0];
    if (output && awi_is_contiguous(out) && count && count->kind == AWI_MEMORY && count->readable) {
        output->is_filled = true;
        output->filled_count = count;
    }
}

static bool is_permitted(const awi_operand *out, const awi_footprint *write, const awi_operand *in,
                         const awi_footprint *read)
{
    for (const awi_permit *at = out->permits; at && !read->written; at = at->next)
        if (at->in == in && (at->in_any_way || awi_footprints_coincide(read, write)))
            return true;
    return false;
}

/* Returns whether `other`, a footprint of `operand`, is a single value that the call overwrites. */
static bool check_overlap(awi_call *call, const awi_operand *operand, const awi_footprint *other)
{
    bool overwritten = false;
    for (const awi_operand *out = call->operands; out; out = out->next)
        for (const awi_footprint *write = out->footprints; write; write = write->next) {
            if (!write->written || write == other || !awi_footprints_overlap(write, other))
                continue;
            if (other->one_item && !other->written)
                overwritten = true;
            else if (out == operand)
                awi_refuse(call, AW_ERROR_OVERLAP, "%s: overlaps itself", out->label);
            else if (!is_permitted(out, write, operand, other))
                awi_refuse(call, AW_ERROR_OVERLAP, "%s: overlaps `%s`%s", out->label,
                           operand->label, out->permits ? " other than item for item" : "");
        }
    return overwritten;
}

/* Has kernels read a copy of `value`, taken before any of them runs. */
static void snapshot(awi_call *call, const awi_footprint *value)
{
    awi_memory *const memory = value->leaf->memory;
    const uint64_t begin = awi_footprint_begin(value);
    const uint64_t bytes = awi_footprint_end(value) - begin;
    cl_mem copy = awi_device_memory(call, bytes);
    awi_plan_buffer_copy(call, memory->buffer, (uint64_t)memory->shift + begin, copy, 0, bytes);
    *memory =
        (awi_memory){.buffer = copy, .shift = -(int64_t)begin, .space = copy, .origin = -begin};
}

bool awi_accept(awi_call *call)
{
    awi_stage_inputs(call);
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at && awi_ok(call); at = at->next)
            if (check_overlap(call, operand, at))
                snapshot(call, at);
    return awi_ok(call);
}

aw_status awi_finish(awi_call *call)
{
    if (call->regions) {
        awi_fetch_outputs(call);
        awi_collect_fault(call);
    }
    return awi_call_close(call);
}
