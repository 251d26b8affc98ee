#include "device/queries.h"

#include "device/answers.h"
#include "support/error.h"

#include <CL/cl_ext.h>

#define FIELD(field) offsetof(awi_answers, field), sizeof(((awi_answers *)0)->field)

const awi_query awi_queries[] = {
    {CL_DEVICE_EXTENSIONS, FIELD(extensions), NULL},
    {CL_DEVICE_NAME, FIELD(name), NULL},
    {CL_DEVICE_VENDOR, FIELD(vendor), NULL},
    {CL_DRIVER_VERSION, FIELD(driver), NULL},
    {CL_DEVICE_VERSION, FIELD(version), NULL},
    {CL_DEVICE_PROFILE, FIELD(profile), NULL},
    {CL_DEVICE_TYPE, FIELD(type), NULL},
    {CL_DEVICE_VENDOR_ID, FIELD(vendor_id), NULL},
    {CL_DEVICE_MAX_COMPUTE_UNITS, FIELD(compute_units), NULL},
    {CL_DEVICE_AVAILABLE, FIELD(available), NULL},
    {CL_DEVICE_COMPILER_AVAILABLE, FIELD(has_compiler), NULL},
    {CL_DEVICE_ENDIAN_LITTLE, FIELD(is_little_endian), NULL},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, FIELD(unified_memory), NULL},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, FIELD(max_group_size), NULL},
    {CL_DEVICE_MAX_PARAMETER_SIZE, FIELD(max_parameter_bytes), NULL},
    {CL_DEVICE_LOCAL_MEM_SIZE, FIELD(local_bytes), NULL},
    {CL_DEVICE_GLOBAL_MEM_SIZE, FIELD(global_bytes), NULL},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, FIELD(max_buffer_bytes), NULL},
    {CL_DEVICE_SINGLE_FP_CONFIG, FIELD(f32_config), NULL},
    {CL_DEVICE_WARP_SIZE_NV, FIELD(nvidia_warp_size), "cl_nv_device_attribute_query"},
    {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, FIELD(nvidia_major), "cl_nv_device_attribute_query"},
    {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, FIELD(nvidia_minor), "cl_nv_device_attribute_query"},
    {CL_DEVICE_WAVEFRONT_WIDTH_AMD, FIELD(amd_wavefront_width), "cl_amd_device_attribute_query"},
    {CL_DEVICE_SUB_GROUP_SIZES_INTEL, FIELD(intel_sub_group_sizes),
     "cl_intel_required_subgroup_size"},
};
const size_t awi_query_count = AWI_COUNT_OF(awi_queries);
