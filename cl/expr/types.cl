/* Item types that OpenCL C lacks, and the built-in operators on one scalar. */
#pragma once

#include <anywarp/port/port.cl>

/* A fused multiply-add rounds once, and only some devices would use it. */
#ifdef AW_IS_REPRODUCIBLE
#pragma OPENCL FP_CONTRACT OFF
#endif

/* These are stored as one type and computed with as another. */
typedef ushort aw_f16;
typedef ushort aw_bf16;
typedef uchar aw_bool;
typedef struct aw_packed_float3 {
    float s0, s1, s2;
} aw_packed_float3;

AW_INLINE float aw_f16_value(aw_f16 item)
{
    return vload_half(0, (const private half *)&item);
}

AW_INLINE aw_f16 aw_f16_item(float value)
{
    aw_f16 item;
    vstore_half_rte(value, 0, (private half *)&item);
    return item;
}

AW_INLINE float aw_bf16_value(aw_bf16 item)
{
    return as_float((uint)item << 16);
}

/* Rounds to nearest, ties to even. A NaN is kept from rounding into an infinity. */
AW_INLINE aw_bf16 aw_bf16_item(float value)
{
    const uint bits = as_uint(value), quiet_bit = 0x40;
    return value != value ? bits >> 16 | quiet_bit : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

AW_INLINE float3 aw_packed_value(aw_packed_float3 item)
{
    return (float3)(item.s0, item.s1, item.s2);
}

AW_INLINE aw_packed_float3 aw_packed_item(float3 value)
{
    return (aw_packed_float3){value.x, value.y, value.z};
}

/* `wrapping` is the operands' own type for floats, and an unsigned one for integers. */
#define AW_PLUS_OF(wrapping, a, b) ((wrapping)(a) + (wrapping)(b))
#define AW_MINUS_OF(wrapping, a, b) ((wrapping)(a) - (wrapping)(b))
#define AW_TIMES_OF(wrapping, a, b) ((wrapping)(a) * (wrapping)(b))
#define AW_AND_OF(wrapping, a, b) ((a) & (b))
#define AW_OR_OF(wrapping, a, b) ((a) | (b))
#define AW_XOR_OF(wrapping, a, b) ((a) ^ (b))
#define AW_EQUAL_OF(wrapping, a, b) ((a) == (b))
#define AW_NONZERO_OF(wrapping, a) ((a) != 0)

/* A number goes before a NaN in either direction. For integers these tests fold away. */
#define AW_ONLY_SECOND_IS_NAN(a, b) ((a) == (a) && (b) != (b))
#define AW_LESS_OF(wrapping, a, b) ((a) < (b) || AW_ONLY_SECOND_IS_NAN(a, b))
#define AW_GREATER_OF(wrapping, a, b) ((a) > (b) || AW_ONLY_SECOND_IS_NAN(a, b))
#define AW_TIED(a, b) ((a) == (b) || ((a) != (a) && (b) != (b)))
#define AW_MIN_OF(wrapping, a, b) (AW_LESS_OF(wrapping, b, a) ? (b) : (a))
#define AW_MAX_OF(wrapping, a, b) (AW_GREATER_OF(wrapping, b, a) ? (b) : (a))
