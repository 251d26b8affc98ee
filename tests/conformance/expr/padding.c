/* Items move whole: the bytes that a layout leaves out are data too. */
#include "fixtures.h"

#include <string.h>

typedef struct tailed {
    int64_t key;
    int32_t id, extra; /* The layout leaves out `extra`. */
} tailed;

typedef struct gapped {
    uint8_t marks[3];
    int64_t large;
} gapped;

typedef struct small {
    uint8_t low;
    uint16_t high;
} small;

/* Its padding follows an array of structs, a vector, and three components. */
typedef struct nested {
    small pairs[3];
    cl_uint2 flat;
    cl_uint3 place;
} nested;

static aw_type tailed_type(void)
{
    static const aw_member members[] = {AW_MEMBER(tailed, key, AW_I64),
                                        AW_MEMBER(tailed, id, AW_I32)};
    static const aw_layout layout = AW_LAYOUT(tailed, members);
    return aw_struct(&layout);
}

static aw_type gapped_type(void)
{
    static const aw_member members[] = {AW_ARRAY_MEMBER(gapped, marks, AW_U8),
                                        AW_MEMBER(gapped, large, AW_I64)};
    static const aw_layout layout = AW_LAYOUT(gapped, members);
    return aw_struct(&layout);
}

static aw_type nested_type(trial *t)
{
    static const aw_member of_small[] = {AW_MEMBER(small, low, AW_U8),
                                         AW_MEMBER(small, high, AW_U16)};
    static const aw_layout small_layout = AW_LAYOUT(small, of_small);
    const aw_member members[] = {AW_ARRAY_MEMBER(nested, pairs, aw_struct(&small_layout)),
                                 AW_MEMBER(nested, flat, AW_VECTOR(AW_U32, 2)),
                                 AW_MEMBER(nested, place, AW_VECTOR(AW_U32, 3))};
    aw_layout *const layout = host_memory(t, 1, sizeof *layout);
    *layout = (aw_layout)AW_LAYOUT(nested, members);
    layout->members = memcpy(host_memory(t, 1, sizeof members), members, sizeof members);
    return aw_struct(layout);
}

enum { COLUMNS = 4 };

/* A column of random bytes for each kind of padding. As one zip, they share a kernel. */
typedef struct table {
    uint64_t length;
    const void *items[COLUMNS];
    aw_view columns[COLUMNS], outputs[COLUMNS];
} table;

static table *random_table(trial *t, uint64_t length)
{
    const aw_type types[] = {tailed_type(), gapped_type(), nested_type(t), AW_VECTOR(AW_U16, 3)};
    table *const made = host_memory(t, 1, sizeof *made);
    made->length = length;
    for (size_t c = 0; c < COLUMNS; c++) {
        made->items[c] = random_items(t, types[c], length, ANY_BITS);
        made->columns[c] = device_items(t, types[c], made->items[c], length);
    }
    return made;
}

static aw_view rows_of(const table *from)
{
    return aw_zip_n(from->columns, COLUMNS);
}

static aw_view new_output(trial *t, table *from)
{
    for (size_t c = 0; c < COLUMNS; c++)
        from->outputs[c] = device_output(t, aw_view_type(from->columns[c]), from->length);
    return aw_zip_n(from->outputs, COLUMNS);
}

/* The latest output has the rows order[0], order[1], and so on. */
static void expect_rows(trial *t, const char *what, const table *from, const uint32_t *order,
                        uint64_t count)
{
    for (size_t c = 0; c < COLUMNS; c++)
        expect_items(t, what, from->outputs[c],
                     reordered(t, aw_view_type(from->columns[c]), from->items[c], order, count),
                     count);
}

static void moves(trial *t)
{
    const uint64_t n = long_length(t) / 8 * 2;
    table *const rows = random_table(t, n);
    const aw_view in = rows_of(rows), count = aw_discard(AW_U64, 1);
    uint32_t *const evens_first = host_items(t, AW_U32, n);
    for (uint32_t i = 0; i < n; i++)
        evens_first[i / 2 + i % 2 * n / 2] = i;

    expect_ok(t, aw_copy(t->aw, aw_gather(in, device_items(t, AW_U32, evens_first, n)),
                         new_output(t, rows)));
    expect_rows(t, "gathered", rows, evens_first, n);
    const aw_function is_even = aw_expr("i % 2 == 0");
    expect_ok(t, aw_select(t->aw, in, new_output(t, rows), count, is_even, NULL));
    expect_rows(t, "selected", rows, evens_first, n / 2);
    expect_ok(t, aw_partition(t->aw, in, new_output(t, rows), count, is_even, NULL));
    expect_rows(t, "partitioned", rows, evens_first, n);
    const aw_view halves = aw_map(AW_U32, aw_expr("a / 2"), aw_counting(AW_U32, 0, n));
    expect_ok(t, aw_unique(t->aw, halves, aw_discard(AW_U32, n), count,
                           AW_UNIQUE(.values_in = in, .values_out = new_output(t, rows))));
    expect_rows(t, "unique", rows, evens_first, n / 2);

    /* Only the last member converts. */
    expect_ok(t, aw_copy(t->aw, aw_zip(in, aw_counting(AW_U8, 0, n)),
                         aw_zip(new_output(t, rows), aw_discard(AW_F32, n))));
    expect_rows(t, "converted", rows, index_items(t, n), n);
}

static void orders(trial *t)
{
    enum { BEST = 9 };
    const uint64_t n = long_length(t) / 8 * 2;
    table *const rows = random_table(t, n);
    const aw_view in = rows_of(rows), dropped = aw_discard(AW_I64, n);
    int64_t *const keys = host_items(t, AW_I64, n);
    for (uint64_t i = 0; i < n; i++)
        keys[i] = ((const tailed *)rows->items[0])[i].key;
    const uint32_t *const order = stable_order(t, AW_I64, keys, n, false);
    const aw_view by = device_items(t, AW_I64, keys, n),
                  sorted = device_output(t, tailed_type(), n);

    expect_ok(t,
              aw_sort(t->aw, rows->columns[0], sorted, AW_SORT(.less = aw_expr("a.key < b.key"))));
    expect_items(t, "keys", sorted, reordered(t, tailed_type(), rows->items[0], order, n), n);
    expect_ok(t, aw_sort(t->aw, by, dropped,
                         AW_SORT(.values_in = in, .values_out = new_output(t, rows))));
    expect_rows(t, "values", rows, order, n);
    expect_ok(t,
              aw_top(t->aw, by, dropped, BEST,
                     AW_TOP(.values_in = in, .values_out = new_output(t, rows), .smallest = true)));
    expect_rows(t, "top", rows, order, n < BEST ? n : BEST);

    uint32_t *const interleaved = host_items(t, AW_U32, n);
    for (uint32_t i = 0; i < n; i++)
        interleaved[i] = (uint32_t)(i / 2 + i % 2 * n / 2);
    const aw_view rising = aw_counting(AW_I64, 0, n / 2);
    expect_ok(t, aw_merge(t->aw, rising, rising, dropped,
                          AW_MERGE(.a_values = aw_slice(in, 0, n / 2),
                                   .b_values = aw_slice(in, n / 2, n / 2),
                                   .values_out = new_output(t, rows))));
    expect_rows(t, "merged", rows, interleaved, n);
}

static void hash_values(trial *t)
{
    enum { KEYS = 100 };
    const aw_type type = tailed_type();
    const tailed *const items = random_items(t, type, KEYS, ANY_BITS);
    const aw_view keys = aw_counting(AW_U32, 0, KEYS), out = device_output(t, type, KEYS);
    aw_hash_table hash;
    expect_ok(t, aw_hash_alloc(t->aw, AW_U32, KEYS, &hash, AW_HASH_ALLOC(.value_type = type)));
    expect_ok(t, aw_hash_build(t->aw, keys, hash,
                               AW_HASH_BUILD(.values = device_items(t, type, items, KEYS))));
    expect_ok(t, aw_hash_find(t->aw, hash, keys, out, NULL));
    expect_items(t, "values", out, items, KEYS);
    expect_ok(t, aw_free(t->aw, hash.memory));
}

static void through_functions(trial *t)
{
    enum { ROWS = 50 };
    table *const rows = random_table(t, ROWS);
    const aw_function twice =
        aw_helpers(aw_body("a.s0 = negated(negated(a.s0)); a.s2.place = ~(~a.s2.place); return a;"),
                   "tailed negated(tailed item) { item.id = ~item.id; return item; }");
    expect_ok(t, aw_transform(t->aw, rows_of(rows), new_output(t, rows), twice, NULL));
    expect_rows(t, "changed and changed back", rows, index_items(t, ROWS), ROWS);

    const tailed *const items = rows->items[0], *least = items;
    for (size_t i = 0; i < ROWS; i++)
        least = items[i].key < least->key ? &items[i] : least;
    const aw_view chosen = device_output(t, tailed_type(), 1);
    expect_ok(t, aw_reduce(t->aw, rows->columns[0], chosen,
                           AW_REDUCE(.op = aw_expr("b.key < a.key ? b : a"))));
    expect_items(t, "the least", chosen, least, 1);
}

static void initialisers_skip_padding(trial *t)
{
    static const char helpers[] =
        "typedef struct tailed tailed;\n"
        "constant tailed flat[] = {1, 2, 3, 4};\n"
        "constant gapped braced = {{5, 6}, 7}, named = {.large = 8, .marks = {[2] = 9}};\n"
        "constant nested deep = {{{1, 2}, {.high = 3}}, {4, 5}, {6, 7, 8}};\n";
    const aw_function read = aw_helpers(
        aw_body("const tailed made = {a, 10}, later = {.key = a, 11};\n"
                "return (uchar16)(flat[0].id, flat[1].key, braced.marks[1], braced.marks[2],\n"
                "                 braced.large, named.large, named.marks[2], deep.pairs[0].high,\n"
                "                 deep.pairs[1].high, deep.flat.y, deep.place.z, made.id,\n"
                "                 later.id, sizeof b, sizeof c, sizeof d);"),
        helpers);
    const table *const rows = random_table(t, 1);
    const aw_type bytes = AW_VECTOR(AW_U8, 16);
    const aw_view out = device_output(t, bytes, 1);
    expect_ok(t, aw_copy(t->aw,
                         aw_map(bytes, read, aw_u32(0), rows->columns[0], rows->columns[1],
                                rows->columns[2]),
                         out));
    const uint8_t expected[] = {2, 3, 6, 0, 7, 8, 9, 2, 3, 5, 8, 10, 11, 16, 16, sizeof(nested)};
    expect_items(t, "members", out, expected, 1);
}

static void in_own_kernels(trial *t)
{
    enum { GROUP = 4 };
    static const char text[] =
        "#define AW_NAME whole\n#define AW_TYPE tailed\n#define AW_ITEMS 1\n"
        "#include <anywarp/block.cl>\n"
        "AW_KERNEL void mirror(AW_VIEW(tailed, x)) {\n"
        "    local aw_lanes lanes;\n"
        "    local whole_tile_storage tile;\n"
        "    const uint own = aw_local_id();\n"
        "    const tailed item = whole_shuffle(&lanes, aw_items(x)[own], aw_lane());\n"
        "    aw_items(x)[own] = whole_block_shuffle(&tile, item, AW_GROUP_SIZE - 1 - own);\n"
        "}\n";
    const aw_type type = tailed_type();
    const uint32_t n = t->device.max_group_size < GROUP ? 1 : GROUP;
    const tailed *const items = random_items(t, type, n, ANY_BITS);
    const aw_view both = device_items(t, type, items, n);
    aw_program program;
    expect_ok(
        t, aw_build(t->aw, &program, AW_BUILD(.text = text, .group = {n}, .types = TYPES(type))));
    expect_ok(t, aw_launch(t->aw, program, "mirror", aw_over_groups(1, 1, 1), aw_arg_out(both)));
    const uint32_t backwards[GROUP] = {3, 2, 1, 0};
    expect_items(t, "mirrored", both, reordered(t, type, items, backwards + GROUP - n, n), n);
}

static const conformance_case cases[] = {
    {"padding/moves", moves, FIRST_SETTING},
    {"padding/orders", orders, ANY_SETTING},
    {"padding/hash", hash_values, FIRST_SETTING},
    {"padding/functions", through_functions, FIRST_SETTING},
    {"padding/initialisers", initialisers_skip_padding, FIRST_SETTING},
    {"padding/own-kernel", in_own_kernels, ANY_SETTING},
};
SUITE(padding, cases);
