/* A one-item option that does not fit the type it is used as never wraps. */
#include "sum_forms.h"

#include <math.h>
#include <stdio.h>

typedef struct option {
    aw_type from;
    long double number;
    aw_type to;
    aw_operator op;
    long double result; /* Of the option and the one item 7; NaN for an error. */
} option;

static aw_status reduce_from(trial *t, const option *row, aw_view init, aw_view out)
{
    return aw_reduce(t->aw, aw_i32(7), out, AW_REDUCE(.op = aw_builtin(row->op), .init = init));
}

static void check_option(trial *t, const option *row, bool is_on_device)
{
    if (row->from == AW_F64 && !t->device.has_f64)
        return;
    void *const item = host_items(t, row->from, 1);
    set_number(row->from, item, 0, row->number);
    const aw_view out = device_output(t, row->to, 1);
    const aw_view init =
        is_on_device ? device_items(t, row->from, item, 1) : aw_host_const(row->from, item, 1);
    const aw_status status = reduce_from(t, row, init, out);
    if (!isnan(row->result)) {
        expect_ok(t, status);
        expect_ok(t, aw_wait(t->aw));
        expect_number(t, "the result", out, row->result);
    } else if (is_on_device) {
        expect_ok(t, status);
        char message[96];
        snprintf(message, sizeof message,
                 "init: does not fit the type that it is used as: found %.*g (",
                 row->from == AW_F32 ? 9 : 17, (double)row->number);
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    } else {
        expect_error(t, status, AW_ERROR_ARGUMENT, "does not fit in");
        expect_untouched(t, "out", out);
    }
}

/* Rows with the same types and operator share their programs. */
static const option options[] = {
    {AW_F32, INFINITY, AW_I32, AW_OPERATOR_MIN, 7},
    {AW_F32, 0x1p31, AW_I32, AW_OPERATOR_MIN, 7},
    {AW_F32, -0x1p31, AW_I32, AW_OPERATOR_MIN, INT32_MIN},
    {AW_F32, -0x1.000002p31, AW_I32, AW_OPERATOR_MIN, NAN},
    {AW_F32, -INFINITY, AW_I32, AW_OPERATOR_MIN, NAN},
    {AW_F32, NAN, AW_I32, AW_OPERATOR_MIN, NAN},
    {AW_F32, 2.5, AW_I32, AW_OPERATOR_MIN, NAN},
    {AW_I64, -1, AW_U8, AW_OPERATOR_MAX, 7},
    {AW_I64, 255, AW_U8, AW_OPERATOR_MAX, 255},
    {AW_I64, 256, AW_U8, AW_OPERATOR_MAX, NAN},
    {AW_I32, -2, AW_U32, AW_OPERATOR_AND, 6},
    {AW_F64, 0x1.fffffefp127, AW_F32, AW_OPERATOR_PLUS, 0x1.fffffep127},
    {AW_F64, -0x1.ffffffp127, AW_F32, AW_OPERATOR_PLUS, NAN},
    {AW_F64, INFINITY, AW_F32, AW_OPERATOR_PLUS, INFINITY},
    {AW_F64, 0.1, AW_F32, AW_OPERATOR_PLUS, 7.1F},
};

static void on_the_host(trial *t)
{
    static const option refused[] = {
        {AW_I32, -1, AW_U32, AW_OPERATOR_PLUS, NAN},
        {AW_I16, -129, AW_U8, AW_OPERATOR_OR, NAN},
        {AW_I8, -1, AW_U64, AW_OPERATOR_MIN, NAN},
        {AW_U64, 0x1p63, AW_I64, AW_OPERATOR_TIMES, NAN},
        {AW_F32, 0x1p64, AW_U64, AW_OPERATOR_PLUS, NAN},
        {AW_F16, 0.5, AW_I32, AW_OPERATOR_PLUS, NAN},
        {AW_BF16, 256, AW_U8, AW_OPERATOR_PLUS, NAN},
        {AW_I32, 65520, AW_F16, AW_OPERATOR_MAX, NAN},
        {AW_F32, -65520, AW_F16, AW_OPERATOR_MIN, NAN},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        check_option(t, &options[i], false);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        check_option(t, &refused[i], false);
}

static void on_the_device(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        check_option(t, &options[i], true);
}

typedef struct mixture {
    int8_t small[2];
    uint16_t brain;
    float real;
} mixture;

static void member_by_member(trial *t)
{
    static const aw_member members[] = {AW_ARRAY_MEMBER(mixture, small, AW_I8),
                                        AW_MEMBER(mixture, brain, AW_BF16),
                                        AW_MEMBER(mixture, real, AW_F32)};
    static const aw_layout layout = AW_LAYOUT(mixture, members);
    const aw_view four = aw_zip(aw_u32(4), aw_u32(4), aw_u32(4), aw_u32(4));
    uint32_t least[4];
    const aw_view out = aw_zip(aw_host(AW_U32, least, 1), aw_host(AW_U32, least + 1, 1),
                               aw_host(AW_U32, least + 2, 1), aw_host(AW_U32, least + 3, 1));
    mixture init = {{1, 9}, 0, 3};
    set_number(AW_BF16, &init.brain, 0, INFINITY);
    const aw_reduce_options *const minimum =
        AW_REDUCE(.op = AW_MIN, .init = aw_host(aw_struct(&layout), &init, 1));
    expect_ok(t, aw_reduce(t->aw, four, out, minimum));
    expect_same(t, "the minima", AW_U32, least, (uint32_t[]){1, 4, 4, 3}, 4);
    init.small[1] = -9;
    expect_error(t, aw_reduce(t->aw, four, out, minimum), AW_ERROR_ARGUMENT,
                 "init: -9 does not fit in u32");
}

static void in_every_primitive(trial *t)
{
    const aw_view in = device_output(t, AW_U32, 3), out = device_output(t, AW_U32, 3);
    for (sum_form form = 0; form < BY_KEYED_REDUCE; form++)
        expect_error(t, sum_by(t->aw, form, in, out, AW_REDUCE(.init = aw_i32(-1))),
                     AW_ERROR_ARGUMENT, "init: -1 does not fit in u32");

    const aw_view x = device_output(t, AW_F32, 1), y = device_output(t, AW_F32, 1);
    const aw_csr matrix = {aw_even_offsets(1, 1), aw_u32(0), x};
    expect_error(t, aw_csr_multiply(t->aw, matrix, x, y, AW_CSR_MULTIPLY(.beta = aw_f64(1e39))),
                 AW_ERROR_ARGUMENT, "beta: 1e+39 does not fit in f32");
    const aw_matrix a = aw_row_major(x, 1, 1, 0), c = aw_row_major(y, 1, 1, 0);
    expect_error(t, aw_multiply(t->aw, a, a, c, AW_MULTIPLY(.alpha = aw_f64(1e39))),
                 AW_ERROR_ARGUMENT, "alpha: 1e+39 does not fit in f32");

    aw_hash_table table;
    expect_ok(t, aw_hash_alloc(t->aw, AW_U32, 1, &table, NULL));
    const aw_status status =
        aw_hash_find(t->aw, table, in, out, AW_HASH_FIND(.missing = aw_u64(UINT64_C(1) << 32)));
    expect_error(t, status, AW_ERROR_ARGUMENT, "missing: 4294967296 does not fit in u32");
    expect_ok(t, aw_free(t->aw, table.memory));
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"narrowing/host", on_the_host, FIRST_SETTING},
    {"narrowing/device", on_the_device, FIRST_SETTING},
    {"narrowing/members", member_by_member, FIRST_SETTING},
    {"narrowing/primitives", in_every_primitive, FIRST_SETTING},
};
SUITE(narrowing, cases);
