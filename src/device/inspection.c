/* For clGetKernelSubGroupInfo(), which only devices that have it are asked. */
#define CL_TARGET_OPENCL_VERSION 210
#include "device/inspection.h"

#include <string.h>

static bool width_varies(const awi_facts *facts)
{
    return facts->terms.width_rule == AWI_WIDTH_VARIES;
}

/* A CPU has no registers to run out of. NVIDIA's driver names a limit of 256 for kernels that it
 * launches with 1024. */
static bool group_limit_varies(const awi_facts *facts)
{
    return facts->info.device_class != AW_DEVICE_CPU && !strstr(facts->info.platform, "NVIDIA");
}

/* AMD's driver names 256 for any kernel that requires no size, and launches what one requires. */
bool awi_group_limit_can_be_asked(const awi_facts *facts)
{
    return group_limit_varies(facts) && !facts->terms.is_vendors_own;
}

size_t awi_group_limit_of(const awi_facts *facts, cl_kernel kernel)
{
    size_t limit = 0;
    clGetKernelWorkGroupInfo(kernel, facts->info.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                             &limit, NULL);
    return limit;
}

static void inspect_kernel(const awi_facts *facts, cl_kernel kernel, awi_findings *found)
{
    cl_device_id device = facts->info.id;
    size_t group[3] = {0}, width = 0;
    /* A kernel with no required group size is not an AW_KERNEL, so it uses no lane operations. */
    if (clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                 group, NULL) == CL_SUCCESS &&
        !*group)
        return;
    if (width_varies(facts)) {
        clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                sizeof group, group, sizeof width, &width, NULL);
        found->strays_in_width |= width != facts->info.lane_width;
    }
    const size_t limit = group_limit_varies(facts) ? awi_group_limit_of(facts, kernel) : 0;
    if (limit && limit < group[0] * group[1] * group[2] &&
        (!found->group_limit || limit < found->group_limit))
        found->group_limit = limit;
}

awi_findings awi_inspect_program(const awi_facts *facts, cl_program program)
{
    enum { MAX_KERNELS = 64 };
    awi_findings found = {0};
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count = 0;
    if ((width_varies(facts) || group_limit_varies(facts)) &&
        clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count) != CL_SUCCESS)
        return (awi_findings){.strays_in_width = width_varies(facts)};
    for (cl_uint i = 0; i < count; i++) {
        inspect_kernel(facts, kernels[i], &found);
        clReleaseKernel(kernels[i]);
    }
    return found;
}
