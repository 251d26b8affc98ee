/* Preloaded into a program, makes Intel's CPU runtime pass for the record that DISGUISE names, so
 * that the code for that device really runs. AMD's builtins come from amd_model.cl. */
#include "pretend.h"
#include "records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const device_record *record;
static _Thread_local bool is_probe; /* The latest program. */

__attribute__((constructor)) static void put_on_disguise(void)
{
    const char *const key = getenv("DISGUISE");
    record = find_record(key ? key : "");
    if (!record) {
        fputs("DISGUISE does not name a record\n", stderr);
        exit(EXIT_FAILURE);
    }
    pretend_to_be(&record->answers);
}

/* Text to put before a source, through which the runtime behaves as the record's driver might. */
static void write_prelude(const char *source, char *prelude, size_t size)
{
    enum { NARROW_WIDTH = 8 };
    const bool is_rdna = strncmp(record->answers.name, "gfx1", strlen("gfx1")) == 0;
    if (strstr(source, "#define AW_BACKEND 3\n"))
        snprintf(prelude, size,
                 "#define MODEL_LANES %u\n#define MODEL_IS_RDNA %d\n#include \"%s\"\n",
                 record->true_width, is_rdna, MODEL_PATH);
    /* A driver that is free to choose gives other kernels less than it gave the probe. */
    else if (strstr(source, "#define AW_BACKEND 4\n") &&
             strstr(source, "#define AW_PINS_WIDTH 0\n"))
        snprintf(prelude, size,
                 "#define reqd_work_group_size(x, y, z) "
                 "reqd_work_group_size(x, y, z), intel_reqd_sub_group_size(%u)\n",
                 is_probe ? record->true_width : NARROW_WIDTH);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    if (count != 1 || lengths)
        return LOADERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    is_probe = strstr(*strings, "#define AW_PROBE_WORDS");
    char prelude[4096] = "";
    write_prelude(*strings, prelude, sizeof prelude);
    const char *parts[] = {prelude, *strings};
    return LOADERS(clCreateProgramWithSource)(context, 2, parts, NULL, errcode_ret);
}

/* This runtime takes twenty times as long to vectorise 64 lanes as to build them unoptimised. The
 * probe is optimised, since it checks the operations that are chosen for constant operands,
 * and so is all else if OPTIMISE is set. */
cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    char all[1024];
    snprintf(all, sizeof all, "%s%s", options ? options : "",
             is_probe || getenv("OPTIMISE") ? "" : " -cl-opt-disable");
    return LOADERS(clBuildProgram)(program, num_devices, device_list, all, pfn_notify, user_data);
}

/* This runtime limits a kernel's work-groups by its stack, which is large when unoptimised. */
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    size_t required[3] = {0};
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE && param_value &&
        LOADERS(clGetKernelWorkGroupInfo)(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                          sizeof required, required, NULL) == CL_SUCCESS &&
        required[0]) {
        *(size_t *)param_value = required[0] * required[1] * required[2];
        return CL_SUCCESS;
    }
    return LOADERS(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size,
                                             param_value, param_value_size_ret);
}
