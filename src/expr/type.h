/* Questions about item types. All but awi_check_type() take a valid type. */
#ifndef AWI_EXPR_TYPE_H
#define AWI_EXPR_TYPE_H

#include "support/text.h"

#include <anywarp/type.h>

typedef enum awi_number_kind { AWI_SIGNED, AWI_UNSIGNED, AWI_FLOAT, AWI_TRUTH } awi_number_kind;

typedef struct awi_scalar {
    const char *name;  /* As users' messages spell it. */
    const char *item;  /* The OpenCL C type in memory, */
    const char *value; /* and the one that functions compute in. */
    const char *lowest, *highest;
    uint32_t size;
    awi_number_kind kind;
} awi_scalar;

/* A type's name, by value so that it can stand in a format's arguments. */
typedef struct awi_type_name {
    char chars[96];
} awi_type_name;

/* Refuses what is not a type, and a struct that the device would lay out differently. */
aw_status awi_check_type(aw_type type);

/* NULL unless `type` is a scalar, or a struct (which zips are too). */
const awi_scalar *awi_scalar_of(aw_type type);
const aw_layout *awi_layout_of(aw_type type);

bool awi_is_integer(aw_type type);
bool awi_is_float(aw_type type);
bool awi_is_short_float(aw_type type);
bool awi_is_zip(aw_type type);

uint32_t awi_size_of(aw_type type);
uint32_t awi_alignment_of(aw_type type);

/* The largest value of an integer type. */
uint64_t awi_largest(aw_type type);

/* The narrower of u32 and u64 that counts to `largest`. */
aw_type awi_count_type(uint64_t largest);

/* The same, with room to spare for the sum of two indices. */
aw_type awi_index_type(uint64_t largest);

/* Equal for types that mean the same, whatever their addresses. */
uint64_t awi_hash_type(aw_type type);
bool awi_same_type(aw_type a, aw_type b);

/* Any item is a row of scalars: these count them, and find one. `path`, unless NULL, gets the
 * way to it in OpenCL C, such as ".uv[1].s0". */
uint32_t awi_scalar_count(aw_type type);
aw_type awi_scalar_at(aw_type type, uint32_t index, awi_text *path);

/* The same for the largest struct, vector or scalar that starts at that scalar and has no more than
 * `most`. A struct of one member counts as that member. */
aw_type awi_piece_at(aw_type type, uint32_t index, uint32_t most, awi_text *path);

/* Whether an item of one type can be made from one of the other, scalar by scalar. */
bool awi_converts(aw_type from, aw_type to);

/* Whether any scalar of `type` satisfies `test`. */
bool awi_has_scalar(aw_type type, bool (*test)(aw_type scalar));

/* Finds the member or component that aw_field() would. Returns its type, or 0. */
aw_type awi_find_member(aw_type type, const char *name, size_t *offset);

/* The bytes after member `index` of a struct, where a user may keep members that the layout leaves
 * out. Nobody does in a zip, so there they count only if a union can hold them: NVIDIA's compiler
 * keeps a struct with bare padding in memory. */
size_t awi_padding_after(aw_type type, size_t index);

/* Whether the struct that users see can hold those bytes in a union with `member`. Only a scalar
 * can: round anything else, a union would change what an initialiser's braces mean. */
bool awi_can_show_padding(const aw_member *member);

/* Whether `type` has padding that no such union holds, or the fourth component of a 3-vector. */
bool awi_hides_padding(aw_type type);

/* Whether the library moves `type` in another form than users see: one that hides no padding, and
 * has plain integers for short floats and bools. */
bool awi_has_whole_form(aw_type type);

/* For messages ("f32x4"), and in OpenCL C as the library moves it ("ushort"), as users see it
 * stored ("aw_f16"), and as they compute with it ("float"). */
awi_type_name awi_name_of(aw_type type);
awi_type_name awi_whole_name(aw_type type);
awi_type_name awi_item_name(aw_type type);
awi_type_name awi_value_name(aw_type type);

/* A zip is known by the address of its first member's name, which no caller's struct can have. */
extern const char awi_zip_member_names[][3];

#endif
