/* Keeping away from a compiler that is known to get ordinary code wrong. */
#ifndef AWI_DEVICE_VET_H
#define AWI_DEVICE_VET_H

#include "device/answers.h"

/* What the kernel `vet` writes if it was compiled rightly. */
enum { AWI_VET_ANSWER = 123 };

/* AW_ERROR_UNSUPPORTED, with the cause, if the device's compiler is faulty. Only an untried rusticl
 * device runs the test kernel, in an OpenCL context of its own. */
aw_status awi_vet_compiler(const awi_answers *answers);

#endif
