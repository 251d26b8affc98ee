/* Float sums neither stall nor drift. */
#include "driver_faults.h"
#include "fixtures.h"
#include "sum_forms.h"

#include <math.h>

enum { ONES = 10000 };

static void *copies_of(trial *t, aw_type type, long double number, uint64_t count)
{
    void *const items = host_items(t, type, count);
    for (uint64_t i = 0; i < count; i++)
        set_number(type, items, i, number);
    return items;
}

static void short_floats_round_once(trial *t)
{
    const aw_view ones = device_items(t, t->type, copies_of(t, t->type, 1, ONES), ONES);
    void *const sums = host_items(t, t->type, ONES);
    for (uint64_t i = 0; i < ONES; i++)
        set_number(t->type, sums, i, i + 1);
    for (sum_form form = 0; form < BY_SPARSE_ROW; form++) {
        const uint64_t count = outputs_of_form(form, ONES);
        const aw_view out = device_output(t, t->type, count);
        expect_ok(t, sum_by(t->aw, form, ones, out, AW_REDUCE()));
        expect_items(t, name_of_form(form), out, (uint16_t *)sums + ONES - count, count);
    }
}

/* In f16, the running product would overflow, and the items and `init` would round. */
static void short_floats_with_other_operators(trial *t)
{
    const aw_view factors = device_items(t, AW_F32, (float[]){1024, 1024, 0x1p-12F}, 3);
    aw_view out = device_output(t, AW_F16, 1);
    expect_ok(t, aw_reduce(t->aw, factors, out, AW_REDUCE(.op = AW_TIMES)));
    expect_number(t, "the product", out, 256);

    out = device_output(t, AW_F16, 1);
    expect_ok(t, aw_reduce(t->aw, aw_constant(aw_f32(2049), 1000), out,
                           AW_REDUCE(.op = aw_expr("a + b"), .init = aw_i32(-2048999))));
    expect_number(t, "the sum", out, 1);
}

typedef struct reading {
    uint16_t halves[9];
    uint16_t brain;
    uint32_t count;
} reading;

static void short_floats_as_members(trial *t)
{
    static const aw_member members[] = {AW_ARRAY_MEMBER(reading, halves, AW_F16),
                                        AW_MEMBER(reading, brain, AW_BF16),
                                        AW_MEMBER(reading, count, AW_U32)};
    static const aw_layout layout = AW_LAYOUT(reading, members);
    reading item = {.count = 3}, sum = {.count = 3 * ONES};
    for (uint64_t i = 0; i < COUNT_OF(item.halves); i++) {
        const long double half = 1 + (long double)(2 * i + 1) / 1024;
        set_number(AW_F16, item.halves, i, half);
        set_number(AW_F16, sum.halves, i, half * ONES);
    }
    const long double brain = 1 + 5.0L / 128;
    set_number(AW_BF16, &item.brain, 0, brain);
    set_number(AW_BF16, &sum.brain, 0, brain * ONES);
    const aw_view out = device_output(t, aw_struct(&layout), 1);
    expect_ok(t, aw_reduce(t->aw, aw_constant(aw_host_const(aw_struct(&layout), &item, 1), ONES),
                           out, NULL));
    expect_items(t, "the struct", out, &sum, 1);

    const aw_view brains = device_items(t, AW_BF16, copies_of(t, AW_BF16, brain, ONES), ONES);
    const aw_view counts = device_output(t, AW_U32, ONES);
    expect_ok(t, aw_scan(t->aw, aw_zip(brains, aw_constant(aw_u32(1), ONES)),
                         aw_zip(brains, counts), NULL));
    expect(t, ((uint16_t *)download(t, brains))[ONES - 1] == sum.brain);
    expect(t, ((uint32_t *)download(t, counts))[ONES - 1] == ONES);
}

/* Only the last output is kept, so no length needs memory. */
static void expect_sum(trial *t, aw_context *aw, sum_form form, aw_view items,
                       const aw_reduce_options *options, double expected)
{
    float sum = 0;
    const uint64_t count = outputs_of_form(form, aw_view_capacity(items));
    const aw_function keep_last =
        aw_bind(aw_body("if (i == last) *sum = a;"), "last", aw_u64(count - 1));
    const aw_view out =
        aw_sink(AW_F32, aw_bind_writable(keep_last, "sum", aw_host(AW_F32, &sum, 1)), count);
    expect_ok(t, sum_by(aw, form, items, out, options));
    if (!t->rehearses && !(fabs(sum / expected - 1) < 1e-3))
        fail_trial(t, "%s: got %.9g for %.9g", name_of_form(form), sum, expected);
}

/* One, and then items that vanish when they are added to it. */
#define CRUMB 0x1.fp-25F

static aw_view one_and_crumbs(float crumb, uint64_t count)
{
    return aw_map(AW_F32, aw_expr("i ? a : 1"), aw_constant(aw_f32(crumb), count));
}

/* A context on `path` with the smallest tiles, on which a short input makes a long row of sums. */
static aw_context *open_with_tiny_tiles(trial *t, aw_path path, uint32_t width, uint32_t group_size)
{
    static const char *const families[] = {"reduce",      "scan_rounding",    "reduce_by_key",
                                           "scan_by_key", "segmented_reduce", "segmented_scan",
                                           "even_reduce", "csr_multiply",     "column_reduce",
                                           "column_scan", "matrix_patch",     "group"};
    if (path == AW_PATH_SINGLE_PASS && t->device.path != path &&
        (t->device.device_class != AW_DEVICE_CPU || !t->device.has_atomics64))
        skip_trial(t, "work-groups may not wait for each other");
    if (width != t->device.lane_width && lane_fault_of(&t->device))
        skip_trial(t, "the driver is known to get emulated lanes wrong");
    const aw_backend backend = width == t->device.lane_width ? t->device.backend : AW_BACKEND_PLAIN;
    aw_context *const aw =
        open_beside(t, 0, (aw_open_options){.backend = backend, .path = path, .lane_width = width});
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (uint32_t bytes = 4; bytes <= 8; bytes *= 2)
            expect_ok(t, aw_set_tile_shape(aw, families[i], bytes,
                                           (aw_tile_shape){group_size, 1, bytes, 1}));
    return aw;
}

static uint64_t crumb_count(trial *t)
{
    enum { CRUMBS = 300007 };
    if (t->max_length < CRUMBS)
        skip_trial(t, "it needs longer inputs");
    return CRUMBS;
}

static void chunks_stay_short(trial *t)
{
    static const sum_form forms[] = {BY_REDUCE,           BY_SCAN,           BY_KEYED_REDUCE,
                                     BY_SEGMENTED_REDUCE, BY_SEGMENTED_SCAN, BY_EVEN_REDUCE,
                                     BY_NUMBERED_GROUP};
    const uint64_t n = crumb_count(t);
    aw_context *const aw = open_with_tiny_tiles(t, AW_PATH_SERIAL, 1, 1);
    const aw_reduce_options *const own_sum = AW_REDUCE(.op = aw_expr("a + b"), .init = aw_i32(0));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_sum(t, aw, forms[i], one_and_crumbs(CRUMB, n), own_sum, 1 + (double)(n - 1) * CRUMB);
    expect_sum(t, aw, BY_ATOMIC_HISTOGRAM, one_and_crumbs(CRUMB, 8 * n), own_sum,
               1 + (double)(8 * n - 1) * CRUMB);
}

/* Each of two columns has the crumbs. */
static void columns_stay_short(trial *t)
{
    const uint64_t n = crumb_count(t);
    const aw_view items = aw_repeat_each(one_and_crumbs(CRUMB, n), 2);
    const aw_view columns = aw_by_columns(aw_row_major(items, n, 2, 0));
    float *const scans = host_items(t, AW_F32, 2 * n), sums[2] = {0};
    aw_context *const aw = open_with_tiny_tiles(t, AW_PATH_SERIAL, 1, 1);
    expect_ok(
        t, aw_segmented_reduce(aw, columns, aw_even_offsets(2, n), aw_host(AW_F32, sums, 2), NULL));
    expect_ok(t, aw_segmented_scan(aw, columns, aw_even_offsets(2, n),
                                   aw_host(AW_F32, scans, 2 * n), NULL));
    const double expected = 1 + (double)(n - 1) * CRUMB;
    expect(t, fabs(sums[1] / expected - 1) < 1e-3);
    expect(t, fabs(scans[2 * n - 1] / expected - 1) < 1e-3);
}

static void look_back_stays_short(trial *t)
{
    const uint64_t n = crumb_count(t);
    aw_context *const aw = open_with_tiny_tiles(t, AW_PATH_SINGLE_PASS, 1, 1);
    expect_sum(t, aw, BY_SCAN, one_and_crumbs(CRUMB, n), AW_REDUCE(), 1 + (double)(n - 1) * CRUMB);
    expect_sum(t, aw, BY_KEYED_REDUCE, one_and_crumbs(CRUMB, n), AW_REDUCE(),
               1 + (double)(n - 1) * CRUMB);
}

/* Maps x -> ±x + k compose exactly in floats, and do not commute. There are three levels of the
 * look-back, and two warps in a tile. */
static void levels_keep_their_order(trial *t)
{
    const uint32_t width = t->device.lane_width > 1 ? t->device.lane_width : 32;
    const uint64_t n = UINT64_C(8300) * 2 * width;
    if (t->max_length < n)
        skip_trial(t, "it needs longer inputs");
    aw_context *const aw = open_with_tiny_tiles(t, AW_PATH_SINGLE_PASS, width, 2 * width);
    const aw_type type = AW_VECTOR(AW_F32, 2);
    float(*const maps)[2] = host_items(t, type, n),
                 (*const expected)[2] = host_items(t, type, n + 1);
    expected[0][0] = -1;
    expected[0][1] = 0.5F;
    for (uint64_t i = 0; i < n; i++) {
        maps[i][0] = random_below(&t->random, 2) ? 1 : -1;
        maps[i][1] = (float)random_below(&t->random, 7);
        expected[i + 1][0] = expected[i][0] * maps[i][0];
        expected[i + 1][1] = expected[i][1] * maps[i][0] + maps[i][1];
    }
    const aw_view both = aw_host(type, maps, n);
    expect_ok(t, aw_scan(aw, both, both,
                         AW_SCAN(.op = aw_expr("(float2)(a.x * b.x, a.y * b.x + b.y)"),
                                 .init = aw_host_const(type, expected, 1))));
    expect_same(t, "compositions", type, maps, expected + 1, n);
}

/* Two columns, with and without gaps, and enough tiles for three levels of their look-back. */
static void column_levels_keep_their_order(trial *t)
{
    const uint32_t width = t->device.lane_width > 1 ? t->device.lane_width : 32;
    aw_context *const aw = open_with_tiny_tiles(t, AW_PATH_SINGLE_PASS, width, width);
    const aw_function op = aw_expr("((affine){a.scale * b.scale, a.shift * b.scale + b.shift})");
    for (uint64_t pitch = 2; pitch <= 3; pitch++) {
        const uint64_t rows = UINT64_C(300) * width, n = pitch * rows;
        affine *const maps = random_affines(t, n), *const expected =
                                                       host_items(t, affine_type(), n);
        for (uint64_t i = 0; i < n; i++)
            expected[i] =
                i < pitch || i % pitch >= 2 ? maps[i] : compose(expected[i - pitch], maps[i]);
        const aw_view both =
            aw_by_columns(aw_row_major(aw_host(affine_type(), maps, n), rows, 2, pitch));
        expect_ok(t, aw_segmented_scan(aw, both, aw_even_offsets(2, rows), both,
                                       AW_SEGMENTED_SCAN(.op = op)));
        expect_same(t, "compositions", affine_type(), maps, expected, n);
    }
}

/* A bf16 would lose each piece's sum beside the first item, and an f32 beside 2^40. */
static void pieces_round_once(trial *t)
{
    static const sum_form forms[] = {BY_REDUCE, BY_SCAN, BY_HISTOGRAM};
    const uint64_t n = crumb_count(t);
    aw_context *const aw = open_beside(t, 0, (aw_open_options){.scratch_limit = 256 << 10});
    float *const items = copies_of(t, AW_F32, 1, n);
    items[0] = 0x1p24F;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const uint64_t count = outputs_of_form(forms[i], n);
        uint16_t *const sums = host_items(t, AW_BF16, count), expected;
        set_number(AW_BF16, &expected, 0, items[0] + (double)n);
        expect_ok(t, sum_by(aw, forms[i], aw_host(AW_F32, items, n), aw_host(AW_BF16, sums, count),
                            AW_REDUCE()));
        expect_same(t, name_of_form(forms[i]), AW_BF16, &sums[count - 1], &expected, 1);
    }
    float sum = 0;
    items[0] = 0x1p40F;
    expect_ok(t, sum_by(aw, BY_HISTOGRAM, aw_host(AW_F32, items, n), aw_host(AW_F32, &sum, 1),
                        AW_REDUCE()));
    expect(t, sum == (float)(items[0] + (double)n));
}

static void long_sums(trial *t)
{
    const uint64_t n = 400000000;
    static const float crumbs[] = {5e-11F, 4e-12F};
    for (sum_form form = 0; form < SUM_FORMS; form++) {
        expect_sum(t, t->aw, form, aw_constant(aw_f32(0.1F), n), AW_REDUCE(), (double)n * 0.1F);
        expect_sum(t, t->aw, form, aw_constant(aw_f32(1), n), AW_REDUCE(), (double)n);
        /* The crumbs of a tile vanish beside the one. */
        for (size_t i = 0; i < COUNT_OF(crumbs); i++)
            expect_sum(t, t->aw, form, one_and_crumbs(crumbs[i], n), AW_REDUCE(),
                       1 + (double)n * crumbs[i]);
    }
}

static const conformance_case cases[] = {
    {"accuracy/short-floats", short_floats_round_once, ANY_SETTING, TYPES(AW_BF16)},
    {"accuracy/short-operators", short_floats_with_other_operators, FIRST_SETTING},
    {"accuracy/short-members", short_floats_as_members, FIRST_SETTING},
    {"accuracy/chunks", chunks_stay_short, FIRST_SETTING},
    {"accuracy/columns", columns_stay_short, FIRST_SETTING},
    {"accuracy/look-back", look_back_stays_short, FIRST_SETTING},
    {"accuracy/levels", levels_keep_their_order, FIRST_SETTING},
    {"accuracy/column-levels", column_levels_keep_their_order, FIRST_SETTING},
    {"accuracy/pieces", pieces_round_once, FIRST_SETTING},
    {"accuracy/long", long_sums, LARGE},
};
SUITE(accuracy, cases);
