#include "runtime/idle.h"

#include "runtime/context.h"

/* Every buffer is a new one, so the launch depends on no other work. */
static cl_mem set_blank_arguments(awi_call *call, const awi_launch_step *launch)
{
    cl_mem buffer;
    awi_check(call, awi_create_blank_buffer(call->context->cl, &buffer));
    const awi_argument blank = awi_arg_buffer(buffer);
    for (cl_uint i = 0; i < launch->argument_count && awi_ok(call); i++) {
        const awi_argument *const argument = &launch->arguments[i];
        awi_check(call,
                  awi_set_argument(launch->kernel, i, argument->is_buffer ? &blank : argument));
    }
    return buffer;
}

static void launch_aside(awi_call *call, const awi_launch_step *launch)
{
    const awi_context *const context = call->context;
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

void awi_launch_idle(awi_call *call, const awi_launch_step *launch)
{
    if (!awi_ok(call) || !call->context->facts.compiles_at_launch || !launch->name ||
        launch->group_size[0] != 1)
        return;
    cl_mem blank = set_blank_arguments(call, launch);
    if (awi_ok(call))
        launch_aside(call, launch);
    if (blank)
        clReleaseMemObject(blank);
}
