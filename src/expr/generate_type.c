/* Types as OpenCL C, and conversions between them.
 *
 * Compilers drop padding when they pass a struct by value, and the fourth component of a 3-vector
 * when they load it. So the library moves an item in its *whole* form, in which every byte belongs
 * to a member, and opens it to the form that users know only for a user's function. For most types
 * the two are one. */
#include "expr/node.h"

#include "support/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Marks `source` as having this form of `type`, which many nodes may share. Returns whether it had
 * no such mark yet. */
static bool leave_mark(const char *form, aw_type type, awi_text *source)
{
    char mark[48];
    snprintf(mark, sizeof mark, "#define AW_%s_%016" PRIx64 "\n", form, awi_hash_type(type));
    const bool is_new = !strstr(awi_chars(source), mark);
    if (is_new)
        awi_print(source, "%s", mark);
    return is_new;
}

/* A union makes the padding after a member part of it, and takes no place in an initialiser. */
static void print_member(aw_type type, size_t index, bool is_whole, awi_text *source)
{
    static const char *const words[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    const aw_member *const member = &awi_layout_of(type)->members[index];
    const size_t padding = awi_padding_after(type, index);
    const bool takes_padding = padding && (is_whole || awi_can_show_padding(member));
    awi_print(source, "    %s%s %s", takes_padding ? "union { " : "",
              is_whole                  ? awi_whole_name(member->type).chars
              : member->type == AW_BOOL ? "AW_BOOL_MEMBER"
                                        : awi_item_name(member->type).chars,
              member->name);
    if (member->count)
        awi_print(source, "[%zu]", member->count);
    if (takes_padding) {
        const size_t bytes = member->size + padding;
        const size_t multiples = member->offset | bytes | awi_alignment_of(type) | sizeof(uint64_t);
        const size_t word = multiples & -multiples;
        awi_print(source, "; %s aw_padded%zu[%zu]; }", words[word], index, bytes / word);
    }
    awi_print(source, ";\n");
}

static void print_struct(aw_type type, bool is_whole, awi_text *source)
{
    const aw_layout *const layout = awi_layout_of(type);
    const awi_type_name name = is_whole ? awi_whole_name(type) : awi_item_name(type);
    awi_print(source, "typedef struct %s {\n", name.chars);
    for (size_t i = 0; i < layout->member_count; i++)
        print_member(type, i, is_whole, source);
    awi_print(source, "} %s;\n_Static_assert(sizeof(%s) == %zu, \"the size on the host\");\n",
              name.chars, name.chars, layout->size);
}

void awi_generate_struct(aw_type type, awi_text *source)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout || !leave_mark("STRUCT", type, source))
        return;
    for (size_t i = 0; i < layout->member_count; i++)
        awi_generate_struct(layout->members[i].type, source);
    print_struct(type, false, source);
}

void awi_generate_type(aw_type type, awi_text *source)
{
    awi_generate_struct(type, source);
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout || !awi_has_whole_form(type) || !leave_mark("WHOLE", type, source))
        return;
    for (size_t i = 0; i < layout->member_count; i++)
        awi_generate_type(layout->members[i].type, source);
    print_struct(type, true, source);
    awi_print(source, "AW_TWO_FORMS(%s, %s,", awi_whole_name(type).chars, layout->name);
    for (uint32_t i = 0; i < awi_scalar_count(type); i++)
        if (awi_scalar_at(type, i, NULL) == AW_BOOL) {
            awi_print(source, " AW_MAKE_0_OR_1(aw_both.aw_whole");
            awi_scalar_at(type, i, source);
            awi_print(source, ");");
        }
    awi_print(source, ")\n");
}

/* `verb` is "open" or "close". */
static awi_type_name form_changer(aw_type type, const char *verb)
{
    const char *const stem = type == AW_F16            ? "aw_f16"
                             : type == AW_BF16         ? "aw_bf16"
                             : type == AW_PACKED_F32X3 ? "aw_packed"
                                                       : "aw_three";
    awi_type_name name = {""};
    if (type == AW_PACKED_F32X3 || (type != AW_BOOL && awi_has_whole_form(type)))
        snprintf(name.chars, sizeof name.chars, "%.80s_%s",
                 awi_layout_of(type) ? awi_whole_name(type).chars : stem, verb);
    return name;
}

awi_type_name awi_opener(aw_type type)
{
    return form_changer(type, "open");
}

awi_type_name awi_closer(aw_type type)
{
    return form_changer(type, "close");
}

void awi_generate_value(awi_text *source, const char *item, aw_type type, uint32_t index)
{
    const aw_type scalar = awi_scalar_at(type, index, NULL);
    awi_print(source, "%s(%s", scalar == AW_BOOL ? "(bool)" : awi_opener(scalar).chars, item);
    awi_scalar_at(type, index, source);
    awi_print(source, ")");
}

const awi_scalar *awi_generate_assignment(awi_text *source, const char *item, aw_type type,
                                          uint32_t index)
{
    awi_print(source, "    %s", item);
    const aw_type scalar = awi_scalar_at(type, index, source);
    awi_print(source, " = %s((%s)(", awi_closer(scalar).chars, awi_scalar_of(scalar)->value);
    return awi_scalar_of(scalar);
}

static void print_copy(awi_text *source, const char *to, aw_type to_type, const char *from,
                       aw_type from_type, uint32_t index, uint32_t scalars)
{
    awi_print(source, "    %s", to);
    awi_piece_at(to_type, index, scalars, source);
    awi_print(source, " = %s", from);
    awi_piece_at(from_type, index, scalars, source);
    awi_print(source, ";\n");
}

/* The scalars in the largest piece that both types have at scalar `index`; 0 if there is none. */
static uint32_t common_piece(aw_type a, aw_type b, uint32_t index)
{
    for (uint32_t most = UINT32_MAX; most; most--) {
        const aw_type of_a = awi_piece_at(a, index, most, NULL);
        const aw_type of_b = awi_piece_at(b, index, most, NULL);
        most = (uint32_t)awi_max(awi_scalar_count(of_a), awi_scalar_count(of_b));
        if (awi_same_type(of_a, of_b))
            return most;
    }
    return 0;
}

void awi_generate_conversion(awi_text *source, const char *to, aw_type to_type, const char *from,
                             aw_type from_type)
{
    for (uint32_t i = 0; i < awi_scalar_count(to_type);) {
        const uint32_t scalars = common_piece(to_type, from_type, i);
        if (scalars) {
            print_copy(source, to, to_type, from, from_type, i, scalars);
            i += scalars;
        } else {
            awi_generate_assignment(source, to, to_type, i);
            awi_generate_value(source, from, from_type, i++);
            awi_print(source, "));\n");
        }
    }
}

void awi_generate_update(awi_text *source, const char *to, const char *from, aw_type type)
{
    for (uint32_t i = 0; i < awi_scalar_count(type);) {
        aw_type piece = awi_piece_at(type, i, UINT32_MAX, NULL);
        while (awi_hides_padding(piece))
            piece = awi_piece_at(type, i, awi_scalar_count(piece) - 1, NULL);
        print_copy(source, to, type, from, type, i, awi_scalar_count(piece));
        i += awi_scalar_count(piece);
    }
}
