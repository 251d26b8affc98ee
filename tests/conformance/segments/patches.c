/* Sums and scans of matrices by patches, whose rows lie every way among packets and sectors. */
#include "driver_faults.h"
#include "layouts.h"

/* Where a matrix's rows are in its buffer. */
typedef struct placing {
    uint32_t pitch, offset;
} placing;

typedef struct placings {
    uint32_t columns;
    placing in, out;
    uint32_t extra_rows;
} placings;

/* The matrix of a trial: small numbers, so that float sums are exact in any order. */
typedef struct matrix {
    placings at;
    uint64_t rows;
    const void *items;
    aw_view view;
} matrix;

/* A context that takes patches, even for a short matrix and on a CPU. */
static aw_context *open_for_patches(trial *t)
{
    aw_open_options options = {
        .backend = t->device.backend, .path = t->device.path, .lane_width = t->device.lane_width};
    if (options.path == AW_PATH_SERIAL) {
        if (!t->device.has_atomics64 || lane_fault_of(&t->device))
            skip_trial(t, "the driver cannot run lanes that wait for each other");
        options = (aw_open_options){.path = AW_PATH_SINGLE_PASS};
    }
    aw_context *const aw = open_beside(t, 0, options);
    for (uint32_t bytes = 1; options.path == AW_PATH_SINGLE_PASS && bytes <= 8; bytes *= 2)
        expect_ok(t, aw_set_tile_shape(aw, "column_scan", bytes, (aw_tile_shape){64, 1, 4, 64}));
    return aw;
}

/* There is no gap after the last row. */
static uint64_t stored_count(const matrix *m, placing at)
{
    return (m->rows - 1) * at.pitch + m->at.columns;
}

static matrix random_matrix(trial *t, placings at)
{
    matrix m = {at, at.extra_rows + 2 + long_length(t) / at.in.pitch};
    m.items = random_items(t, t->type, stored_count(&m, at.in), SMALL_NUMBERS);
    m.view = device_items_at(t, t->type, m.items, stored_count(&m, at.in), at.in.offset);
    return m;
}

static long double number_in(const trial *t, const matrix *m, uint64_t row, uint64_t column)
{
    return number_at(t->type, m->items, row * m->at.in.pitch + column);
}

static aw_view lines_of(const matrix *m, aw_view stored, placing at, bool by_columns)
{
    const aw_matrix whole = aw_row_major(stored, m->rows, m->at.columns, at.pitch);
    return by_columns ? aw_by_columns(whole) : aw_by_rows(whole);
}

static void scan_lines(trial *t, aw_context *aw, placings at, bool by_columns, bool is_exclusive)
{
    const matrix m = random_matrix(t, at);
    const uint64_t n = stored_count(&m, at.out), lines = by_columns ? at.columns : m.rows;
    void *const expected = guard_items(t, t->type, n);
    long double *const sums = host_memory(t, lines, sizeof *sums);
    for (uint64_t row = 0; row < m.rows; row++)
        for (uint64_t column = 0; column < at.columns; column++) {
            long double *const sum = &sums[by_columns ? column : row];
            const long double before = *sum;
            *sum += number_in(t, &m, row, column);
            set_number(t->type, expected, row * at.out.pitch + column,
                       is_exclusive ? 5 + before : *sum);
        }
    const aw_view out = aw_slice(device_output(t, t->type, at.out.offset + n), at.out.offset, n);
    expect_ok(t, aw_segmented_scan(aw, lines_of(&m, m.view, at.in, by_columns),
                                   aw_even_offsets(lines, by_columns ? m.rows : at.columns),
                                   lines_of(&m, out, at.out, by_columns),
                                   is_exclusive
                                       ? AW_SEGMENTED_SCAN(.init = aw_u32(5), .exclusive = true)
                                       : NULL));
    expect_ok(t, aw_wait(aw));
    expect_items(t, "sums, and the gaps", out, expected, n);
}

static const placings all_placings[] = {
    {7, {7, 0}, {7, 0}},       /* No gaps, so patches start and end within packets. */
    {23, {23, 1}, {23, 0}},    /* The input's packets are not the output's. */
    {301, {301, 3}, {301, 3}}, /* The last word of a row is not whole. */
    {7, {8, 0}, {8, 0}},       /* Words that are aligned in the matrix, but not among the cells. */
    {30, {32, 0}, {32, 0}},    /* Short runs. */
    {263, {288, 0}, {288, 0}}, /* Aligned runs, with an edge at the end. */
    {1201, {1203, 5}, {1203, 5}}, /* Runs that start anywhere. */
    {150, {160, 0}, {150, 0}},    /* Rows that move within their packets. */
};

static void column_scans(trial *t)
{
    aw_context *const aw = open_for_patches(t);
    for (size_t i = 0; i < COUNT_OF(all_placings); i++)
        scan_lines(t, aw, all_placings[i], true, i % 3 != 1);
}

/* Rows so long that stripes are at their widest; and so many columns that they alone would fill the
 * device. */
static void wide_column_scans(trial *t)
{
    enum { ROWS = 70 };
    if (t->max_length < 100000)
        skip_trial(t, "needs longer inputs");
    aw_context *const aw = open_for_patches(t);
    const uint32_t widths[] = {8193, (t->device.compute_units << 11) + 1};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        scan_lines(t, aw, (placings){widths[i], {widths[i]}, {widths[i]}, ROWS}, true, false);
}

static void row_scans(trial *t)
{
    aw_context *const aw = open_for_patches(t);
    for (size_t i = 0; i < COUNT_OF(all_placings); i++)
        scan_lines(t, aw, all_placings[i], false, i % 3 != 1);
    const uint32_t length = (uint32_t)long_length(t) / 2;
    scan_lines(t, aw, (placings){length, {length + 3, 1}, {length + 3, 1}}, false, false);
}

static void sum_rows(trial *t, aw_context *aw, placings at)
{
    const matrix m = random_matrix(t, at);
    const aw_type type = t->type == AW_F16 ? AW_F32 : AW_I32;
    void *const expected = host_items(t, type, m.rows);
    for (uint64_t row = 0; row < m.rows; row++) {
        long double sum = 5;
        for (uint64_t column = 0; column < at.columns; column++)
            sum += number_in(t, &m, row, column);
        set_number(type, expected, row, sum);
    }
    const aw_view out = device_output(t, type, m.rows + 1);
    expect_ok(t, aw_segmented_reduce(aw, lines_of(&m, m.view, at.in, false),
                                     aw_even_offsets(m.rows, at.columns), out,
                                     AW_SEGMENTED_REDUCE(.init = aw_u32(5))));
    expect_ok(t, aw_wait(aw));
    expect_items(t, "sums", out, expected, m.rows);
}

static void row_sums(trial *t)
{
    aw_context *const aw = open_for_patches(t);
    for (size_t i = 0; i < COUNT_OF(all_placings); i++)
        sum_rows(t, aw, all_placings[i]);
    sum_rows(t, aw, (placings){121, {192, 2}});
}

static const conformance_case cases[] = {
    {"column-scan/layouts", column_scans, FIRST_SETTING, TYPES(AW_I8, AW_F16, AW_I32, AW_I64)},
    {"column-scan/wide-layouts", wide_column_scans, FIRST_SETTING, TYPES(AW_I8, AW_I32)},
    {"row-scan/layouts", row_scans, FIRST_SETTING, TYPES(AW_I8, AW_F16, AW_I32, AW_I64)},
    {"matrix/row-sum-layouts", row_sums, FIRST_SETTING, TYPES(AW_I8, AW_F16, AW_U16)},
};
SUITE(patches, cases);
