/* The first statement of each of the library's kernels. In a draft it makes NVIDIA's assembler drop
 * the whole kernel; see src/device/residency.h. It leaves the rest of the PTX as it is. */
#pragma once

#ifdef AW_IS_DRAFT
#define AW_EXIT_IF_DRAFT() __asm__ volatile("exit; // of a draft")
#else
#define AW_EXIT_IF_DRAFT() (void)0
#endif
