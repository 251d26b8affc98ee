#include "fixtures.h"

#include <math.h>

static void sum_into(trial *t, aw_type type)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
        long double sum = 0;
        for (uint64_t i = 0; i < n; i++)
            sum += number_at(t->type, items, i);
        for (uint64_t offset = 0; offset < 2; offset++) {
            const aw_view in = device_items_at(t, t->type, items, n, offset);
            const aw_view out = device_output(t, type, 2);
            expect_ok(t, aw_reduce(t->aw, in, out, NULL));
            expect_number(t, "the sum", out, sum);
        }
    }
}

static void sums(trial *t)
{
    sum_into(t, t->type);
}

/* Packets are as long as the items make them, and not the sums. */
static void wider_sums(trial *t)
{
    sum_into(t, AW_I64);
}

/* Of equal items the first wins, which shows in the sign of a zero and in a NaN's bits. */
static void extremes(trial *t)
{
    const bool greatest = aw_type_size(t->type) % 4 == 2 || t->type == AW_F64;
    FOR_EACH_LENGTH(t, n) {
        const char *const items = random_items(t, t->type, n + 1, n % 2 ? AWKWARD : ANY_BITS);
        uint64_t best = 0;
        for (uint64_t i = 1; i <= n; i++)
            if (sorts_before(number_at(t->type, items, i), number_at(t->type, items, best),
                             greatest))
                best = i;
        const aw_view out = device_output(t, t->type, 1);
        expect_ok(t, aw_reduce(t->aw, device_items_at(t, t->type, items, n + 1, 1), out,
                               AW_REDUCE(.op = greatest ? AW_MAX : AW_MIN)));
        if (isnan(number_at(t->type, items, best)))
            expect(t, isnan(number_at(t->type, download(t, out), 0)));
        else
            expect_items(t, "the extreme", out, items + best * aw_type_size(t->type), 1);
    }
}

static void minimum_of_special_floats(trial *t)
{
    static const struct {
        float items[3], least;
        uint64_t count;
    } rows[] = {{{INFINITY, INFINITY}, INFINITY, 2},
                {{NAN, 2, NAN}, 2, 3},
                {{NAN, NAN}, NAN, 2},
                {{0.0F, -0.0F}, 0.0F, 2},
                {{-0.0F, 0.0F}, -0.0F, 2},
                {{0}, INFINITY, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const aw_view out = device_output(t, AW_F32, 1);
        expect_ok(t, aw_reduce(t->aw, device_items(t, AW_F32, rows[i].items, rows[i].count), out,
                               AW_REDUCE(.op = AW_MIN)));
        expect_items(t, "the minimum", out, &rows[i].least, 1);
    }
}

static void keeps_order_and_sees_no_padding(trial *t)
{
    const aw_type type = affine_type();
    const affine init = {3, 7};
    FOR_EACH_LENGTH(t, n) {
        const affine *const maps = random_affines(t, n);
        affine whole = init;
        for (uint64_t i = 0; i < n; i++)
            whole = compose(whole, maps[i]);
        const aw_view out = device_output(t, type, 1), flag = device_output(t, AW_U32, 1);
        expect_ok(t, aw_reduce(t->aw, device_items(t, type, maps, n), out,
                               AW_REDUCE(.op = compose_function(flag),
                                         .init = aw_host_const(type, &init, 1))));
        expect_items(t, "the composition", out, &whole, 1);
        expect_untouched(t, "the flag for padding", flag);
    }
}

static void accumulates_in_the_output_type(trial *t)
{
    const uint8_t one = 1;
    uint32_t sum = 0;
    expect_ok(t, aw_reduce(t->aw, aw_constant(aw_host_const(AW_U8, &one, 1), 300),
                           aw_host(AW_U32, &sum, 1), NULL));
    expect(t, sum == 300);
}

static void fuses_a_map(trial *t)
{
    const uint64_t n = long_length(t);
    const float *const x = random_items(t, AW_F32, n, SMALL_NUMBERS);
    const float *const y = random_items(t, AW_F32, n, SMALL_NUMBERS);
    float expected = 0, dot = -1;
    for (uint64_t i = 0; i < n; i++)
        expected += x[i] * y[i];
    const aw_view products = aw_map(AW_F32, aw_expr("a * b"), aw_host_const(AW_F32, x, n),
                                    device_items(t, AW_F32, y, n));
    expect_ok(t, aw_reduce(t->aw, products, aw_host(AW_F32, &dot, 1), NULL));
    expect(t, dot == expected);
}

static void sum_words(trial *t, uint32_t words, uint64_t launches)
{
    const aw_type type = words_type(words);
    const uint64_t n = long_length(t) / 20;
    const uint32_t *const items = random_items(t, type, n, ANY_BITS);
    uint32_t *const sum = host_items(t, type, 1);
    for (uint64_t i = 0; i < n * words; i++)
        sum[i % words] += items[i];
    const aw_view in = device_items(t, type, items, n), out = device_output(t, type, 1);
    expect_launches(t, launches, aw_reduce(t->aw, in, out, NULL));
    expect_items(t, "the sum", out, sum, 1);
}

static void sums_wide_structs(trial *t)
{
    sum_words(t, 25, t->device.path == AW_PATH_SINGLE_PASS ? 1 : 2);
}

static void sums_large_structs(trial *t)
{
    sum_words(t, 33, 2);
}

static const conformance_case cases[] = {
    {"reduce/sum", sums, EVERY_SETTING, TYPES(AW_U32, AW_I8, AW_U16, AW_I64, AW_F32, AW_F64)},
    {"reduce/wider-sum", wider_sums, EVERY_SETTING, TYPES(AW_I8, AW_I16, AW_I32)},
    {"reduce/extreme", extremes, EVERY_SETTING, TYPES(AW_F32, AW_I16, AW_U64, AW_F16, AW_BF16)},
    {"reduce/special-floats", minimum_of_special_floats, ANY_SETTING},
    {"reduce/in-order", keeps_order_and_sees_no_padding, EVERY_SETTING},
    {"reduce/widening", accumulates_in_the_output_type, FIRST_SETTING},
    {"reduce/fused", fuses_a_map, ANY_SETTING},
    {"reduce/wide-struct", sums_wide_structs, EVERY_SETTING},
    {"reduce/large-struct", sums_large_structs, ANY_SETTING},
};
SUITE(reduce, cases);
