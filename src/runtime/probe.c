/* For clGetKernelSubGroupInfo(), which only devices that have it are asked. */
#define CL_TARGET_OPENCL_VERSION 210
#include "runtime/probe.h"

#include "device/vet.h"
#include "runtime/context.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Runs one work-group of cl/port/probe.cl. `*passed` is whether every work-item was content.
 * A probe that the driver will not build or launch has failed; that is no error. */
static aw_status run_probe(aw_context *context, uint64_t local_bytes, bool *passed)
{
    const aw_device_info *const info = &context->facts.info;
    const uint32_t group_size =
        (uint32_t)awi_min(2, info->max_group_size / info->lane_width) * info->lane_width;
    char source[160];
    snprintf(source, sizeof source,
             "#define AW_GROUP_SIZE %u\n#define AW_PROBE_WORDS %" PRIu64
             "\n#include <anywarp/port/probe.cl>\n",
             group_size, awi_max(local_bytes / sizeof(cl_uint), group_size));

    awi_call call = awi_call_open(context, "probing the device");
    awi_built *built = NULL;
    cl_kernel kernel = NULL;
    const uint64_t key = awi_hash_string(awi_hash_number(info->backend, info->lane_width), source);
    /* A cached binary has the width that the driver chose then. Where it has a choice, the probe
     * must show what it chooses now. */
    const bool has_choice = context->facts.terms.widths[1];
    if (awi_check(&call, (has_choice ? awi_build_fresh_program
                                     : awi_build_program)(context, key, "probe", source, &built)))
        awi_check(&call, awi_get_kernel(context, built, "probe", &kernel));

    cl_uint content = 0;
    cl_mem counter = awi_device_memory(&call, sizeof content);
    const awi_argument argument = awi_arg_buffer(counter);
    awi_plan_clear(&call, counter, 0, sizeof content);
    awi_plan_launch(&call, (awi_launch_step){kernel, &argument, 1, 1, {group_size}, {group_size}});
    awi_plan_read(&call, counter, 0, sizeof content, &content);
    awi_run_and_wait(&call);
    const aw_status status = awi_call_close(&call);
    *passed = status == AW_OK && content == group_size;
    return status == AW_ERROR_DEVICE_LOST ? status : AW_OK;
}

/* Tries the local memory that the driver does not admit to first, since one probe then does. */
static aw_status confirm_facts(aw_context *context, bool *passed)
{
    const uint64_t local_bytes = context->facts.terms.probe_local_bytes;
    const aw_status status = local_bytes ? run_probe(context, local_bytes, passed) : AW_OK;
    if (*passed)
        context->facts.info.local_bytes = local_bytes;
    return *passed || status != AW_OK ? status : run_probe(context, 0, passed);
}

/* Leaves the facts at the first of the back end's other widths that passes, if one does. */
static aw_status find_width(aw_context *context, const awi_answers *answers,
                            awi_overrides overrides, bool *passed)
{
    const awi_facts assumed = context->facts;
    overrides.backend = assumed.info.backend;
    aw_status status = AW_OK;
    for (const uint32_t *width = assumed.terms.widths; *width && !*passed && status == AW_OK;
         width++) {
        overrides.lane_width = *width;
        if (*width != assumed.info.lane_width &&
            awi_derive_facts(answers, overrides, &context->facts) == AW_OK)
            status = confirm_facts(context, passed);
    }
    if (*passed)
        snprintf(context->facts.info.width_source, sizeof assumed.info.width_source,
                 "a probe kernel, against %u from %.64s", assumed.info.lane_width,
                 assumed.info.width_source);
    else
        context->facts = assumed;
    return status;
}

static void remark_on_width(aw_device_info *info, const char *remark)
{
    const size_t used = strlen(info->width_source);
    snprintf(info->width_source + used, sizeof info->width_source - used, ", %s", remark);
}

aw_status awi_probe_facts(aw_context *context, const awi_answers *answers, awi_overrides overrides)
{
    aw_device_info *const info = &context->facts.info;
    aw_status status = awi_vet_compiler(answers);
    if (status == AW_OK)
        status = awi_derive_facts(answers, overrides, &context->facts);
    if (status != AW_OK || info->backend == AW_BACKEND_PLAIN)
        return status;

    bool passed = false;
    status = confirm_facts(context, &passed);
    if (passed)
        remark_on_width(info, "confirmed by a probe kernel");
    else if (status == AW_OK && !overrides.lane_width)
        status = find_width(context, answers, overrides, &passed);
    if (passed || status != AW_OK)
        return status;

    if (overrides.backend)
        return awi_fail(AW_ERROR_UNSUPPORTED, "the %s back end at width %u fails its probe on %s",
                        aw_backend_name(info->backend), info->lane_width, info->name);
    overrides.backend = AW_BACKEND_PLAIN;
    status = awi_derive_facts(answers, overrides, &context->facts);
    remark_on_width(info, "emulated because native lanes failed a probe kernel");
    return status;
}

static bool kernel_keeps_width(const aw_device_info *info, cl_kernel kernel)
{
    size_t group[3] = {0}, width = 0;
    if (clGetKernelWorkGroupInfo(kernel, info->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                 group, NULL) != CL_SUCCESS)
        return false;
    /* Without AW_KERNEL's group size, it has no lanes. */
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
