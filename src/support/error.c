#include "support/error.h"

#include "support/numbers.h"

#include <stdio.h>
#include <string.h>

static _Thread_local char last_message[AWI_MESSAGE_SIZE];

const char *aw_last_error(void)
{
    return last_message;
}

const char *aw_version(void)
{
    return AW_VERSION_TEXT;
}

#define NAME_CASE(name) \
    case name:          \
        return #name

const char *aw_status_name(aw_status status)
{
    switch (status) {
        NAME_CASE(AW_OK);
        NAME_CASE(AW_ERROR_ARGUMENT);
        NAME_CASE(AW_ERROR_TYPE);
        NAME_CASE(AW_ERROR_SIZE);
        NAME_CASE(AW_ERROR_OVERLAP);
        NAME_CASE(AW_ERROR_LIMIT);
        NAME_CASE(AW_ERROR_BUILD);
        NAME_CASE(AW_ERROR_UNSUPPORTED);
        NAME_CASE(AW_ERROR_NO_DEVICE);
        NAME_CASE(AW_ERROR_NO_MEMORY);
        NAME_CASE(AW_ERROR_SETUP);
        NAME_CASE(AW_ERROR_DATA);
        NAME_CASE(AW_ERROR_TRUNCATED);
        NAME_CASE(AW_ERROR_LATE_MEMORY);
        NAME_CASE(AW_ERROR_DRIVER);
        NAME_CASE(AW_ERROR_TIMEOUT);
        NAME_CASE(AW_ERROR_DEVICE_LOST);
    }
    return "an unknown status";
}

aw_error_kind aw_error_kind_of(aw_status status)
{
    if (status >= AW_ERROR_DEVICE_LOST)
        return AW_LOST;
    if (status >= AW_ERROR_DATA)
        return AW_FAILED;
    return status == AW_OK ? AW_NO_ERROR : AW_REFUSED;
}

aw_status awi_vfail(aw_status status, const char *format, va_list arguments)
{
    char message[AWI_MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(last_message, message, strlen(message) + 1);
    return status;
}

aw_status awi_fail(aw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    awi_vfail(status, format, arguments);
    va_end(arguments);
    return status;
}

awi_saved_message awi_save_message(void)
{
    awi_saved_message saved;
    memcpy(saved.chars, last_message, strlen(last_message) + 1);
    return saved;
}

void awi_restore_message(const awi_saved_message *saved)
{
    memcpy(last_message, saved->chars, strlen(saved->chars) + 1);
}

aw_status awi_cl_status(cl_int code, const char *name)
{
    switch (code) {
    case CL_SUCCESS:
        return AW_OK;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
        return awi_fail(AW_ERROR_NO_MEMORY, "%s ran out of memory or resources (OpenCL error %d)",
                        name, code);
    default:
        return awi_fail(AW_ERROR_SETUP, "%s failed with OpenCL error %d", name, code);
    }
}

aw_status awi_out_of_memory(void)
{
    return awi_fail(AW_ERROR_NO_MEMORY, "out of host memory");
}

/* A struct's leading `size` field; 0 if that is implausible, as when the caller did not set it. */
static size_t stated_size(const void *given)
{
    enum { LARGEST_STRUCT = 1 << 17 };
    const uint64_t size = *(const uint64_t *)given;
    return size % sizeof size == 0 && size <= LARGEST_STRUCT ? size : 0;
}

aw_status awi_read_options(void *own, size_t size, const void *given)
{
    const size_t given_size = given ? stated_size(given) : 0, known = awi_min(given_size, size);
    memset((char *)own + known, 0, size - known);
    if (!given)
        return AW_OK;
    if (!given_size)
        return awi_fail(AW_ERROR_ARGUMENT, "options: `size` must be set to the struct's size");
    /* Even a call that is refused needs to know which outputs it leaves unwritten. */
    memcpy(own, given, known);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return awi_fail(AW_ERROR_UNSUPPORTED,
                            "options: a field is set that anywarp %s does not have", aw_version());
    return AW_OK;
}

aw_status awi_write_result(void *given, const void *own, size_t size)
{
    const size_t given_size = given ? stated_size(given) : 0;
    if (!given_size)
        return awi_fail(AW_ERROR_ARGUMENT, "the result's `size` must be set to the struct's size");
    memset(given, 0, given_size);
    memcpy(given, own, awi_min(given_size, size));
    *(uint64_t *)given = given_size;
    return AW_OK;
}
