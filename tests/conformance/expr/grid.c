/* Matrices as views, repeated items, and the same bytes as another type. */
#include "fixtures.h"

#define I32S(...) (const int32_t[]){__VA_ARGS__}, COUNT_OF(((const int32_t[]){__VA_ARGS__}))

/* `view` has these items, and no more. */
static void expect_view(trial *t, const char *what, aw_view view, const int32_t *items,
                        uint64_t count)
{
    const aw_view out = device_output(t, AW_I32, aw_view_capacity(view) + 1);
    expect_ok(t, aw_copy(t->aw, view, out));
    expect_items(t, what, out, items, count);
}

/* 0, 1, 2, and so on. */
static aw_view numbers(trial *t, uint64_t count)
{
    return device_items(t, AW_I32, index_items(t, count), count);
}

static void matrices(trial *t)
{
    const aw_view x = numbers(t, 12);
    const aw_matrix rows = aw_row_major(x, 2, 3, 5), columns = aw_column_major(x, 2, 3, 5);
    expect_view(t, "rows", aw_by_rows(rows), I32S(0, 1, 2, 5, 6, 7));
    expect_view(t, "columns", aw_by_columns(rows), I32S(0, 5, 1, 6, 2, 7));
    expect_view(t, "stored columns", aw_by_columns(columns), I32S(0, 1, 5, 6, 10, 11));
    expect_view(t, "their rows", aw_by_rows(columns), I32S(0, 5, 10, 1, 6, 11));
    expect_view(t, "transposed", aw_by_rows(aw_transposed(rows)), I32S(0, 5, 1, 6, 2, 7));
    expect_view(t, "one column", aw_by_rows(aw_row_major(x, 3, 1, 5)), I32S(0, 5, 10));
    expect_view(t, "one row", aw_by_columns(aw_row_major(x, 1, 2, UINT64_MAX)), I32S(0, 1));
    expect_view(t, "no rows", aw_by_columns(aw_row_major(x, 0, 20, 0)), NULL, 0);
    expect_view(t, "a slice", aw_slice(aw_by_columns(rows), 1, 3), I32S(5, 1, 6));
    expect_view(t, "a nest", aw_by_columns(aw_row_major(aw_reverse(aw_by_rows(rows)), 3, 2, 0)),
                I32S(7, 5, 1, 6, 2, 0));
    expect(t,
           aw_view_buffer(aw_by_rows(aw_row_major(x, 4, 3, 0)), NULL) == aw_view_buffer(x, NULL));
}

/* Copies between each order and each other, with a function that tells the indices. */
static void copy_between(trial *t, uint64_t columns, uint64_t pitch)
{
    const uint64_t rows = 2 + long_length(t) / 4 / pitch, n = rows * pitch;
    const uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const aw_matrix in = aw_row_major(device_items(t, AW_U32, items, n), rows, columns, pitch);
    for (unsigned orders = 0; orders < 4; orders++) {
        const bool reads_down = orders & 1, writes_down = orders & 2;
        uint32_t *const expected = random_items(t, AW_U32, n, ANY_BITS);
        const aw_matrix out =
            aw_row_major(device_items(t, AW_U32, expected, n), rows, columns, pitch);
        for (uint64_t i = 0; i < rows * columns; i++) {
            const uint64_t along = i / columns * pitch + i % columns,
                           down = i % rows * pitch + i / rows;
            expected[writes_down ? down : along] = items[reads_down ? down : along] + (uint32_t)i;
        }
        expect_launches(t, 1,
                        aw_transform(t->aw, (reads_down ? aw_by_columns : aw_by_rows)(in),
                                     (writes_down ? aw_by_columns : aw_by_rows)(out),
                                     aw_expr("a + i"), NULL));
        expect_items(t, "items, and the gaps", out.items, expected, n);
    }
}

static void copies(trial *t)
{
    copy_between(t, 3, 3);
    copy_between(t, 64, 128);
    copy_between(t, 101, 103);
}

static void on_the_host(trial *t)
{
    int32_t items[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, sums[] = {-1, -1, -1};
    const aw_view x = aw_host(AW_I32, items, 10);
    const aw_view columns = aw_by_columns(aw_row_major(x, 3, 2, 4));
    expect_ok(t, aw_segmented_scan(t->aw, columns, aw_even_offsets(2, 3), columns, NULL));
    expect_same(t, "items", AW_I32, items, I32S(0, 1, 2, 3, 4, 6, 6, 7, 12, 15));
    expect_ok(t, aw_segmented_reduce(t->aw, columns, aw_even_offsets(2, 3),
                                     aw_host(AW_I32, sums, 3), NULL));
    expect_same(t, "sums", AW_I32, sums, I32S(16, 22, -1));
    expect_ok(t, aw_copy(t->aw, aw_counting(AW_I32, 20, 3), columns));
    expect_same(t, "a first column", AW_I32, items, I32S(20, 1, 2, 3, 21, 6, 6, 7, 22, 15));
}

/* The matrix of `width` columns from `first`, within one of 3 rows of 5. */
static aw_matrix some_columns(aw_view x, uint64_t first, uint64_t width)
{
    return aw_row_major(aw_slice(x, first, 15 - first), 3, width, 5);
}

static void expect_overlap(trial *t, aw_view in, aw_view out)
{
    expect_error(t, aw_copy(t->aw, in, out), AW_ERROR_OVERLAP, "out: overlaps");
}

static void overlap(trial *t)
{
    const aw_view x = numbers(t, 15);
    const aw_matrix left = some_columns(x, 0, 2), right = some_columns(x, 2, 2);
    expect_overlap(t, aw_by_rows(left), aw_by_rows(some_columns(x, 1, 2)));
    expect_overlap(t, aw_by_rows(left), aw_by_columns(left));
    expect_overlap(t, aw_by_rows(left), x);
    expect_overlap(t, aw_slice(aw_by_rows(left), 1, 4), aw_by_rows(left));
    expect_overlap(t, aw_stride(x, 5), aw_by_rows(left));
    expect_overlap(t, aw_repeat_each(aw_slice(x, 0, 3), 2), x);
    expect_overlap(t, aw_by_rows(some_columns(aw_reverse(x), 0, 2)), aw_by_rows(right));
    expect_untouched(t, "x", x);

    expect_ok(t, aw_copy(t->aw, aw_by_columns(left), aw_by_rows(right)));
    expect_items(t, "halves", x, I32S(0, 1, 0, 5, 4, 5, 6, 10, 1, 9, 10, 11, 6, 11, 14));
    expect_ok(t, aw_copy(t->aw, aw_by_rows(some_columns(x, 4, 1)), aw_by_columns(left)));
    expect_ok(t,
              aw_copy(t->aw, aw_slice(aw_by_rows(left), 0, 2), aw_slice(aw_by_rows(left), 4, 2)));
    expect_ok(t, aw_transform(t->aw, aw_slice(aw_by_rows(right), 0, 3), aw_by_rows(right),
                              aw_expr("-a"), NULL));
    expect_items(t, "parts", x, I32S(4, 1, 0, -5, 4, 9, 6, -10, 1, 9, 4, 1, 6, 11, 14));
    expect_ok(t, aw_move(t->aw, aw_by_rows(left), aw_by_columns(left)));
    expect_items(t, "moved", x, I32S(4, 6, 0, -5, 4, 1, 4, -10, 1, 9, 9, 1, 6, 11, 14));
}

static void repeats(trial *t)
{
    const aw_view x = numbers(t, 3), cut = aw_take(x, device_items(t, AW_U32, (uint32_t[]){2}, 1));
    expect_view(t, "each", aw_repeat_each(x, 2), I32S(0, 0, 1, 1, 2, 2));
    expect_view(t, "all", aw_repeat_all(x, 2), I32S(0, 1, 2, 0, 1, 2));
    expect_view(t, "each of a cut", aw_repeat_each(cut, 3), I32S(0, 0, 0, 1, 1, 1));
    expect_view(t, "all of a cut", aw_repeat_all(cut, 3), I32S(0, 1, 0, 1, 0, 1));
    expect_view(t, "a value", aw_repeat_all(aw_i32(7), 2), I32S(7, 7));
    expect_view(t, "once", aw_repeat_each(cut, 1), I32S(0, 1));
    expect_view(t, "never", aw_repeat_all(x, 0), NULL, 0);
    const uint64_t huge = UINT64_C(1) << 40;
    expect_view(t, "far in", aw_slice(aw_repeat_each(x, huge + 1), 2 * huge + 1, 2), I32S(1, 2));
    expect_view(t, "the last of 2^32 - 1",
                aw_slice(aw_repeat_all(x, UINT32_MAX / 3), UINT32_MAX - 4, 4), I32S(2, 0, 1, 2));

    const aw_view runs = device_items(t, AW_U32, (uint32_t[3]){0}, 3);
    const aw_function counted = aw_bind_writable(aw_expr("a + atomic_inc(&runs[i])"), "runs", runs);
    expect_view(t, "a function that writes", aw_repeat_each(aw_map(AW_I32, counted, x), 2),
                I32S(0, 0, 1, 1, 2, 2));
}

static void visits_extents(trial *t)
{
    const uint64_t depth = 2, height = 3, width = 2;
    const aw_view planes = aw_repeat_each(aw_counting(AW_I32, 0, depth), height * width);
    const aw_view rows =
        aw_repeat_all(aw_repeat_each(aw_counting(AW_I32, 0, height), width), depth);
    const aw_view columns = aw_repeat_all(aw_counting(AW_I32, 0, width), depth * height);
    const aw_view out = device_output(t, AW_I32, depth * height * width);
    const aw_function visit = aw_body("out[i] = 100 * a.s0 + 10 * a.s1 + a.s2;");
    expect_ok(
        t, aw_for_each(t->aw, aw_zip(planes, rows, columns), aw_bind_writable(visit, "out", out)));
    expect_items(t, "places", out, I32S(0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121));
}

static void scaled_lines(trial *t)
{
    for (uint64_t columns = 7; columns < 1000; columns += 249) {
        const uint64_t rows = 2 + long_length(t) / columns, n = rows * columns;
        uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
        const aw_view x = device_items(t, AW_U32, items, n);
        for (uint64_t i = 0; i < n; i++)
            items[i] = items[i] * (uint32_t)(i / columns) + (uint32_t)(i % columns);
        const aw_view of_row = aw_repeat_each(numbers(t, rows), columns);
        const aw_view of_column = aw_repeat_all(numbers(t, columns), rows);
        expect_ok(t, aw_copy(t->aw, aw_map(AW_U32, aw_expr("a * b + c"), x, of_row, of_column), x));
        expect_items(t, "items", x, items, n);
    }
}

static void reinterpreted(trial *t)
{
    enum { ONE = 0x3f800000, TWO = 0x40000000 };
    const aw_view reals = device_items(t, AW_F32, (float[]){1, 2, 0, 2}, 4);
    expect_view(t, "bits", aw_reinterpret(AW_I32, reals), I32S(ONE, TWO, 0, TWO));
    expect_view(t, "computed bits", aw_reinterpret(AW_I32, aw_counting(AW_F32, 1, 2)),
                I32S(ONE, TWO));
    expect_view(t, "halves", aw_reinterpret(AW_U16, aw_slice(reals, 0, 2)),
                I32S(0, ONE >> 16, 0, TWO >> 16));
    expect_view(t, "pairs", aw_field(aw_reinterpret(AW_VECTOR(AW_F32, 2), reals), "x"), I32S(1, 0));

    const aw_view columns = aw_by_columns(aw_row_major(reals, 2, 2, 0));
    expect_ok(
        t, aw_transform(t->aw, columns, aw_reinterpret(AW_I32, columns), aw_expr("a + i"), NULL));
    expect_view(t, "in place", aw_reinterpret(AW_I32, reals), I32S(1, 4, 1, 5));
    const aw_view doubling = aw_map_output(AW_F32, aw_expr("2 * a"), reals);
    expect_ok(t, aw_copy(t->aw, aw_constant(aw_i32(ONE), 3),
                         aw_stride(aw_reinterpret(AW_I32, aw_slice(doubling, 0, 3)), 1)));
    expect_view(t, "written", aw_reinterpret(AW_I32, reals), I32S(TWO, TWO, TWO, 5));

    const uint8_t bytes[] = {9, 1, 0, 0, 0, 0, 1, 0, 0};
    expect_view(t, "odd host bytes",
                aw_reinterpret(AW_I32, aw_slice(aw_host_const(AW_U8, bytes, 9), 1, 8)),
                I32S(1, 256));
}

static void expect_invalid(trial *t, aw_view view, aw_status status, const char *words)
{
    expect_error(t, aw_copy(t->aw, view, aw_discard(AW_I32, 100)), status, words);
}

static void refusals(trial *t)
{
    const aw_view x = numbers(t, 11), bytes = aw_reinterpret(AW_U8, x);
    expect_invalid(
        t, aw_by_rows(aw_row_major(x, 2, 4, 3)), AW_ERROR_ARGUMENT,
        "aw_by_rows: the leading dimension 3 (the pitch) is less than the 4 items of a row");
    expect_invalid(t, aw_by_rows(aw_column_major(x, 4, 2, 3)), AW_ERROR_ARGUMENT,
                   "4 items of a column");
    expect_invalid(t, aw_by_columns(aw_row_major(x, 3, 2, 5)), AW_ERROR_SIZE, "too few for 3 by 2");
    expect_invalid(t, aw_by_rows(aw_row_major(x, UINT64_C(1) << 63, 2, 0)), AW_ERROR_SIZE,
                   "too few");
    expect_invalid(t, aw_by_rows(aw_row_major(aw_take(x, aw_u32(4)), 2, 2, 0)), AW_ERROR_ARGUMENT,
                   "cannot be on the device");
    expect_invalid(t, aw_repeat_each(x, UINT64_MAX), AW_ERROR_LIMIT, "over the limit");
    expect_invalid(t, aw_repeat_all(aw_discard(AW_I32, 1), 2), AW_ERROR_ARGUMENT, "cannot be read");
    expect_invalid(t, aw_reinterpret(AW_U64, x), AW_ERROR_SIZE,
                   "44 bytes are not a whole number of u64");
    expect_invalid(t, aw_reinterpret(AW_I32, aw_slice(bytes, 2, 8)), AW_ERROR_ARGUMENT,
                   "not aligned");
    expect_invalid(t, aw_reinterpret(AW_U8, aw_stride(x, 2)), AW_ERROR_TYPE, "must be contiguous");
    expect_invalid(t, aw_reinterpret(AW_U64, aw_zip(x, x)), AW_ERROR_TYPE, "a zip");
    expect_error(t, aw_copy(t->aw, x, aw_repeat_all(x, 1)), AW_ERROR_ARGUMENT, "cannot be written");
    expect_untouched(t, "x", x);
}

static const conformance_case cases[] = {
    {"matrix/views", matrices, FIRST_SETTING},
    {"matrix/copies", copies, ANY_SETTING},
    {"matrix/host", on_the_host, FIRST_SETTING},
    {"matrix/overlap", overlap, FIRST_SETTING},
    {"matrix/scaled-lines", scaled_lines, ANY_SETTING},
    {"matrix/refusals", refusals, FIRST_SETTING},
    {"view/repeats", repeats, FIRST_SETTING},
    {"view/extents", visits_extents, FIRST_SETTING},
    {"view/reinterpret", reinterpreted, FIRST_SETTING},
};
SUITE(grid, cases);
