#include "device/answers.h"

#include "device/queries.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/process.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

bool awi_has_extension(const awi_answers *answers, const char *name)
{
    const char *const all = answers->extensions;
    const size_t length = strlen(name);
    for (const char *at = strstr(all, name); at; at = strstr(at + length, name))
        if ((at == all || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static aw_status ask_platform(awi_answers *answers)
{
    cl_platform_id platform = NULL;
    cl_int code =
        clGetDeviceInfo(answers->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    if (code == CL_SUCCESS)
        code = clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof answers->platform,
                                 answers->platform, NULL);
    if (code == CL_SUCCESS)
        code = clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof answers->platform_version,
                                 answers->platform_version, NULL);
    return awi_cl_status(code, "clGetPlatformInfo");
}

aw_status awi_ask_device(cl_device_id id, awi_answers *answers)
{
    *answers = (awi_answers){.id = id};
    for (size_t i = 0; i < awi_query_count; i++) {
        const awi_query *const asked = &awi_queries[i];
        if (asked->extension && !awi_has_extension(answers, asked->extension))
            continue;
        const cl_int code =
            clGetDeviceInfo(id, asked->name, asked->size, (char *)answers + asked->offset, NULL);
        /* Drivers list a vendor's extension for CPUs too, and then refuse its queries. */
        if (code != CL_SUCCESS && !(asked->extension && code == CL_INVALID_VALUE))
            return awi_cl_status(code, "clGetDeviceInfo");
    }
    return ask_platform(answers);
}

/* A platform that is empty or broken must not hide the others; only a lack of memory stops us. */
static aw_status unless_skippable(aw_status status)
{
    return status == AW_ERROR_NO_MEMORY ? status : AW_OK;
}

static aw_status add_device(cl_device_id id, awi_answers **list, uint32_t *count)
{
    for (uint32_t i = 0; i < *count; i++)
        if ((*list)[i].id == id)
            return AW_OK;
    awi_answers *const grown = realloc(*list, (*count + 1) * sizeof **list);
    if (!grown)
        return awi_out_of_memory();
    *list = grown;
    awi_answers *const added = &grown[*count];
    const aw_status status = awi_ask_device(id, added);
    if (status == AW_OK && added->available && added->has_compiler)
        ++*count;
    return unless_skippable(status);
}

static aw_status add_platform(cl_platform_id platform, awi_answers **list, uint32_t *count)
{
    cl_device_id ids[AWI_MAX_DEVICES];
    cl_uint found = 0;
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, AWI_MAX_DEVICES, ids, &found);
    if (code != CL_SUCCESS)
        return code == CL_DEVICE_NOT_FOUND
                   ? AW_OK
                   : unless_skippable(awi_cl_status(code, "clGetDeviceIDs"));
    aw_status status = AW_OK;
    for (size_t i = 0; i < awi_min(found, AWI_MAX_DEVICES) && status == AW_OK; i++)
        status = add_device(ids[i], list, count);
    return status;
}

aw_status awi_ask_all_devices(awi_answers **list, uint32_t *count)
{
    *list = NULL;
    *count = 0;
    aw_status status = awi_check_process();
    if (status != AW_OK)
        return status;
    cl_platform_id platforms[AWI_MAX_DEVICES];
    cl_uint found = 0;
    const cl_int code = clGetPlatformIDs(AWI_MAX_DEVICES, platforms, &found);
    if (code == CL_PLATFORM_NOT_FOUND_KHR)
        return AW_OK;
    status = awi_cl_status(code, "clGetPlatformIDs");
    for (size_t i = 0; i < awi_min(found, AWI_MAX_DEVICES) && status == AW_OK; i++)
        status = add_platform(platforms[i], list, count);
    return status;
}
