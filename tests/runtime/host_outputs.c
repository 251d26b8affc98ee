/* A call stores to no byte of a host output that its kernels did not write, since another thread
 * may own it. Here such bytes are read-only, so that storing even what they hold is a crash. */
#include "runner.h"

#include <string.h>
#include <sys/mman.h>

/* A block is whole pages, and more than fits under the scratch limit below. */
enum { BLOCK = 1 << 16, ALL = 3 * BLOCK, BLOCK_BYTES = BLOCK * sizeof(uint32_t) };

/* Three blocks of zeros, of which the middle one is read-only. */
static uint32_t *fenced_items(trial *t)
{
    static uint32_t *items;
    if (!items) {
        items = mmap(NULL, ALL * sizeof *items, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                     -1, 0);
        expect(t, items != MAP_FAILED && mprotect(items + BLOCK, BLOCK_BYTES, PROT_READ) == 0);
    }
    memset(items, 0, BLOCK_BYTES);
    memset(items + ALL - BLOCK, 0, BLOCK_BYTES);
    return items;
}

/* Item i of the outer blocks is i + 1. */
static void expect_outer_blocks(trial *t, const uint32_t *items)
{
    for (uint32_t i = 0; i < ALL; i++)
        expect(t, items[i] == (i / BLOCK == 1 ? 0 : i + 1));
}

static void skips_the_gaps_of_matrices(trial *t)
{
    const aw_view numbers = aw_counting(AW_U32, 1, ALL);
    uint32_t *const items = fenced_items(t);
    expect_ok(t, aw_transpose(t->aw, aw_column_major(numbers, BLOCK, 2, ALL - BLOCK),
                              aw_row_major(aw_host(AW_U32, items, ALL), 2, BLOCK, ALL - BLOCK)));
    expect_outer_blocks(t, items);

    float *const c = (float *)fenced_items(t);
    expect_ok(t, aw_multiply(t->aw, aw_row_major(numbers, 2, 1, 0), aw_row_major(numbers, 1, 3, 0),
                             aw_row_major(aw_host(AW_F32, c, ALL), 2, 3, ALL - BLOCK), NULL));
    expect_same(t, "row 0", AW_F32, c, (float[]){1, 2, 3, 0}, 4);
    expect_same(t, "row 1", AW_F32, c + ALL - BLOCK, (float[]){2, 4, 6, 0}, 4);
}

static void skips_what_a_scatter_misses(trial *t)
{
    uint32_t *const items = fenced_items(t);
    const aw_view places = aw_host_const(AW_U32, (uint32_t[]){ALL - 1, BLOCK - 1}, 2);
    expect_ok(t, aw_copy(t->aw, places, aw_gather(aw_host(AW_U32, items, ALL), places)));
    expect(t, items[BLOCK - 1] == BLOCK - 1 && items[ALL - 1] == ALL - 1);
}

static void skips_what_a_condition_leaves(trial *t)
{
    const aw_view numbers = aw_counting(AW_U32, 1, ALL);
    const aw_view where =
        aw_map(AW_BOOL, aw_bind(aw_expr("i / block != 1"), "block", aw_u32(BLOCK)), numbers);
    for (int streams = 0; streams < 2; streams++) {
        uint32_t *const items = fenced_items(t);
        expect_ok(t, aw_limit_scratch(t->aw, streams ? BLOCK_BYTES : 0));
        /* Pieces then straddle the blocks' edges. */
        const aw_view out = aw_slice(aw_host(AW_U32, items, ALL), 1, ALL - 1);
        items[0] = 1;
        expect_ok(t, aw_transform(t->aw, aw_slice(numbers, 1, ALL - 1), out, aw_expr("a"),
                                  AW_TRANSFORM(.where = aw_slice(where, 1, ALL - 1))));
        expect_outer_blocks(t, items);
        aw_statistics statistics = {.size = sizeof statistics};
        expect_ok(t, aw_get_statistics(t->aw, &statistics));
        expect(t, !streams || statistics.streamed_bytes > 0);
    }
}

static void stops_at_the_end_of_the_result(trial *t)
{
    const aw_view two = device_items(t, AW_U32, (uint32_t[]){2}, 1),
                  numbers = aw_counting(AW_U32, 7, 9);
    uint32_t *items = fenced_items(t);
    const aw_view all = aw_host(AW_U32, items, ALL);
    expect_ok(t, aw_copy(t->aw, aw_take(numbers, two), all));
    expect_same(t, "a length on the device", AW_U32, items, (uint32_t[]){7, 8, 0}, 3);

    items = fenced_items(t);
    expect_ok(t, aw_copy(t->aw, aw_slice(numbers, 0, 2), aw_stride(aw_reverse(all), 2)));
    expect_same(t, "a stride", AW_U32, items + ALL - 5, (uint32_t[]){0, 0, 8, 0, 7}, 5);

    items = fenced_items(t);
    expect_ok(t, aw_select(t->aw, numbers, aw_reverse(all), two, aw_expr("a > 13"), NULL));
    expect_same(t, "a reversal", AW_U32, items + ALL - 3, (uint32_t[]){0, 15, 14}, 3);

    items = fenced_items(t);
    const aw_view pairs = aw_host(AW_VECTOR(AW_U32, 2), items, ALL / 2);
    expect_ok(t, aw_select(t->aw, aw_zip(numbers, numbers),
                           aw_zip(aw_field(pairs, "x"), aw_field(pairs, "y")), two,
                           aw_expr("a.s0 == 9"), NULL));
    expect_same(t, "a zip of fields", AW_U32, items, (uint32_t[]){9, 9, 0}, 3);
}

static void skips_items_outside_segments(trial *t)
{
    uint32_t *const items = fenced_items(t);
    const aw_view offsets = aw_host_const(AW_U32, (uint32_t[]){BLOCK - 2, BLOCK}, 2);
    expect_ok(t, aw_segmented_scan(t->aw, aw_constant(aw_u32(5), ALL), offsets,
                                   aw_host(AW_U32, items, ALL), NULL));
    expect_same(t, "sums", AW_U32, items + BLOCK - 3, (uint32_t[]){0, 5, 10}, 3);
}

/* Only the first three bytes of the item can be written. */
static void skips_the_rest_of_an_item(trial *t)
{
    uint8_t *const bytes = (uint8_t *)(fenced_items(t) + BLOCK) - 3;
    static const aw_member members[] = {{"byte", AW_U8, 0, 16, 16}};
    static const aw_layout layout = {"sixteen", 16, members, 1};
    const aw_function sets = aw_bind_writable(aw_body("table[0].byte[i] = a;"), "table",
                                              aw_host(aw_struct(&layout), bytes, 1));
    expect_ok(t, aw_for_each(t->aw, aw_counting(AW_U8, 1, 3), sets));
    expect_same(t, "bytes", AW_U8, bytes, (uint8_t[]){1, 2, 3}, 3);
}

static void skips_what_a_kernel_leaves(trial *t)
{
    uint32_t *const items = fenced_items(t);
    aw_program program;
    expect_ok(
        t,
        aw_build(t->aw, &program,
                 AW_BUILD(.text =
                              "kernel void ends(AW_VIEW(uint, out))\n"
                              "{\n"
                              "    if (get_global_id(0) == 0)\n"
                              "        aw_items(out)[0] = aw_items(out)[aw_length(out) - 1] = 7;\n"
                              "}\n")));
    expect_ok(t, aw_launch(t->aw, program, "ends", aw_over_groups(1, 1, 1),
                           aw_arg_out(aw_host(AW_U32, items, ALL))));
    expect(t, items[0] == 7 && items[ALL - 1] == 7);
}

static const conformance_case cases[] = {
    {"host/matrices", skips_the_gaps_of_matrices, FIRST_SETTING},
    {"host/scatter", skips_what_a_scatter_misses, FIRST_SETTING},
    {"host/condition", skips_what_a_condition_leaves, FIRST_SETTING},
    {"host/short-result", stops_at_the_end_of_the_result, FIRST_SETTING},
    {"host/segments", skips_items_outside_segments, FIRST_SETTING},
    {"host/part-of-an-item", skips_the_rest_of_an_item, FIRST_SETTING},
    {"host/launch", skips_what_a_kernel_leaves, FIRST_SETTING},
};
SUITE(runtime, cases);
