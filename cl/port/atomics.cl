/* Atomic operations on floats, which OpenCL C lacks. Each returns what the cell held before.
 *
 *   aw_atomic_add_f32(global float *cell, float value), and _min_ and _max_
 *   aw_local_atomic_add_f32(local float *cell, float value), and _min_ and _max_
 *
 * The _f64 forms exist if AW_HAS_F64_ATOMICS. Like OpenCL's own atomics, they order no other
 * access.
 *
 * A sum's rounding depends on the order of arrival, and NVIDIA's global f32 sum flushes denormals.
 * A minimum or maximum is repeatable: any number beats a NaN, and -0 is below +0.
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_HAS_F64_ATOMICS (AW_HAS_F64 && AW_HAS_ATOMICS64)

/* clang-format off */

/* Swaps `next` in for as long as it is `wanted`; both are expressions of `held` and `value`.
 * Bits are compared, since a NaN does not equal itself. */
#define AW_DEFINE_ATOMIC(name, space, real, word, peek, swap, wanted, next) \
    AW_INLINE real name(space real *cell, real value) \
    { \
        word bits = peek((space word *)cell), expected; \
        real held; \
        do { \
            expected = bits; \
            held = as_##real(expected); \
            if (wanted) \
                bits = swap((space word *)cell, expected, as_##word(next)); \
        } while (bits != expected); \
        return held; \
    }

#define AW_REAL_BELOW(a, b) ((a) < (b) || ((a) == (b) && signbit(a) && !signbit(b)))
#define AW_DEFINE_EXTREMES(prefix, suffix, ...) \
    AW_DEFINE_ATOMIC(prefix##_min_##suffix, __VA_ARGS__, \
                     AW_REAL_BELOW(value, held) || (isnan(held) && !isnan(value)), value) \
    AW_DEFINE_ATOMIC(prefix##_max_##suffix, __VA_ARGS__, \
                     AW_REAL_BELOW(held, value) || (isnan(held) && !isnan(value)), value)

#if AW_BACKEND == AW_BACKEND_NVIDIA
#define AW_PTX_ADDRESS_global(cell) "l"(cell)
#define AW_PTX_ADDRESS_local(cell) "r"((uint)(size_t)(cell))
#define AW_PTX_SPACE_global "global"
#define AW_PTX_SPACE_local "shared"
#define AW_PTX_REGISTER_f32 "f"
#define AW_PTX_REGISTER_f64 "d"
#define AW_DEFINE_SUM(prefix, suffix, space, real, ...) \
    AW_INLINE real prefix##_add_##suffix(space real *cell, real value) \
    { \
        real held; \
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
#elif defined(__AMDGCN__) && __clang_major__ >= 14 && __OPENCL_C_VERSION__ >= 200
/* The compiler picks the instruction, where the target has one. */
#define AW_DEFINE_SUM(prefix, suffix, space, real, ...) \
    AW_INLINE real prefix##_add_##suffix(space real *cell, real value) \
    { \
        return __opencl_atomic_fetch_add((space atomic_##real *)cell, value, \
                                         memory_order_relaxed, memory_scope_device); \
    }
#else
#define AW_DEFINE_SUM(prefix, suffix, ...) \
    AW_DEFINE_ATOMIC(prefix##_add_##suffix, __VA_ARGS__, true, held + value)
#endif

#ifndef AW_DEFINE_SWAP64
#define AW_DEFINE_SWAP64(name, space) \
    AW_INLINE ulong name(space ulong *cell, ulong expected, ulong next) \
    { \
        return atom_cmpxchg(cell, expected, next); \
    }
#endif

#define AW_DEFINE_ATOMICS(...) AW_DEFINE_SUM(__VA_ARGS__) AW_DEFINE_EXTREMES(__VA_ARGS__)
#define AW_LOCAL_PEEK32(word) atomic_or(word, 0)
#define AW_LOCAL_PEEK64(word) aw_local_swap64(word, 0, 0)

AW_DEFINE_ATOMICS(aw_atomic, f32, global, float, uint, aw_peek32, atomic_cmpxchg)
AW_DEFINE_ATOMICS(aw_local_atomic, f32, local, float, uint, AW_LOCAL_PEEK32, atomic_cmpxchg)
#if AW_HAS_F64_ATOMICS
AW_DEFINE_SWAP64(aw_swap64, global)
AW_DEFINE_SWAP64(aw_local_swap64, local)
AW_DEFINE_ATOMICS(aw_atomic, f64, global, double, ulong, aw_peek64, aw_swap64)
AW_DEFINE_ATOMICS(aw_local_atomic, f64, local, double, ulong, AW_LOCAL_PEEK64, aw_local_swap64)
#endif

/* clang-format on */
