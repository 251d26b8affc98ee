#include "primitives/sort/packed.h"

#include <string.h>

enum { MAX_PACKED_BITS = 64 };

/* A float's distance from zero, on its own side of the middle of the range, so that -0 ties with
 * +0. */
static const char float_bits_source[] =
    "uint packed_float(uint bits, uint sign, uint infinity, bool nan_is_lowest) {\n"
    "    const uint size = bits & (sign - 1), nan = nan_is_lowest ? 0 : 2 * sign - 1;\n"
    "    return size > infinity ? nan : bits & sign ? sign - size : sign + size;\n"
    "}\n";

uint32_t awi_packed_bits(aw_type type)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < awi_scalar_count(type); i++) {
        const aw_type scalar = awi_scalar_at(type, i, NULL);
        bits += 8 * awi_size_of(scalar);
        if (bits > MAX_PACKED_BITS || scalar == AW_F64)
            return 0;
    }
    return bits;
}

/* Prints scalar `index` of `a` as an unsigned number with its order, in the type `word`. */
static void print_scalar(awi_text *text, aw_type type, uint32_t index, const char *word,
                         bool descending)
{
    const aw_type scalar = awi_scalar_at(type, index, NULL);
    awi_print(text, "(%s)%s", word, awi_is_float(scalar) ? "packed_float(" : "");
    awi_print(text, scalar == AW_F32 ? "as_uint(a" : "(a");
    awi_scalar_at(type, index, text);
    if (scalar == AW_F32)
        awi_print(text, "), 0x80000000, 0x7f800000, %d)", descending);
    else if (awi_is_short_float(scalar))
        awi_print(text, ".bits), 0x8000, %s, %d)", scalar == AW_F16 ? "0x7c00" : "0x7f80",
                  descending);
    else
        awi_print(text, ") - (%s)%s", word, awi_scalar_of(scalar)->lowest);
}

const awi_range *awi_packed_keys(awi_call *call, const awi_range *keys, bool descending)
{
    uint32_t shift = awi_packed_bits(keys->type);
    const aw_type word = shift > 32 ? AW_U64 : AW_U32;
    awi_text text = {0};
    for (uint32_t i = 0; shift > 0; i++) {
        shift -= 8 * awi_size_of(awi_scalar_at(keys->type, i, NULL));
        awi_print(&text, "%s(", i ? " | " : "");
        print_scalar(&text, keys->type, i, awi_scalar_of(word)->item, descending);
        awi_print(&text, ") << %u", shift);
    }
    if (text.failed)
        awi_check(call, awi_out_of_memory());
    const size_t size = strlen(awi_chars(&text)) + 1;
    char *const kept = awi_host_memory(call, size);
    if (kept)
        memcpy(kept, awi_chars(&text), size);
    awi_text_free(&text);
    awi_function packing = *awi_expr(call, kept);
    packing.helpers = float_bits_source;
    return awi_map(call, word, awi_keep_function(call, packing), &keys, 1);
}
