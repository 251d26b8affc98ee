/* Refusing devices that cannot run the kernels. */
#ifndef AWI_DEVICE_VET_H
#define AWI_DEVICE_VET_H

#include "device/answers.h"

/* What makes the device unfit, as words that follow its name; or NULL. */
const char *awi_defect_of(const awi_answers *answers);

/* AW_ERROR_UNSUPPORTED, with the cause, if it has a defect. */
aw_status awi_vet_device(const awi_answers *answers);

#endif
