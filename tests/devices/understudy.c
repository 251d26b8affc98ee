#include "understudy.h"

#include "pretend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A cl_program is its source, and a cl_kernel is this. */
typedef struct idle_kernel {
    bool is_passing_probe;
    cl_mem first_argument;
} idle_kernel;

static const device_record *recorded;
static program_listener *on_build;

void stand_in_for(const device_record *record, program_listener *listener)
{
    recorded = record;
    on_build = listener;
    pretend_to_be(&record->answers);
}

static void *created(void *object, cl_int *code)
{
    if (code)
        *code = object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return object;
}

static bool has_true_width(const char *source)
{
    char definition[32];
    snprintf(definition, sizeof definition, "#define AW_LANES %u\n", recorded->true_width);
    return !recorded->true_width || strstr(source, definition);
}

/* OpenCL fixes these signatures. */
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    return created(count == 1 && !lengths ? strdup(*strings) : NULL, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    if (on_build)
        on_build(options ? options : "", (const char *)program);
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    return CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_int clReleaseProgram(cl_program program)
{
    free(program);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    idle_kernel *const kernel = calloc(1, sizeof *kernel);
    if (kernel) kernel
        ->is_passing_probe =
            strcmp(kernel_name, "probe") == 0 && has_true_width((const char *)program);
    return created(kernel, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    *num_kernels_ret = 0;
    return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    free(kernel);
    return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return CL_INVALID_KERNEL;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    return CL_INVALID_KERNEL;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    idle_kernel *const idle = (idle_kernel *)kernel;
    if (idle->is_passing_probe && arg_index == 0)
        idle->first_argument = *(const cl_mem *)arg_value;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    const idle_kernel *const idle = (const idle_kernel *)kernel;
    if (!idle->is_passing_probe)
        return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list,
                                           event);
    const cl_uint content = (cl_uint)*global_work_size;
    return clEnqueueFillBuffer(command_queue, idle->first_argument, &content, sizeof content, 0,
                               sizeof content, num_events_in_wait_list, event_wait_list, event);
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
