#include "primitives/sort/sort.h"

#include "primitives/engine/key_words.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

enum {
    MAX_PACKED_BITS = 64,
    /* Beyond this, a radix sort that carries the key as a value is slower than a merge sort. */
    MAX_CARRIED_KEY_BITS = 32
};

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

/* Whether keys of several scalars are sorted by their bits. */
static bool is_packed(awi_sort sort)
{
    const uint32_t bits = awi_key_bits(sort.in.keys->type);
    return awi_is_builtin_order(sort.less) &&
           bits <= (sort.out.keys->kind == AWI_DISCARD ? MAX_PACKED_BITS : MAX_CARRIED_KEY_BITS);
}

static void plan_packed(awi_call *call, awi_sort sort)
{
    const awi_range *const keys = sort.in.keys;
    const bool carries_keys = sort.out.keys->kind != AWI_DISCARD;
    const awi_pairs in = {awi_packed_keys(call, keys, awi_descends(sort)),
                          carries_keys ? awi_entries(call, sort.in) : sort.in.values};
    const awi_pairs out = {awi_discard(call, in.keys->type, keys->capacity),
                           carries_keys ? awi_entries(call, sort.out) : sort.out.values};
    awi_plan_radix_sort(call,
                        (awi_radix_sort){in, out, awi_descends(sort), 0, awi_key_bits(keys->type),
                                         sort.is_whole_call, sort.method});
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
                                                   8 * awi_size_of(type), sort.is_whole_call,
                                                   sort.method, sort.out_as_words});
    else if (is_packed(sort))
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
