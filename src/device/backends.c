#include "device/backends.h"

#include "device/architectures.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 32,
    MAXWELL = 50,
    VOLTA = 70, /* It brought PTX's memory model, and progress for a thread that waits. */
    /* AMD's driver reports 256, but launches a kernel at the size that it requires, up to this. */
    AMD_MAX_GROUP_SIZE = 1024,
    /* The generations of AMD's gfx numbers. Lane permutes and DPP came with the first. */
    GCN3 = 8,
    VEGA = 9,
    RDNA1 = 10,
    RDNA4 = 12
};

static uint32_t nvidia_target(const awi_answers *answers)
{
    return answers->nvidia_major * 10 + answers->nvidia_minor;
}

void awi_name_architecture(const awi_answers *answers, char *name, size_t size)
{
    if (nvidia_target(answers))
        snprintf(name, size, "sm_%u", nvidia_target(answers));
    else
        snprintf(name, size, "%.*s", (int)awi_gfx_length(answers->name), answers->name);
}

static awi_terms plain_terms(const awi_answers *answers)
{
    awi_terms terms = {.widths = {DEFAULT_WIDTH}, .width_source = "default"};
    if (answers->nvidia_warp_size) {
        terms.widths[0] = answers->nvidia_warp_size;
        terms.width_source = "CL_DEVICE_WARP_SIZE_NV";
    } else if (answers->amd_wavefront_width) {
        terms.widths[0] = answers->amd_wavefront_width;
        terms.width_source = "CL_DEVICE_WAVEFRONT_WIDTH_AMD";
    }
    return terms;
}

static awi_terms nvidia_terms(const awi_answers *answers)
{
    if (!strstr(answers->platform, "NVIDIA") || nvidia_target(answers) < MAXWELL)
        return (awi_terms){0};
    awi_terms terms = plain_terms(answers);
    terms.is_vendors_own = true;
    terms.widest_shuffle = terms.widths[0];
    terms.instruction_set = nvidia_target(answers);
    terms.groups_may_wait = terms.has_acquire_release = terms.instruction_set >= VOLTA;
    return terms;
}

/* Only AMD's "Lightning" compiler has the builtins. Its older one and Mesa drive the same cards. */
static awi_terms amd_terms(const awi_answers *answers)
{
    const uint32_t generation = awi_gfx_generation(answers->name);
    if (!awi_starts_with(answers->platform, "AMD ") || !strstr(answers->driver, ",LC") ||
        generation < GCN3)
        return (awi_terms){0};
    awi_terms terms = plain_terms(answers);
    /* RDNA has both widths, and has been seen to report the one that it was not running. */
    if (generation >= RDNA1)
        terms.widths[1] = terms.widths[0] == 32 ? 64 : 32;
    terms.is_vendors_own = true;
    terms.widest_shuffle = generation >= RDNA1 ? 32 : 64;
    terms.max_group_size = AMD_MAX_GROUP_SIZE;
    terms.instruction_set = generation;
    terms.groups_may_wait = generation >= VEGA && generation <= RDNA4;
    terms.has_acquire_release = true;
    return terms;
}

static bool can_pin(const awi_answers *answers, uint32_t width)
{
    for (size_t i = 0; i < AWI_COUNT_OF(answers->intel_sub_group_sizes); i++)
        if (answers->intel_sub_group_sizes[i] == width)
            return true;
    return false;
}

static awi_terms khronos_terms(const awi_answers *answers)
{
    /* The lanes of an Intel thread share 4 KiB of registers, which is too little for 32. */
    static const uint32_t intel_order[AWI_MAX_WIDTHS] = {16, 32, 8, 64, 4};
    static const uint32_t usual_order[AWI_MAX_WIDTHS] = {32, 64, 16, 8, 4};
    const uint32_t *order = answers->vendor_id == AWI_VENDOR_INTEL ? intel_order : usual_order;
    const bool pins = answers->intel_sub_group_sizes[0];

    awi_terms terms = plain_terms(answers);
    terms.has_khr_shuffle = awi_has_extension(answers, "cl_khr_subgroup_shuffle");
    terms.has_khr_ballot = awi_has_extension(answers, "cl_khr_subgroup_ballot");
    if (!terms.has_khr_shuffle && !awi_has_extension(answers, "cl_intel_subgroups"))
        return (awi_terms){0};
    /* Asking for a kernel's width takes OpenCL 2.1. */
    if (!pins && strcmp(answers->version, "OpenCL 2.1") < 0)
        return (awi_terms){0};
    terms.widths[0] = 0;
    for (uint32_t *next = terms.widths; *order; order++)
        if (!pins || can_pin(answers, *order))
            *next++ = *order;
    terms.width_source = pins ? "CL_DEVICE_SUB_GROUP_SIZES_INTEL" : "default";
    terms.width_rule = pins ? AWI_WIDTH_IS_PINNED : AWI_WIDTH_VARIES;
    /* A kernel that the driver gives another width is rebuilt with plain lanes. */
    terms.widest_shuffle = pins ? 64 : 0;
    return terms;
}

awi_terms awi_terms_of(const awi_answers *answers, aw_backend backend)
{
    switch (backend) {
    case AW_BACKEND_NVIDIA:
        return nvidia_terms(answers);
    case AW_BACKEND_AMD:
        return amd_terms(answers);
    case AW_BACKEND_KHRONOS:
        return khronos_terms(answers);
    default:
        return plain_terms(answers);
    }
}

const char *awi_build_options(const awi_answers *answers, aw_backend backend)
{
    if (backend == AW_BACKEND_AMD)
        return "-cl-std=CL2.0 -cl-uniform-work-group-size";
    /* Without the macro, PoCL 7 declares no image functions in OpenCL C 1.2. */
    if (backend == AW_BACKEND_PLAIN && strstr(answers->platform_version, "PoCL 7"))
        return "-cl-std=CL1.2 -D__opencl_c_images";
    /* Intel's sub-groups need only OpenCL C 1.2, and from OpenCL 3.0 on, 2.0 is optional. */
    if (backend != AW_BACKEND_KHRONOS || awi_starts_with(answers->version, "OpenCL 1."))
        return "-cl-std=CL1.2";
    return awi_starts_with(answers->version, "OpenCL 2.") ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
}
