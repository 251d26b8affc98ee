/* What a driver says of a device, before any of it is interpreted. */
#ifndef AWI_DEVICE_ANSWERS_H
#define AWI_DEVICE_ANSWERS_H

#include <anywarp/base.h>

enum { AWI_MAX_DEVICES = 64 };
enum { AWI_VENDOR_AMD = 0x1002, AWI_VENDOR_INTEL = 0x8086, AWI_VENDOR_NVIDIA = 0x10de };

/* Queries that the driver does not offer leave zeros. */
typedef struct awi_answers {
    cl_device_id id;
    char name[256], vendor[256], driver[256], version[256], profile[32];
    char platform[256], platform_version[256];
    char extensions[8192];
    cl_device_type type;
    cl_uint vendor_id, compute_units;
    cl_bool available, has_compiler, is_little_endian, unified_memory;
    size_t max_group_size, max_parameter_bytes;
    cl_ulong local_bytes, global_bytes, max_buffer_bytes;
    cl_device_fp_config f32_config;

    cl_uint nvidia_warp_size, nvidia_major, nvidia_minor;
    cl_uint amd_wavefront_width;
    size_t intel_sub_group_sizes[8];
} awi_answers;

aw_status awi_ask_device(cl_device_id id, awi_answers *answers);

/* Asks every usable device of every platform, each once. Free `*list`. */
aw_status awi_ask_all_devices(awi_answers **list, uint32_t *count);

bool awi_has_extension(const awi_answers *answers, const char *name);

#endif
