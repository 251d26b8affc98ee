/* Asking for few enough registers that several work-groups fit a compute unit at once.
 *
 * OpenCL C cannot say this, and NVIDIA's assembler otherwise takes up to twice the registers that a
 * kernel needs. But that driver's binaries are PTX text, which has a directive for it.
 *
 * The driver gives no PTX without assembling it too, which is a quarter of a build. So the PTX
 * comes from a draft: a build whose kernels start with the `exit` of cl/port/draft.cl.
 *
 * Drafts have a second use. The driver compiles one program at a time in a process, and assembles
 * one at a time, and threads that queue to compile keep the others from assembling. With drafts
 * made in turn, each is assembled while the next is compiled.
 */
#ifndef AWI_DEVICE_RESIDENCY_H
#define AWI_DEVICE_RESIDENCY_H

#include "device/facts.h"

/* The macro by which a program's source asks. */
#define AWI_RESIDENT_GROUPS "AW_RESIDENT_GROUPS"

/* The build option that makes a draft. */
#define AWI_DRAFT_OPTION "-D AW_IS_DRAFT"

bool awi_has_drafts(const awi_facts *facts);

/* The work-groups that `source` asks for; 0 if none, or if the device's binaries cannot say it. */
uint32_t awi_resident_groups(const awi_facts *facts, const char *source);

/* Appends the binary of a draft and its zero byte, with any `groups` asked of each kernel and
 * without its exit. Returns false if the binary is not of that form. */
bool awi_print_resident_binary(const char *draft, uint32_t groups, awi_text *binary);

#endif
