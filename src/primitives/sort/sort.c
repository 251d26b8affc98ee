#include "primitives/sort/sort.h"

#include "primitives/engine/pairs.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

#include <string.h>

/* Beyond this, a radix sort that carries the key as a value is slower than a merge sort. */
enum { MAX_PACKED_BITS = 32 };

bool awi_is_builtin_order(const awi_function *less)
{
    return !less || less->builtin == AW_OPERATOR_LESS || less->builtin == AW_OPERATOR_GREATER;
}

bool awi_descends(awi_sort sort)
{
    return sort.descending != (sort.less && sort.less->builtin == AW_OPERATOR_GREATER);
}

bool awi_takes_scalar_sort(awi_sort sort)
{
    return awi_is_builtin_order(sort.less) && awi_scalar_of(sort.in.keys->type);
}

awi_sort awi_settle_order(awi_call *call, awi_sort sort)
{
    if (awi_is_builtin_order(sort.less)) {
        sort.less = awi_builtin(call, awi_descends(sort) ? AW_OPERATOR_GREATER : AW_OPERATOR_LESS);
        sort.descending = false;
    }
    return sort;
}

/* The bits of all the scalars of `type`, if they are integers that can be packed; otherwise 0. */
static uint32_t packed_bits(aw_type type)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < awi_scalar_count(type); i++) {
        const aw_type scalar = awi_scalar_at(type, i, NULL);
        bits += 8 * awi_size_of(scalar);
        if (!awi_is_integer(scalar) || bits > MAX_PACKED_BITS)
            return 0;
    }
    return bits;
}

/* Each key as one u32 with the same order. */
static const awi_range *packed_keys(awi_call *call, const awi_range *keys)
{
    awi_text text = {0};
    uint32_t shift = packed_bits(keys->type);
    for (uint32_t i = 0; shift > 0; i++) {
        awi_print(&text, "%s((uint)a", i ? " | " : "");
        const awi_scalar *const scalar = awi_scalar_of(awi_scalar_at(keys->type, i, &text));
        shift -= 8 * scalar->size;
        awi_print(&text, " - (uint)%s) << %u", scalar->lowest, shift);
    }
    if (text.failed)
        awi_check(call, awi_out_of_memory());
    const size_t size = strlen(awi_chars(&text)) + 1;
    char *const kept = awi_host_memory(call, size);
    if (kept)
        memcpy(kept, awi_chars(&text), size);
    awi_text_free(&text);
    return awi_map(call, AW_U32, awi_expr(call, kept), &keys, 1);
}

static void plan_packed(awi_call *call, awi_sort sort)
{
    const awi_range *const keys = sort.in.keys;
    const bool carries_keys = sort.out.keys->kind != AWI_DISCARD;
    const awi_pairs in = {packed_keys(call, keys),
                          carries_keys ? awi_entries(call, sort.in) : sort.in.values};
    const awi_pairs out = {awi_discard(call, AW_U32, keys->capacity),
                           carries_keys ? awi_entries(call, sort.out) : sort.out.values};
    awi_plan_radix_sort(call, (awi_radix_sort){in, out, awi_descends(sort), 0,
                                               packed_bits(keys->type), .method = sort.method});
}

static void plan_by_merging(awi_call *call, awi_sort sort)
{
    awi_plan_merge_sort(call, sort);
    awi_plan_report_method(call, AW_SORT_BY_MERGING, sort.method);
}

void awi_plan_sort(awi_call *call, awi_sort sort)
{
    const aw_type type = sort.in.keys->type;
    if (awi_takes_scalar_sort(sort))
        awi_plan_radix_sort(call, (awi_radix_sort){sort.in, sort.out, awi_descends(sort), 0,
                                                   8 * awi_size_of(type), .method = sort.method});
    else if (awi_is_builtin_order(sort.less) && packed_bits(type))
        plan_packed(call, sort);
    else
        plan_by_merging(call, sort);
}

bool awi_are_bits_given(aw_bit_range bits)
{
    return bits.given || bits.begin || bits.end;
}

void awi_take_bits(awi_call *call, aw_bit_range bits, awi_radix_sort *sort)
{
    const uint32_t key_bits = 8 * awi_size_of(sort->in.keys->type);
    sort->begin_bit = bits.begin;
    sort->end_bit = awi_are_bits_given(bits) ? bits.end : key_bits;
    if (sort->begin_bit > sort->end_bit || sort->end_bit > key_bits)
        awi_refuse(call, AW_ERROR_ARGUMENT, "bits: [%u, %u) is not a range within a key's %u bits",
                   bits.begin, bits.end, key_bits);
}
