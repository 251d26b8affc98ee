#include "runtime/idle.h"

#include "runtime/context.h"

/* Every buffer is NULL, so the launch depends on no other work. */
static aw_status set_blank_arguments(const awi_launch_step *launch)
{
    static const uint64_t zero = 0;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < launch->argument_count && code == CL_SUCCESS; i++) {
        const awi_argument *const argument = &launch->arguments[i];
        const void *const value = argument->bytes ? argument->bytes : &zero;
        code = clSetKernelArg(launch->kernel, i, argument->size, argument->is_local ? NULL : value);
    }
    return awi_cl_status(code, "clSetKernelArg");
}

void awi_launch_idle(awi_call *call, const awi_launch_step *launch)
{
    const awi_context *const context = call->context;
    if (!awi_ok(call) || !context->facts.compiles_at_launch || !launch->name ||
        launch->group_size[0] != 1 || !awi_check(call, set_blank_arguments(launch)))
        return;
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(context->cl, context->facts.info.id, 0, &code);
    if (!awi_check(call, awi_cl_status(code, "clCreateCommandQueue")))
        return;
    /* The grid is the real one, since the driver specialises a kernel for small grids. */
    const size_t grid[] = {launch->global_size[0], 1}, group[] = {1, 1};
    code = clEnqueueNDRangeKernel(queue, launch->kernel, 2, NULL, grid, group, 0, NULL, NULL);
    if (awi_check(call, awi_cl_status(code, "clEnqueueNDRangeKernel")))
        awi_check(call, awi_cl_status(clFinish(queue), "clFinish"));
    clReleaseCommandQueue(queue);
}
