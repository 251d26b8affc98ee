#include "device/vet.h"

#include "support/error.h"

#include <string.h>

const char *awi_defect_of(const awi_answers *answers)
{
    /* Only the embedded profile may lack them. */
    if (strcmp(answers->profile, "EMBEDDED_PROFILE") == 0 &&
        !awi_has_extension(answers, "cles_khr_int64"))
        return "has no 64-bit integers, which every kernel uses for lengths and indices";
    if (!answers->is_little_endian)
        return "is big-endian, and the kernels read items in little-endian order";
    return NULL;
}

aw_status awi_vet_device(const awi_answers *answers)
{
    const char *const defect = awi_defect_of(answers);
    return defect ? awi_fail(AW_ERROR_UNSUPPORTED, "%s %s", answers->name, defect) : AW_OK;
}
