#include "expr/lower.h"

#include "expr/grid.h"
#include "expr/touch.h"
#include "runtime/context.h"
#include "runtime/holds.h"
#include "runtime/svm.h"
#include "support/numbers.h"

#include <inttypes.h>

/* Kernel arguments share as little as 1 KiB, so larger values go through memory. */
enum { MAX_VALUE_BYTES = 128, WIDEST_ALIGNMENT = 128 };

typedef struct buffer_info {
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size, offset;
    cl_mem parent;
    cl_context context;
    void *host;
} buffer_info;

static aw_status ask_buffer(cl_mem buffer, buffer_info *info)
{
    const struct {
        cl_mem_info name;
        size_t size;
        void *answer;
    } queries[] = {
        {CL_MEM_TYPE, sizeof info->type, &info->type},
        {CL_MEM_FLAGS, sizeof info->flags, &info->flags},
        {CL_MEM_SIZE, sizeof info->size, &info->size},
        {CL_MEM_OFFSET, sizeof info->offset, &info->offset},
        {CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &info->parent},
        {CL_MEM_CONTEXT, sizeof(cl_context), &info->context},
        {CL_MEM_HOST_PTR, sizeof info->host, &info->host},
    };
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < AWI_COUNT_OF(queries) && code == CL_SUCCESS; i++)
        code =
            clGetMemObjectInfo(buffer, queries[i].name, queries[i].size, queries[i].answer, NULL);
    return awi_cl_status(code, "clGetMemObjectInfo");
}

/* Checks a caller's own buffer against what `range` asks of it, and fills in its memory. */
static aw_status admit_buffer(const awi_context *context, awi_range *range)
{
    awi_memory *const memory = range->memory;
    buffer_info info = {0};
    const aw_status status = ask_buffer(memory->buffer, &info);
    if (status != AW_OK)
        return status;
    if (info.type != CL_MEM_OBJECT_BUFFER)
        return awi_fail(AW_ERROR_ARGUMENT, "the memory object is not a buffer");
    if (info.context != context->cl)
        return awi_fail(AW_ERROR_ARGUMENT, "the buffer belongs to another OpenCL context");
    if (info.flags & (range->writable ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return awi_fail(AW_ERROR_ARGUMENT, "the buffer is %s",
                        range->writable ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");

    const uint64_t last = range->start + (range->capacity - 1) * (uint64_t)range->step;
    const uint64_t needed = awi_max(range->start, last) + awi_size_of(range->type);
    if (needed > info.size)
        return awi_fail(AW_ERROR_SIZE, "the buffer has %zu bytes, but the view needs %" PRIu64,
                        info.size, needed);
    range->readable = !(info.flags & CL_MEM_WRITE_ONLY);
    memory->space = info.parent ? info.parent : memory->buffer;
    memory->origin = info.offset;
    if (info.flags & CL_MEM_USE_HOST_PTR)
        memory->misalignment = (uintptr_t)info.host % WIDEST_ALIGNMENT;
    if (memory->misalignment % awi_alignment_of(range->type))
        return awi_fail(AW_ERROR_ARGUMENT, "the buffer's host memory is not aligned for %s",
                        awi_name_of(range->type).chars);
    return AW_OK;
}

static aw_status admit_svm(awi_call *call, void *address, awi_range *range)
{
    awi_memory *const memory = range->memory;
    memory->origin = (uintptr_t)address;
    memory->misalignment = memory->origin % WIDEST_ALIGNMENT;
    if (memory->misalignment % awi_alignment_of(range->type))
        return awi_fail(AW_ERROR_ARGUMENT, "the SVM pointer is not aligned for %s",
                        awi_name_of(range->type).chars);
    return awi_svm_buffer(call, address, &memory->buffer);
}

static aw_status admit_memory(awi_call *call, const aw_part *part, awi_range *range)
{
    awi_memory *const memory = range->memory;
    if (part->kind == AWI_PART_HOST) {
        memory->host = awi_writable_address(part);
        memory->origin = (uintptr_t)part->address;
        return AW_OK;
    }
    if (!part->capacity)
        return AW_OK;
    if (part->kind == AWI_PART_SVM)
        return admit_svm(call, awi_writable_address(part), range);
    memory->buffer = memory->space = awi_writable_address(part);
    return part->value ? awi_hold_allocation(call, part->value, memory->buffer)
                       : admit_buffer(call->context, range);
}

static const awi_range *lower_memory(awi_call *call, const char *label, const aw_part *part,
                                     awi_role role)
{
    if (role == AWI_ROLE_READ_ONE && part->kind == AWI_PART_HOST && part->capacity == 1 &&
        awi_size_of(part->type) <= MAX_VALUE_BYTES)
        return awi_value(call, part->type, (const char *)part->address + part->start);
    awi_range *const range = awi_host_memory(call, sizeof *range);
    awi_memory *const memory = awi_host_memory(call, sizeof *memory);
    if (!memory)
        return awi_no_range();
    range->kind = AWI_MEMORY;
    range->label = label;
    range->type = part->type;
    range->capacity = part->capacity;
    range->readable = true;
    range->writable = role == AWI_ROLE_WRITE;
    range->start = part->start;
    range->step = part->step;
    range->memory = memory;
    return awi_check(call, awi_blame(admit_memory(call, part, range), label)) ? range
                                                                              : awi_no_range();
}

/* The argument of the call that a part belongs to. */
typedef struct nest {
    const char *label;
    const aw_parts *parts;
} nest;

static const awi_range *lower(awi_call *call, nest from, const aw_part *part, awi_role role);

/* The functions of text up to `last`. Parts are listed in the order in which they were written. */
static uint8_t texts_up_to(nest from, const aw_part *last)
{
    uint8_t count = 0;
    for (const aw_part *part = from.parts->as.list; part <= last; part++)
        if (part->kind == AWI_PART_EXPRESSION || part->kind == AWI_PART_BODY)
            count++;
    return count;
}

static const awi_function *lower_function(awi_call *call, nest from, const aw_part *part)
{
    awi_binding *const bindings = awi_host_memory(call, part->children * sizeof *bindings);
    for (size_t i = 0; bindings && i < part->children; i++) {
        const aw_part *const bound = awi_child_part(part, i);
        const awi_role role = bound->kind == AWI_PART_BOUND_VALUE   ? AWI_ROLE_READ_ONE
                              : bound->kind == AWI_PART_BOUND_TABLE ? AWI_ROLE_READ
                                                                    : AWI_ROLE_WRITE;
        bindings[i] = (awi_binding){bound->text, (awi_part_kind)bound->kind,
                                    lower(call, from, bound - 1, role)};
    }
    return awi_keep_function(call, (awi_function){.label = from.label,
                                                  .builtin = (aw_operator)part->value,
                                                  .text = part->text,
                                                  .helpers = part->address,
                                                  .is_body = part->kind == AWI_PART_BODY,
                                                  .ordinal = texts_up_to(from, part),
                                                  .texts = texts_up_to(from, awi_root(from.parts)),
                                                  .binding_count = part->children,
                                                  .bindings = bindings});
}

static const awi_range *lower_joined(awi_call *call, nest from, const aw_part *part, awi_role role)
{
    const uint32_t first = part->kind == AWI_PART_MAP;
    const uint32_t count = part->children - first;
    const awi_range *children[AW_MAX_INPUTS] = {0};
    for (uint32_t i = 0; i < count; i++)
        children[i] = lower(call, from, awi_child_part(part, first + i), role);
    if (part->kind == AWI_PART_MAP) {
        const awi_function *const function = lower_function(call, from, awi_child_part(part, 0));
        const awi_map_maker *const maker = part->address;
        if (maker && awi_ok(call))
            return maker->make(call, part, function, children[0]);
        return awi_of_one_length(call, awi_map(call, part->type, function, children, count));
    }
    const awi_range *const zip = awi_zip(call, children, count);
    if (awi_size_of(zip->type) > AW_MAX_ITEM_SIZE)
        awi_refuse(call, AW_ERROR_LIMIT, "%s: a zip's items have %u bytes, and the limit is %d",
                   from.label, awi_size_of(zip->type), AW_MAX_ITEM_SIZE);
    /* An output's length is only room, which need not be used up. */
    return role == AWI_ROLE_WRITE ? zip : awi_of_one_length(call, zip);
}

static const awi_range *lower_unlabelled(awi_call *call, nest from, const aw_part *part,
                                         awi_role role)
{
    if (awi_is_memory_part(part))
        return lower_memory(call, from.label, part, role);
    if (part->kind == AWI_PART_MAP || part->kind == AWI_PART_ZIP)
        return lower_joined(call, from, part, role);
    if (part->kind == AWI_PART_VALUE)
        return awi_value(call, part->type, &part->value);
    if (part->kind == AWI_PART_COUNTING)
        return awi_counting(call, part->type, (int64_t)part->start, part->capacity);
    if (part->kind == AWI_PART_DISCARD)
        return awi_discard(call, part->type, part->capacity);
    if (part->kind == AWI_PART_SINK)
        return awi_sink(call, part->type, lower_function(call, from, part - 1), part->capacity);
    if (part->kind == AWI_PART_MAP_OUTPUT)
        return awi_map_output(call, part->type, lower_function(call, from, awi_child_part(part, 0)),
                              lower(call, from, part - 1, role));

    const bool is_constant = part->kind == AWI_PART_WINDOW && !part->step;
    const awi_range *const first =
        lower(call, from, awi_child_part(part, 0), is_constant ? AWI_ROLE_READ_ONE : role);
    switch (part->kind) {
    case AWI_PART_WINDOW:
        return awi_window(call, first, part->start, part->step, part->capacity);
    case AWI_PART_GRID:
        return awi_grid_of(call, first,
                           (awi_grid){0, part->value, part->start, (uint64_t)part->step},
                           part->capacity);
    case AWI_PART_REINTERPRET:
        return awi_reinterpret(call, first, part->type);
    case AWI_PART_REVERSE:
        return awi_reverse(call, first);
    case AWI_PART_SHUFFLE:
        return awi_shuffled(call, first, part->value);
    case AWI_PART_TAKE:
        return awi_take(call, first, lower(call, from, part - 1, AWI_ROLE_READ_ONE));
    case AWI_PART_DROP:
        return awi_drop(call, first, lower(call, from, part - 1, AWI_ROLE_READ_ONE));
    case AWI_PART_GATHER:
        return awi_gather(call, first, lower(call, from, part - 1, AWI_ROLE_READ));
    default:
        return awi_field(call, first, part->text);
    }
}

static const awi_range *lower(awi_call *call, nest from, const aw_part *part, awi_role role)
{
    const awi_range *const range = lower_unlabelled(call, from, part, role);
    if (range->label == from.label)
        return range;
    awi_range labelled = *range;
    labelled.label = from.label;
    return awi_keep_range(call, labelled);
}

static bool admit(awi_call *call, const char *label, const aw_parts *parts)
{
    return awi_ok(call) &&
           (awi_is_whole(parts) || awi_check(call, awi_blame(awi_check_parts(parts), label)));
}

const awi_range *awi_lower_view(awi_call *call, const char *label, const aw_view *view,
                                awi_role role)
{
    awi_touch_parts(call, label, &view->parts, role == AWI_ROLE_WRITE);
    if (admit(call, label, &view->parts)) {
        const aw_part *const root = awi_root(&view->parts);
        if (root->flags & (role == AWI_ROLE_WRITE ? AWI_WRITABLE : AWI_READABLE))
            return lower(call, (nest){label, &view->parts}, root, role);
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: %s", label,
                   role == AWI_ROLE_WRITE ? "is const or computed, so cannot be written"
                                          : "can only be written");
    }
    return awi_no_range();
}

const awi_function *awi_lower_function(awi_call *call, const char *label,
                                       const aw_function *function)
{
    awi_touch_parts(call, label, &function->parts, false);
    return admit(call, label, &function->parts)
               ? lower_function(call, (nest){label, &function->parts}, awi_root(&function->parts))
               : awi_keep_function(call, (awi_function){0});
}
