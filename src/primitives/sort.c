#include <anywarp/sort.h>

#include "expr/operand.h"
#include "primitives/core.h"

aw_bit_range aw_bits(uint32_t begin, uint32_t end)
{
    return (aw_bit_range){begin, end, true};
}

static void take_bits(awi_call *call, aw_bit_range bits, awi_radix_sort *sort)
{
    const uint32_t key_bits = 8 * awi_size_of(sort->in.keys->type);
    sort->begin_bit = bits.begin;
    sort->end_bit = bits.given || bits.begin || bits.end ? bits.end : key_bits;
    if (sort->begin_bit > sort->end_bit || sort->end_bit > key_bits)
        awi_refuse(call, AW_ERROR_ARGUMENT, "bits: [%u, %u) is not a range within a key's %u bits",
                   bits.begin, bits.end, key_bits);
}

/* Takes the keys and values, cut to one length and with outputs of the inputs' types. */
static void take_pairs(awi_call *call, const aw_view *in, const aw_view *out,
                       const aw_sort_options *options, awi_pairs *from, awi_pairs *to)
{
    from->keys = awi_input(call, "in", in);
    to->keys = awi_output(call, "out", out);
    from->values = awi_optional_input(call, "values_in", &options->values_in);
    to->values = awi_optional_output(call, "values_out", &options->values_out);
    if (!from->values != !to->values)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required, since `%s` is given",
                   from->values ? "values_out" : "values_in",
                   from->values ? "values_in" : "values_out");

    const awi_range *const outputs[] = {to->keys, to->values};
    for (size_t i = 0; i < AWI_COUNT_OF(outputs); i++) {
        awi_allow_overlap(call, from->keys, outputs[i]);
        awi_allow_overlap(call, from->values, outputs[i]);
        if (!from->values || !from->values->dynamic)
            awi_fills(call, outputs[i], from->keys);
    }
    from->keys = awi_fit(call, from->keys, to->keys);
    to->keys = awi_same_items(call, from->keys, to->keys);
    if (from->values && to->values) {
        from->keys = awi_fit(call, awi_pair_with(call, from->keys, from->values), to->values);
        to->values = awi_same_items(call, from->values, to->values);
        from->values = awi_as_long_as(call, from->values, from->keys);
    }
}

aw_status aw_sort(aw_context *context, aw_view in, aw_view out, const aw_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_sort_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_radix_sort sort = {.descending = own.descending};
    take_pairs(&call, &in, &out, &own, &sort.in, &sort.out);
    if (!awi_scalar_of(sort.in.keys->type))
        awi_refuse(&call, AW_ERROR_TYPE, "in: its items are %s, not scalars",
                   awi_name_of(sort.in.keys->type).chars);
    take_bits(&call, own.bits, &sort);
    if (awi_accept(&call))
        awi_plan_radix_sort(&call, sort);
    return awi_finish(&call);
}
