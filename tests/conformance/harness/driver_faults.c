#include "driver_faults.h"

#include <stdlib.h>
#include <string.h>

const char *lane_fault_of(const aw_device_info *device)
{
    const bool is_pocl = strcmp(device->platform, "Portable Computing Language") == 0;
    if (is_pocl && device->device_class == AW_DEVICE_CPU && strtoul(device->driver, NULL, 10) > 3)
        return "emulated lanes, which PoCL 6 crashes on and PoCL 7 miscompiles. The library "
               "does not choose them on a CPU";
    return NULL;
}
