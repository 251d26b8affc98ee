/** @file
 * Item types: scalars, vectors and your own structs.
 */
#ifndef ANYWARP_TYPE_H
#define ANYWARP_TYPE_H

#include <anywarp/base.h>

AW_BEGIN_DECLS

/** A scalar below, an AW_VECTOR() of one, or the result of aw_struct(). */
typedef uint64_t aw_type;

/** The scalars. Functions see AW_F16 and AW_BF16 as `float`, and AW_BOOL (a byte) as `bool`.
 * In a struct, zip or table, and in your own kernels, short floats are as stored: an `aw_f16` or
 * `aw_bf16`, which has no arithmetic. `aw_f16_value()` and `aw_f16_item()` convert from and to that
 * form, as do their `aw_bf16_` and `aw_packed_` namesakes; `.bits` is its `ushort`. */
enum {
    AW_I8 = 1,
    AW_U8,
    AW_I16,
    AW_U16,
    AW_I32,
    AW_U32,
    AW_I64,
    AW_U64,
    AW_F16,
    AW_BF16,
    AW_F32,
    AW_F64,
    AW_BOOL
};

/** An OpenCL vector of 2, 3, 4, 8 or 16 integers, floats or doubles.
 * As in OpenCL, it is aligned to its size, and three components take the room of four. */
#define AW_VECTOR(scalar, components) ((aw_type)(scalar) | (aw_type)(components) << 5)

/** Three floats in 12 bytes. Functions see a `float3`. */
#define AW_PACKED_F32X3 (AW_VECTOR(AW_F32, 3) | 1U << 10)

/** The largest item, in bytes. */
#define AW_MAX_ITEM_SIZE 1024

/** The largest key of a hash table or of aw_group_by(), in bytes. */
#define AW_MAX_KEY_SIZE 128

/** One member of a struct. Write it with AW_MEMBER() or AW_ARRAY_MEMBER(). */
typedef struct aw_member {
    const char *name;
    aw_type type;
    size_t offset;
    size_t size;  /**< Of the whole member on the host. */
    size_t count; /**< Elements of an array; 0 if it is not one. */
} aw_member;

/** A struct's name, size, and every member in order. Write it with AW_LAYOUT(). */
typedef struct aw_layout {
    const char *name;
    size_t size;
    const aw_member *members;
    size_t member_count;
} aw_layout;

#define AW_MEMBER(host_type, member, type)                                              \
    {                                                                                   \
#member, type, offsetof(host_type, member), sizeof(((host_type *)0)->member), 0 \
    }

#define AW_ARRAY_MEMBER(host_type, member, type)                                      \
    {                                                                                 \
#member, type, offsetof(host_type, member), sizeof(((host_type *)0)->member), \
            sizeof(((host_type *)0)->member) / sizeof(((host_type *)0)->member[0])    \
    }

/** The layout of the typedef `host_type`, from an array of aw_member. */
#define AW_LAYOUT(host_type, members)                                                  \
    {                                                                                  \
#host_type, sizeof(host_type), members, sizeof(members) / sizeof((members)[0]) \
    }

/** The type of a struct. Functions know it and its members by the names in `layout`.
 *
 * The layout is borrowed for as long as the type is used. A view of the type is invalid if the
 * device would place any member elsewhere than the host does. Structs nest up to 8 deep.
 * Built-in operators work member by member and ignore padding. Primitives move items whole, padding
 * included, and so does a function that returns its input `a`, changed or not.
 */
AW_API aw_type aw_struct(const aw_layout *layout);

/** The bytes in one item, or 0 if `type` is not a valid type. */
AW_API size_t aw_type_size(aw_type type);

AW_END_DECLS

#endif
