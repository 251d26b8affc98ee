/** @file
 * Finding devices, and what anywarp knows of them.
 */
#ifndef ANYWARP_DEVICE_H
#define ANYWARP_DEVICE_H

#include <anywarp/base.h>

AW_BEGIN_DECLS

/** How the lanes of a warp exchange values. */
typedef enum aw_backend {
    AW_BACKEND_AUTO,
    AW_BACKEND_PLAIN,  /**< OpenCL C 1.2: local memory and barriers. Runs anywhere. */
    AW_BACKEND_NVIDIA, /**< Inline PTX. */
    AW_BACKEND_AMD,    /**< AMDGCN builtins. */
    AW_BACKEND_KHRONOS /**< Khronos sub-groups. */
} aw_backend;

/** How work-groups pass results along. All paths give the same results, float rounding aside. */
typedef enum aw_path {
    AW_PATH_AUTO,
    AW_PATH_SINGLE_PASS, /**< Work-groups look back at earlier ones, and may wait for them. */
    AW_PATH_MULTI_PASS,  /**< No work-group ever waits for another. */
    AW_PATH_SERIAL       /**< Long serial runs a work-item, for CPUs. */
} aw_path;

/** In rising order of preference. */
typedef enum aw_device_class {
    AW_DEVICE_CPU,
    AW_DEVICE_ACCELERATOR,
    AW_DEVICE_INTEGRATED_GPU,
    AW_DEVICE_DISCRETE_GPU
} aw_device_class;

/** Lower-case names, as the tools and environment variables spell them. */
AW_API const char *aw_backend_name(aw_backend backend);
AW_API const char *aw_path_name(aw_path path);
AW_API const char *aw_device_class_name(aw_device_class device_class);

/** A device's properties. Set `size` before passing one in. */
typedef struct aw_device_info {
    uint64_t size;
    cl_device_id id;
    char name[256];
    char vendor[256];
    char platform[256];
    char driver[256];
    char architecture[32];  /**< Such as "sm_90" or "gfx90a"; empty if unknown. */
    char width_source[128]; /**< Where `lane_width` came from, in words. */
    aw_device_class device_class;
    aw_backend backend;
    aw_path path;
    uint32_t lane_width;
    uint32_t compute_units;
    uint32_t max_group_size;
    uint64_t local_bytes; /**< Local memory that one work-group can use. */
    uint64_t global_bytes;
    uint64_t max_buffer_bytes;
    aw_flag has_f64;
    aw_flag has_atomics64;
    aw_flag keeps_denormals;
} aw_device_info;

/** The number of usable devices. One that the loader lists twice counts once. */
AW_API aw_status aw_device_count(uint32_t *count);

/** Describes device `index` from its driver's answers, without running anything on it. */
AW_API aw_status aw_device_query(uint32_t index, aw_device_info *info);

/** Finds the device that aw_open() would use for `selector`.
 *
 * A selector is an index; "gpu" or "cpu"; "nvidia" or "amd", for those vendors' GPUs; or part of
 * a device, vendor or platform name. Case and surrounding spaces are ignored. NULL or blank means
 * `ANYWARP_DEVICE`, or failing that any device. Of several matches the best wins: a discrete GPU
 * before an integrated one before a CPU, then NVIDIA or AMD, under their own drivers first, then
 * the most memory. A device whose driver is found to miscompile is passed over, or if it is the
 * only match, refused with AW_ERROR_UNSUPPORTED.
 *
 * @param reason Unless NULL, gets a constant phrase that says why this device was chosen.
 */
AW_API aw_status aw_device_choose(const char *selector, uint32_t *index, const char **reason);

/** Advice if a GPU driver is installed that OpenCL does not list, or else NULL. */
AW_API const char *aw_device_advice(void);

AW_END_DECLS

#endif
