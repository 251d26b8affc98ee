/* Sums and scans along either axis of a matrix. */
#include "layouts.h"

/* A matrix that is stored by rows, and which of its lines are the segments. */
typedef struct shape {
    uint64_t rows, columns, pitch;
    bool by_columns;
} shape;

/* Columns and pitch: narrow, with and without whole packets, of several stripes, and wide but
 * short. */
static const uint32_t widths[][2] = {{3, 3}, {8, 12}, {37, 37}, {129, 192}, {9001, 9001}};

static shape shape_at(const trial *t, size_t index, bool by_columns)
{
    const uint64_t columns = widths[index][0], pitch = widths[index][1];
    const uint64_t rows = 2 + long_length(t) / pitch;
    return (shape){columns > 1000 && rows > 11 ? 11 : rows, columns, pitch, by_columns};
}

static uint64_t line_count(shape s)
{
    return s.by_columns ? s.columns : s.rows;
}

static uint64_t line_length(shape s)
{
    return s.by_columns ? s.rows : s.columns;
}

/* There is no gap after the last row. */
static uint64_t stored_count(shape s)
{
    return (s.rows - 1) * s.pitch + s.columns;
}

static uint64_t place(shape s, uint64_t line, uint64_t along)
{
    return s.by_columns ? along * s.pitch + line : line * s.pitch + along;
}

static aw_view lines_of(shape s, aw_view stored)
{
    const aw_matrix matrix = aw_row_major(stored, s.rows, s.columns, s.pitch);
    return s.by_columns ? aw_by_columns(matrix) : aw_by_rows(matrix);
}

static aw_view offsets_of(shape s)
{
    return aw_even_offsets(line_count(s), line_length(s));
}

static void sum_lines(trial *t, shape s)
{
    const void *const items = random_items(t, t->type, stored_count(s), ANY_BITS);
    uint32_t *const sums = host_items(t, AW_U32, line_count(s));
    for (uint64_t line = 0; line < line_count(s); line++)
        for (uint64_t along = 0; along < line_length(s); along++)
            sums[line] += (uint32_t)number_at(t->type, items, place(s, line, along));
    const aw_view in = lines_of(s, device_items(t, t->type, items, stored_count(s)));
    const aw_view out = device_output(t, AW_U32, line_count(s) + 2);
    expect_launches(t, 2, aw_segmented_reduce(t->aw, in, offsets_of(s), out, NULL));
    expect_items(t, "sums", out, sums, line_count(s));
}

static void column_sums(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        sum_lines(t, shape_at(t, i, true));
}

/* Rows that are folded, with each number of rows left over: by twos and fours, with gaps, and into
 * several stripes. */
static void folded_columns(trial *t)
{
    static const uint32_t folded[][2] = {{6, 6},     {7, 7},     {7, 8},    {5, 7},
                                         {255, 255}, {259, 261}, {149, 224}};
    for (size_t i = 0; i < COUNT_OF(folded); i++)
        for (uint64_t left = 0, columns = folded[i][0], pitch = folded[i][1]; left < 4; left++) {
            sum_lines(t, (shape){4 + left, columns, pitch, true});
            sum_lines(t, (shape){long_length(t) / pitch / 4 * 4 + 4 + left, columns, pitch, true});
        }
}

static void scan_lines_in_place(trial *t, shape s)
{
    uint32_t *const items = random_items(t, AW_U32, stored_count(s), ANY_BITS);
    const aw_view stored = device_items(t, AW_U32, items, stored_count(s));
    for (uint64_t line = 0; line < line_count(s); line++)
        for (uint64_t along = 1; along < line_length(s); along++)
            items[place(s, line, along)] += items[place(s, line, along - 1)];
    expect_launches(
        t, t->device.path == AW_PATH_SINGLE_PASS ? 1 : 3,
        aw_segmented_scan(t->aw, lines_of(s, stored), offsets_of(s), lines_of(s, stored), NULL));
    expect_items(t, "sums, and the gaps", stored, items, stored_count(s));
}

static void column_scans(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        scan_lines_in_place(t, shape_at(t, i, true));
}

/* Every column of a narrow matrix starts from `init`, which is converted. */
static void few_columns(trial *t)
{
    const shape s = {long_length(t) / 3, 3, 3, true};
    const uint64_t n = stored_count(s);
    const float *const items = random_items(t, AW_F32, n, SMALL_NUMBERS);
    float *const expected = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++)
        expected[i] = i < s.columns ? 7 : expected[i - s.columns] + items[i - s.columns];
    const aw_view in = device_items_at(t, AW_F32, items, n, 1), out = device_output(t, AW_F32, n);
    expect_ok(t, aw_segmented_scan(t->aw, lines_of(s, in), offsets_of(s), lines_of(s, out),
                                   AW_SEGMENTED_SCAN(.init = aw_u32(7), .exclusive = true)));
    expect_items(t, "sums", out, expected, n);
}

static void pitched_rows(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const shape s = shape_at(t, i, false);
        if (s.pitch > s.columns) {
            sum_lines(t, s);
            scan_lines_in_place(t, s);
        }
    }
}

/* Composes maps, which shows the order of operands and any that is not from the matrix. The
 * segments leave out its first line, and as the device says, its last. */
static void compose_lines(trial *t, shape s, bool scans)
{
    const uint64_t n = stored_count(s), count = line_count(s) - 2;
    const affine init = {3, 7};
    affine *const maps = random_affines(t, n), *const expected = guard_items(t, affine_type(), n);
    for (uint64_t i = 0; i < n; i++)
        maps[i].scale *= i % s.pitch < s.columns ? 1 : 2;
    for (uint64_t line = 1; line <= count; line++) {
        affine sum = init;
        for (uint64_t along = 0; along < line_length(s); along++) {
            if (scans)
                expected[place(s, line, along)] = sum;
            sum = compose(sum, maps[place(s, line, along)]);
        }
        if (!scans)
            expected[line - 1] = sum;
    }
    const aw_view flag = device_items(t, AW_U32, (uint32_t[]){0}, 1);
    const aw_view in = lines_of(s, device_items(t, affine_type(), maps, n));
    const aw_view out = device_output(t, affine_type(), n);
    const aw_view offsets = aw_take(aw_slice(offsets_of(s), 1, line_count(s)),
                                    device_items(t, AW_U64, (uint64_t[]){count + 1}, 1));
    const aw_view first = aw_host_const(affine_type(), &init, 1);
    const aw_function op = compose_function(flag);
    expect_ok(
        t, scans ? aw_segmented_scan(t->aw, in, offsets, lines_of(s, out),
                                     AW_SEGMENTED_SCAN(.op = op, .init = first, .exclusive = true))
                 : aw_segmented_reduce(t->aw, in, offsets, out,
                                       AW_SEGMENTED_REDUCE(.op = op, .init = first)));
    expect_items(t, "compositions", out, expected, n);
    expect_number(t, "the flag for an operand from outside the matrix", flag, 0);
}

static void reduce_in_order(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        compose_lines(t, shape_at(t, i, true), false);
}

static void scan_in_order(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        compose_lines(t, shape_at(t, i, true), true);
}

static void scan_rows_in_order(trial *t)
{
    compose_lines(t, (shape){300, 10, 12}, true);
    compose_lines(t, (shape){9, 602, 640}, true);
    compose_lines(t, (shape){4, long_length(t) / 4, long_length(t) / 4 + 1}, true);
}

/* The function sees indices in the order of the view, and the other views keep step with it. */
static void scan_mapped_lines(trial *t, shape s)
{
    const uint64_t lines = line_count(s), length = line_length(s), n = lines * length;
    const uint32_t *const items = random_items(t, AW_U32, stored_count(s), ANY_BITS);
    const uint32_t *const numbers = random_items(t, AW_U32, n, ANY_BITS);
    uint32_t *const scans = host_items(t, AW_U32, n), *const sums = host_items(t, AW_U32, lines);
    for (uint64_t i = 0; i < n; i++)
        scans[i] = sums[i / length] +=
            (items[place(s, i / length, i % length)] ^ (uint32_t)i) * numbers[i / length] +
            (numbers[i % length] ^ numbers[i]);
    const aw_view plain = device_items(t, AW_U32, numbers, n);
    const aw_view in = aw_map(AW_U32, aw_expr("(a ^ i) * b + (c ^ d)"),
                              lines_of(s, device_items(t, AW_U32, items, stored_count(s))),
                              aw_repeat_each(aw_slice(plain, 0, lines), length),
                              aw_repeat_all(aw_slice(plain, 0, length), lines), plain);
    const aw_view out = device_output(t, AW_U32, n);
    expect_ok(t, aw_segmented_reduce(t->aw, in, offsets_of(s), out, NULL));
    expect_items(t, "sums", out, sums, lines);
    expect_ok(t, aw_segmented_scan(t->aw, in, offsets_of(s), out, NULL));
    expect_items(t, "scans", out, scans, n);
}

static void mapped(trial *t)
{
    scan_mapped_lines(t, shape_at(t, 3, true));
    scan_mapped_lines(t, shape_at(t, 3, false));
}

static void find_greatest(trial *t, shape s)
{
    const int16_t *const items = random_items(t, AW_I16, stored_count(s), ANY_BITS);
    uint32_t *const rows = host_items(t, AW_U32, s.columns);
    for (uint64_t column = 0; column < s.columns; column++)
        for (uint32_t row = 0; row < s.rows; row++)
            if (items[place(s, column, row)] > items[place(s, column, rows[column])])
                rows[column] = row;
    const aw_view indices = device_output(t, AW_U32, s.columns);
    expect_ok(t, aw_segmented_reduce(t->aw,
                                     lines_of(s, device_items(t, AW_I16, items, stored_count(s))),
                                     offsets_of(s), aw_discard(AW_I16, s.columns),
                                     AW_SEGMENTED_REDUCE(.op = AW_MAX, .indices = indices)));
    expect_items(t, "rows", indices, rows, s.columns);
}

static void greatest_of_columns(trial *t)
{
    find_greatest(t, shape_at(t, 2, true));
    find_greatest(t, shape_at(t, 3, true));
}

/* Segments that are not a matrix's lines, and a call that knows nothing of lines. */
static void other_segments(trial *t)
{
    const shape s = shape_at(t, 1, true);
    uint32_t *const items = random_items(t, AW_U32, stored_count(s), ANY_BITS);
    const aw_view stored = device_items(t, AW_U32, items, stored_count(s));
    const uint64_t n = s.rows * s.columns, length = s.rows + 1;
    uint32_t *const sums = host_items(t, AW_U32, s.columns);
    for (uint64_t i = 0; i < n; i++)
        sums[i / length] += items[place(s, i / s.rows, i % s.rows)];
    const aw_view out = device_output(t, AW_U32, s.columns);
    expect_ok(t, aw_segmented_reduce(t->aw, lines_of(s, stored),
                                     aw_even_offsets(n / length, length), out, NULL));
    expect_items(t, "sums", out, sums, n / length);

    for (uint64_t i = 1; i < n; i++)
        items[place(s, i / s.rows, i % s.rows)] +=
            items[place(s, (i - 1) / s.rows, (i - 1) % s.rows)];
    expect_ok(t, aw_scan(t->aw, lines_of(s, stored), lines_of(s, stored), NULL));
    expect_items(t, "a scan of all columns", stored, items, stored_count(s));
}

static const conformance_case cases[] = {
    {"column-reduce/sums", column_sums, EVERY_SETTING, TYPES(AW_U32)},
    {"column-reduce/folded", folded_columns, ANY_SETTING, TYPES(AW_U32, AW_U8)},
    {"column-reduce/order", reduce_in_order, EVERY_SETTING},
    {"column-reduce/indices", greatest_of_columns, ANY_SETTING},
    {"column-scan/in-place", column_scans, EVERY_SETTING},
    {"column-scan/few", few_columns, ANY_SETTING},
    {"column-scan/order", scan_in_order, EVERY_SETTING},
    {"row-scan/order", scan_rows_in_order, EVERY_SETTING},
    {"matrix/pitched-rows", pitched_rows, ANY_SETTING, TYPES(AW_U32, AW_U8)},
    {"matrix/mapped", mapped, ANY_SETTING},
    {"matrix/other-segments", other_segments, ANY_SETTING},
};
SUITE(matrix_sums, cases);
