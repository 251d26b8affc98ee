#include "runtime/probe.h"

#include "device/inspection.h"
#include "device/vet.h"
#include "runtime/context.h"
#include "runtime/steps.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static aw_status build_kernel(awi_context *context, awi_recipe recipe, cl_kernel *kernel)
{
    const aw_device_info *const info = &context->facts.info;
    const uint64_t key =
        awi_hash_string(awi_hash_number(info->backend, info->lane_width), recipe.source);
    awi_programs *const programs = &context->programs;
    const aw_status status = awi_build_recipe(programs, key, recipe);
    return status == AW_OK
               ? awi_get_kernel(programs, awi_find_program(programs, key), recipe.name, kernel)
               : status;
}

/* Runs one work-group of cl/port/probe.cl. `*passed` is whether every work-item got right results.
 * A probe that the driver will not build or launch has failed; that is no error. */
static aw_status run_probe(awi_context *context, uint64_t local_bytes, bool *passed)
{
    const aw_device_info *const info = &context->facts.info;
    const uint32_t group_size =
        (uint32_t)awi_min(2, info->max_group_size / info->lane_width) * info->lane_width;
    char source[160];
    snprintf(source, sizeof source,
             "#define AW_GROUP_SIZE %u\n#define AW_PROBE_WORDS %" PRIu64
             "\n#include <anywarp/port/probe.cl>\n",
             group_size, awi_max(local_bytes / sizeof(cl_uint), group_size));

    awi_call call = awi_call_open(&context->handles[AWI_FOR_REAL], "probing the device");
    cl_kernel kernel = NULL;
    /* A cached binary has the width that the driver chose then. Where it has a choice, the probe
     * must show what it chooses now. */
    const awi_build_kind kind = context->facts.terms.widths[1] ? AWI_BUILD_FRESH : AWI_BUILD_CACHED;
    awi_check(&call, build_kernel(context, (awi_recipe){"probe", source, kind}, &kernel));

    cl_uint passes = 0;
    cl_mem counter = awi_device_memory(&call, sizeof passes);
    const awi_argument argument = awi_arg_buffer(counter);
    awi_plan_clear(&call, counter, 0, sizeof passes);
    awi_plan_launch(&call, (awi_launch_step){kernel, &argument, 1, 1, {group_size}, {group_size}});
    awi_plan_read(&call, counter, 0, sizeof passes, &passes);
    awi_run_and_wait(&call);
    const aw_status status = awi_call_close(&call);
    *passed = status == AW_OK && passes == group_size;
    return status == AW_ERROR_DEVICE_LOST ? status : AW_OK;
}

/* Some devices have more local memory than the driver reports. That amount is probed first, since a
 * pass confirms the lanes too. */
static aw_status confirm_facts(awi_context *context, bool *passed)
{
    const uint64_t local_bytes = context->facts.terms.probe_local_bytes;
    const aw_status status = local_bytes ? run_probe(context, local_bytes, passed) : AW_OK;
    if (*passed)
        context->facts.info.local_bytes = local_bytes;
    return *passed || status != AW_OK ? status : run_probe(context, 0, passed);
}

/* Leaves the facts at the first of the back end's other widths that passes, if one does. */
static aw_status find_width(awi_context *context, const awi_answers *answers,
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

static aw_status probe_lanes(awi_context *context, const awi_answers *answers,
                             awi_overrides overrides)
{
    aw_device_info *const info = &context->facts.info;
    aw_status status = awi_vet_device(answers);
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

/* A GPU with few registers launches only the lightest kernels at the device's work-group limit. */
static void probe_group_limit(awi_context *context)
{
    awi_facts *const facts = &context->facts;
    const awi_recipe recipe = {"typical", "#include <anywarp/port/typical.cl>\n", AWI_BUILD_CACHED};
    cl_kernel kernel;
    if (!awi_group_limit_can_be_asked(facts) || build_kernel(context, recipe, &kernel) != AW_OK)
        return;
    const size_t limit = awi_group_limit_of(facts, kernel);
    if (limit && limit < facts->max_chosen_group)
        facts->max_chosen_group = (uint32_t)awi_max(limit, facts->info.lane_width);
}

aw_status awi_probe_facts(awi_context *context, const awi_answers *answers, awi_overrides overrides)
{
    const aw_status status = probe_lanes(context, answers, overrides);
    if (status == AW_OK)
        probe_group_limit(context);
    return status;
}
