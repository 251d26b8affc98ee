/* The spelling of enumerators in tools and environment variables. */
#include "support/error.h"

#include <anywarp/device.h>

static const char *name_in(const char *const *names, size_t count, size_t index)
{
    return index < count ? names[index] : "unknown";
}

const char *aw_backend_name(aw_backend backend)
{
    static const char *const names[] = {"auto", "plain", "nvidia", "amd", "khronos"};
    return name_in(names, AWI_COUNT_OF(names), backend);
}

const char *aw_path_name(aw_path path)
{
    static const char *const names[] = {"auto", "single-pass", "multi-pass", "serial"};
    return name_in(names, AWI_COUNT_OF(names), path);
}

const char *aw_device_class_name(aw_device_class device_class)
{
    static const char *const names[] = {"CPU", "accelerator", "integrated GPU", "discrete GPU"};
    return name_in(names, AWI_COUNT_OF(names), device_class);
}
