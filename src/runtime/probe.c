#include "runtime/probe.h"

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
    const uint64_t key = awi_hash_string(info->backend, source);
    if (awi_check(&call, awi_build_program(context, key, "probe", source, &built)))
        awi_check(&call, awi_get_kernel(context, built, "probe", &kernel));

    cl_uint content = 0;
    cl_mem counter = awi_device_memory(&call, sizeof content);
    const awi_argument argument = awi_arg_buffer(counter);
    awi_plan_clear(&call, counter, 0, sizeof content);
    awi_plan_launch(&call, (awi_launch_step){kernel, &argument, 1, 1, {group_size}, {group_size}});
    awi_plan_read(&call, counter, 0, sizeof content, &content);
    awi_run_and_wait(&call);
    const aw_status status = awi_call_close(&call);
    context->first_error = AW_OK;
    *passed = status == AW_OK && content == group_size;
    return status == AW_ERROR_DEVICE_LOST ? status : AW_OK;
}

aw_status awi_probe_facts(aw_context *context, const awi_answers *answers, awi_overrides overrides)
{
    awi_facts *const facts = &context->facts;
    aw_device_info *const info = &facts->info;
    aw_status status = awi_derive_facts(answers, overrides, facts);
    if (status != AW_OK || info->backend == AW_BACKEND_PLAIN)
        return status;

    bool passed = false;
    if (facts->probe_local_bytes)
        status = run_probe(context, facts->probe_local_bytes, &passed);
    if (passed)
        info->local_bytes = facts->probe_local_bytes;
    else if (status == AW_OK)
        status = run_probe(context, 0, &passed);
    if (status != AW_OK)
        return status;

    const char *verdict = ", confirmed by a probe kernel";
    if (!passed) {
        if (overrides.backend)
            return awi_fail(AW_ERROR_UNSUPPORTED,
                            "the %s back end at width %u fails its probe on %s",
                            aw_backend_name(info->backend), info->lane_width, info->name);
        overrides.backend = AW_BACKEND_PLAIN;
        status = awi_derive_facts(answers, overrides, facts);
        verdict = ", emulated because native lanes failed a probe kernel";
    }
    const size_t used = strlen(info->width_source);
    snprintf(info->width_source + used, sizeof info->width_source - used, "%s", verdict);
    return status;
}
