/* The examples of docs/views.md. */
#include "../require.h"

#include <string.h>

enum { MOST = 8 };

static void check_items(int line, aw_context *aw, aw_view view, const int32_t expected[MOST])
{
    int32_t items[MOST] = {0};
    require_at(line, aw_copy(aw, view, aw_host(AW_I32, items, MOST)) == AW_OK, "the copy");
    require_at(line, memcmp(items, expected, sizeof items) == 0, "the list of items");
}

/* The view's items are the ones listed. */
#define has_items(view, ...) check_items(__LINE__, aw, view, (const int32_t[MOST]){__VA_ARGS__})

static void reading(aw_context *aw)
{
    int32_t numbers[] = {10, 11, 12, 13, 14, 15}, places[] = {5, 0, 5};
    aw_view x = aw_host(AW_I32, numbers, 6), index = aw_host(AW_I32, places, 3);

    has_items(aw_slice(x, 1, 3), 11, 12, 13);
    has_items(aw_reverse(aw_stride(x, 2)), 14, 12, 10);
    has_items(aw_gather(x, index), 15, 10, 15);
    has_items(aw_counting(AW_I32, -1, 4), -1, 0, 1, 2);
    has_items(aw_map(AW_I32, aw_expr("a * b + i"), aw_slice(x, 0, 3), index), 50, 1, 62);
}

static void writing(aw_context *aw)
{
    int32_t numbers[] = {10, 11, 12, 13, 14, 15}, places[] = {4, 1};
    aw_view x = aw_host(AW_I32, numbers, 6);

    aw_copy(aw, aw_constant(aw_i32(7), 3), aw_stride(x, 2));
    has_items(x, 7, 11, 7, 13, 7, 15);

    aw_copy(aw, aw_counting(AW_I32, 1, 2), aw_gather(x, aw_host(AW_I32, places, 2)));
    has_items(x, 7, 2, 7, 13, 1, 15);
}

static void matrices(aw_context *aw)
{
    int32_t numbers[] = {1, 2, 3, -1, 4, 5, 6, -1}, sums[2];
    aw_view x = aw_host(AW_I32, numbers, 8), row_sums = aw_host(AW_I32, sums, 2);
    aw_matrix m = aw_row_major(x, 2, 3, 4); /* 2 rows of 3, which start 4 items apart */
    aw_view rows = aw_by_rows(m), columns = aw_by_columns(m);
    has_items(rows, 1, 2, 3, 4, 5, 6);
    has_items(columns, 1, 4, 2, 5, 3, 6);

    aw_segmented_scan(aw, columns, aw_even_offsets(3, 2), columns, NULL);
    has_items(x, 1, 2, 3, -1, 5, 7, 9, -1);

    aw_segmented_reduce(aw, rows, aw_even_offsets(2, 3), row_sums, NULL);
    aw_copy(aw, aw_map(AW_I32, aw_expr("100 * a / b"), rows, aw_repeat_each(row_sums, 3)), rows);
    has_items(x, 16, 33, 50, -1, 23, 33, 42, -1);
}

static void bytes(aw_context *aw)
{
    float reals[] = {1, -2};
    aw_view x = aw_host(AW_F32, reals, 2);
    has_items(aw_reinterpret(AW_I32, aw_slice(x, 0, 1)), 0x3f800000);
    has_items(aw_reinterpret(AW_U16, x), 0, 0x3f80, 0, 0xc000);
}

static void functions(aw_context *aw)
{
    int32_t numbers[] = {12, 18, 7}, table[] = {100, 200};
    aw_view x = aw_host(AW_I32, numbers, 3);

    aw_function f = aw_body("int common = gcd(a, base); return common + bonus[a % 2];");
    f = aw_helpers(f, "int gcd(int p, int q) {"
                      "    while (q) { int r = p % q; p = q; q = r; }"
                      "    return p;"
                      "}");
    f = aw_bind(f, "base", aw_i32(8));
    f = aw_bind_table(f, "bonus", aw_host(AW_I32, table, 2));
    has_items(aw_map(AW_I32, f, x), 104, 102, 201);
}

static void operators(aw_context *aw)
{
    /* Each item is the map v -> x * v + y. The scan composes them, left to right. */
    cl_int2 maps[] = {{{2, 1}}, {{3, 0}}, {{1, 5}}};
    aw_view m = aw_host(AW_VECTOR(AW_I32, 2), maps, 3);
    aw_scan(aw, m, m, AW_SCAN(.op = aw_expr("(int2)(a.x * b.x, a.y * b.x + b.y)")));
    has_items(aw_field(m, "y"), 1, 3, 8);
}

int main(void)
{
    require(sizeof(aw_view) == 3080 && sizeof(aw_function) == 3080);
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    reading(aw);
    writing(aw);
    matrices(aw);
    bytes(aw);
    functions(aw);
    operators(aw);
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);
    return 0;
}
