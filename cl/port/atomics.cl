/* Atomic operations on floats, which OpenCL C lacks. Each returns what the cell held before.
 *
 *   aw_atomic_add_f32, aw_atomic_min_f32, aw_atomic_max_f32   (global float *cell, float value)
 *   aw_local_atomic_add_f32, and so on                        (local float *cell, float value)
 *
 * The _f64 forms exist if AW_HAS_F64_ATOMICS. Like OpenCL's own atomics, they order no other
 * access.
 *
 * A program that defines AW_CELLS_ARE_ON_DEVICE promises that no global cell is in host memory or
 * fine-grained SVM. AMD's cards then add with one instruction, where they have it.
 *
 * A sum's rounding depends on the order of arrival, and a global f32 sum may flush denormals.
 * A minimum or maximum is repeatable: any number beats a NaN, and -0 is below +0.
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_HAS_F64_ATOMICS (AW_HAS_F64 && AW_HAS_ATOMICS64)

/* clang-format off */

/* Each kind of cell has a peek and a compare-and-swap of its bits, as NAME_peek and NAME_swap. */
#define aw_atomic_f32_peek aw_peek32
#define aw_atomic_f32_swap atomic_cmpxchg
#define aw_atomic_f64_peek aw_peek64
#define aw_local_atomic_f32_peek(bits) atomic_or(bits, 0)
#define aw_local_atomic_f32_swap atomic_cmpxchg
#define aw_local_atomic_f64_peek(bits) aw_local_atomic_f64_swap(bits, 0, 0)

/* A compare-and-swap loop that stores `next` if `wanted` is true. Both are expressions in `value`
 * and `held`, the cell's contents. It compares bits, since a NaN does not equal itself. */
#define AW_DEFINE_UPDATE(name, kind, space, real, word, wanted, next) \
    AW_INLINE real name(space real *cell, real value) \
    { \
        word bits = kind##_peek((space word *)cell), expected; \
        real held; \
        do { \
            expected = bits; \
            held = as_##real(expected); \
            if (wanted) \
                bits = kind##_swap((space word *)cell, expected, as_##word(next)); \
        } while (bits != expected); \
        return held; \
    }

/* Maxwell has no atomic sum of doubles. */
#if AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 60
#define AW_PTX_ADDRESS_global(cell) "l"(cell)
#define AW_PTX_ADDRESS_local(cell) "r"((uint)(size_t)(cell))
#define AW_PTX_SPACE_global "global"
#define AW_PTX_SPACE_local "shared"
#define AW_PTX_REGISTER_f32 "f"
#define AW_PTX_REGISTER_f64 "d"
/* In local memory, a float atom.add compiles to a loop. Trying one compare-and-swap first is
 * faster, unless lanes contend for the cell. */
#define AW_SWAPS_FIRST_global false
#define AW_SWAPS_FIRST_local true
#define AW_DEFINE_SUM(prefix, suffix, space, real, word) \
    AW_INLINE real prefix##_add_##suffix(space real *cell, real value) \
    { \
        real held; \
        if (AW_SWAPS_FIRST_##space) { \
            const word bits = *(volatile space word *)cell; \
            held = as_##real(bits); \
            if (prefix##_##suffix##_swap((space word *)cell, bits, as_##word(held + value)) == bits) \
                return held; \
        } \
        __asm__ volatile("atom." AW_PTX_SPACE_##space ".add." #suffix " %0, [%1], %2;" \
                         : "=" AW_PTX_REGISTER_##suffix(held) \
                         : AW_PTX_ADDRESS_##space(cell), AW_PTX_REGISTER_##suffix(value) \
                         : "memory"); \
        return held; \
    }
#define AW_DEFINE_SWAP64(name, space) \
    AW_INLINE ulong name(space ulong *cell, ulong expected, ulong next) \
    { \
        __asm__ volatile("atom." AW_PTX_SPACE_##space ".cas.b64 %0, [%1], %0, %2;" \
                         : "+l"(expected) : AW_PTX_ADDRESS_##space(cell), "l"(next) : "memory"); \
        return expected; \
    }
#elif defined(__AMDGCN__) && __clang_major__ >= 15 && __OPENCL_C_VERSION__ >= 200
/* On host memory the instructions for global sums do nothing, so the compiler, which cannot know
 * where a cell is, loops on most cards. */
#define AW_ADD_ANYWHERE(cell, value) \
    __opencl_atomic_fetch_add(cell, value, memory_order_relaxed, memory_scope_device)
#define AW_ADD_local_f32(cell, value) AW_ADD_ANYWHERE((local atomic_float *)cell, value)
#define AW_ADD_local_f64(cell, value) AW_ADD_ANYWHERE((local atomic_double *)cell, value)
#if defined(AW_CELLS_ARE_ON_DEVICE) && __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#define AW_ADD_global_f32 __builtin_amdgcn_global_atomic_fadd_f32
#else
#define AW_ADD_global_f32(cell, value) AW_ADD_ANYWHERE((global atomic_float *)cell, value)
#endif
#if defined(AW_CELLS_ARE_ON_DEVICE) && __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#define AW_ADD_global_f64 __builtin_amdgcn_global_atomic_fadd_f64
#else
#define AW_ADD_global_f64(cell, value) AW_ADD_ANYWHERE((global atomic_double *)cell, value)
#endif
#define AW_DEFINE_SUM(prefix, suffix, space, real, word) \
    AW_INLINE real prefix##_add_##suffix(space real *cell, real value) \
    { \
        return AW_ADD_##space##_##suffix(cell, value); \
    }
#else
#define AW_DEFINE_SUM(prefix, suffix, space, real, word) \
    AW_DEFINE_UPDATE(prefix##_add_##suffix, prefix##_##suffix, space, real, word, true, held + value)
#endif

#ifndef AW_DEFINE_SWAP64
#define AW_DEFINE_SWAP64(name, space) \
    AW_INLINE ulong name(space ulong *cell, ulong expected, ulong next) \
    { \
        return atom_cmpxchg(cell, expected, next); \
    }
#endif

#define AW_REAL_BELOW(a, b) ((a) < (b) || ((a) == (b) && signbit(a) && !signbit(b)))
#define AW_DEFINE_ATOMICS(prefix, suffix, space, real, word) \
    AW_DEFINE_SUM(prefix, suffix, space, real, word) \
    AW_DEFINE_UPDATE(prefix##_min_##suffix, prefix##_##suffix, space, real, word, \
                     AW_REAL_BELOW(value, held) || (isnan(held) && !isnan(value)), value) \
    AW_DEFINE_UPDATE(prefix##_max_##suffix, prefix##_##suffix, space, real, word, \
                     AW_REAL_BELOW(held, value) || (isnan(held) && !isnan(value)), value)

AW_DEFINE_ATOMICS(aw_atomic, f32, global, float, uint)
AW_DEFINE_ATOMICS(aw_local_atomic, f32, local, float, uint)
#if AW_HAS_F64_ATOMICS
AW_DEFINE_SWAP64(aw_atomic_f64_swap, global)
AW_DEFINE_SWAP64(aw_local_atomic_f64_swap, local)
AW_DEFINE_ATOMICS(aw_atomic, f64, global, double, ulong)
AW_DEFINE_ATOMICS(aw_local_atomic, f64, local, double, ulong)
#endif

/* clang-format on */
