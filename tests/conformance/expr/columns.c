/* Tables of eight columns, each with a length on the device, in and out of every primitive that
 * takes a zip. They have more parameters than fit in 1 KiB of kernel arguments.
 *
 * A primitive must give for columns what it gives for the same rows stored as vectors, which its
 * own cases check against a reference. */
#include "fixtures.h"

enum { COLUMNS = AW_MAX_INPUTS, ROWS = 203, ROOM = 4 * ROWS, RUN = 3, SEGMENT = 29 };
#define ROW AW_VECTOR(AW_U32, COLUMNS)
#define ONE(view) aw_slice(view, 0, 1)

/* `a` and `b` are inputs, and the others outputs. `one` is the first row of `y`. */
typedef struct tables {
    aw_view a, b, x, y, one, count;
} tables;

typedef aw_status primitive(aw_context *aw, const tables *s);

#define PRIMITIVE(name, ...)                                    \
    static aw_status name##_of(aw_context *aw, const tables *s) \
    {                                                           \
        return __VA_ARGS__;                                     \
    }                                                           \
    static void name##_case(trial *t)                           \
    {                                                           \
        compare(t, name##_of);                                  \
    }

static aw_view cut(trial *t, aw_view view, uint32_t length)
{
    return aw_take(view, device_items(t, AW_U32, &length, 1));
}

/* A table in both forms. */
typedef struct table {
    aw_view rows, columns[COLUMNS];
} table;

/* Its rows rise, in runs of equal ones. A `step` of 0 leaves it as an output. */
static table make_table(trial *t, uint32_t step)
{
    table made;
    uint32_t *const rows = host_items(t, ROW, ROOM);
    for (uint32_t c = 0; c < COLUMNS; c++) {
        uint32_t *const column = host_items(t, AW_U32, ROOM);
        for (uint32_t i = 0; i < ROOM; i++)
            rows[i * COLUMNS + c] = column[i] = i / RUN * step * (c + 1) + c;
        made.columns[c] = device_items(t, AW_U32, step ? column : NULL, ROOM);
    }
    made.rows = device_items(t, ROW, step ? rows : NULL, ROOM);
    return made;
}

static aw_view as_columns(trial *t, const table *whole, uint32_t length)
{
    aw_view columns[COLUMNS];
    for (uint32_t c = 0; c < COLUMNS; c++)
        columns[c] = cut(t, whole->columns[c], length);
    return aw_zip_n(columns, COLUMNS);
}

static aw_view first_of_columns(const table *whole)
{
    aw_view columns[COLUMNS];
    for (uint32_t c = 0; c < COLUMNS; c++)
        columns[c] = ONE(whole->columns[c]);
    return aw_zip_n(columns, COLUMNS);
}

static void expect_alike(trial *t, const table *output)
{
    const uint32_t *const rows = download(t, output->rows);
    uint32_t *const column = host_items(t, AW_U32, ROOM);
    for (uint32_t c = 0; c < COLUMNS; c++) {
        for (uint32_t i = 0; i < ROOM; i++)
            column[i] = rows[i * COLUMNS + c];
        expect_items(t, "a column", output->columns[c], column, ROOM);
    }
}

static void compare(trial *t, primitive *run)
{
    if (t->rehearses)
        skip_trial(t, "it is slow to compile, and adds no kernel of its own");
    const table a = make_table(t, 2), b = make_table(t, 3), x = make_table(t, 0),
                y = make_table(t, 0);
    const tables rows = {cut(t, a.rows, ROWS), cut(t, b.rows, ROWS),          x.rows, y.rows,
                         ONE(y.rows),          device_output(t, AW_U32, ROOM)};
    const tables columns = {as_columns(t, &a, ROWS), as_columns(t, &b, ROWS),
                            as_columns(t, &x, ROOM), as_columns(t, &y, ROOM),
                            first_of_columns(&y),    device_output(t, AW_U32, ROOM)};
    expect_ok(t, run(t->aw, &rows));
    expect_ok(t, run(t->aw, &columns));
    expect_alike(t, &x);
    expect_alike(t, &y);
    expect_items(t, "count", columns.count, download(t, rows.count), ROOM);
}

#define IS_PICKED aw_expr("a.s1 % 3 == 0")
#define OFFSETS aw_even_offsets(ROWS / SEGMENT, SEGMENT)
#define TWOS aw_constant(aw_u32(2), ROWS)
#define VALUES .values_in = s->b, .values_out = s->y
#define BOTH_VALUES .a_values = s->b, .b_values = s->a, .values_out = s->y
#define KEY(view) aw_map(AW_U32, aw_expr("a.s0 * 37 % 101"), view)

PRIMITIVE(transform, aw_transform(aw, s->a, s->x, aw_expr("a"), AW_TRANSFORM(.where = KEY(s->b))))
PRIMITIVE(differences, aw_differences(aw, s->a, s->x, NULL))
PRIMITIVE(reduce, aw_reduce(aw, s->a, s->one, NULL))
PRIMITIVE(scan, aw_scan(aw, s->a, s->x, NULL))
PRIMITIVE(select, aw_select(aw, s->a, s->x, ONE(s->count), IS_PICKED, AW_SELECT(.stencil = s->b)))
PRIMITIVE(partition, aw_partition(aw, s->a, s->x, ONE(s->count), IS_PICKED,
                                  AW_PARTITION(.stencil = s->b, .rest = s->y)))
PRIMITIVE(multisplit, aw_multisplit(aw, s->a, s->x, 5, aw_expr("a.s1 % 5"), NULL))
PRIMITIVE(argmax, aw_argmax(aw, s->a, ONE(s->count), AW_EXTREME(.value = s->one)))
PRIMITIVE(unique, aw_unique(aw, s->a, s->x, ONE(s->count), AW_UNIQUE(VALUES)))
PRIMITIVE(reduce_by_key, aw_reduce_by_key(aw, s->a, s->b, s->x, s->y, ONE(s->count), NULL))
PRIMITIVE(scan_by_key, aw_scan_by_key(aw, s->a, s->b, s->x, NULL))
PRIMITIVE(group_by, aw_group_by(aw, s->a, s->b, s->x, s->y, ONE(s->count), NULL))
PRIMITIVE(search, aw_search(aw, s->a, s->b, s->count, AW_LOWER_BOUND, NULL))
PRIMITIVE(merge, aw_merge(aw, s->a, s->b, s->x, AW_MERGE(BOTH_VALUES)))
PRIMITIVE(sets, aw_merge_sets(aw, s->a, s->b, s->x, ONE(s->count), AW_UNION, AW_MERGE(BOTH_VALUES)))
PRIMITIVE(join, aw_join(aw, s->a, s->b, s->x, ONE(s->count), NULL))
PRIMITIVE(sort, aw_sort(aw, s->a, s->x, AW_SORT(.descending = true, VALUES)))
PRIMITIVE(sort_by, aw_sort(aw, s->a, s->x, AW_SORT(VALUES, .by = KEY(s->a))))
PRIMITIVE(top, aw_top(aw, s->a, s->x, 10, AW_TOP(VALUES)))
PRIMITIVE(nth, aw_nth(aw, s->a, aw_counting(AW_U32, 50, 3), s->x, NULL))
PRIMITIVE(segmented_reduce, aw_segmented_reduce(aw, s->a, OFFSETS, s->x, NULL))
PRIMITIVE(segmented_scan, aw_segmented_scan(aw, s->a, OFFSETS, s->x, NULL))
PRIMITIVE(segmented_sort,
          aw_segmented_sort(aw, KEY(s->a), OFFSETS, s->count, AW_SEGMENTED_SORT(VALUES)))
PRIMITIVE(decode, aw_run_length_decode(aw, s->a, TWOS, s->x, ONE(s->count), NULL))
PRIMITIVE(batched_copy,
          aw_batched_copy(aw, s->a, aw_counting(AW_U32, 5, 9), aw_slice(TWOS, 0, 9), s->x, NULL))

/* Values of the largest size that is passed directly, and of the widest alignment. */
static void many_values(trial *t)
{
    enum { VALUES_BOUND = 9, COMPONENTS = 16 };
    static const char *const names[VALUES_BOUND] = {"p", "q", "r", "s", "t", "u", "v", "w", "x"};
    const aw_type wide = AW_VECTOR(AW_U64, COMPONENTS);
    aw_function sum = aw_expr("a + odd + (p + q + r + s + t + u + v + w + x).sf");
    sum = aw_bind(sum, "odd", aw_host(AW_U8, &(uint8_t){7}, 1));
    uint64_t *const values = host_items(t, wide, VALUES_BOUND), expected = 100 + 7;
    for (uint64_t i = 0; i < VALUES_BOUND; i++) {
        expected += values[i * COMPONENTS + COMPONENTS - 1] = UINT64_C(1) << 7 * i;
        sum = aw_bind(sum, names[i], aw_host(wide, values + i * COMPONENTS, 1));
    }
    const aw_view out = device_output(t, AW_U64, 1);
    expect_ok(t, aw_transform(t->aw, aw_u64(100), out, sum, NULL));
    expect_items(t, "out", out, &expected, 1);
}

/* The sum of two of 39 ones, which is as many as a bound value has parts for: those of `shared`, or
 * if that is NULL, each in a buffer of its own. */
static aw_view two_of_many(trial *t, const aw_view *shared)
{
    enum { ZIPS = 5 };
    aw_view zips[ZIPS], ones[COLUMNS];
    for (size_t z = 0; z < ZIPS; z++) {
        for (size_t c = 0; c < COLUMNS; c++)
            ones[c] = shared ? *shared : device_items(t, AW_U32, &(uint32_t){1}, 1);
        zips[z] = aw_zip_n(ones, COLUMNS - (z == ZIPS - 1));
    }
    return aw_map_n(AW_U32, aw_expr("a.s0 + e.s6"), zips, ZIPS);
}

static aw_status with_many(trial *t, const aw_view *shared, aw_view out)
{
    const aw_view in = two_of_many(t, shared), where = two_of_many(t, shared);
    const aw_function add = aw_bind(aw_expr("a + more"), "more", two_of_many(t, shared));
    return aw_transform(t->aw, in, out, add, AW_TRANSFORM(.where = where));
}

/* More views of memory than 1 KiB has room for pointers. */
static void many_buffers(trial *t)
{
    const aw_view one = device_items(t, AW_U32, &(uint32_t){1}, 1);
    const aw_view out = device_output(t, AW_U32, 1);
    expect_ok(t, with_many(t, &one, out));
    expect_number(t, "out", out, 4);
    /* A device with more room takes them all. */
    const aw_status status = with_many(t, NULL, out);
    if (status != AW_OK)
        expect_error(t, status, AW_ERROR_LIMIT, "different buffers into one kernel");
}

#define CASE(name, text)                                 \
    {                                                    \
        "view/columns-" text, name##_case, FIRST_SETTING \
    }

static const conformance_case cases[] = {
    CASE(transform, "transform"),
    CASE(differences, "differences"),
    CASE(reduce, "reduce"),
    CASE(scan, "scan"),
    CASE(select, "select"),
    CASE(partition, "partition"),
    CASE(multisplit, "multisplit"),
    CASE(argmax, "argmax"),
    CASE(unique, "unique"),
    CASE(reduce_by_key, "reduce-by-key"),
    CASE(scan_by_key, "scan-by-key"),
    CASE(group_by, "group-by"),
    CASE(search, "search"),
    CASE(merge, "merge"),
    CASE(sets, "sets"),
    CASE(join, "join"),
    CASE(sort, "sort"),
    CASE(sort_by, "sort-by"),
    CASE(top, "top"),
    CASE(nth, "nth"),
    CASE(segmented_reduce, "segmented-reduce"),
    CASE(segmented_scan, "segmented-scan"),
    CASE(segmented_sort, "segmented-sort"),
    CASE(decode, "decode"),
    CASE(batched_copy, "batched-copy"),
    {"view/many-buffers", many_buffers, FIRST_SETTING},
    {"function/many-values", many_values, FIRST_SETTING},
};
SUITE(columns, cases);
