#include "expr/type.h"

#include "support/hash.h"
#include "support/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A built-in type is a code; a struct is the address of its layout, which is never this low. */
enum { SCALAR_MASK = 31, COMPONENT_SHIFT = 5, COMPONENT_MASK = 31, FIRST_ADDRESS = 1 << 16 };
enum { MAX_DEPTH = 8, MAX_NAME_LENGTH = 63 };

static const awi_scalar scalars[] = {
    [AW_I8] = {"i8", "char", "char", "CHAR_MIN", "CHAR_MAX", 1, AWI_SIGNED},
    [AW_U8] = {"u8", "uchar", "uchar", "0", "UCHAR_MAX", 1, AWI_UNSIGNED},
    [AW_I16] = {"i16", "short", "short", "SHRT_MIN", "SHRT_MAX", 2, AWI_SIGNED},
    [AW_U16] = {"u16", "ushort", "ushort", "0", "USHRT_MAX", 2, AWI_UNSIGNED},
    [AW_I32] = {"i32", "int", "int", "INT_MIN", "INT_MAX", 4, AWI_SIGNED},
    [AW_U32] = {"u32", "uint", "uint", "0", "UINT_MAX", 4, AWI_UNSIGNED},
    [AW_I64] = {"i64", "long", "long", "LONG_MIN", "LONG_MAX", 8, AWI_SIGNED},
    [AW_U64] = {"u64", "ulong", "ulong", "0", "ULONG_MAX", 8, AWI_UNSIGNED},
    [AW_F16] = {"f16", "aw_f16", "float", "-INFINITY", "INFINITY", 2, AWI_FLOAT},
    [AW_BF16] = {"bf16", "aw_bf16", "float", "-INFINITY", "INFINITY", 2, AWI_FLOAT},
    [AW_F32] = {"f32", "float", "float", "-INFINITY", "INFINITY", 4, AWI_FLOAT},
    [AW_F64] = {"f64", "double", "double", "-INFINITY", "INFINITY", 8, AWI_FLOAT},
    [AW_BOOL] = {"bool", "aw_bool", "bool", "0", "1", 1, AWI_TRUTH},
};

aw_type aw_struct(const aw_layout *layout)
{
    return (uintptr_t)layout;
}

const aw_layout *awi_layout_of(aw_type type)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the inverse of aw_struct()
    return type >= FIRST_ADDRESS ? (const aw_layout *)(uintptr_t)type : NULL;
}

const awi_scalar *awi_scalar_of(aw_type type)
{
    return type && type < AWI_COUNT_OF(scalars) ? &scalars[type] : NULL;
}

/* These two take a scalar or a vector. */
static const awi_scalar *component_of(aw_type type)
{
    return &scalars[type & SCALAR_MASK];
}

static uint32_t components(aw_type type)
{
    return (uint32_t)awi_max(1, type >> COMPONENT_SHIFT & COMPONENT_MASK);
}

static uint32_t elements(const aw_member *member)
{
    return (uint32_t)awi_max(1, member->count);
}

bool awi_is_integer(aw_type type)
{
    return type >= AW_I8 && type <= AW_U64;
}

bool awi_is_float(aw_type type)
{
    return type >= AW_F16 && type <= AW_F64;
}

const char awi_zip_member_names[][3] = {"s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7"};

bool awi_is_zip(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    return layout && layout->members[0].name == awi_zip_member_names[0];
}

static bool has_fourth_component(aw_type type)
{
    return !awi_layout_of(type) && components(type) == 3 && type != AW_PACKED_F32X3;
}

uint32_t awi_size_of(aw_type type)
{
    if (type < AWI_COUNT_OF(scalars))
        return scalars[type].size;
    const aw_layout *const layout = awi_layout_of(type);
    if (layout)
        return (uint32_t)layout->size;
    return component_of(type)->size * (components(type) + has_fourth_component(type));
}

uint32_t awi_alignment_of(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return type == AW_PACKED_F32X3 ? sizeof(float) : awi_size_of(type);
    uint64_t alignment = 1;
    for (size_t i = 0; i < layout->member_count; i++)
        alignment = awi_max(alignment, awi_alignment_of(layout->members[i].type));
    return (uint32_t)alignment;
}

uint64_t awi_largest(aw_type type)
{
    return UINT64_MAX >> (64 - 8 * scalars[type].size + (scalars[type].kind == AWI_SIGNED));
}

static bool is_vector(aw_type type)
{
    const aw_type scalar = type & SCALAR_MASK;
    const uint32_t count = components(type);
    return (awi_is_integer(scalar) || scalar == AW_F32 || scalar == AW_F64) &&
           (type == AW_VECTOR(scalar, count) || type == AW_PACKED_F32X3) &&
           (count == 3 || (count > 1 && awi_is_power_of_two(count)));
}

static bool is_name(const char *name)
{
    return awi_is_identifier(name) && strlen(name) <= MAX_NAME_LENGTH;
}

static aw_status check_type(aw_type type, int depth);

/* Checks a member that should follow the first `*end` bytes, and moves `*end` past it. */
static aw_status check_member(const aw_layout *layout, const aw_member *member, int depth,
                              size_t *end)
{
    if (!is_name(member->name))
        return awi_fail(AW_ERROR_TYPE,
                        "%s: a member's name is not an identifier of up to %d "
                        "characters",
                        layout->name, MAX_NAME_LENGTH);
    const aw_status status = check_type(member->type, depth + 1);
    if (status != AW_OK)
        return awi_fail(status, "%s.%s: %s", layout->name, member->name, aw_last_error());
    const size_t size = awi_size_of(member->type) * awi_min(awi_max(member->count, 1), UINT32_MAX);
    if (member->size != size)
        return awi_fail(AW_ERROR_TYPE, "%s.%s has %zu bytes on the host, but %zu as %s",
                        layout->name, member->name, member->size, size,
                        awi_name_of(member->type).chars);
    const size_t offset = awi_round_up(*end, awi_alignment_of(member->type));
    if (member->offset != offset)
        return awi_fail(AW_ERROR_TYPE,
                        "%s.%s is at byte %zu on the host, but would be at %zu on the device; list "
                        "every member in order, and align each to its size",
                        layout->name, member->name, member->offset, offset);
    *end = offset + size;
    return AW_OK;
}

static aw_status check_type(aw_type type, int depth)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return awi_scalar_of(type) || is_vector(type)
                   ? AW_OK
                   : awi_fail(AW_ERROR_TYPE, "%u is not a type", (unsigned)type);
    if (depth == MAX_DEPTH)
        return awi_fail(AW_ERROR_LIMIT, "structs nest deeper than the limit of %d", MAX_DEPTH);
    if (!is_name(layout->name))
        return awi_fail(AW_ERROR_TYPE,
                        "a struct's name is not an identifier of up to %d "
                        "characters; use a typedef",
                        MAX_NAME_LENGTH);
    if (layout->size > AW_MAX_ITEM_SIZE)
        return awi_fail(AW_ERROR_LIMIT, "%s has %zu bytes, and the limit is %d", layout->name,
                        layout->size, AW_MAX_ITEM_SIZE);
    if (!layout->members || !layout->member_count)
        return awi_fail(AW_ERROR_TYPE, "%s has no members", layout->name);

    size_t end = 0;
    for (size_t i = 0; i < layout->member_count; i++) {
        const aw_status status = check_member(layout, &layout->members[i], depth, &end);
        if (status != AW_OK)
            return status;
    }
    const size_t size = awi_round_up(end, awi_alignment_of(type));
    return size == layout->size
               ? AW_OK
               : awi_fail(AW_ERROR_TYPE,
                          "%s has %zu bytes on the host, but would have %zu on the "
                          "device; list every member",
                          layout->name, layout->size, size);
}

aw_status awi_check_type(aw_type type)
{
    return check_type(type, 0);
}

size_t aw_type_size(aw_type type)
{
    return awi_check_type(type) == AW_OK ? awi_size_of(type) : 0;
}

static uint64_t hash_layout(const aw_layout *layout)
{
    uint64_t hash = awi_hash_string(0, layout->name);
    for (size_t i = 0; i < layout->member_count; i++) {
        const aw_member *const member = &layout->members[i];
        hash = awi_hash_string(awi_hash_number(hash, awi_hash_type(member->type)), member->name);
        hash = awi_hash_number(hash, member->count);
    }
    return hash;
}

uint64_t awi_hash_type(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    /* A zip is named for the hash of its members. */
    return !layout            ? type
           : awi_is_zip(type) ? awi_hash_string(0, layout->name)
                              : hash_layout(layout);
}

bool awi_same_type(aw_type a, aw_type b)
{
    return a == b || awi_hash_type(a) == awi_hash_type(b);
}

uint32_t awi_scalar_count(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return components(type);
    uint32_t count = 0;
    for (size_t i = 0; i < layout->member_count; i++)
        count += elements(&layout->members[i]) * awi_scalar_count(layout->members[i].type);
    return count;
}

aw_type awi_piece_at(aw_type type, uint32_t index, uint32_t most, awi_text *path)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!index && awi_scalar_count(type) <= most && !(layout && layout->member_count == 1))
        return type;
    if (!layout) {
        if (path)
            awi_print(path, ".s%x", index);
        return type & SCALAR_MASK;
    }
    const aw_member *member = layout->members;
    uint32_t each = awi_scalar_count(member->type);
    for (; index >= each * elements(member); each = awi_scalar_count((++member)->type))
        index -= each * elements(member);
    if (path)
        awi_print(path, ".%s", member->name);
    if (path && member->count)
        awi_print(path, "[%u]", index / each);
    return awi_piece_at(member->type, index % each, most, path);
}

aw_type awi_scalar_at(aw_type type, uint32_t index, awi_text *path)
{
    return awi_piece_at(type, index, 1, path);
}

/* Two structs of a user's never convert, however alike: that is more likely a mistake. */
bool awi_converts(aw_type from, aw_type to)
{
    const bool through_zip = awi_is_zip(from) || awi_is_zip(to);
    return awi_same_type(from, to) ||
           (awi_scalar_count(from) == awi_scalar_count(to) &&
            (through_zip || (!awi_layout_of(from) && !awi_layout_of(to))));
}

bool awi_has_scalar(aw_type type, bool (*test)(aw_type scalar))
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return test(type & SCALAR_MASK);
    for (size_t i = 0; i < layout->member_count; i++)
        if (awi_has_scalar(layout->members[i].type, test))
            return true;
    return false;
}

size_t awi_padding_after(aw_type type, size_t index)
{
    const aw_layout *const layout = awi_layout_of(type);
    const aw_member *const member = &layout->members[index];
    const size_t next = index + 1 < layout->member_count ? member[1].offset : layout->size;
    return awi_is_zip(type) && !awi_can_show_padding(member) ? 0
                                                             : next - member->offset - member->size;
}

bool awi_can_show_padding(const aw_member *member)
{
    return awi_scalar_of(member->type);
}

bool awi_hides_padding(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    for (size_t i = 0; layout && i < layout->member_count; i++) {
        const aw_member *const member = &layout->members[i];
        if (awi_hides_padding(member->type) ||
            (awi_padding_after(type, i) && !awi_can_show_padding(member)))
            return true;
    }
    return has_fourth_component(type);
}

bool awi_is_short_float(aw_type type)
{
    return type == AW_F16 || type == AW_BF16;
}

static bool is_encoded(aw_type scalar)
{
    return awi_is_short_float(scalar) || scalar == AW_BOOL;
}

bool awi_has_whole_form(aw_type type)
{
    return awi_hides_padding(type) || awi_has_scalar(type, is_encoded);
}

static aw_type find_component(aw_type type, const char *name, size_t *offset)
{
    for (uint32_t i = 0; components(type) > 1 && i < components(type); i++) {
        char numbered[16];
        snprintf(numbered, sizeof numbered, "s%x", i);
        if (strcmp(name, numbered) == 0 || (i < 4 && name[0] == "xyzw"[i] && !name[1])) {
            *offset = (size_t)i * component_of(type)->size;
            return type & SCALAR_MASK;
        }
    }
    return 0;
}

aw_type awi_find_member(aw_type type, const char *name, size_t *offset)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return find_component(type, name, offset);
    for (size_t i = 0; i < layout->member_count; i++) {
        const aw_member *const member = &layout->members[i];
        for (uint32_t element = 0; element < elements(member); element++) {
            char spelled[MAX_NAME_LENGTH + 16];
            snprintf(spelled, sizeof spelled, "%s[%u]", member->name, element);
            if (strcmp(name, member->count ? spelled : member->name) == 0) {
                *offset = member->offset + (size_t)element * awi_size_of(member->type);
                return member->type;
            }
        }
    }
    return 0;
}

/* A struct's name, or `stem` and a vector's component count with `joint` between. */
static awi_type_name spell(aw_type type, const char *stem, const char *joint)
{
    awi_type_name name;
    if (awi_layout_of(type) || components(type) == 1)
        snprintf(name.chars, sizeof name.chars, "%s", stem);
    else
        snprintf(name.chars, sizeof name.chars, "%s%s%u", stem, joint, components(type));
    return name;
}

awi_type_name awi_name_of(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (layout)
        return spell(type, awi_is_zip(type) ? "a zip" : layout->name, "");
    return spell(type, type == AW_PACKED_F32X3 ? "packed f32" : component_of(type)->name, "x");
}

awi_type_name awi_item_name(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (layout)
        return spell(type, layout->name, "");
    return spell(type, type == AW_PACKED_F32X3 ? "aw_packed_float" : component_of(type)->item, "");
}

awi_type_name awi_whole_name(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (layout && awi_has_whole_form(type)) {
        awi_type_name name;
        snprintf(name.chars, sizeof name.chars, "aw_whole_%s", layout->name);
        return name;
    }
    return awi_item_name(awi_is_short_float(type)     ? AW_U16
                         : has_fourth_component(type) ? AW_VECTOR(type & SCALAR_MASK, 4)
                                                      : type);
}

awi_type_name awi_value_name(aw_type type)
{
    const aw_layout *const layout = awi_layout_of(type);
    return spell(type, layout ? layout->name : component_of(type)->value, "");
}

aw_type awi_count_type(uint64_t largest)
{
    return largest <= UINT32_MAX ? AW_U32 : AW_U64;
}

aw_type awi_index_type(uint64_t largest)
{
    return largest <= INT32_MAX ? AW_U32 : AW_U64;
}
