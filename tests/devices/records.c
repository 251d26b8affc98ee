/* Each record says how much of it is real. Lists of extensions keep only those that matter here. */
#include "records.h"

#include "support/error.h"

#include <string.h>

#define KIB(count) ((cl_ulong)(count) << 10)
#define GIB(count) ((cl_ulong)(count) << 30)
#define USABLE .available = CL_TRUE, .has_compiler = CL_TRUE, .is_little_endian = CL_TRUE
#define WIDE_TYPES "cl_khr_fp64 cl_khr_int64_base_atomics "
#define KHRONOS_LANES "cl_khr_subgroup_ballot cl_khr_subgroup_shuffle "
#define INTEL_LANES "cl_intel_subgroups cl_intel_required_subgroup_size "

#define NVIDIA(name_, major, minor, units, gibibytes)                                          \
    {                                                                                          \
        USABLE, .name = {name_}, .vendor = "NVIDIA Corporation", .driver = "580.0",            \
                .version = "OpenCL 3.0 CUDA", .platform = "NVIDIA CUDA",                       \
                .platform_version = "OpenCL 3.0 CUDA 13.0",                                    \
                .extensions = WIDE_TYPES "cl_nv_device_attribute_query",                       \
                .type = CL_DEVICE_TYPE_GPU, .vendor_id = AWI_VENDOR_NVIDIA,                    \
                .compute_units = (units), .max_group_size = 1024, .max_parameter_bytes = 4352, \
                .local_bytes = KIB(48), .global_bytes = GIB(gibibytes),                        \
                .max_buffer_bytes = GIB(gibibytes) / 4, .f32_config = CL_FP_DENORM,            \
                .nvidia_warp_size = 32, .nvidia_major = (major), .nvidia_minor = (minor)       \
    }

#define AMD_WITH(local_kib, name_, driver_, units, width, global, largest)                         \
    {                                                                                              \
        USABLE, .name = {name_}, .vendor = "Advanced Micro Devices, Inc.", .driver = {driver_},    \
                .version = "OpenCL 2.0 ", .platform = "AMD Accelerated Parallel Processing",       \
                .platform_version = "OpenCL 2.1 AMD-APP",                                          \
                .extensions = WIDE_TYPES "cl_amd_device_attribute_query cl_khr_subgroups",         \
                .type = CL_DEVICE_TYPE_GPU, .vendor_id = AWI_VENDOR_AMD, .compute_units = (units), \
                .max_group_size = 256, .max_parameter_bytes = 1024, .local_bytes = KIB(local_kib), \
                .global_bytes = (global), .max_buffer_bytes = (largest),                           \
                .f32_config = CL_FP_DENORM, .amd_wavefront_width = (width)                         \
    }
#define AMD(...) AMD_WITH(64, __VA_ARGS__)
#define ROCM "3649.0 (HSA1.1,LC)"

#define RUSTICL(name_, extensions_)                                                             \
    {                                                                                           \
        USABLE, .name = {name_}, .vendor = "AMD", .driver = "26.1.6", .version = "OpenCL 3.0 ", \
                .platform = "rusticl", .platform_version = "OpenCL 3.0 ",                       \
                .extensions = {extensions_}, .type = CL_DEVICE_TYPE_GPU,                        \
                .vendor_id = AWI_VENDOR_AMD, .compute_units = 96, .max_group_size = 1024,       \
                .max_parameter_bytes = 4096, .local_bytes = KIB(64), .global_bytes = GIB(32),   \
                .max_buffer_bytes = GIB(2)                                                      \
    }

#define INTEL_GPU(name_, is_integrated, units, gibibytes, version_, lanes)                         \
    {                                                                                              \
        USABLE,                                                                                    \
            .name = {name_}, .vendor = "Intel(R) Corporation", .driver = "24.35.30872",            \
            .version = {version_}, .platform = "Intel(R) OpenCL Graphics",                         \
            .platform_version = "OpenCL 3.0 ", .extensions = "cl_khr_int64_base_atomics " lanes,   \
            .type = CL_DEVICE_TYPE_GPU, .vendor_id = AWI_VENDOR_INTEL, .compute_units = (units),   \
            .unified_memory = (is_integrated), .max_group_size = 512, .max_parameter_bytes = 2048, \
            .local_bytes = KIB(64), .global_bytes = GIB(gibibytes), .max_buffer_bytes = GIB(4),    \
            .f32_config = CL_FP_DENORM, .intel_sub_group_sizes = {                                 \
                8,                                                                                 \
                16,                                                                                \
                32                                                                                 \
            }                                                                                      \
    }

static const device_record records[] = {
    /* The width, local memory and lack of sub-groups are an H100's answers; the rest is made up. */
    {"sm_90", 32, NVIDIA("NVIDIA H100 80GB HBM3", 9, 0, 132, 79)},
    /* Made up. */
    {"sm_120", 32, NVIDIA("NVIDIA GeForce RTX 5090", 12, 0, 170, 31)},
    {"sm_100", 32, NVIDIA("NVIDIA B200", 10, 0, 148, 178)},
    {"sm_75", 32, NVIDIA("Tesla T4", 7, 5, 40, 15)},
    {"sm_61", 32, NVIDIA("NVIDIA GeForce GTX 1080", 6, 1, 20, 8)},
    {"sm_52", 32, NVIDIA("NVIDIA GeForce GTX 980", 5, 2, 16, 4)},
    {"sm_35", 32, NVIDIA("Tesla K40c", 3, 5, 15, 11)},

    /* The name, driver, units, width and memory are from published clinfo listings. */
    {"gfx900", 64, AMD("gfx900", "2574.0 (HSA1.1,LC)", 64, 64, 8573157376, 7287183769)},
    {"gfx906-hsail", 64, AMD("gfx906", "2841.4 (PAL,HSAIL)", 60, 64, 16978542592, 4244635648)},
    {"gfx1012", 32, AMD("gfx1012", "3212.0 (HSA1.1,LC)", 11, 32, 8573157376, 7287183768)},
    {"gfx1100", 32, AMD("gfx1100", ROCM, 48, 32, 25753026560, 21890072576)},
    /* Made up. Those switched to wave64 still say 32, as ROCm's source suggests they do. */
    {"gfx906", 64, AMD("gfx906+sram-ecc", ROCM, 60, 64, GIB(16), GIB(13))},
    {"gfx908", 64, AMD("gfx908:sramecc+:xnack-", ROCM, 120, 64, GIB(32), GIB(27))},
    {"gfx90a", 64, AMD("gfx90a:sramecc+:xnack-", ROCM, 104, 64, GIB(64), GIB(54))},
    {"gfx942", 64, AMD("gfx942:sramecc+:xnack-", ROCM, 304, 64, GIB(192), GIB(163))},
    {"gfx950", 64, AMD_WITH(160, "gfx950:sramecc+:xnack-", ROCM, 256, 64, GIB(288), GIB(244))},
    {"gfx1030", 32, AMD("gfx1030", ROCM, 36, 32, GIB(16), GIB(13))},
    {"gfx1151", 32, AMD("gfx1151", ROCM, 20, 32, GIB(64), GIB(54))},
    {"gfx1201", 32, AMD("gfx1201", ROCM, 32, 32, GIB(16), GIB(13))},
    {"gfx1030-wave64", 64, AMD("gfx1030", ROCM, 36, 32, GIB(16), GIB(13))},
    {"gfx1100-wave64", 64, AMD("gfx1100", ROCM, 48, 32, GIB(24), GIB(20))},
    {"gfx1201-wave64", 64, AMD("gfx1201", ROCM, 32, 32, GIB(16), GIB(13))},

    /* Made up, with the extensions that Mesa's source lists. */
    {"rusticl", 64,
     RUSTICL("AMD Radeon RX 7900 XTX (radeonsi, navi31)", "cl_khr_subgroup_shuffle")},
    {"rusticl-old", 64, RUSTICL("AMD Radeon RX 7900 XTX (gfx1100, LLVM 15.0.6)", "")},
    /* Made up. */
    {"intel-arc", 0,
     INTEL_GPU("Intel(R) Arc(TM) A770 Graphics", CL_FALSE, 512, 15, "OpenCL 3.0 NEO ",
               KHRONOS_LANES INTEL_LANES)},
    {"intel-iris", 0,
     INTEL_GPU("Intel(R) Iris(R) Xe Graphics", CL_TRUE, 96, 28, "OpenCL 3.0 NEO ",
               KHRONOS_LANES INTEL_LANES)},
    {"intel-gen9", 0,
     INTEL_GPU("Intel(R) Gen9 HD Graphics NEO", CL_TRUE, 24, 12, "OpenCL 2.1 NEO ", INTEL_LANES)},

    /* Recorded. */
    {"pocl",
     0,
     {USABLE, .name = "pthread-haswell-AMD EPYC", .vendor = "AuthenticAMD", .driver = "3.1+debian",
      .version = "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell",
      .platform = "Portable Computing Language", .platform_version = "OpenCL 3.0 PoCL 3.1+debian",
      .extensions = WIDE_TYPES, .type = CL_DEVICE_TYPE_CPU, .vendor_id = AWI_VENDOR_INTEL,
      .compute_units = 2, .unified_memory = CL_TRUE, .max_group_size = 4096,
      .max_parameter_bytes = 1024, .local_bytes = KIB(512), .global_bytes = 23126052864,
      .max_buffer_bytes = GIB(8), .f32_config = CL_FP_DENORM}},
    {"oclgrind",
     0,
     {USABLE, .name = "Oclgrind Simulator", .vendor = "Oclgrind", .driver = "Oclgrind 21.10",
      .version = "OpenCL 1.2 (Oclgrind 21.10)", .platform = "Oclgrind",
      .platform_version = "OpenCL 1.2 (Oclgrind 21.10)", .extensions = WIDE_TYPES,
      .type = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
              CL_DEVICE_TYPE_ACCELERATOR,
      .vendor_id = 0x42, .compute_units = 1, .max_group_size = 1024, .max_parameter_bytes = 1024,
      .local_bytes = KIB(32), .global_bytes = 134217728, .max_buffer_bytes = 134217728,
      .f32_config = CL_FP_DENORM}},
    {"intel-cpu",
     0,
     {USABLE, .name = "AMD EPYC", .vendor = "Intel(R) Corporation",
      .driver = "2026.22.10.0.01_160000", .version = "OpenCL 3.1 (Build 0)",
      .platform = "Intel(R) OpenCL", .platform_version = "OpenCL 3.1 LINUX",
      .extensions = WIDE_TYPES KHRONOS_LANES INTEL_LANES, .type = CL_DEVICE_TYPE_CPU,
      .vendor_id = AWI_VENDOR_INTEL, .compute_units = 2, .unified_memory = CL_TRUE,
      .max_group_size = 8192, .max_parameter_bytes = 3840, .local_bytes = KIB(256),
      .global_bytes = 25273536512, .max_buffer_bytes = 12636768256, .f32_config = CL_FP_DENORM,
      .intel_sub_group_sizes = {4, 8, 16, 32, 64}}},
};

const device_record *record_at(size_t index)
{
    return index < AWI_COUNT_OF(records) ? &records[index] : NULL;
}

const device_record *find_record(const char *key)
{
    for (size_t i = 0; record_at(i); i++)
        if (strcmp(record_at(i)->key, key) == 0)
            return record_at(i);
    return NULL;
}
