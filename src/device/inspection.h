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

/* Whether the limit of a kernel that requires no group size tells of other kernels like it. */
bool awi_group_limit_can_be_asked(const awi_facts *facts);

/* The largest work-group in which the driver would launch the kernel; 0 if it does not say. */
size_t awi_group_limit_of(const awi_facts *facts, cl_kernel kernel);

#endif
