#include "device/facts.h"

#include "support/hash.h"
#include "support/numbers.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WIDTH = 64, MAX_GROUP_SIZE = 1024, KIB = 1024 };

aw_device_class awi_class_of(const awi_answers *answers)
{
    if (answers->type & CL_DEVICE_TYPE_CPU)
        return AW_DEVICE_CPU;
    if (!(answers->type & CL_DEVICE_TYPE_GPU))
        return AW_DEVICE_ACCELERATOR;
    return answers->unified_memory ? AW_DEVICE_INTEGRATED_GPU : AW_DEVICE_DISCRETE_GPU;
}

static bool is_pocl(const awi_answers *answers)
{
    return strstr(answers->platform, "Portable Computing Language") != NULL;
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
        .max_parameter_bytes = (uint32_t)answers->max_parameter_bytes,
        .caches_binaries = is_pocl(answers),
        .compiles_at_launch = is_pocl(answers),
        .builds_in_turn = strstr(answers->platform, "Oclgrind") != NULL,
        .prefers_null_buffers = strstr(answers->platform, "NVIDIA") != NULL,
    };
    aw_device_info *const info = &facts->info;
    memcpy(info->name, answers->name, sizeof info->name);
    memcpy(info->vendor, answers->vendor, sizeof info->vendor);
    memcpy(info->platform, answers->platform, sizeof info->platform);
    memcpy(info->driver, answers->driver, sizeof info->driver);
    awi_name_architecture(answers, info->architecture, sizeof info->architecture);
    facts->hardware = awi_architecture_of(info->architecture);

    const char *const identity[] = {answers->name, answers->driver, answers->version,
                                    answers->platform, answers->platform_version};
    for (size_t i = 0; i < AWI_COUNT_OF(identity); i++)
        facts->identity = awi_hash_string(facts->identity, identity[i]);
}

/* A native back end's first width that is `wanted`, if that is set, and fits a group; or 0. */
static uint32_t native_width(const awi_terms *terms, uint32_t wanted, uint32_t max_group_size)
{
    for (const uint32_t *width = terms->widths; *width; width++)
        if ((!wanted || *width == wanted) && *width <= max_group_size)
            return *width;
    return 0;
}

static aw_backend default_backend(const awi_answers *answers, awi_overrides overrides,
                                  uint32_t max_group_size)
{
    static const aw_backend natives[] = {AW_BACKEND_NVIDIA, AW_BACKEND_AMD, AW_BACKEND_KHRONOS};
    if (awi_class_of(answers) == AW_DEVICE_CPU || overrides.path == AW_PATH_SERIAL)
        return AW_BACKEND_PLAIN;
    for (size_t i = 0; i < AWI_COUNT_OF(natives); i++) {
        const awi_terms terms = awi_terms_of(answers, natives[i]);
        if (native_width(&terms, overrides.lane_width, max_group_size))
            return natives[i];
    }
    return AW_BACKEND_PLAIN;
}

static aw_path default_path(const awi_facts *facts, awi_overrides overrides)
{
    if (facts->info.device_class == AW_DEVICE_CPU && facts->info.backend == AW_BACKEND_PLAIN &&
        overrides.lane_width <= 1 && !overrides.shapes_of)
        return AW_PATH_SERIAL;
    return facts->terms.groups_may_wait ? AW_PATH_SINGLE_PASS : AW_PATH_MULTI_PASS;
}

static void set_width(aw_device_info *info, uint32_t width, const char *source)
{
    info->lane_width = width;
    snprintf(info->width_source, sizeof info->width_source, "%s", source);
}

/* Leaves the width 0 if the back end has none that will do. */
static void choose_width(awi_facts *facts, uint32_t forced)
{
    aw_device_info *const info = &facts->info;
    const uint32_t limit = info->max_group_size;
    const uint32_t emulated = forced ? forced : facts->terms.widths[0];
    const char *const source = forced ? "override" : facts->terms.width_source;
    if (info->backend != AW_BACKEND_PLAIN)
        set_width(info, native_width(&facts->terms, forced, limit), source ? source : "");
    else if (info->path == AW_PATH_SERIAL)
        set_width(info, 1, "the serial path");
    else if (emulated > limit)
        set_width(info, (uint32_t)awi_floor_power_of_two(limit), "the work-group limit");
    else
        set_width(info, emulated, source);
}

/* Chooses the tuning rows, and the local memory that they may use. */
static aw_status choose_shapes(awi_facts *facts, const char *forced)
{
    aw_device_info *const info = &facts->info;
    char name[sizeof info->architecture];
    if (forced && !(awi_normalise(name, sizeof name, forced) && *awi_architecture_of(name)->vendor))
        return awi_fail(
            AW_ERROR_ARGUMENT,
            "shapes_of: \"%.64s\" is not an architecture such as sm_89, gfx942 or gfx1100", forced);
    const char *const own = facts->terms.is_vendors_own ? info->architecture : "";
    facts->shapes_of = awi_architecture_of(forced ? name : own);
    const uint64_t wanted = (uint64_t)facts->shapes_of->group_kib * KIB;
    if (forced)
        info->local_bytes = awi_min(info->local_bytes, wanted);
    /* NVIDIA's driver reports 48 KiB on every card. */
    const uint64_t possible = awi_min(wanted, (uint64_t)facts->hardware->group_kib * KIB);
    if (info->backend == AW_BACKEND_NVIDIA && possible > info->local_bytes)
        facts->terms.probe_local_bytes = possible;
    return AW_OK;
}

static aw_status check_choices(const awi_facts *facts, uint32_t forced_width)
{
    const aw_device_info *const info = &facts->info;
    const char *const backend = aw_backend_name(info->backend);
    const uint32_t likeliest = facts->terms.widths[0];
    if (info->path == AW_PATH_SERIAL && info->backend != AW_BACKEND_PLAIN)
        return awi_fail(AW_ERROR_UNSUPPORTED, "the serial path needs the plain back end");
    if (!likeliest)
        return awi_fail(AW_ERROR_UNSUPPORTED, "%s cannot run the %s back end", info->name, backend);
    if (!info->lane_width)
        return awi_fail(AW_ERROR_UNSUPPORTED,
                        "%s cannot run the %s back end at width %u in work-groups of up to %u",
                        info->name, backend, forced_width ? forced_width : likeliest,
                        info->max_group_size);
    if (info->path == AW_PATH_SINGLE_PASS && !info->has_atomics64 && !facts->terms.groups_may_wait)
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
    if (overrides.backend > AWI_LAST_BACKEND || overrides.path > AW_PATH_SERIAL)
        return awi_fail(AW_ERROR_ARGUMENT, "there is no such back end or path");

    copy_answers(answers, facts);
    aw_device_info *const info = &facts->info;
    const uint32_t group_limit = overrides.max_group_size ? overrides.max_group_size : UINT32_MAX;
    info->max_group_size = (uint32_t)awi_min(info->max_group_size, group_limit);
    info->backend = overrides.backend ? overrides.backend
                                      : default_backend(answers, overrides, info->max_group_size);
    facts->terms = awi_terms_of(answers, info->backend);
    if (facts->terms.max_group_size)
        info->max_group_size = (uint32_t)awi_min(facts->terms.max_group_size, group_limit);
    facts->max_chosen_group = info->max_group_size;
    facts->build_options = awi_build_options(answers, info->backend);
    info->path = overrides.path ? overrides.path : default_path(facts, overrides);
    choose_width(facts, overrides.lane_width);
    const aw_status status = choose_shapes(facts, overrides.shapes_of);
    return status == AW_OK ? check_choices(facts, overrides.lane_width) : status;
}

void awi_print_facts(const awi_facts *facts, awi_text *source)
{
    const aw_device_info *const info = &facts->info;
    const awi_terms *const terms = &facts->terms;
    const struct {
        const char *name;
        uint32_t value;
    } macros[] = {
        {"BACKEND", info->backend},
        {"PATH", info->path},
        {"LANES", info->lane_width},
        {"INSTRUCTION_SET", terms->instruction_set},
        {"PINS_WIDTH", terms->width_rule == AWI_WIDTH_IS_PINNED},
        {"HAS_KHR_SHUFFLE", terms->has_khr_shuffle},
        {"HAS_KHR_BALLOT", terms->has_khr_ballot},
        {"HAS_F64", info->has_f64 != 0},
        {"HAS_ATOMICS64", info->has_atomics64 != 0},
        {"COMPILES_AT_LAUNCH", facts->compiles_at_launch},
        {"LANES_ARE_ONE_THREAD", awi_starts_with(info->name, "llvmpipe")},
        {"IS_CPU", info->device_class == AW_DEVICE_CPU},
    };
    for (size_t i = 0; i < AWI_COUNT_OF(macros); i++)
        awi_print(source, "#define AW_%s %u\n", macros[i].name, macros[i].value);
}
