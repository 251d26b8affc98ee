#include "primitives/engine/key_words.h"

#include "support/numbers.h"

#include <inttypes.h>

enum { WORD_BITS = 64 };

/* Where a scalar lies. Scalars are packed in order, from each word's top down, and none straddles
 * two words. As a struct aligns its members, its words take no more bytes than it does. */
typedef struct field {
    aw_type type;
    uint32_t word, shift, width;
} field;

static uint32_t width_of(aw_type key, uint32_t index)
{
    return 8 * awi_size_of(awi_scalar_at(key, index, NULL));
}

uint32_t awi_key_bits(aw_type key)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < awi_scalar_count(key); i++)
        bits += width_of(key, i);
    return bits;
}

/* What comes before a key's first field. */
static field start_of(aw_type key)
{
    return (field){.shift = (uint32_t)awi_min(awi_key_bits(key), WORD_BITS)};
}

static field next_field(aw_type key, uint32_t index, field before)
{
    const uint32_t width = width_of(key, index);
    const bool fits = width <= before.shift;
    return (field){awi_scalar_at(key, index, NULL), before.word + !fits,
                   (fits ? before.shift : WORD_BITS) - width, width};
}

void awi_require_packable(awi_call *call, const char *label, aw_type key)
{
    if (awi_size_of(key) > AW_MAX_KEY_SIZE)
        awi_refuse(call, AW_ERROR_LIMIT, "%s: a key has %u bytes, and the limit is %d", label,
                   awi_size_of(key), AW_MAX_KEY_SIZE);
}

aw_type awi_words_type(aw_type key)
{
    field last = start_of(key);
    if (last.shift <= 32)
        return AW_U32;
    for (uint32_t i = 0; i < awi_scalar_count(key); i++)
        last = next_field(key, i, last);
    return last.word ? AW_VECTOR(AW_U64, 1U << awi_bit_width(last.word)) : AW_U64;
}

static uint64_t infinity_of(aw_type scalar)
{
    return scalar == AW_F64    ? UINT64_C(0x7ff0000000000000)
           : scalar == AW_F32  ? 0x7f800000
           : scalar == AW_BF16 ? 0x7f80
           : scalar == AW_F16  ? 0x7c00
                               : 0;
}

static bool has_sign(aw_type scalar)
{
    return awi_is_float(scalar) || awi_scalar_of(scalar)->kind == AWI_SIGNED;
}

/* Prints the width and infinity that aw_rising_bits() and aw_raw_bits() take. */
static void print_format(awi_text *text, field f)
{
    awi_print(text, ", %u, %#" PRIx64 "UL", f.width, infinity_of(f.type));
}

static void print_word(awi_text *text, const char *words, aw_type words_type, field f)
{
    awi_print(text, "%s", words);
    awi_scalar_at(words_type, f.word, text);
}

static void print_packing(awi_text *text, aw_type key, uint32_t index, field f, bool descending)
{
    const char *const to_bits = f.type == AW_F32    ? "as_uint"
                                : f.type == AW_F64  ? "as_ulong"
                                : f.type == AW_BOOL ? "(bool)"
                                                    : "";
    awi_print(text, " |= %s%s(a", has_sign(f.type) ? "aw_rising_bits(" : "(ulong)", to_bits);
    awi_scalar_at(key, index, text);
    awi_print(text, ")");
    if (has_sign(f.type)) {
        print_format(text, f);
        awi_print(text, ", %d)", descending);
    }
    awi_print(text, " << %u;\n", f.shift);
}

static void print_unpacking(awi_text *text, aw_type words, field f)
{
    const char *const from_bits = f.type == AW_F32   ? "as_float((uint)"
                                  : f.type == AW_F64 ? "as_double("
                                                     : "(";
    awi_print(text, " = %s%s(", from_bits, has_sign(f.type) ? "aw_raw_bits" : "");
    print_word(text, "a", words, f);
    awi_print(text, " >> %u", f.shift);
    if (has_sign(f.type))
        print_format(text, f);
    awi_print(text, "));\n");
}

static const awi_function *on_words(awi_call *call, const char *text, bool is_body)
{
    return awi_keep_function(
        call,
        (awi_function){.text = text, .is_body = is_body, .file = "device/engine/key_words.cl"});
}

const awi_function *awi_words_expr(awi_call *call, const char *expression)
{
    return on_words(call, expression, false);
}

const awi_range *awi_packed_keys(awi_call *call, const awi_range *keys, bool descending)
{
    const aw_type key = keys->type, words = awi_words_type(key);
    if (key == words || !awi_ok(call))
        return keys;
    awi_text text = {0};
    awi_print(&text, "%s words = 0;\n", awi_whole_name(words).chars);
    field f = start_of(key);
    for (uint32_t i = 0; i < awi_scalar_count(key); i++) {
        f = next_field(key, i, f);
        print_word(&text, "words", words, f);
        print_packing(&text, key, i, f, descending);
    }
    awi_print(&text, "return words;");
    return awi_map(call, words, on_words(call, awi_keep_text(call, &text), true), &keys, 1);
}

const awi_range *awi_unpacked_keys(awi_call *call, const awi_range *out)
{
    const aw_type key = out->type, words = awi_words_type(key);
    if (key == words || !awi_ok(call))
        return out;
    awi_text text = {0};
    awi_print(&text, "union { uchar bytes[%u]; %s key; } made = {{0}};\n", awi_size_of(key),
              awi_whole_name(key).chars);
    field f = start_of(key);
    for (uint32_t i = 0; i < awi_scalar_count(key); i++) {
        f = next_field(key, i, f);
        awi_print(&text, "made.key");
        awi_scalar_at(key, i, &text);
        print_unpacking(&text, words, f);
    }
    awi_print(&text, "return made.key;");
    return awi_map_output(call, words, on_words(call, awi_keep_text(call, &text), true), out);
}
