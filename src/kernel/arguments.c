/* A launch's arguments: from the caller's views to the kernel's parameters. */
#include "kernel/kernel.h"

#include "expr/copy.h"
#include "expr/lower.h"
#include "expr/operand.h"
#include "expr/program.h"
#include "runtime/svm.h"
#include "runtime/touches.h"

aw_argument aw_arg_in(aw_view view)
{
    return (aw_argument){.kind = AWI_ARGUMENT_IN, .view = view};
}

aw_argument aw_arg_out(aw_view view)
{
    return (aw_argument){.kind = AWI_ARGUMENT_OUT, .view = view};
}

aw_argument aw_arg_value(aw_view item)
{
    return (aw_argument){.kind = AWI_ARGUMENT_VALUE, .view = item};
}

aw_argument aw_arg_local(uint64_t bytes)
{
    return (aw_argument){.kind = AWI_ARGUMENT_LOCAL, .bytes = bytes};
}

static aw_argument of_object(awi_argument_kind kind, const void *object)
{
    aw_argument argument = {.kind = kind};
    argument.view.parts.as.list[0].address = object;
    return argument;
}

aw_argument aw_arg_image(cl_mem image)
{
    return of_object(AWI_ARGUMENT_IMAGE, image);
}

aw_argument aw_arg_sampler(cl_sampler sampler)
{
    return of_object(AWI_ARGUMENT_SAMPLER, sampler);
}

#define LABELS(a, b, c, d, e, f, g, h)                                              \
    "argument " #a, "argument " #b, "argument " #c, "argument " #d, "argument " #e, \
        "argument " #f, "argument " #g, "argument " #h
static const char *const labels[AW_MAX_ARGUMENTS] = {
    LABELS(1, 2, 3, 4, 5, 6, 7, 8), LABELS(9, 10, 11, 12, 13, 14, 15, 16),
    LABELS(17, 18, 19, 20, 21, 22, 23, 24), LABELS(25, 26, 27, 28, 29, 30, 31, 32)};

static const awi_range *take_value(awi_call *call, const char *label, const aw_view *item)
{
    const awi_range *const value = awi_lower_view(call, label, item, AWI_ROLE_READ_ONE);
    if (value->kind != AWI_VALUE)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: is not a value, or one host item of at most 128 bytes; aw_arg_in() passes "
                   "other views",
                   label);
    return value;
}

static awi_given_argument take_argument(awi_call *call, const char *label, const aw_argument *given)
{
    awi_given_argument taken = {.label = label, .kind = (awi_argument_kind)given->kind};
    switch (given->kind) {
    case AWI_ARGUMENT_IN:
        taken.range = awi_input(call, label, &given->view);
        break;
    case AWI_ARGUMENT_OUT:
        taken.range = awi_output(call, label, &given->view);
        awi_reads_output(call, label);
        break;
    case AWI_ARGUMENT_VALUE:
        taken.range = take_value(call, label, &given->view);
        break;
    case AWI_ARGUMENT_LOCAL:
        /* OpenCL takes no empty local array. */
        taken.local_bytes = given->bytes ? given->bytes : 1;
        awi_require_local_bytes(call, label, given->bytes);
        break;
    case AWI_ARGUMENT_IMAGE:
    case AWI_ARGUMENT_SAMPLER:
        taken.object = awi_writable_address(&given->view.parts.as.list[0]);
        if (!taken.object)
            awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is NULL", label);
        break;
    default:
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: was not made by an aw_arg_ function", label);
    }
    return taken;
}

void awi_take_arguments(awi_call *call, const aw_argument *given, size_t count,
                        awi_argument_list *arguments)
{
    if (count > AW_MAX_ARGUMENTS)
        awi_refuse(call, AW_ERROR_LIMIT, "arguments: there are %zu, and the limit is %d", count,
                   AW_MAX_ARGUMENTS);
    if (count && !given)
        awi_refuse(call, AW_ERROR_ARGUMENT, "arguments: is NULL");
    arguments->count = arguments->parameter_count = 0;
    /* Even a call that is already refused takes its outputs, to mark them as spoiled. */
    for (size_t i = 0; given && i < count && count <= AW_MAX_ARGUMENTS; i++)
        arguments->list[arguments->count++] = take_argument(call, labels[i], &given[i]);
    for (size_t in = 0; in < arguments->count; in++)
        for (size_t out = 0; out < arguments->count; out++)
            if (arguments->list[in].kind == AWI_ARGUMENT_IN &&
                arguments->list[out].kind == AWI_ARGUMENT_OUT)
                awi_allow_overlap(call, arguments->list[in].range, arguments->list[out].range);
}

/* What an output holds before the kernel runs: its items, with zeros where they cannot be read. */
static const awi_range *contents_of(awi_call *call, const awi_range *out)
{
    if (out->readable)
        return out;
    if (!out->child_count || out->kind == AWI_MAP_OUTPUT) {
        const awi_range *const zero = awi_scratch(call, out->type, 1);
        awi_plan_zero(call, zero);
        return awi_as_long_as(call, awi_constant(call, zero, out->capacity), out);
    }
    awi_range contents = *out;
    contents.readable = true;
    contents.writable = false;
    for (uint32_t i = 0; i < out->child_count; i++)
        contents.children[i] = contents_of(call, out->children[i]);
    return awi_keep_range(call, contents);
}

static uint64_t offset_of(const awi_range *memory)
{
    return (uint64_t)memory->memory->shift + memory->start;
}

/* A plain pointer can point into SVM, but only to the start of a buffer. */
static bool can_point_to(const awi_call *call, const awi_range *memory)
{
    return !offset_of(memory) || awi_svm_address(call, memory->memory->buffer);
}

/* The contiguous memory whose first items the kernel works on. */
static const awi_range *plan_memory(awi_call *call, awi_given_argument *argument)
{
    const awi_range *const range = argument->range, *whole = range;
    while (whole->kind == AWI_TAKE)
        whole = whole->children[0];
    if (awi_is_contiguous(whole) && (!argument->is_pointer || can_point_to(call, whole)))
        return whole;
    const awi_range *const scratch = awi_scratch(call, range->type, range->capacity);
    argument->copy = awi_as_long_as(call, scratch, argument->range);
    awi_plan_copy(call, contents_of(call, range), argument->copy);
    return scratch;
}

static void plan_view(awi_call *call, awi_given_argument *argument,
                      awi_argument parameters[AWI_VIEW_PARAMETERS])
{
    const awi_range *const range = argument->range, *const memory = plan_memory(call, argument);
    parameters[1] = range->dynamic ? awi_arg_scratch(awi_plan_stash(call, awi_length(call, range)))
                                   : awi_arg_buffer(NULL);
    cl_ulong *const offset_and_capacity = awi_host_memory(call, sizeof(cl_ulong2));
    if (!offset_and_capacity)
        return;
    offset_and_capacity[0] = offset_of(memory);
    offset_and_capacity[1] = range->dynamic ? UINT64_MAX : range->capacity; /* See aw_length(). */
    parameters[0] = awi_arg_buffer(memory->memory->buffer);
    parameters[2] = awi_arg_bytes(offset_and_capacity, sizeof(cl_ulong2));
}

static awi_argument plan_pointer(awi_call *call, awi_given_argument *argument)
{
    const awi_range *const memory = plan_memory(call, argument);
    cl_mem buffer = awi_ok(call) ? memory->memory->buffer : NULL;
    if (buffer && offset_of(memory))
        awi_check(call,
                  awi_svm_buffer(call, awi_svm_address(call, buffer) + offset_of(memory), &buffer));
    return awi_arg_buffer(buffer);
}

const awi_argument *awi_plan_parameters(awi_call *call, awi_argument_list *arguments)
{
    awi_argument *const all = awi_host_memory(call, arguments->parameter_count * sizeof *all);
    for (size_t i = 0, next = 0; i < arguments->count && awi_ok(call); i++) {
        awi_given_argument *const argument = &arguments->list[i];
        if (!awi_is_view_argument(argument))
            all[next] = awi_sole_parameter(argument);
        else if (argument->is_pointer)
            all[next] = plan_pointer(call, argument);
        else
            plan_view(call, argument, &all[next]);
        next += awi_parameters_of(argument);
    }
    return all;
}

awi_argument awi_sole_parameter(const awi_given_argument *argument)
{
    if (argument->kind == AWI_ARGUMENT_LOCAL)
        return awi_arg_local(argument->local_bytes);
    if (argument->object)
        return awi_arg_bytes((const void *)&argument->object, sizeof argument->object);
    return awi_arg_bytes(argument->range->bytes, awi_size_of(argument->range->type));
}

void awi_plan_copies_back(awi_call *call, const awi_argument_list *arguments)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const awi_given_argument *const argument = &arguments->list[i];
        if (argument->kind == AWI_ARGUMENT_OUT && argument->copy)
            awi_plan_copy(call, argument->copy, argument->range);
    }
}
