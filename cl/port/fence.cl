/* aw_device_fence(): a work-item's accesses to global memory before it are ordered before those
 * after it, as any work-group of the launch sees them. It exists if AW_HAS_DEVICE_FENCE.
 *
 * OpenCL's mem_fence() reaches only the work-group. The choice below goes by the compiler and not
 * by the back end, so that it also holds where lanes are plain.
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_HAS_DEVICE_FENCE 1

#if AW_BACKEND == AW_BACKEND_NVIDIA || defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define aw_device_fence() __asm__ volatile("membar.gl;" ::: "memory")

#elif defined(__AMDGCN__) && __clang_major__ >= 11
#define aw_device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")

/* From OpenCL C 3.0 on, the device's scope is optional. */
#elif __OPENCL_C_VERSION__ == 200 || \
    (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device))
#define aw_device_fence() \
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)

/* PoCL compiles straight to a CPU's code, and its mem_fence() may be empty. */
#elif AW_IS_CPU && defined(__clang__) && !defined(__SPIR__) && !defined(__SPIRV__)
#define aw_device_fence() __c11_atomic_thread_fence(__ATOMIC_SEQ_CST)

/* A CPU's caches are coherent, so its fences have no narrower scope. */
#elif AW_IS_CPU
#define aw_device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)

#else
#undef AW_HAS_DEVICE_FENCE
#define AW_HAS_DEVICE_FENCE 0
#define aw_device_fence() _Static_assert(0, "this device has no fence between work-groups")
#endif
