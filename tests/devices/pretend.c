#include "pretend.h"

#include "device/queries.h"

#include <dlfcn.h>
#include <string.h>

static const awi_answers *pretended;

void pretend_to_be(const awi_answers *answers)
{
    static awi_answers shrunk;
    shrunk = *answers;
    shrunk.compute_units = 1;
    pretended = &shrunk;
}

any_function loader_function(const char *name)
{
    const void *const address = dlsym(RTLD_NEXT, name);
    any_function function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

cl_int reply(const void *answer, size_t answer_size, size_t room, void *value, size_t *size)
{
    if (value && room < answer_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, answer_size);
    if (size)
        *size = answer_size;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    for (size_t i = 0; pretended && i < awi_query_count; i++)
        if (awi_queries[i].name == param_name)
            return reply((const char *)pretended + awi_queries[i].offset, awi_queries[i].size,
                         param_value_size, param_value, param_value_size_ret);
    return LOADERS(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                    param_value_size_ret);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    if (!pretended || (param_name != CL_PLATFORM_NAME && param_name != CL_PLATFORM_VERSION))
        return LOADERS(clGetPlatformInfo)(platform, param_name, param_value_size, param_value,
                                          param_value_size_ret);
    const char *const text =
        param_name == CL_PLATFORM_NAME ? pretended->platform : pretended->platform_version;
    return reply(text, strlen(text) + 1, param_value_size, param_value, param_value_size_ret);
}
