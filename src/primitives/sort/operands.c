#include "primitives/sort/operands.h"

#include "expr/operand.h"
#include "support/numbers.h"

/* The views of a call. Any but `in` and `out` may be NULL. */
typedef struct operands {
    const awi_range *in, *by, *values_in;
    const awi_range *out, *values_out, *indices;
    const awi_range *fitting; /* `in`, cut to the length of all. */
} operands;

static operands take_operands(awi_call *call, awi_sort_arguments given, bool is_whole)
{
    operands o;
    o.in = awi_input(call, "in", given.in);
    o.out = awi_output(call, "out", given.out);
    o.by = awi_optional_input(call, "by", given.by);
    o.values_in = awi_optional_input(call, "values_in", given.values_in);
    o.values_out = awi_optional_output(call, "values_out", given.values_out);
    o.indices = awi_optional_output(call, "indices", given.indices);
    awi_require_both(call, "values_in", o.values_in, "values_out", o.values_out);

    const awi_range *const inputs[] = {o.in, o.by, o.values_in};
    const awi_range *const outputs[] = {o.out, o.values_out, o.indices};
    for (size_t i = 0; i < AWI_COUNT_OF(inputs); i++) {
        for (size_t k = 0; k < AWI_COUNT_OF(outputs); k++)
            (is_whole ? awi_allow_overlap : awi_allow_in_place)(call, inputs[i], outputs[k]);
    }
    o.fitting = o.in;
    for (size_t i = 1; i < AWI_COUNT_OF(inputs); i++)
        o.fitting = inputs[i] ? awi_pair_with(call, o.fitting, inputs[i]) : o.fitting;
    for (size_t k = 0; k < AWI_COUNT_OF(outputs); k++)
        o.fitting = outputs[k] ? awi_fit(call, o.fitting, outputs[k]) : o.fitting;
    for (size_t k = 0; is_whole && k < AWI_COUNT_OF(outputs); k++)
        awi_fills(call, outputs[k], o.fitting);
    if (o.indices)
        awi_require_integers(call, o.indices, awi_max(o.fitting->capacity, 1) - 1);
    return o;
}

/* Everything that moves with the keys. It is zipped into the sort's one range of values. */
typedef struct payload {
    const awi_range *in[3], *out[3];
    uint32_t count;
} payload;

static void add_to_payload(payload *p, const awi_range *in, const awi_range *out)
{
    p->in[p->count] = in;
    p->out[p->count++] = out;
}

static const awi_range *zipped(awi_call *call, const awi_range *const *ranges, uint32_t count)
{
    return count > 1 ? awi_zip(call, ranges, count) : ranges[0];
}

static awi_sort as_pairs(awi_call *call, operands o)
{
    const uint64_t capacity = o.fitting->capacity;
    const awi_range *const out = awi_same_items(call, o.in, o.out);
    payload p = {0};
    if (o.by && o.out->kind != AWI_DISCARD)
        add_to_payload(&p, o.in, out);
    if (o.values_in && o.values_out)
        add_to_payload(&p, o.values_in, awi_same_items(call, o.values_in, o.values_out));
    if (o.indices) {
        const aw_type type = awi_count_type(capacity);
        add_to_payload(&p, awi_counting(call, type, 0, capacity),
                       awi_convert(call, o.indices, type));
    }
    awi_sort sort = {{o.by ? awi_as_long_as(call, o.by, o.fitting) : o.fitting, NULL},
                     {o.by ? awi_discard(call, o.by->type, capacity) : out, NULL}};
    if (p.count) {
        sort.in.values = awi_as_long_as(call, zipped(call, p.in, p.count), o.fitting);
        sort.out.values = zipped(call, p.out, p.count);
    }
    return sort;
}

awi_sort awi_take_sort(awi_call *call, awi_sort_arguments given, bool is_whole)
{
    awi_sort sort = as_pairs(call, take_operands(call, given, is_whole));
    sort.less = awi_optional_function(call, "less", given.less, AW_OPERATOR_LESS);
    sort.descending = given.descending;
    if (awi_are_bits_given(given.bits) && !awi_is_builtin_order(sort.less))
        awi_refuse(call, AW_ERROR_ARGUMENT, "bits: cannot be given with a `less` of your own");
    else if (awi_are_bits_given(given.bits) && !awi_takes_scalar_sort(sort))
        awi_refuse(call, AW_ERROR_TYPE, "bits: the keys are %s, not scalars",
                   awi_name_of(sort.in.keys->type).chars);
    return sort;
}
