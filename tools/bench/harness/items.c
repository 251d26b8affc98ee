#include "items.h"

#include <stdio.h>

static bool is_short_float(aw_type scalar)
{
    return scalar == AW_F16 || scalar == AW_BF16;
}

bool find_item_type(const char *name, item_type *type)
{
    *type = (item_type){"none"};
    if (strcmp(name, type->name) == 0)
        return true;
    for (aw_type scalar = AW_I8; scalar <= AW_F64; scalar++) {
        const uint32_t width = (uint32_t)aw_type_size(scalar);
        const uint32_t most = is_short_float(scalar) ? 1 : LARGEST_ITEM / width;
        for (uint32_t members = 1; members <= most; members++) {
            *type = (item_type){"", scalar, members, members * width};
            snprintf(type->name, sizeof type->name, members > 1 ? "%sx%u" : "%s", type_name(scalar),
                     members);
            if (strcmp(name, type->name) == 0)
                return true;
        }
    }
    return false;
}

aw_type device_type(const item_type *type)
{
    /* The library borrows a layout for as long as its type is used. */
    static struct described {
        item_type type;
        aw_member member;
        aw_layout layout;
    } structs[AW_F64 + 1][LARGEST_ITEM + 1];
    if (type->members == 1)
        return type->scalar;
    struct described *const s = &structs[type->scalar][type->members];
    s->type = *type;
    s->member = (aw_member){"v", type->scalar, 0, type->size, type->members};
    s->layout = (aw_layout){s->type.name, type->size, &s->member, 1};
    return aw_struct(&s->layout);
}

items items_of(const item_type *type, void *bytes)
{
    if (!type->size)
        return (items){0};
    const size_t width = type->size / type->members;
    const uint64_t all_bits = UINT64_MAX >> (64 - 8 * width);
    return (items){.bytes = bytes,
                   .scalar = type->scalar,
                   .size = type->size,
                   .members = type->members,
                   .width = width,
                   .all_bits = all_bits,
                   .sign_bit = is_signed(type->scalar) ? all_bits / 2 + 1 : 0,
                   .is_float = is_float(type->scalar)};
}

items add_items(job *j, const item_type *type, uint64_t count)
{
    return items_of(type, add_input(j, device_type(type), count));
}

/* An f16 is an f32 with 13 fewer bits of fraction and an exponent that is less by 112. */
enum { F16_SHIFT = 13, F16_BIAS = 112 << 10, F16_SIGN = 0x8000 };
enum { F16_LEAST_NORMAL = 0x0400, F16_GREATEST = 0x7BFF };

typedef union {
    float value;
    uint32_t bits;
} f32_bits;

typedef union {
    double value;
    uint64_t bits;
} f64_bits;

uint64_t float_bits(const items *a, double value)
{
    if (a->scalar == AW_F64)
        return (f64_bits){.value = value}.bits;
    const uint32_t bits = (f32_bits){.value = (float)value}.bits;
    if (a->scalar != AW_F16)
        return a->scalar == AW_F32 ? bits : bits >> 16;
    const int32_t magnitude = (int32_t)((bits & INT32_MAX) >> F16_SHIFT) - F16_BIAS;
    if (magnitude < F16_LEAST_NORMAL)
        return 0;
    return (bits >> 16 & F16_SIGN) |
           (uint32_t)(magnitude < F16_GREATEST ? magnitude : F16_GREATEST);
}

double float_value(const items *a, uint64_t bits)
{
    if (a->scalar == AW_F64)
        return (f64_bits){.bits = bits}.value;
    if (a->scalar != AW_F16)
        return (f32_bits){.bits = (uint32_t)(a->scalar == AW_F32 ? bits : bits << 16)}.value;
    const uint32_t sign = (uint32_t)bits & F16_SIGN, magnitude = (uint32_t)bits ^ sign;
    return magnitude ? (f32_bits){.bits = sign << 16 | (magnitude + F16_BIAS) << F16_SHIFT}.value
                     : 0;
}
