/* Asking for few enough registers that several work-groups fit a compute unit at once.
 *
 * OpenCL C cannot say this, and NVIDIA's assembler otherwise takes up to twice the registers that a
 * kernel needs. But that driver's binaries are PTX text, which has a directive for it.
 */
#ifndef AWI_DEVICE_RESIDENCY_H
#define AWI_DEVICE_RESIDENCY_H

#include "device/facts.h"

/* The macro by which a program's source asks. */
#define AWI_RESIDENT_GROUPS "AW_RESIDENT_GROUPS"

/* What `source` asks for, if the device's binaries can be told; otherwise 0. */
uint32_t awi_resident_groups(const awi_facts *facts, const char *source);

/* Appends `binary` with the directive on every kernel. */
void awi_print_resident_binary(const char *binary, uint32_t groups, awi_text *directed);

#endif
