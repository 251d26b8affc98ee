#include "kernel/kernel.h"

#include "device/occupancy.h"

/* The bytes of the kernel's own local arrays. This asks a fresh kernel object, since the cached one
 * would add the local arguments of its latest launch. */
static uint64_t declared_local_bytes(awi_call *call, cl_kernel kernel, const char *name)
{
    if (!awi_ok(call))
        return 0;
    cl_program program = NULL;
    cl_int code = clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    if (!awi_check(call, awi_cl_status(code, "clGetKernelInfo")))
        return 0;
    cl_kernel fresh = clCreateKernel(program, name, &code);
    if (!awi_check(call, awi_cl_status(code, "clCreateKernel")))
        return 0;
    const uint64_t bytes = awi_kernel_local_bytes(call, fresh);
    clReleaseKernel(fresh);
    return bytes;
}

aw_status aw_estimate_occupancy(aw_context *context, aw_program program, const char *name,
                                uint64_t local_bytes, aw_occupancy *occupancy)
{
    awi_call call = awi_call_open(context, __func__);
    cl_kernel kernel = awi_user_kernel(&call, &program, name);
    awi_require_local_bytes(&call, "local_bytes", local_bytes);
    aw_occupancy own = {.size = sizeof own,
                        .local_bytes = local_bytes + declared_local_bytes(&call, kernel, name)};
    awi_require_local_bytes(&call, "the kernel", own.local_bytes);
    if (awi_ok(&call)) {
        const awi_facts *const facts = awi_facts_of(&call);
        const uint32_t group_size = program.group[0] * program.group[1] * program.group[2];
        own.groups_per_unit = awi_groups_per_unit(facts, group_size, own.local_bytes);
        own.resident_groups = own.groups_per_unit * facts->info.compute_units;
        own.suggested_group_size = awi_fullest_group_size(facts, own.local_bytes);
        awi_check(&call, awi_blame(awi_write_result(occupancy, &own, sizeof own), "occupancy"));
    }
    return awi_call_close(&call);
}
