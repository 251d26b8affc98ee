/* The built-in operators on one scalar. */
#pragma once

/* `type` is a float, or for integers an unsigned type, in which they wrap. */
#define AW_PLUS_OF(type, a, b) ((type)(a) + (type)(b))
#define AW_MINUS_OF(type, a, b) ((type)(a) - (type)(b))
#define AW_TIMES_OF(type, a, b) ((type)(a) * (type)(b))
#define AW_AND_OF(type, a, b) ((type)(a) & (type)(b))
#define AW_OR_OF(type, a, b) ((type)(a) | (type)(b))
#define AW_XOR_OF(type, a, b) ((type)(a) ^ (type)(b))

/* Integer operands with a result of the float type `real`, which must not wrap. Converting the
 * operands first would lose a small difference of large ones, so a result that fits a long is
 * computed exactly, and then converted. */
#define AW_UNWRAPPED(OP, real, a, b) \
    (fabs(OP(real, a, b)) < 0x1p62f ? (real)(long)OP(ulong, a, b) : OP(real, a, b))

#define AW_EQUAL_OF(a, b) ((a) == (b))
#define AW_NONZERO_OF(a) ((a) != 0)

/* NaNs order last under both less and greater. For integers the NaN tests fold away. */
#define AW_LESS_OF(a, b) (!((a) >= (b)) && (a) == (a))
#define AW_GREATER_OF(a, b) (!((a) <= (b)) && (a) == (a))
#define AW_TIED(a, b) ((a) == (b) || ((a) != (a) && (b) != (b)))
#define AW_MIN_OF(a, b) (AW_LESS_OF(b, a) ? (b) : (a))
#define AW_MAX_OF(a, b) (AW_GREATER_OF(b, a) ? (b) : (a))

/* Compares operands of two types, neither of which can represent all of the other. Rounding both to
 * `real` never reverses their order. If they round to the same value they are whole numbers, and
 * are compared as `integer`. */
#define AW_MIXED_BEFORE(BEFORE, real, integer, a, b)                                         \
    ((real)(a) == (real)(b) ? BEFORE(convert_##integer##_sat(a), convert_##integer##_sat(b)) \
                            : BEFORE((real)(a), (real)(b)))
#define AW_MIXED_MIN_OF(result, real, integer, a, b) \
    (AW_MIXED_BEFORE(AW_LESS_OF, real, integer, b, a) ? (result)(b) : (result)(a))
#define AW_MIXED_MAX_OF(result, real, integer, a, b) \
    (AW_MIXED_BEFORE(AW_GREATER_OF, real, integer, b, a) ? (result)(b) : (result)(a))
