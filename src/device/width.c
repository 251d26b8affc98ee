/* For clGetKernelSubGroupInfo(), which only devices that have it are asked. */
#define CL_TARGET_OPENCL_VERSION 210
#include "device/width.h"

static bool kernel_keeps_width(const aw_device_info *info, cl_kernel kernel)
{
    size_t group[3] = {0}, width = 0;
    if (clGetKernelWorkGroupInfo(kernel, info->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                 group, NULL) != CL_SUCCESS)
        return false;
    /* A kernel with no required group size is not an AW_KERNEL, so it uses no lane operations. */
    return !*group || (clGetKernelSubGroupInfo(
                           kernel, info->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group,
                           group, sizeof width, &width, NULL) == CL_SUCCESS &&
                       width == info->lane_width);
}

bool awi_keeps_width(const awi_facts *facts, cl_program program)
{
    enum { MAX_KERNELS = 64 };
    if (facts->terms.width_rule != AWI_WIDTH_VARIES)
        return true;
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count = 0;
    if (clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count) != CL_SUCCESS)
        return false;
    bool keeps = true;
    for (cl_uint i = 0; i < count; i++) {
        keeps = keeps && kernel_keeps_width(&facts->info, kernels[i]);
        clReleaseKernel(kernels[i]);
    }
    return keeps;
}
