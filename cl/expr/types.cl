/* Item types that OpenCL C lacks, and the forms that items take. */
#pragma once

#include <anywarp/port/port.cl>

/* A fused multiply-add rounds once, and only some devices would use it. */
#ifdef AW_IS_REPRODUCIBLE
#define AW_SET_CONTRACTION _Pragma("OPENCL FP_CONTRACT OFF")
AW_SET_CONTRACTION
#else
#define AW_SET_CONTRACTION _Pragma("OPENCL FP_CONTRACT DEFAULT")
#endif

/* These enclose a user's source that has pragmas, to keep them from the library's code. */
#define AW_SAVE_PRAGMAS \
    _Pragma("clang diagnostic push") _Pragma("pack(push)") _Pragma("float_control(push)")
#define AW_RESTORE_PRAGMAS                                                             \
    _Pragma("float_control(pop)") _Pragma("pack(pop)") _Pragma("clang diagnostic pop") \
        AW_SET_CONTRACTION

/* An item has two forms. Kernels load and store its *whole* form, such as a short float's bits.
 * `X_open()` converts that to the value that functions see, and `X_close()` converts back. */

AW_INLINE float aw_f16_open(ushort bits)
{
    return vload_half(0, (const private half *)&bits);
}

/* Rounds to nearest, ties to even. PoCL's vstore_half_rte() is a long routine, which is slower than
 * this both to compile and to run. */
AW_INLINE ushort aw_f16_close(float value)
{
#if AW_IS_CPU
    enum { DROPPED = 13, INFINITE = 0x7c00, QUIET_NAN = 0x7e00 };
    const uint magnitude = as_uint(value) & INT_MAX, kept = magnitude >> DROPPED;
    const uint rebiased = magnitude - ((127 - 15) << 23);
    const uint normal = min((rebiased + 0xfff + (kept & 1)) >> DROPPED, (uint)INFINITE);
    /* The floats just above 0.5 are as far apart as subnormal halves, so this addition rounds. */
    const uint subnormal = as_uint(as_float(magnitude) + 0.5f) - as_uint(0.5f);
    const uint number = magnitude < as_uint(0x1p-14f) ? subnormal : normal;
    return (as_uint(value) >> 16 & 0x8000) | (value != value ? QUIET_NAN | (kept & 0x3ff) : number);
#else
    ushort bits;
    vstore_half_rte(value, 0, (private half *)&bits);
    return bits;
#endif
}

AW_INLINE float aw_bf16_open(ushort bits)
{
    return as_float((uint)bits << 16);
}

/* Rounds to nearest, ties to even. A NaN is kept from rounding into an infinity. */
AW_INLINE ushort aw_bf16_close(float value)
{
    const uint bits = as_uint(value), quiet_bit = 0x40;
    return value != value ? bits >> 16 | quiet_bit : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* A 3-vector moves as a 4-vector. */
#define aw_three_open(whole) ((whole).xyz)
#define aw_three_close(value) ((value).xyzz)

typedef struct aw_packed_float3 {
    float s0, s1, s2;
} aw_packed_float3;

AW_INLINE float3 aw_packed_value(aw_packed_float3 item)
{
    return (float3)(item.s0, item.s1, item.s2);
}

AW_INLINE aw_packed_float3 aw_packed_item(float3 value)
{
    return (aw_packed_float3){value.x, value.y, value.z};
}

#define aw_packed_open aw_packed_value
#define aw_packed_close aw_packed_item

typedef uchar aw_bool;
#ifndef AW_BOOL_MEMBER
#define AW_BOOL_MEMBER aw_bool
#endif
#define AW_MAKE_0_OR_1(byte) byte = byte != 0

/* clang-format off */

/* Defines open and close for a struct, whose two forms have the same layout. `tidy` is the
 * statements that normalise its bool members to 0 or 1. */
#define AW_TWO_FORMS(whole, shown, tidy) \
    typedef union { whole aw_whole; shown aw_shown; } whole##_both; \
    AW_INLINE shown whole##_open(whole aw_item) \
    { \
        whole##_both aw_both = {.aw_whole = aw_item}; \
        tidy \
        return aw_both.aw_shown; \
    } \
    AW_INLINE whole whole##_close(shown aw_value) \
    { \
        whole##_both aw_both = {.aw_shown = aw_value}; \
        tidy \
        return aw_both.aw_whole; \
    }

/* A stored short float, as users see it. It is a union so that arithmetic on it does not compile,
 * and its tag, which the compiler's error quotes, says what to do instead. The first member is
 * unavailable, so that an initialiser such as {1} cannot set the bits by mistake. NAME_value() also
 * takes bare bits. */
#define AW_SHORT_FLOAT(name, tag) \
    typedef union tag { \
        ushort number __attribute__((unavailable( \
            "convert with " #name "_item() and " #name "_value(), and write {} for zeros"))); \
        ushort bits; \
    } name; \
    AW_INLINE name name##_item(float value) { return (name){.bits = name##_close(value)}; } \
    AW_VALUE_OF(name, name item, item.bits) \
    AW_VALUE_OF(name, int bits, bits) \
    AW_VALUE_OF(name, uint bits, bits)
#define AW_VALUE_OF(name, parameter, bits) \
    AW_INLINE __attribute__((overloadable)) float name##_value(parameter) \
    { \
        return name##_open(bits); \
    }

AW_SHORT_FLOAT(aw_f16, convert_with_aw_f16_value_and_aw_f16_item)
AW_SHORT_FLOAT(aw_bf16, convert_with_aw_bf16_value_and_aw_bf16_item)

/* clang-format on */

/* Clang accepts a union in as_ushort() and its kin, and then emits invalid code. A negation, which
 * is not evaluated, makes that an error. */
#ifdef as_ushort
#undef as_short
#undef as_ushort
#undef as_half
#undef as_char2
#undef as_uchar2
#define AW_AS_TWO_BYTES(type, x) __builtin_astype(__builtin_choose_expr(1, (x), -(x)), type)
#define as_short(x) AW_AS_TWO_BYTES(short, x)
#define as_ushort(x) AW_AS_TWO_BYTES(ushort, x)
#define as_half(x) AW_AS_TWO_BYTES(half, x)
#define as_char2(x) AW_AS_TWO_BYTES(char2, x)
#define as_uchar2(x) AW_AS_TWO_BYTES(uchar2, x)
#endif
