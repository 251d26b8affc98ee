/* The recipes of docs/porting.md that are more than a call, against what the original gives. */
#include "fixtures.h"

#include <math.h>

#define GIVEN(t, type, c_type, ...) \
    device_items(t, type, (const c_type[]){__VA_ARGS__}, COUNT_OF(((const c_type[]){__VA_ARGS__})))
#define EXPECT_ITEMS(t, what, view, c_type, ...)               \
    expect_items(t, what, view, (const c_type[]){__VA_ARGS__}, \
                 COUNT_OF(((const c_type[]){__VA_ARGS__})))

static void indices(trial *t)
{
    const aw_view x = device_output(t, AW_F32, 4), index = aw_counting(AW_I64, 0, 4);
    expect_ok(t, aw_transform(t->aw, index, x, aw_expr("-a"), NULL));
    EXPECT_ITEMS(t, "tabulate", x, float, 0, -1, -2, -3);

    aw_function term = aw_bind(aw_expr("first + step * a"), "first", aw_f32(0.5F));
    term = aw_bind(term, "step", aw_f32(-2));
    expect_ok(t, aw_transform(t->aw, index, x, term, NULL));
    EXPECT_ITEMS(t, "sequence", x, float, 0.5F, -1.5F, -3.5F, -5.5F);

    const aw_view y = device_output(t, AW_F32, 4);
    const aw_function with_next = aw_bind_table(aw_expr("a + all[(i + 1) % 4]"), "all", x);
    expect_ok(t, aw_transform(t->aw, x, y, with_next, NULL));
    EXPECT_ITEMS(t, "an item's neighbour", y, float, -1, -5, -9, -5);
}

static void layout_left(trial *t)
{
    const uint64_t rows = 2, columns = 3;
    const aw_view r = aw_counting(AW_U32, 0, rows), c = aw_counting(AW_U32, 0, columns);
    const aw_view seen = device_output(t, AW_U32, rows * columns);
    const aw_function note = aw_bind_writable(aw_body("seen[i] = 10 * a.s0 + a.s1;"), "seen", seen);
    expect_ok(t,
              aw_for_each(t->aw, aw_zip(aw_repeat_all(r, columns), aw_repeat_each(c, rows)), note));
    EXPECT_ITEMS(t, "rows and columns", seen, uint32_t, 0, 10, 1, 11, 2, 12);
}

static void nth_element(trial *t)
{
    const aw_view x = GIVEN(t, AW_U32, uint32_t, 9, 5, 2, 7, 5, 1, 8);
    const aw_view y = device_output(t, AW_U32, 1), counts = device_output(t, AW_U32, 2);
    expect_ok(t, aw_nth(t->aw, x, aw_u64(3), y, NULL));
    expect_ok(t, aw_partition(t->aw, x, x, counts, aw_bind(aw_expr("a < v"), "v", y),
                              AW_PARTITION(.second = aw_bind(aw_expr("a == v"), "v", y))));
    EXPECT_ITEMS(t, "the items", x, uint32_t, 2, 1, 5, 5, 9, 7, 8);
}

static void backward_segments(trial *t)
{
    const aw_view x = GIVEN(t, AW_U32, uint32_t, 1, 2, 4, 8), y = device_output(t, AW_U32, 3);
    const aw_view begins = GIVEN(t, AW_I32, int32_t, 2, 3, 0),
                  ends = GIVEN(t, AW_I32, int32_t, 4, 1, 1);
    expect_ok(
        t, aw_segmented_reduce(t->aw, x, begins, y,
                               AW_SEGMENTED_REDUCE(.ends = aw_map(AW_I64, AW_MAX, begins, ends))));
    EXPECT_ITEMS(t, "the sums", y, uint32_t, 12, 0, 1);
}

static void computing_type(trial *t)
{
    const aw_view y = device_output(t, AW_I32, 3),
                  in_floats = aw_map_output(AW_F32, aw_expr("a"), y);
    const aw_view x = GIVEN(t, AW_F32, float, 0.5F, 0.5F, 1);
    expect_ok(t, aw_scan(t->aw, x, y, NULL));
    EXPECT_ITEMS(t, "a scan in integers", y, int32_t, 0, 0, 1);
    expect_ok(t, aw_scan(t->aw, x, in_floats, NULL));
    EXPECT_ITEMS(t, "a scan in floats", y, int32_t, 0, 1, 2);
    expect_ok(t, aw_differences(t->aw, GIVEN(t, AW_F32, float, 1.75F, 2.25F, 4), in_floats, NULL));
    EXPECT_ITEMS(t, "differences in floats", y, int32_t, 1, 0, 1);
}

static void sorts(trial *t)
{
    const aw_view keys = GIVEN(t, AW_U32, uint32_t, 3, 1, 3, 2);
    const aw_view values = GIVEN(t, AW_U32, uint32_t, 0, 1, 2, 3);
    expect_ok(t, aw_sort(t->aw, keys, keys, AW_SORT(.values_in = values, .values_out = values)));
    EXPECT_ITEMS(t, "keys", keys, uint32_t, 1, 2, 3, 3);
    EXPECT_ITEMS(t, "values", values, uint32_t, 1, 3, 0, 2);

    const float low_nan = copysignf(NAN, -1), high_nan = copysignf(NAN, 1);
    const aw_view x = GIVEN(t, AW_F32, float, high_nan, 0.0F, INFINITY, low_nan, -0.0F, -1);
    const aw_function bits =
        aw_expr("a == 0 ? 1u << 31 : as_uint(a) ^ (signbit(a) ? ~0u : 1u << 31)");
    expect_ok(t, aw_sort(t->aw, x, x, AW_SORT(.by = aw_map(AW_U32, bits, x))));
    EXPECT_ITEMS(t, "NaNs by their bits", x, float, low_nan, -1, 0.0F, -0.0F, INFINITY, high_nan);
}

static void padded_rows(trial *t)
{
    const uint64_t rows = 2, length = 3, pitch = 4;
    const aw_view x = GIVEN(t, AW_U32, uint32_t, 1, 2, 3, 100, 4, 5, 6, 100);
    const aw_view y = GIVEN(t, AW_U32, uint32_t, 7, 7, 7, 7, 7, 7, 7, 7);
    const aw_view in = aw_by_rows(aw_row_major(x, rows, length, pitch));
    const aw_view out = aw_by_rows(aw_row_major(y, rows, length, pitch));
    expect_ok(t, aw_segmented_scan(t->aw, in, aw_even_offsets(rows, length), out, NULL));
    EXPECT_ITEMS(t, "rows and padding", y, uint32_t, 1, 3, 6, 7, 4, 9, 15, 7);
}

/* In a scan, the first item starts a segment even with no flag. */
static void with_flags(trial *t)
{
    const aw_view flags = GIVEN(t, AW_U32, uint32_t, 0, 0, 1, 1, 0, 0);
    const aw_view x = GIVEN(t, AW_U32, uint32_t, 1, 2, 3, 4, 5, 6), y = device_output(t, AW_U32, 6);
    expect_ok(t, aw_scan_by_key(t->aw, flags, x, y, AW_SCAN_BY_KEY(.equal = aw_expr("!b"))));
    EXPECT_ITEMS(t, "segments", y, uint32_t, 1, 3, 3, 4, 9, 15);

    const aw_view count = device_output(t, AW_U32, 1);
    expect_ok(t, aw_partition(t->aw, x, y, count, AW_NONZERO,
                              AW_PARTITION(.stencil = flags, .reverse_rest = true)));
    EXPECT_ITEMS(t, "a partition", y, uint32_t, 3, 4, 6, 5, 2, 1);
    expect_number(t, "the count", count, 2);
}

static void burrows_wheeler(trial *t)
{
    const uint64_t n = 6;
    const aw_view in = device_items(t, AW_U8, "banana", n), out = device_output(t, AW_U8, n);
    const aw_view all = GIVEN(t, AW_U32, uint32_t, 9, 9, 9, 9, 9, 9, 9),
                  suffixes = aw_slice(all, 1, n);
    expect_ok(t, aw_suffix_array(t->aw, in, suffixes, NULL));
    EXPECT_ITEMS(t, "suffixes", all, uint32_t, 9, 5, 3, 1, 0, 4, 2);

    const aw_function before = aw_bind(aw_expr("(a + n - 1) % n"), "n", aw_u64(n));
    const aw_view index = device_output(t, AW_I32, 1);
    expect_ok(t, aw_copy(t->aw, aw_gather(in, aw_map(AW_U64, before, suffixes)), out));
    expect_ok(t, aw_find(t->aw, suffixes, index, aw_expr("a == 0"), NULL));
    expect_items(t, "the bytes", out, "nnbaaa", n);
    expect_number(t, "the index", index, 3);
}

static const conformance_case cases[] = {
    {"porting/indices", indices, FIRST_SETTING},
    {"porting/layout-left", layout_left, FIRST_SETTING},
    {"porting/nth-element", nth_element, FIRST_SETTING},
    {"porting/backward-segments", backward_segments, FIRST_SETTING},
    {"porting/computing-type", computing_type, FIRST_SETTING},
    {"porting/sorts", sorts, FIRST_SETTING},
    {"porting/rows", padded_rows, FIRST_SETTING},
    {"porting/flags", with_flags, FIRST_SETTING},
    {"porting/burrows-wheeler", burrows_wheeler, FIRST_SETTING},
};
SUITE(porting, cases);
