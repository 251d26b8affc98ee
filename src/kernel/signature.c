/* Checks a launch's arguments against what the driver says of the kernel's parameters. A driver
 * that is handed a number in place of a buffer may crash. */
#include "kernel/kernel.h"

#include "runtime/context.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_SIZE = 256 };

typedef struct parameter {
    awi_argument_kind kind; /* AWI_ARGUMENT_IN for any pointer to global or constant memory. */
    bool is_constant;
    char type[NAME_SIZE]; /* For a pointer, what it points to. */
} parameter;

/* OpenCL lets a driver forget its parameters when it loads a binary. Then this returns false. */
static bool describe(cl_kernel kernel, cl_uint index, parameter *described)
{
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) != CL_SUCCESS)
        return false;
    char *const type = described->type;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, NAME_SIZE - 1, type, NULL);
    described->is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        described->kind = AWI_ARGUMENT_LOCAL;
    else if (strcmp(type, "sampler_t") == 0)
        described->kind = AWI_ARGUMENT_SAMPLER;
    else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        described->kind = AWI_ARGUMENT_VALUE;
    else
        described->kind = *type && !strchr(type, '*') ? AWI_ARGUMENT_IMAGE : AWI_ARGUMENT_IN;
    for (size_t length = strlen(type); length && strchr(" *", type[length - 1]);)
        type[--length] = '\0';
    return true;
}

/* AW_VIEW() in cl/kernel.cl gives its first parameter this prefix. */
static bool begins_view(cl_kernel kernel, cl_uint index)
{
    char name[NAME_SIZE] = "";
    return clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) !=
               CL_SUCCESS ||
           awi_starts_with(name, "aw_buffer_of_");
}

static bool points_to_const(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_type_qualifier qualifiers = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                       NULL);
    return qualifiers & CL_KERNEL_ARG_TYPE_CONST;
}

/* Not every driver reports const. A view's length always is, so it shows whether this one does. */
static bool may_write_view(cl_kernel kernel, cl_uint index)
{
    return !points_to_const(kernel, index) && points_to_const(kernel, index + 1);
}

static void require_own(awi_call *call, const awi_given_argument *argument, cl_context owner)
{
    if (awi_ok(call) && owner != call->context->cl)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: belongs to another OpenCL context",
                   argument->label);
}

static void check_image(awi_call *call, const awi_given_argument *argument, const char *declared)
{
    static const struct {
        cl_mem_object_type type;
        const char *name;
    } shapes[] = {
        {CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"},
        {CL_MEM_OBJECT_IMAGE2D, "image2d_t"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
        {CL_MEM_OBJECT_IMAGE3D, "image3d_t"},
    };
    cl_mem_object_type type = 0;
    cl_context owner = NULL;
    cl_int code = clGetMemObjectInfo(argument->object, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetMemObjectInfo(argument->object, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL);
    awi_check(call, awi_blame(awi_cl_status(code, "clGetMemObjectInfo"), argument->label));
    require_own(call, argument, owner);
    bool fits = type != CL_MEM_OBJECT_BUFFER;
    for (size_t i = 0; i < AWI_COUNT_OF(shapes); i++)
        fits &= type == shapes[i].type || !strstr(declared, shapes[i].name);
    if (!fits)
        awi_refuse(call, AW_ERROR_TYPE, "%s: is not the %s that the kernel takes", argument->label,
                   declared);
}

static void check_sampler(awi_call *call, const awi_given_argument *argument)
{
    cl_context owner = NULL;
    const cl_int code =
        clGetSamplerInfo(argument->object, CL_SAMPLER_CONTEXT, sizeof(cl_context), &owner, NULL);
    awi_check(call, awi_blame(awi_cl_status(code, "clGetSamplerInfo"), argument->label));
    require_own(call, argument, owner);
}

static void check_view(awi_call *call, cl_kernel kernel, cl_uint index, const parameter *first,
                       awi_given_argument *argument)
{
    argument->is_pointer = !begins_view(kernel, index);
    if (argument->kind == AWI_ARGUMENT_OUT && first->is_constant)
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: the kernel cannot write constant memory; pass it by aw_arg_in()",
                   argument->label);
    if (argument->kind == AWI_ARGUMENT_IN && !argument->is_pointer && may_write_view(kernel, index))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: the kernel may write it; pass it by aw_arg_out(), or declare it "
                   "AW_VIEW(const %s, ...)",
                   argument->label, first->type);
}

static void check_parameter(awi_call *call, cl_kernel kernel, cl_uint index,
                            awi_given_argument *argument)
{
    static const char *const makers[] = {[AWI_ARGUMENT_IN] = "aw_arg_in() or aw_arg_out()",
                                         [AWI_ARGUMENT_VALUE] = "aw_arg_value()",
                                         [AWI_ARGUMENT_LOCAL] = "aw_arg_local()",
                                         [AWI_ARGUMENT_IMAGE] = "aw_arg_image()",
                                         [AWI_ARGUMENT_SAMPLER] = "aw_arg_sampler()"};
    parameter *const first = awi_host_memory(call, sizeof *first);
    if (!first || !describe(kernel, index, first))
        return;
    const awi_argument_kind given =
        awi_is_view_argument(argument) ? AWI_ARGUMENT_IN : argument->kind;
    if (given != first->kind)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: the kernel takes %s here", argument->label,
                   makers[first->kind]);
    else if (given == AWI_ARGUMENT_IN)
        check_view(call, kernel, index, first, argument);
    else if (given == AWI_ARGUMENT_IMAGE)
        check_image(call, argument, first->type);
    else if (given == AWI_ARGUMENT_SAMPLER)
        check_sampler(call, argument);
    if (argument->range && first->type[0])
        argument->declared = first->type;
}

/* Setting it now makes a wrong size a refusal, and lets the driver add up local memory. */
static void set_parameter(awi_call *call, cl_kernel kernel, cl_uint index,
                          const awi_given_argument *argument)
{
    const awi_argument value = awi_sole_parameter(argument);
    const cl_int code = clSetKernelArg(kernel, index, value.size, value.bytes);
    if (code == CL_INVALID_ARG_SIZE)
        awi_refuse(call, AW_ERROR_TYPE, "%s: its %zu bytes are not the size that the kernel takes",
                   argument->label, value.size);
    else
        awi_check(call, awi_blame(awi_cl_status(code, "clSetKernelArg"), argument->label));
}

void awi_check_signature(awi_call *call, cl_kernel kernel, const char *name,
                         awi_argument_list *arguments)
{
    cl_uint expected = 0;
    if (awi_ok(call))
        awi_check(call, awi_cl_status(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof expected,
                                                      &expected, NULL),
                                      "clGetKernelInfo"));
    for (size_t i = 0; i < arguments->count && awi_ok(call); i++) {
        awi_given_argument *const argument = &arguments->list[i];
        const cl_uint index = (cl_uint)arguments->parameter_count;
        if (index < expected)
            check_parameter(call, kernel, index, argument);
        if (index < expected && awi_ok(call) && !awi_is_view_argument(argument))
            set_parameter(call, kernel, index, argument);
        arguments->parameter_count += awi_parameters_of(argument);
    }
    if (arguments->parameter_count != expected)
        awi_refuse(call, AW_ERROR_ARGUMENT, "arguments: \"%s\" takes %s than these %zu", name,
                   arguments->parameter_count < expected ? "more" : "fewer", arguments->count);
    awi_require_local_bytes(call, "the kernel", awi_kernel_local_bytes(call, kernel));
}

uint64_t awi_kernel_local_bytes(awi_call *call, cl_kernel kernel)
{
    cl_ulong bytes = 0;
    if (awi_ok(call))
        awi_check(call, awi_cl_status(clGetKernelWorkGroupInfo(kernel, awi_facts_of(call)->info.id,
                                                               CL_KERNEL_LOCAL_MEM_SIZE,
                                                               sizeof bytes, &bytes, NULL),
                                      "clGetKernelWorkGroupInfo"));
    return bytes;
}

void awi_require_local_bytes(awi_call *call, const char *label, uint64_t bytes)
{
    if (awi_ok(call) && bytes > awi_facts_of(call)->info.local_bytes)
        awi_refuse(call, AW_ERROR_LIMIT,
                   "%s: needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
                   label, bytes, awi_facts_of(call)->info.local_bytes);
}
