/* What concerns a call's operands together: overlap, and the way to the device and back. */
#include "expr/copy.h"
#include "expr/effects.h"
#include "expr/operand.h"
#include "expr/staging.h"
#include "runtime/faults.h"
#include "runtime/steps.h"
#include "runtime/svm.h"
#include "runtime/touches.h"

/* An input that an output may overlap. */
typedef struct awi_permit {
    struct awi_permit *next;
    const awi_operand *in;
    bool in_any_way;
} awi_permit;

static awi_operand *operand_of(const awi_call *call, const awi_range *range)
{
    awi_operand *operand = range && awi_ok(call) ? call->operands : NULL;
    while (operand && operand->range != range)
        operand = operand->next;
    return operand;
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
    if (output)
        awi_cover(call, output->label, model->capacity,
                  out->dynamic || model->dynamic ? AWI_COVERS_COUNTED : AWI_COVERS_ALL);
    if (output && awi_is_plain_memory(out) && !model->dynamic) {
        output->is_filled = true;
        output->filled = model->capacity;
    }
}

void awi_fills_counted(awi_call *call, const awi_range *out, const awi_range *count)
{
    awi_operand *const output = operand_of(call, out);
    if (output)
        awi_cover(call, output->label, out->capacity, AWI_COVERS_COUNTED);
    count = count ? awi_unconverted(count) : NULL;
    if (output && awi_is_plain_memory(out) && count && count->kind == AWI_MEMORY &&
        count->readable) {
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
    const uint64_t bytes = awi_footprint_span(value);
    const awi_range *const scratch = awi_scratch(call, AW_U8, bytes);
    if (!awi_ok(call))
        return;
    cl_mem copy = scratch->memory->buffer;
    if (awi_svm_address(call, memory->buffer)) {
        awi_range source = *scratch;
        source.memory = memory;
        source.start = begin;
        awi_plan_copy(call, awi_keep_range(call, source), scratch);
    } else {
        awi_plan_buffer_copy(call, memory->buffer, (uint64_t)memory->shift + begin, copy, 0, bytes);
    }
    *memory =
        (awi_memory){.buffer = copy, .shift = -(int64_t)begin, .space = copy, .origin = -begin};
}

bool awi_accept(awi_call *call)
{
    awi_check_touches(call);
    awi_stage_inputs(call);
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at && awi_ok(call); at = at->next)
            if (check_overlap(call, operand, at))
                snapshot(call, at);
    awi_plan_stand_ins(call);
    return awi_ok(call);
}

aw_status awi_finish(awi_call *call)
{
    call->is_planned = awi_ok(call);
    if (call->regions) {
        awi_fetch_outputs(call);
        awi_collect_fault(call);
    }
    return awi_call_close(call);
}
