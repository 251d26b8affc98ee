#include "reply.h"

#include "device/queries.h"

#include <string.h>

cl_int reply(reply_slot slot, const void *answer, size_t size)
{
    if (slot.value && slot.room < size)
        return CL_INVALID_VALUE;
    if (slot.value)
        memcpy(slot.value, answer, size);
    if (slot.size)
        *slot.size = size;
    return CL_SUCCESS;
}

cl_int reply_of_device(reply_slot slot, const awi_answers *answers, cl_device_info name)
{
    for (size_t i = 0; i < awi_query_count; i++)
        if (awi_queries[i].name == name)
            return reply(slot, (const char *)answers + awi_queries[i].offset, awi_queries[i].size);
    return CL_INVALID_VALUE;
}

cl_int reply_of_platform(reply_slot slot, const awi_answers *answers, cl_platform_info name)
{
    const char *const text = name == CL_PLATFORM_NAME      ? answers->platform
                             : name == CL_PLATFORM_VERSION ? answers->platform_version
                                                           : NULL;
    return text ? reply(slot, text, strlen(text) + 1) : CL_INVALID_VALUE;
}
