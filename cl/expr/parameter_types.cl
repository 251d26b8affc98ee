/* Checks the types of the parameters of a user's kernel. The host appends this file and some
 * AW_CLAIMs, which are static assertions, to the user's source, and sees whether that builds. */
#pragma once

/* Drivers print __typeof__ without its underscores. */
#define typeof __typeof__

#define AW_CLAIM(number, condition) typedef char aw_claim_##number[(condition) ? 1 : -1];

#define AW_IS_TYPE(T, U) __builtin_types_compatible_p(T, U)
#define AW_IS_VECTOR_OF(T, scalar)                                                       \
    (AW_IS_TYPE(T, scalar##2) || AW_IS_TYPE(T, scalar##3) || AW_IS_TYPE(T, scalar##4) || \
     AW_IS_TYPE(T, scalar##8) || AW_IS_TYPE(T, scalar##16))
#define AW_IS_MADE_OF(T, scalar) (AW_IS_TYPE(T, scalar) || AW_IS_VECTOR_OF(T, scalar))

#if AW_HAS_F64
#define AW_IS_MADE_OF_DOUBLE(T) AW_IS_MADE_OF(T, double)
#else
#define AW_IS_MADE_OF_DOUBLE(T) 0
#endif

/* An enum is compatible with int or uint, and with no other enum. So these two match int and uint
 * but not a user's enum, which may be given either. */
enum aw_like_int { AW_LIKE_INT = -1 };
enum aw_like_uint { AW_LIKE_UINT };

#define AW_IS_BUILT_IN(T)                                                              \
    (AW_IS_TYPE(T, enum aw_like_int) || AW_IS_TYPE(T, enum aw_like_uint) ||            \
     AW_IS_VECTOR_OF(T, int) || AW_IS_VECTOR_OF(T, uint) || AW_IS_MADE_OF(T, char) ||  \
     AW_IS_MADE_OF(T, uchar) || AW_IS_MADE_OF(T, short) || AW_IS_MADE_OF(T, ushort) || \
     AW_IS_MADE_OF(T, long) || AW_IS_MADE_OF(T, ulong) || AW_IS_MADE_OF(T, float) ||   \
     AW_IS_MADE_OF_DOUBLE(T))

/* Whether T is `given`, or no built-in type at all. */
#define AW_IS_NO_OTHER_THAN(T, given) (AW_IS_TYPE(T, given) || !AW_IS_BUILT_IN(T))

#define AW_MEMBER_TYPE(T, member) __typeof__(((T *)0)->member)
