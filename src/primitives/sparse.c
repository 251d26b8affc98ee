#include <anywarp/histogram.h>
#include <anywarp/sparse.h>

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/load_balance.h"
#include "primitives/histogram/histogram.h"
#include "primitives/scan.h"
#include "primitives/segments/sums.h"
#include "primitives/sort/radix.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

typedef struct product {
    awi_segments rows;
    const awi_range *columns, *values, *x, *y;
    const awi_range *alpha, *beta; /* Or NULL. */
} product;

static void plan_product(awi_call *call, const product *p)
{
    const aw_type type = p->y->type;
    const awi_range *const values = awi_convert(call, p->values, type);
    const awi_balance balance = awi_sums_new(call, "device/sparse.cl", AWI_FAMILY_CSR_MULTIPLY,
                                             p->rows, values, awi_builtin(call, AW_OPERATOR_PLUS));
    const uint64_t last_column = awi_min(awi_largest(p->columns->type), INT64_MAX);
    awi_range_slot(balance.program, "keys",
                   awi_convert(call, p->columns, awi_count_type(last_column)));
    awi_define(balance.program, "SPARSE_LAST_COLUMN", (int64_t)last_column);
    awi_range_slot(balance.program, "x", awi_convert(call, p->x, type));
    awi_range_slot(balance.program, "y", p->y);
    awi_range_slot(balance.program, "alpha",
                   p->alpha ? p->alpha
                            : awi_identity(call, awi_builtin(call, AW_OPERATOR_TIMES), type));
    if (p->beta)
        awi_range_slot(balance.program, "beta", p->beta);
    awi_define(balance.program, "AW_READS_PACKETS_ONCE", true);
    awi_define(balance.program, "UPDATE_HAS_BETA", p->beta != NULL);
    awi_site_slot(call, balance.program, "bad_column",
                  awi_fault(call, AW_ERROR_DATA, p->columns->label, "a column is outside `x`"));
    awi_launch_sums(call, balance, type);
}

aw_status aw_csr_multiply(aw_context *context, aw_csr matrix, aw_view x, aw_view y,
                          const aw_csr_multiply_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_csr_multiply_options *const own = AWI_OPTIONS(&call, options);
    product p = {0};
    p.rows = awi_segments_of(&call, awi_integers_input(&call, "matrix.offsets", &matrix.offsets));
    p.columns = awi_integers_input(&call, "matrix.columns", &matrix.columns);
    p.values = awi_input(&call, "matrix.values", &matrix.values);
    p.x = awi_input(&call, "x", &x);
    p.y = awi_output(&call, "y", &y);
    if (p.y->type != AW_F32 && p.y->type != AW_F64)
        awi_refuse(&call, AW_ERROR_TYPE, "y: its items are %s, not f32 or f64",
                   awi_name_of(p.y->type).chars);
    p.alpha = awi_optional_item(&call, "alpha", &own->alpha, p.y->type);
    p.beta = awi_optional_item(&call, "beta", &own->beta, p.y->type);
    if (!p.beta)
        awi_fills(&call, p.y, p.rows.each);
    else if (!p.y->readable)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "y: cannot be read, which `beta` needs");
    p.rows.each = awi_fit(&call, p.rows.each, p.y);
    p.values = awi_pair_with(&call, p.values, p.columns);
    if (awi_accept(&call))
        plan_product(&call, &p);
    return awi_finish(&call);
}

/* The values of `in` and `out` are zips of a column and a value. */
static void plan_compression(awi_call *call, awi_radix_sort sort, const awi_range *offsets,
                             bool is_in_place)
{
    /* A gather from the rows' own numbers reports any that is not one. */
    const uint64_t row_count = offsets->capacity - 1;
    awi_range numbers = *awi_counting(call, AW_U32, 0, row_count);
    numbers.label = sort.in.keys->label;
    sort.in.keys = awi_gather(call, awi_keep_range(call, numbers), sort.in.keys);
    sort.out.keys = awi_discard(call, AW_U32, sort.in.keys->capacity);
    sort.end_bit = awi_bit_width(awi_max(row_count, 1) - 1);

    const awi_range *counts =
        awi_scratch(call, awi_count_type(sort.in.keys->capacity), offsets->capacity);
    awi_plan_histogram(call, (awi_histogram){.in = sort.in.keys, .bins = counts});
    if (is_in_place) {
        sort.in.keys = awi_unless_faulted(call, sort.in.keys);
        sort.in.values = awi_as_long_as(call, sort.in.values, sort.in.keys);
        counts = awi_unless_faulted(call, counts);
    }
    awi_plan_radix_sort(call, sort);
    awi_plan_scan(call, (awi_scan){.in = counts, .out = offsets, .exclusive = true});
}

aw_status aw_csr_from_coo(aw_context *context, aw_view rows, aw_view columns, aw_view values,
                          aw_csr out)
{
    awi_call call = awi_call_open(context, __func__);
    enum { INDEX, COLUMN, VALUE, PARTS };
    const awi_range *from[PARTS], *to[PARTS];
    from[INDEX] = awi_integers_input(&call, "rows", &rows);
    from[COLUMN] = awi_integers_input(&call, "columns", &columns);
    from[VALUE] = awi_input(&call, "values", &values);
    to[INDEX] = awi_output(&call, "out.offsets", &out.offsets);
    to[COLUMN] = awi_output(&call, "out.columns", &out.columns);
    to[VALUE] = awi_output(&call, "out.values", &out.values);
    awi_require_integers(&call, to[INDEX], from[INDEX]->capacity);
    if (!to[INDEX]->capacity || to[INDEX]->dynamic)
        awi_refuse(&call, AW_ERROR_SIZE, "out.offsets: needs a length on the host, of 1 or more");
    if (to[INDEX]->capacity > AW_MAX_BINS)
        awi_refuse(&call, AW_ERROR_LIMIT, "out.offsets: has %" PRIu64 " items, and the limit is %d",
                   to[INDEX]->capacity, AW_MAX_BINS);
    for (int pair = 0; pair < PARTS * PARTS; pair++)
        awi_allow_overlap(&call, from[pair / PARTS], to[pair % PARTS]);

    awi_radix_sort sort = {.in.keys = from[INDEX]};
    for (int part = COLUMN; part < PARTS; part++) {
        sort.in.keys = awi_fit(&call, awi_pair_with(&call, sort.in.keys, from[part]), to[part]);
        to[part] = awi_same_items(&call, from[part], to[part]);
    }
    sort.in.values = awi_as_long_as(&call, awi_zip(&call, from + COLUMN, 2), sort.in.keys);
    sort.out.values = awi_zip(&call, to + COLUMN, 2);
    const bool is_in_place =
        awi_overwrites_input(&call, to[INDEX]) || awi_overwrites_input(&call, sort.out.values);
    if (awi_accept(&call))
        plan_compression(&call, sort, to[INDEX], is_in_place);
    return awi_finish(&call);
}
