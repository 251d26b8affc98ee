#include <anywarp/sort.h>

#include "expr/operand.h"
#include "primitives/sort/pieces.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/sort.h"
#include "stream/stream.h"
#include "support/numbers.h"

aw_bit_range aw_bits(uint32_t begin, uint32_t end)
{
    return (aw_bit_range){begin, end, true};
}

/* The views of a call. Any but `in` and `out` may be NULL. */
typedef struct operands {
    const awi_range *in, *by, *values_in;
    const awi_range *out, *values_out, *indices;
    const awi_range *fitting; /* `in`, cut to the length of all. */
} operands;

static operands take_operands(awi_call *call, const aw_view *in, const aw_view *out,
                              const aw_sort_options *options)
{
    operands o;
    o.in = awi_input(call, "in", in);
    o.out = awi_output(call, "out", out);
    o.by = awi_optional_input(call, "by", &options->by);
    o.values_in = awi_optional_input(call, "values_in", &options->values_in);
    o.values_out = awi_optional_output(call, "values_out", &options->values_out);
    o.indices = awi_optional_output(call, "indices", &options->indices);
    awi_require_both(call, "values_in", o.values_in, "values_out", o.values_out);

    const awi_range *const inputs[] = {o.in, o.by, o.values_in};
    const awi_range *const outputs[] = {o.out, o.values_out, o.indices};
    for (size_t i = 0; i < AWI_COUNT_OF(inputs); i++) {
        for (size_t k = 0; k < AWI_COUNT_OF(outputs); k++)
            awi_allow_overlap(call, inputs[i], outputs[k]);
    }
    o.fitting = o.in;
    for (size_t i = 1; i < AWI_COUNT_OF(inputs); i++)
        o.fitting = inputs[i] ? awi_pair_with(call, o.fitting, inputs[i]) : o.fitting;
    for (size_t k = 0; k < AWI_COUNT_OF(outputs); k++)
        o.fitting = outputs[k] ? awi_fit(call, o.fitting, outputs[k]) : o.fitting;
    for (size_t k = 0; k < AWI_COUNT_OF(outputs); k++)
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

/* Returns false after an error, or after sorting host views that are too large for the device. */
static bool is_on_device(awi_call *call, awi_sort sort, const awi_radix_sort *by_bits)
{
    return (sort.method || !awi_stream_sort(call, sort, by_bits)) && awi_accept(call);
}

static void sort_scalars(awi_call *call, awi_sort sort, aw_bit_range bits)
{
    awi_radix_sort by_bits = {sort.in, sort.out, awi_descends(sort), .method = sort.method};
    awi_take_bits(call, bits, &by_bits);
    if (is_on_device(call, sort, &by_bits))
        awi_plan_bounded_sort(call, by_bits);
}

aw_status aw_sort(aw_context *context, aw_view in, aw_view out, const aw_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_sort_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_sort sort = as_pairs(&call, take_operands(&call, &in, &out, &own));
    sort.less = awi_optional_function(&call, "less", &own.less, AW_OPERATOR_LESS);
    sort.descending = own.descending;
    if (awi_given(&own.method.parts))
        sort.method = awi_count_output(&call, "method", &own.method, AW_SORT_BY_COPYING);
    if (awi_takes_scalar_sort(sort))
        sort_scalars(&call, sort, own.bits);
    else if (awi_are_bits_given(own.bits) && !awi_is_builtin_order(sort.less))
        awi_refuse(&call, AW_ERROR_ARGUMENT, "bits: cannot be given with a `less` of your own");
    else if (awi_are_bits_given(own.bits))
        awi_refuse(&call, AW_ERROR_TYPE, "bits: the keys are %s, not scalars",
                   awi_name_of(sort.in.keys->type).chars);
    else if (is_on_device(&call, sort, NULL))
        awi_plan_sort(&call, sort);
    return awi_finish(&call);
}
