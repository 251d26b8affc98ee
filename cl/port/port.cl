/* The port layer: lanes, and words shared between work-groups, on any vendor's device.
 *
 * The host defines the device's facts (AW_BACKEND, AW_LANES, ...) and AW_GROUP_SIZE, a whole number
 * of warps. A group of 2 or 3 dimensions also has AW_GROUP_X, _Y and _Z. Each back end supplies:
 *
 *   aw_lanes                          local storage that every lane operation takes
 *   aw_warp_sync()                    orders a warp's accesses to local memory
 *   aw_shuffle(lanes, word, source)   the word of lane `source`, which is below AW_LANES
 *   aw_ballot(lanes, vote)            a mask of the lanes that vote true
 *
 * and may replace the operations of port/defaults.cl with faster ones. One that the host knows to
 * have acquire and release also supplies:
 *
 *   aw_acquire64(word)              aw_peek64(), ordered before this work-item's later accesses
 *   aw_release64(word, value)       aw_post64(), ordered after its earlier ones
 *   aw_release_increment64(word)    adds one atomically, ordered in the same way
 *   aw_group_sync_device()          a barrier after which one work-item can release for the group
 *
 * Every lane of a warp must reach a lane operation. Unless AW_NATIVE_LANES, they are built on
 * barriers, so every work-item of the group must.
 */
#pragma once

/* Drivers print warnings to the application's stderr, so they are off. Two kinds are always bugs,
 * and become errors. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wimplicit-function-declaration"

#if AW_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if AW_HAS_ATOMICS64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define AW_BACKEND_PLAIN 1
#define AW_BACKEND_NVIDIA 2
#define AW_BACKEND_AMD 3
#define AW_BACKEND_KHRONOS 4
#define AW_PATH_SERIAL 3

#ifndef AW_GROUP_X
#define AW_GROUP_X AW_GROUP_SIZE
#define AW_GROUP_Y 1
#define AW_GROUP_Z 1
#endif

/* Some drivers start a new sub-group with each row of a 2-D or 3-D work-group. If rows are not
 * whole warps, sub-groups would then not match aw_lane(), so lanes are emulated. */
#if (AW_BACKEND == AW_BACKEND_KHRONOS || defined(AW_ROWS_END_WARPS)) && AW_GROUP_X % AW_LANES != 0
#undef AW_BACKEND
#define AW_BACKEND AW_BACKEND_PLAIN
#endif

#define AW_IS_SERIAL (AW_PATH == AW_PATH_SERIAL)
#define AW_NATIVE_LANES (AW_BACKEND != AW_BACKEND_PLAIN || AW_LANES == 1)
#define AW_WARPS (AW_GROUP_SIZE / AW_LANES)

#define AW_PASTE_TOKENS(a, b) a##b
#define AW_PASTE(a, b) AW_PASTE_TOKENS(a, b)
#define AW_DIVIDE_UP(value, divisor) (((value) + (divisor)-1) / (divisor))
#define AW_INLINE static inline __attribute__((always_inline))

#if AW_BACKEND == AW_BACKEND_KHRONOS && AW_PINS_WIDTH
#define AW_WIDTH_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(AW_LANES)))
#else
#define AW_WIDTH_ATTRIBUTE
#endif
#define AW_KERNEL                                                                    \
    kernel __attribute__((reqd_work_group_size(AW_GROUP_X, AW_GROUP_Y, AW_GROUP_Z))) \
    AW_WIDTH_ATTRIBUTE

/* On a GPU, unrolling keeps private arrays in registers. A CPU's compiler vectorises a serial loop
 * by itself, and takes many seconds to compile unrolled lane operations. Any compiler is as slow
 * with unrolled loops over very large items, which would not fit in registers anyway.
 * AW_SAVES_REGISTERS is for a kernel that took too many for the driver to launch it. */
#define AW_ROLLED _Pragma("unroll 1")
#if defined(AW_HAS_BULKY_ITEMS) || defined(AW_SAVES_REGISTERS)
#define AW_UNROLL AW_ROLLED
#elif !AW_IS_CPU
#define AW_UNROLL _Pragma("unroll")
#elif AW_IS_SERIAL && AW_GROUP_SIZE == 1
#define AW_UNROLL
#else
#define AW_UNROLL AW_ROLLED
#endif
#define AW_EACH(index, count) \
    AW_UNROLL                 \
    for (uint index = 0; index < (count); index++)

/* One bit a lane. */
#if AW_LANES > 32
typedef ulong aw_mask;
#else
typedef uint aw_mask;
#endif
#define AW_MASK_BITS (8 * (uint)sizeof(aw_mask))
#define AW_ALL_LANES (~(aw_mask)0 >> (AW_MASK_BITS - AW_LANES))

AW_INLINE uint aw_local_id(void)
{
    const uint x = AW_GROUP_X == 1 ? 0 : (uint)get_local_id(0);
    const uint y = AW_GROUP_Y == 1 ? 0 : (uint)get_local_id(1);
    const uint z = AW_GROUP_Z == 1 ? 0 : (uint)get_local_id(2);
    return x + AW_GROUP_X * (y + AW_GROUP_Y * z);
}

AW_INLINE uint aw_lane(void)
{
    return aw_local_id() % AW_LANES;
}

AW_INLINE uint aw_warp(void)
{
    const uint warp = AW_WARPS == 1 ? 0 : aw_local_id() / AW_LANES;
#if AW_BACKEND == AW_BACKEND_AMD
    /* Tells the compiler that all lanes agree, so that it and addresses from it are scalars. */
    return AW_WARPS == 1 ? 0 : __builtin_amdgcn_readfirstlane(warp);
#else
    return warp;
#endif
}

/* Hides from AMD's compiler what it knows of a value, and so that all lanes may agree on it. */
AW_INLINE uint aw_varying(uint value)
{
#ifdef __AMDGCN__
    __asm__("" : "+v"(value));
#endif
    return value;
}

AW_INLINE aw_mask aw_lanes_below(uint lane)
{
    return ((aw_mask)1 << lane) - 1;
}

AW_INLINE uint aw_count_lanes(aw_mask lanes)
{
    return (uint)popcount(lanes);
}

/* These two need a mask that is not empty. */
AW_INLINE uint aw_last_lane(aw_mask lanes)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    /* From clz(), the assembler makes this instruction and two that cancel. */
    __asm__("bfind.u32 %0, %0;" : "+r"(lanes));
    return lanes;
#else
    return AW_MASK_BITS - 1 - (uint)clz(lanes);
#endif
}

AW_INLINE uint aw_first_lane(aw_mask lanes)
{
    return aw_last_lane(lanes & -lanes);
}

/* How many of `length` items lie from `first` on, up to `most`. The minimum is taken in 32 bits:
 * for gfx90a and gfx942, LLVM miscompiles a 64-bit min() of a sub_sat() (its issue 215745). */
AW_INLINE uint aw_items_from(ulong first, ulong length, uint most)
{
    const ulong rest = sub_sat(length, first);
    const uint all_ones_if_huge = 0U - min((uint)(rest >> 32), 1U);
    return min((uint)rest | all_ones_if_huge, most);
}

/* Orders the work-group's accesses to local memory. */
AW_INLINE void aw_group_sync(void)
{
#if AW_GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The same, and for global memory too. */
AW_INLINE void aw_group_sync_global(void)
{
#if AW_GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Adds one to a counter that the work-group shares, and returns what it held. */
AW_INLINE uint aw_local_increment(local uint *counter)
{
    return AW_GROUP_SIZE == 1 ? (*counter)++ : atomic_inc(counter);
}

/* atomic_inc(), for one work-item that has other work to do before it needs the result. Given an
 * address that all lanes share, AMD's compiler would wait for the result at once. */
AW_INLINE uint aw_increment_early(global uint *counter)
{
    return atomic_inc(counter + aw_varying(0));
}

#if AW_BACKEND == AW_BACKEND_NVIDIA
#include "nvidia.cl"
#elif AW_BACKEND == AW_BACKEND_AMD
#include "amd.cl"
#elif AW_BACKEND == AW_BACKEND_KHRONOS
#include "khronos.cl"
#else
#include "plain.cl"
#endif
#include "defaults.cl"
