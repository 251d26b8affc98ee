/* What a function sees of other functions and of stored items, and built-ins on mixed types. */
#include "fixtures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static aw_function with(const char *helpers, const char *expression)
{
    return aw_helpers(aw_expr(expression), helpers);
}

static aw_view chained(aw_function f, aw_function g)
{
    return aw_map(AW_I32, f, aw_map(AW_I32, g, aw_map(AW_I32, f, aw_i32(1))));
}

/* Evaluates up to AW_MAX_INPUTS one-item views of i32 in one program. */
static void expect_each(trial *t, const aw_view *views, size_t count, const int32_t *expected)
{
    aw_view outputs[AW_MAX_INPUTS];
    for (size_t i = 0; i < count; i++)
        outputs[i] = device_output(t, AW_I32, 1);
    expect_ok(t, aw_copy(t->aw, aw_zip_n(views, count), aw_zip_n(outputs, count)));
    for (size_t i = 0; i < count; i++)
        expect_number(t, "a result", outputs[i], expected[i]);
}

static aw_view of_one(aw_function function)
{
    return aw_map(AW_I32, function, aw_i32(1));
}

static void macros_stay_in_their_function(trial *t)
{
    expect_each(
        t,
        AW_VIEW_LIST(
            chained(with("#define K 2", "a * K"), with("#define K 100", "a + K")),
            chained(with(" # /* */ define \\\n F(x) (x * 3)", "F(a)"),
                    aw_body("\n#ifndef F\n#define F(x) (x + 5)\n#endif\nreturn F(a);")),
            of_one(with("#undef CHAR_BIT\n#define step 7\n#define b 9\n#define env 0", "step + b")),
            aw_map(AW_I32, aw_bind(with("//", "a + b + step + CHAR_BIT"), "step", aw_i32(20)),
                   aw_i32(1), aw_i32(2)),
            of_one(aw_body("\n#ifdef F\nreturn 0;\n#endif\nreturn 1;")),
            of_one(with("#pragma pack(1)", "sizeof(struct { char c; int n; })")),
            of_one(with("/**/", "sizeof(struct { char c; int n; })"))),
        (const int32_t[]){204, 24, 16, 31, 1, 5, 8});
}

#define DECLARATIONS(n)                                                                 \
    "typedef struct box { int scale, size[2]; } box;\n"                                 \
    "enum kind { FIRST = " #n ", SECOND };\n"                                           \
    "constant int base = " #n ", table[] = {FIRST, SECOND};\n"                          \
    "typedef int (*rows)[2];\n"                                                         \
    "int scale(box p);\n"                                                               \
    "#define CALL(function, x) function(x)\n"                                           \
    "static inline __attribute__((const)) int twice(int x) { return 2 * x; } /* } */\n" \
    "int scale(box p) { const box *q = &p; return '}' * 0 + CALL(twice, p.scale) + q->size[1]; }"

static void names_stay_in_their_function(trial *t)
{
    static const char use[] = "scale((struct box){base, {0, table[1]}}) + (enum kind)SECOND";
    const affine map = {3, 4};
    const aw_view pair = aw_host_const(affine_type(), &map, 1);
    expect_each(
        t,
        AW_VIEW_LIST(
            of_one(with(DECLARATIONS(1), use)), of_one(with(DECLARATIONS(10), use)),
            of_one(with(DECLARATIONS(1), "twice(a)")),
            aw_map(AW_I32, with("int scale(affine m) { return m.scale; }", "scale(a)"), pair),
            of_one(aw_bind(aw_expr("base"), "base", aw_i32(5)))),
        (const int32_t[]){6, 42, 2, 3, 5});

    if (!t->rehearses) {
        const aw_view borrower = chained(with(DECLARATIONS(1), "twice(a)"), aw_expr("a + base"));
        expect_error(t, aw_copy(t->aw, borrower, aw_discard(AW_I32, 1)), AW_ERROR_BUILD, "'base'");
    }
}

/* Each includer sets what the file's function means. */
static void includes_stay_in_their_function(trial *t)
{
    enum { PATH_SIZE = 2048 };
    const char *const temporary = getenv("TMPDIR");
    char path[PATH_SIZE], helpers[2][2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s/anywarp-XXXXXX", temporary ? temporary : "/tmp");
    const int file = mkstemp(path);
    if (file < 0)
        skip_trial(t, "there is no directory for temporary files");
    static const char text[] = "#pragma once\n#include <anywarp/port/atomics.cl>\n"
                               "#define BIAS 1\nint scaled(int x) { return x * K + BIAS; }\n";
    const bool is_whole = write(file, text, sizeof text - 1) == sizeof text - 1;
    expect(t, close(file) == 0 && is_whole);
    for (int i = 0; i < 2; i++)
        snprintf(helpers[i], sizeof helpers[i], "#define K %d\n#include \"%s\"", 2 + 8 * i, path);

    const aw_view out = device_output(t, AW_I32, 1);
    const aw_view both =
        chained(with(helpers[0], "scaled(a)"), with(helpers[1], "scaled(a) - BIAS"));
    const aw_status status =
        aw_transform(t->aw, both, out, aw_bind(with("//", "a + BIAS"), "BIAS", aw_i32(100)), NULL);
    remove(path);
    expect_ok(t, status);
    expect_number(t, "the result", out, 161);
}

typedef struct sample {
    uint16_t level, weight;
    uint8_t is_set;
} sample;

static aw_type sample_type(void)
{
    static const aw_member members[] = {AW_MEMBER(sample, level, AW_F16),
                                        AW_MEMBER(sample, weight, AW_BF16),
                                        AW_MEMBER(sample, is_set, AW_BOOL)};
    static const aw_layout layout = AW_LAYOUT(sample, members);
    return aw_struct(&layout);
}

static aw_view number_as(trial *t, aw_type type, long double number)
{
    void *const item = host_items(t, type, 1);
    set_number(type, item, 0, number);
    return device_items(t, type, item, 1);
}

static void stored_forms(trial *t)
{
    const aw_view half = number_as(t, AW_F16, 1.5), brain = number_as(t, AW_BF16, 2.5);
    const aw_view truth = device_items(t, AW_BOOL, &(uint8_t){2}, 1);
    const aw_view made =
        aw_map(sample_type(), aw_expr("(sample){aw_f16_item(a * 2), aw_bf16_item(7), 256}"), half);
    const aw_function tabled =
        aw_bind(aw_bind_table(aw_expr("aw_bf16_value(table[0]) * 2 + bound * 2"), "table", brain),
                "bound", half);
    expect_each(
        t,
        AW_VIEW_LIST(
            aw_map(AW_I32, aw_expr("aw_f16_value(a.s0) + aw_bf16_value(a.s1) + a.s2"),
                   aw_zip(half, brain, truth)),
            aw_map(AW_I32, aw_expr("aw_f16_value(a.level) * aw_bf16_value(a.weight) + a.is_set"),
                   made),
            of_one(tabled), of_one(aw_expr("aw_f16_value(as_ushort((uchar2)(0x44))) + 0.25f")),
            aw_map(AW_I32, AW_PLUS, truth, truth)),
        (const int32_t[]){5, 22, 8, 4, 2});

    /* A table's bools are bytes, and any but 0 is true. */
    const aw_view samples = device_items(t, sample_type(), &(sample[]){{.is_set = 2}}, 1);
    const aw_function look = aw_bind_table(aw_expr("a.is_set + !!table->is_set"), "table", samples);
    expect_each(t, AW_VIEW_LIST(aw_map(AW_I32, look, samples)), (const int32_t[]){2});
}

static void raw_bits_do_not_compile(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "a rehearsal compiles nothing");
    const aw_view half = number_as(t, AW_F16, 1.5), brain = number_as(t, AW_BF16, 2.5);
    const struct {
        aw_view view;
        const char *words;
    } misuses[] = {
        {aw_map(AW_F32, aw_expr("a.s0 + a.s1"), aw_zip(half, half)), "aw_f16_value"},
        {aw_map(AW_F32, aw_expr("sqrt(a.s0)"), aw_zip(brain, half)), "aw_bf16_value"},
        {aw_map(AW_F32, aw_bind_table(aw_expr("table[0]"), "table", half), half), "aw_f16_value"},
        {aw_map(AW_U16, aw_expr("as_ushort(a.s0)"), aw_zip(half, half)), "aw_f16_value"},
        {aw_field(aw_map(sample_type(), aw_expr("(sample){a}"), half), "level"), "aw_f16_item"},
        {aw_map(AW_F32, aw_expr("aw_f16_value(a)"), half), "aw_f16_value"},
    };
    for (size_t i = 0; i < COUNT_OF(misuses); i++)
        expect_error(t, aw_copy(t->aw, misuses[i].view, aw_discard(AW_F32, 1)), AW_ERROR_BUILD,
                     misuses[i].words);
}

static void build_errors_quote_the_text(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "a rehearsal compiles nothing");
    enum { LONG = 1000 };
    char *const long_text = host_memory(t, LONG + 32, 1);
    snprintf(long_text, LONG + 32, "%*s\nreturn a +;\n", LONG, "");
    const aw_function same = aw_expr("a"), typo = aw_expr("a * tow");
    const aw_function helped =
        aw_helpers(aw_expr("half_of(a)"), "int half_of(int x) { return y; }");
    const aw_view x = aw_counting(AW_I32, 0, 1), good = aw_map(AW_I32, same, x);
    const struct {
        aw_view view;
        const char *words;
    } errors[] = {
        {aw_map(AW_I32, typo, x), "in: the function, \"a * tow\", does not compile:\n"},
        {aw_map(AW_I32, typo, good), "in: function 1 of 2, \"a * tow\", does not"},
        {aw_map(AW_I32, same, aw_map(AW_I32, AW_PLUS, good, aw_map(AW_I32, typo, good))),
         "in: function 3 of 4, \"a * tow\", does not"},
        {aw_map(AW_I32, helped, good), "in: the helpers of function 1 of 2, \"int half_of("},
        {aw_map(AW_I32, aw_body(long_text), x), "with \"return a +;\", does not"},
        {aw_map(AW_I32, aw_helpers(same, "#line 1 \"elsewhere\"\nnonsense;"), x),
         "it includes in: the function, \"a\""},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        expect_error(t, aw_copy(t->aw, errors[i].view, aw_discard(AW_I32, 1)), AW_ERROR_BUILD,
                     errors[i].words);
}

static aw_view integer_as(trial *t, aw_type type, uint64_t bits)
{
    void *const item = host_items(t, type, 1);
    set_bits(type, item, 0, bits);
    return device_items(t, type, item, 1);
}

static void builtins_on_mixed_types(trial *t)
{
    const aw_view minus_one = aw_i32(-1), odd = aw_i32((1 << 24) + 1), even = aw_f32(1 << 24);
    const aw_view byte = integer_as(t, AW_U8, 200);
    const struct {
        aw_operator which;
        aw_type type;
        aw_view a, b;
        long double expected;
    } sums[] = {
        {AW_OPERATOR_TIMES, AW_I32, aw_f32(2.5F), aw_i32(2), 5},
        {AW_OPERATOR_TIMES, AW_I32, aw_f32(0.5F), aw_f32(10), 5},
        {AW_OPERATOR_TIMES, AW_U32, byte, byte, 40000},
        {AW_OPERATOR_TIMES, AW_I64, aw_i32(-100000), aw_u32(100000), -1e10},
        {AW_OPERATOR_TIMES, AW_F16, aw_f32(1e6F), aw_f32(0x1p-10F), 1e6 / 1024},
        {AW_OPERATOR_PLUS, AW_F32, aw_u64(UINT64_MAX), aw_u64(UINT64_MAX), 0x1p65},
        {AW_OPERATOR_PLUS, AW_BOOL, aw_i32(1), minus_one, 0},
        {AW_OPERATOR_MINUS, AW_F32, aw_u64(UINT64_MAX - 3), aw_u64(UINT64_MAX), -3},
        {AW_OPERATOR_MIN, AW_U8, aw_u32(256), aw_u32(7), 7},
        {AW_OPERATOR_MIN, AW_I32, aw_f32(INFINITY), odd, (1 << 24) + 1},
        {AW_OPERATOR_MIN, AW_I32, aw_u32(UINT32_MAX - 4), aw_i32(3), 3},
        {AW_OPERATOR_MIN, AW_I64, aw_u64(5), minus_one, -1},
        {AW_OPERATOR_MAX, AW_U32, minus_one, aw_u32(5), 5},
        {AW_OPERATOR_MAX, AW_I32, even, odd, (1 << 24) + 1},
        {AW_OPERATOR_MAX, AW_I32, aw_f32(NAN), minus_one, -1},
        {AW_OPERATOR_XOR, AW_I64, minus_one, aw_u32(1), -2},
    };
    for (size_t first = 0; first < COUNT_OF(sums); first += AW_MAX_INPUTS) {
        aw_view maps[AW_MAX_INPUTS], outputs[AW_MAX_INPUTS];
        for (size_t k = 0, i = first; k < AW_MAX_INPUTS; k++, i++) {
            maps[k] = aw_map(sums[i].type, aw_builtin(sums[i].which), sums[i].a, sums[i].b);
            outputs[k] = device_output(t, sums[i].type, 1);
        }
        expect_ok(t,
                  aw_copy(t->aw, aw_zip_n(maps, AW_MAX_INPUTS), aw_zip_n(outputs, AW_MAX_INPUTS)));
        for (size_t k = 0; k < AW_MAX_INPUTS; k++)
            expect_number(t, "a result", outputs[k], sums[first + k].expected);
    }

    const aw_type pair = AW_VECTOR(AW_I32, 2);
    const aw_view factors = device_items(t, AW_VECTOR(AW_F32, 2), (float[]){2.5F, 0.5F}, 1);
    const aw_view out = device_output(t, pair, 1);
    expect_ok(t, aw_copy(t->aw, aw_map(pair, AW_TIMES, factors, aw_zip(aw_i32(2), byte)), out));
    expect_items(t, "products", out, (int32_t[]){5, 100}, 1);
    expect_error(t, aw_copy(t->aw, aw_map(pair, AW_AND, factors, factors), out), AW_ERROR_TYPE,
                 "needs integers");
    expect_error(t, aw_copy(t->aw, aw_map(pair, AW_PLUS, factors, byte), out), AW_ERROR_TYPE,
                 "AW_PLUS of u8");
}

static const conformance_case cases[] = {
    {"function/macros", macros_stay_in_their_function, FIRST_SETTING},
    {"function/names", names_stay_in_their_function, FIRST_SETTING},
    {"function/includes", includes_stay_in_their_function, FIRST_SETTING},
    {"function/stored-forms", stored_forms, FIRST_SETTING},
    {"function/raw-bits", raw_bits_do_not_compile, FIRST_SETTING},
    {"function/build-errors", build_errors_quote_the_text, FIRST_SETTING},
    {"function/mixed-types", builtins_on_mixed_types, FIRST_SETTING},
};
SUITE(function, cases);
