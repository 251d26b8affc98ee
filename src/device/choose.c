#include "device/choose.h"

#include "device/facts.h"
#include "device/vet.h"

#include <string.h>

static bool contains(const char *field, const char *word)
{
    char lower[sizeof((awi_answers *)0)->name];
    return awi_normalise(lower, sizeof lower, field) && strstr(lower, word);
}

static bool matches(const awi_answers *device, const char *word)
{
    const bool is_cpu = awi_class_of(device) == AW_DEVICE_CPU;
    if (strcmp(word, "cpu") == 0)
        return is_cpu;
    if (strcmp(word, "gpu") == 0)
        return awi_class_of(device) >= AW_DEVICE_INTEGRATED_GPU;
    /* "amd" means a GPU, though a CPU's name may have the word too. */
    if (strcmp(word, "amd") == 0)
        return !is_cpu && device->vendor_id == AWI_VENDOR_AMD;
    if (strcmp(word, "nvidia") == 0)
        return !is_cpu && device->vendor_id == AWI_VENDOR_NVIDIA;
    return contains(device->name, word) || contains(device->vendor, word) ||
           contains(device->platform, word) || contains(device->platform_version, word);
}

/* Of two drivers for one card, the vendor's own has the faster back end. */
static int score(const awi_answers *device)
{
    if (awi_defect_of(device))
        return -1;
    const bool is_tuned_vendor =
        awi_class_of(device) != AW_DEVICE_CPU &&
        (device->vendor_id == AWI_VENDOR_NVIDIA || device->vendor_id == AWI_VENDOR_AMD);
    const bool has_vendor_lanes = awi_terms_of(device, AW_BACKEND_NVIDIA).widths[0] ||
                                  awi_terms_of(device, AW_BACKEND_AMD).widths[0];
    return 3 * (int)awi_class_of(device) + is_tuned_vendor + has_vendor_lanes;
}

static bool is_better(const awi_answers *a, const awi_answers *b)
{
    if (score(a) != score(b))
        return score(a) > score(b);
    /* CPU runtimes report different shares of the same memory. */
    return awi_class_of(a) != AW_DEVICE_CPU && a->global_bytes > b->global_bytes;
}

static aw_status no_match(const awi_answers *devices, uint32_t count, const char *word)
{
    awi_text list = {0};
    for (uint32_t i = 0; i < count; i++)
        awi_print(&list, "%s\"%s\" (index %u)", i ? ", " : "", devices[i].name, i);
    awi_fail(AW_ERROR_NO_DEVICE, "no device matches \"%s\"; the %s %s", word,
             count == 1 ? "only device is" : "devices are", awi_chars(&list));
    awi_text_free(&list);
    return AW_ERROR_NO_DEVICE;
}

aw_status awi_choose(const awi_answers *devices, uint32_t count, const char *selector,
                     awi_choice *choice)
{
    char word[256];
    if (!awi_normalise(word, sizeof word, selector))
        return awi_fail(AW_ERROR_LIMIT, "the device selector is longer than %zu characters",
                        sizeof word - 1);
    if (!count)
        return awi_fail(AW_ERROR_NO_DEVICE,
                        "there is no OpenCL device; install your GPU vendor's OpenCL driver, or "
                        "PoCL (pocl-opencl-icd) to run on the CPU");

    /* A number too large to be an index is a model number, such as 4090. */
    if (awi_parse_u32(word, &choice->index) && choice->index < AWI_MAX_DEVICES) {
        choice->reason = "asked for by index";
        return choice->index < count ? AW_OK : no_match(devices, count, word);
    }

    uint32_t matched = 0;
    for (uint32_t i = 0; i < count; i++)
        if (matches(&devices[i], word) &&
            (!matched++ || is_better(&devices[i], &devices[choice->index])))
            choice->index = i;
    if (!matched)
        return no_match(devices, count, word);
    if (*word)
        choice->reason =
            matched == 1 ? "the only match for the selector" : "the best match for the selector";
    else
        choice->reason = count == 1 ? "the only device"
                                    : "the best device: discrete GPUs come before integrated "
                                      "ones, and those before CPUs";
    return AW_OK;
}
