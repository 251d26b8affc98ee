/* The public face of the device layer: this machine's devices. */
#include "device/choose.h"
#include "device/facts.h"
#include "device/vet.h"
#include "support/os.h"

#include <stdlib.h>
#include <string.h>

static bool lists_gpu(const awi_answers *devices, uint32_t count, cl_uint vendor_id)
{
    for (uint32_t i = 0; i < count; i++)
        if (devices[i].vendor_id == vendor_id && awi_class_of(&devices[i]) != AW_DEVICE_CPU)
            return true;
    return false;
}

static const char *advice_for(const awi_answers *devices, uint32_t count)
{
    /* Each vendor's kernel driver makes a device file when it has a GPU. */
    if (awi_file_exists("/dev/nvidiactl") && !lists_gpu(devices, count, AWI_VENDOR_NVIDIA))
        return "NVIDIA's driver is installed, but OpenCL lists no NVIDIA GPU. Its ICD file is "
               "probably missing: as root, run `mkdir -p /etc/OpenCL/vendors && echo "
               "libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd`, or put that file in a "
               "folder of your own, and set OCL_ICD_VENDORS to its path with a slash at the end";
    if (awi_file_exists("/dev/kfd") && !lists_gpu(devices, count, AWI_VENDOR_AMD))
        return "AMD's driver is installed, but OpenCL lists no AMD GPU. Install ROCm's OpenCL "
               "runtime, check that /etc/OpenCL/vendors has its ICD file, and join the `render` "
               "group";
    return NULL;
}

aw_status awi_find_device(const char *selector, awi_answers *answers, awi_choice *choice)
{
    char blank[1];
    const bool from_environment = !selector || awi_normalise(blank, sizeof blank, selector);
    if (from_environment)
        selector = getenv("ANYWARP_DEVICE");

    awi_answers *devices;
    uint32_t count;
    aw_status status = awi_ask_all_devices(&devices, &count);
    if (status == AW_OK)
        status = awi_choose(devices, count, selector ? selector : "", choice);
    if (status == AW_OK)
        status = awi_vet_device(&devices[choice->index]);
    if (status == AW_OK)
        *answers = devices[choice->index];
    else if (from_environment && selector && count)
        awi_blame(status, "ANYWARP_DEVICE");
    const char *const advice = status == AW_ERROR_NO_DEVICE ? advice_for(devices, count) : NULL;
    if (advice)
        awi_fail(status, "%s. %s", aw_last_error(), advice);
    free(devices);
    return status;
}

aw_status aw_device_choose(const char *selector, uint32_t *index, const char **reason)
{
    if (!index)
        return awi_fail(AW_ERROR_ARGUMENT, "aw_device_choose: index: is NULL");
    awi_answers answers;
    awi_choice choice = {0};
    const aw_status status = awi_find_device(selector, &answers, &choice);
    *index = choice.index;
    if (reason)
        *reason = choice.reason;
    return awi_blame(status, __func__);
}

aw_status aw_device_count(uint32_t *count)
{
    if (!count)
        return awi_fail(AW_ERROR_ARGUMENT, "aw_device_count: count: is NULL");
    awi_answers *devices;
    const aw_status status = awi_ask_all_devices(&devices, count);
    free(devices);
    return awi_blame(status, __func__);
}

aw_status aw_device_query(uint32_t index, aw_device_info *info)
{
    awi_answers *devices;
    uint32_t count;
    awi_facts facts;
    aw_status status = awi_ask_all_devices(&devices, &count);
    if (status == AW_OK && index >= count)
        status = awi_fail(AW_ERROR_NO_DEVICE, "index: %u, but there are %u devices", index, count);
    else if (status == AW_OK)
        status = awi_derive_facts(&devices[index], (awi_overrides){0}, &facts);
    if (status == AW_OK)
        status = awi_write_result(info, &facts.info, sizeof facts.info);
    free(devices);
    return awi_blame(status, __func__);
}

const char *aw_device_advice(void)
{
    awi_answers *devices;
    uint32_t count;
    const char *const advice =
        awi_ask_all_devices(&devices, &count) == AW_OK ? advice_for(devices, count) : NULL;
    free(devices);
    return advice;
}
