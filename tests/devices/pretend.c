#include "pretend.h"

#include "reply.h"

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

/* OpenCL fixes these signatures. */
/* NOLINTBEGIN(readability-non-const-parameter) */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const reply_slot slot = {param_value_size, param_value, param_value_size_ret};
    if (pretended && reply_of_device(slot, pretended, param_name) == CL_SUCCESS)
        return CL_SUCCESS;
    return LOADERS(clGetDeviceInfo)(device, param_name, slot.room, slot.value, slot.size);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    const reply_slot slot = {param_value_size, param_value, param_value_size_ret};
    if (pretended && reply_of_platform(slot, pretended, param_name) == CL_SUCCESS)
        return CL_SUCCESS;
    return LOADERS(clGetPlatformInfo)(platform, param_name, slot.room, slot.value, slot.size);
}
/* NOLINTEND(readability-non-const-parameter) */
