#include "device/facts.h"

#include "support/hash.h"
#include "support/numbers.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 32,
    MAX_WIDTH = 64,
    MAX_GROUP_SIZE = 1024,
    /* PTX's .sync lane operations and scoped loads came with Volta. */
    OLDEST_PTX_TARGET = 70,
    HOPPER = 90,
    HOPPER_LOCAL_BYTES = 200 << 10
};

aw_device_class awi_class_of(const awi_answers *answers)
{
    if (answers->type & CL_DEVICE_TYPE_CPU)
        return AW_DEVICE_CPU;
    if (!(answers->type & CL_DEVICE_TYPE_GPU))
        return AW_DEVICE_ACCELERATOR;
    return answers->unified_memory ? AW_DEVICE_INTEGRATED_GPU : AW_DEVICE_DISCRETE_GPU;
}

static uint32_t nvidia_target(const awi_answers *answers)
{
    return answers->nvidia_major * 10 + answers->nvidia_minor;
}

static bool runs_ptx(const awi_answers *answers)
{
    return strstr(answers->platform, "NVIDIA") && nvidia_target(answers) >= OLDEST_PTX_TARGET;
}

static bool offers_sub_group_size(const awi_answers *answers, uint32_t width)
{
    for (size_t i = 0; i < AWI_COUNT_OF(answers->intel_sub_group_sizes); i++)
        if (answers->intel_sub_group_sizes[i] == width)
            return true;
    return false;
}

static bool runs_at_width(const awi_answers *answers, aw_backend backend, uint32_t width)
{
    switch (backend) {
    case AW_BACKEND_PLAIN:
        return true;
    case AW_BACKEND_NVIDIA:
        return runs_ptx(answers) && width == answers->nvidia_warp_size;
    case AW_BACKEND_KHRONOS:
        return offers_sub_group_size(answers, width);
    default:
        return false;
    }
}

static void copy_answers(const awi_answers *answers, awi_facts *facts)
{
    *facts = (awi_facts){
        .info = {.size = sizeof facts->info,
                 .id = answers->id,
                 .device_class = awi_class_of(answers),
                 .compute_units = answers->compute_units,
                 .max_group_size = (uint32_t)awi_min(answers->max_group_size, MAX_GROUP_SIZE),
                 .local_bytes = answers->local_bytes,
                 .global_bytes = answers->global_bytes,
                 .max_buffer_bytes = answers->max_buffer_bytes,
                 .has_f64 = awi_has_extension(answers, "cl_khr_fp64"),
                 .has_atomics64 = awi_has_extension(answers, "cl_khr_int64_base_atomics"),
                 .keeps_denormals = (answers->f32_config & CL_FP_DENORM) != 0},
        .vendor_key = "",
        .max_parameter_bytes = (uint32_t)answers->max_parameter_bytes,
        .caches_binaries = strstr(answers->platform, "Portable Computing Language") != NULL,
    };
    aw_device_info *const info = &facts->info;
    memcpy(info->name, answers->name, sizeof info->name);
    memcpy(info->vendor, answers->vendor, sizeof info->vendor);
    memcpy(info->platform, answers->platform, sizeof info->platform);
    memcpy(info->driver, answers->driver, sizeof info->driver);

    const char *const identity[] = {answers->name, answers->driver, answers->version,
                                    answers->platform, answers->platform_version};
    for (size_t i = 0; i < AWI_COUNT_OF(identity); i++)
        facts->identity = awi_hash_string(facts->identity, identity[i]);
    if (nvidia_target(answers))
        snprintf(info->architecture, sizeof info->architecture, "sm_%u", nvidia_target(answers));
}

/* OpenCL promises no progress to a work-group that another waits for, so this is an allow-list. */
static aw_path default_path(const awi_answers *answers, awi_overrides overrides, aw_backend backend)
{
    if (awi_class_of(answers) == AW_DEVICE_CPU && backend == AW_BACKEND_PLAIN &&
        overrides.lane_width <= 1)
        return AW_PATH_SERIAL;
    return backend == AW_BACKEND_NVIDIA ? AW_PATH_SINGLE_PASS : AW_PATH_MULTI_PASS;
}

static void set_width(aw_device_info *info, uint32_t width, const char *source)
{
    info->lane_width = width;
    snprintf(info->width_source, sizeof info->width_source, "%s", source);
}

static void choose_width(const awi_answers *answers, uint32_t forced, aw_device_info *info)
{
    if (forced)
        set_width(info, forced, "override");
    else if (answers->nvidia_warp_size)
        set_width(info, answers->nvidia_warp_size, "CL_DEVICE_WARP_SIZE_NV");
    else if (answers->amd_wavefront_width)
        set_width(info, answers->amd_wavefront_width, "CL_DEVICE_WAVEFRONT_WIDTH_AMD");
    else
        set_width(info, DEFAULT_WIDTH, "default");
}

static void choose_backend(const awi_answers *answers, awi_overrides overrides, awi_facts *facts)
{
    aw_device_info *const info = &facts->info;
    const bool native = runs_at_width(answers, AW_BACKEND_NVIDIA, info->lane_width) &&
                        info->lane_width <= info->max_group_size &&
                        overrides.path != AW_PATH_SERIAL;
    info->backend = overrides.backend ? overrides.backend
                    : native          ? AW_BACKEND_NVIDIA
                                      : AW_BACKEND_PLAIN;
    facts->pins_width = info->backend == AW_BACKEND_KHRONOS;
    facts->build_options = info->backend == AW_BACKEND_KHRONOS ? "-cl-std=CL2.0" : "-cl-std=CL1.2";
    if (info->backend == AW_BACKEND_NVIDIA) {
        facts->vendor_key = "nvidia";
        facts->instruction_set = nvidia_target(answers);
        facts->probe_local_bytes = facts->instruction_set == HOPPER ? HOPPER_LOCAL_BYTES : 0;
    }
}

static aw_status check_choices(const awi_answers *answers, const aw_device_info *info)
{
    if (info->path == AW_PATH_SERIAL && info->backend != AW_BACKEND_PLAIN)
        return awi_fail(AW_ERROR_UNSUPPORTED, "the serial path needs the plain back end");
    if (!runs_at_width(answers, info->backend, info->lane_width) ||
        info->lane_width > info->max_group_size)
        return awi_fail(AW_ERROR_UNSUPPORTED, "%s cannot run the %s back end at width %u",
                        info->name, aw_backend_name(info->backend), info->lane_width);
    if (info->path == AW_PATH_SINGLE_PASS && !info->has_atomics64 &&
        info->backend != AW_BACKEND_NVIDIA)
        return awi_fail(AW_ERROR_UNSUPPORTED,
                        "%s lacks the 64-bit atomics that the single-pass path needs", info->name);
    return AW_OK;
}

aw_status awi_derive_facts(const awi_answers *answers, awi_overrides overrides, awi_facts *facts)
{
    if (overrides.lane_width &&
        (!awi_is_power_of_two(overrides.lane_width) || overrides.lane_width > MAX_WIDTH))
        return awi_fail(AW_ERROR_ARGUMENT, "the lane width %u is not a power of two up to %d",
                        overrides.lane_width, MAX_WIDTH);
    if (overrides.backend > AW_BACKEND_KHRONOS || overrides.path > AW_PATH_SERIAL)
        return awi_fail(AW_ERROR_ARGUMENT, "there is no such back end or path");

    copy_answers(answers, facts);
    aw_device_info *const info = &facts->info;
    if (overrides.max_group_size)
        info->max_group_size = (uint32_t)awi_min(info->max_group_size, overrides.max_group_size);
    choose_width(answers, overrides.lane_width, info);
    choose_backend(answers, overrides, facts);
    info->path = overrides.path ? overrides.path : default_path(answers, overrides, info->backend);

    if (info->path == AW_PATH_SERIAL)
        set_width(info, 1, "the serial path");
    else if (info->backend == AW_BACKEND_PLAIN && info->lane_width > info->max_group_size)
        set_width(info, (uint32_t)awi_floor_power_of_two(info->max_group_size),
                  "the work-group limit");
    return check_choices(answers, info);
}

void awi_print_facts(const awi_facts *facts, awi_text *source)
{
    const aw_device_info *const info = &facts->info;
    awi_print(source,
              "#define AW_BACKEND %d\n#define AW_PATH %d\n#define AW_LANES %u\n"
              "#define AW_INSTRUCTION_SET %u\n#define AW_PINS_WIDTH %d\n"
              "#define AW_HAS_F64 %d\n#define AW_HAS_ATOMICS64 %d\n#define AW_IS_CPU %d\n",
              (int)info->backend, (int)info->path, info->lane_width, facts->instruction_set,
              facts->pins_width, (int)info->has_f64, (int)info->has_atomics64,
              info->device_class == AW_DEVICE_CPU);
}
