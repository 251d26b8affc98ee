/* Checks a launch's arguments against what the driver says of the kernel's parameters. A driver
 * that is handed a number in place of a buffer may crash. */
#include "kernel/kernel.h"

#include <inttypes.h>
#include <string.h>

enum { TYPE_NAME_SIZE = 256 };

typedef struct parameter {
    cl_kernel_arg_address_qualifier space;
    char type[TYPE_NAME_SIZE]; /* For a pointer, what it points to. */
} parameter;

/* OpenCL lets a driver forget its parameters when it loads a binary. Then this returns false. */
static bool describe(cl_kernel kernel, cl_uint index, parameter *described)
{
    *described = (parameter){0};
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof described->type - 1,
                       described->type, NULL);
    size_t length = strlen(described->type);
    while (length && strchr(" *", described->type[length - 1]))
        described->type[--length] = '\0';
    return clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                              sizeof described->space, &described->space, NULL) == CL_SUCCESS;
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

static void check_parameter(awi_call *call, cl_kernel kernel, cl_uint index,
                            awi_given_argument *argument)
{
    parameter *const first = awi_host_memory(call, sizeof *first), last;
    if (!first || !describe(kernel, index, first))
        return;
    const bool is_view =
        first->space == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
        describe(kernel, index + AWI_VIEW_PARAMETERS - 1, &last) &&
        last.space == CL_KERNEL_ARG_ADDRESS_PRIVATE && describe(kernel, index + 1, &last) &&
        last.space == CL_KERNEL_ARG_ADDRESS_GLOBAL && strcmp(last.type, "ulong") == 0;
    const bool is_local = first->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (!is_view && !is_local && first->space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: the kernel must declare its %s* with AW_VIEW()",
                   argument->label, first->type);
    else if (is_view != awi_is_view_argument(argument) ||
             is_local != (argument->kind == AWI_ARGUMENT_LOCAL))
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: the kernel takes %s here", argument->label,
                   is_view    ? "aw_arg_in() or aw_arg_out()"
                   : is_local ? "aw_arg_local()"
                              : "aw_arg_value()");
    else if (argument->kind == AWI_ARGUMENT_IN && may_write_view(kernel, index))
        awi_refuse(call, AW_ERROR_ARGUMENT,
                   "%s: the kernel may write it; pass it by aw_arg_out(), or declare it "
                   "AW_VIEW(const %s, ...)",
                   argument->label, first->type);
    else if (!is_local && first->type[0])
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
    for (cl_uint i = 0, index = 0; i < arguments->count && index < expected && awi_ok(call); i++) {
        awi_given_argument *const argument = &arguments->list[i];
        check_parameter(call, kernel, index, argument);
        if (awi_ok(call) && !awi_is_view_argument(argument))
            set_parameter(call, kernel, index, argument);
        index += awi_is_view_argument(argument) ? AWI_VIEW_PARAMETERS : 1;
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
