#include "fake_driver.h"

#include "device/residency.h"
#include "pretend.h"
#include "reply.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a cl_program points to. A probe's binary is a copy of it. */
typedef struct idle_program {
    size_t size;
    bool has_true_width; /* When it was compiled. */
    size_t group_limit;
    char source[];
} idle_program;

/* What a cl_kernel points to. */
typedef struct idle_kernel {
    bool passes_probe;
    size_t group[3], group_limit;
    cl_mem first_argument;
} idle_kernel;

const char *fake_binary;
fake_group_limits fake_limits;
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
    const size_t size = sizeof(idle_program) + strlen(*strings) + 1;
    idle_program *const program = count == 1 && !lengths ? calloc(1, size) : NULL;
    if (program) {
        program->size = size;
        program->has_true_width = has_true_width(*strings);
        memcpy(program->source, *strings, size - sizeof *program);
    }
    return created(program, errcode_ret);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    const char *text = (const char *)*binaries;
    if (fake_binary)
        return clCreateProgramWithSource(context, 1, &text, NULL, errcode_ret);
    void *const program = malloc(*lengths);
    return created(program ? memcpy(program, *binaries, *lengths) : NULL, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    ((idle_program *)program)->group_limit = options && strstr(options, "AW_SAVES_REGISTERS")
                                                 ? fake_limits.rolled
                                                 : fake_limits.unrolled;
    pthread_mutex_lock(&one_at_a_time);
    /* A draft with no binary is followed by the same source. */
    if (on_build && (fake_binary || !options || !strstr(options, AWI_DRAFT_OPTION)))
        on_build(options ? options : "", ((const idle_program *)program)->source);
    pthread_mutex_unlock(&one_at_a_time);
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    const idle_program *const idle = (const idle_program *)program;
    const bool is_probe = strstr(idle->source, "#define AW_PROBE_WORDS");
    if (!is_probe && !fake_binary)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const size_t size = is_probe ? idle->size : strlen(fake_binary) + 1;
    if (param_name == CL_PROGRAM_BINARY_SIZES)
        return reply((reply_slot){param_value_size, param_value, param_value_size_ret}, &size,
                     sizeof size);
    memcpy(*(void **)param_value, is_probe ? (const void *)idle : fake_binary, size);
    return CL_SUCCESS;
}

cl_int clReleaseProgram(cl_program program)
{
    free(program);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    idle_kernel *const kernel = calloc(1, sizeof *kernel);
    if (kernel)
        *kernel = (idle_kernel){
            strcmp(kernel_name, "probe") == 0 && ((const idle_program *)program)->has_true_width,
            .group_limit = strcmp(kernel_name, "typical") == 0 ? fake_limits.typical : 0};
    return created(kernel, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    const idle_program *const idle = (const idle_program *)program;
    const char *const size = strstr(idle->source, "#define AW_GROUP_SIZE ");
    idle_kernel *const kernel = idle->group_limit && size ? calloc(1, sizeof *kernel) : NULL;
    if (kernel)
        *kernel = (idle_kernel){
            .group = {strtoul(size + strlen("#define AW_GROUP_SIZE "), NULL, 10), 1, 1},
            .group_limit = idle->group_limit};
    *kernels = (cl_kernel)kernel;
    *num_kernels_ret = kernel != NULL;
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
    const idle_kernel *const idle = (const idle_kernel *)kernel;
    const reply_slot slot = {param_value_size, param_value, param_value_size_ret};
    if (!idle->group_limit)
        return CL_INVALID_KERNEL;
    return param_name == CL_KERNEL_WORK_GROUP_SIZE
               ? reply(slot, &idle->group_limit, sizeof idle->group_limit)
               : reply(slot, idle->group, sizeof idle->group);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    idle_kernel *const idle = (idle_kernel *)kernel;
    if (idle->passes_probe && arg_index == 0)
        idle->first_argument = *(const cl_mem *)arg_value;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    const idle_kernel *const idle = (const idle_kernel *)kernel;
    if (!idle->passes_probe)
        return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list,
                                           event);
    const cl_uint content = (cl_uint)*global_work_size;
    return clEnqueueFillBuffer(command_queue, idle->first_argument, &content, sizeof content, 0,
                               sizeof content, num_events_in_wait_list, event_wait_list, event);
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
