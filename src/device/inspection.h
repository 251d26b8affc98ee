/* Checking built kernels, where the driver chooses a lane width or a work-group limit for each. */
#ifndef AWI_DEVICE_INSPECTION_H
#define AWI_DEVICE_INSPECTION_H

#include "device/facts.h"

typedef struct awi_findings {
    bool strays_in_width; /* A kernel has another lane width than the facts. */
    /* If the driver will not launch a kernel at its size, the largest group that it would; or 0. */
    size_t group_limit;
} awi_findings;

awi_findings awi_inspect_program(const awi_facts *facts, cl_program program);

#endif
