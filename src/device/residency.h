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

/* The work-groups that `source` asks for; 0 if none, or if the device's binaries cannot say it. */
uint32_t awi_resident_groups(const awi_facts *facts, const char *source);

/* Appends `binary` and its zero byte, with `groups` asked of each kernel that has a fixed size. */
void awi_print_resident_binary(const char *binary, uint32_t groups, awi_text *directed);

#endif
