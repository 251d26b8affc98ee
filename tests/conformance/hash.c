#include "fixtures.h"

#include <math.h>
#include <string.h>

/* The serial map: the keys' indices in the order of a stable sort. */
typedef struct map {
    aw_type type;
    const void *keys;
    const uint32_t *order;
    uint64_t count, distinct;
} map;

typedef struct run {
    uint32_t first, count; /* Within the map's order. */
} run;

static long double key_at(const map *m, uint64_t place)
{
    return number_at(m->type, m->keys, m->order[place]);
}

static map make_map(trial *t, aw_type type, const void *keys, uint64_t n)
{
    map m = {type, keys, stable_order(t, type, keys, n, false), n, 0};
    for (uint64_t i = 0; i < n; i++)
        m.distinct += i == 0 || key_at(&m, i) != key_at(&m, i - 1);
    return m;
}

static uint32_t keys_before(const map *m, long double key, bool with_equal)
{
    uint64_t low = 0, high = m->count;
    while (low < high) {
        const uint64_t middle = (low + high) / 2;
        if (key_at(m, middle) < key || (with_equal && key_at(m, middle) == key))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

static run look_up(const map *m, const void *sought, uint64_t i)
{
    const long double key = number_at(m->type, sought, i);
    const uint32_t first = keys_before(m, key, false);
    return (run){first, keys_before(m, key, true) - first};
}

/* A third repeat an earlier key, and the first few are the values that other tables reserve. */
static void *repeating_keys(trial *t, aw_type type, uint64_t n)
{
    void *const keys = random_items(t, type, n, ANY_BITS);
    fill_random(&t->random, type, keys, n < 40 ? n : 40, AWKWARD);
    for (uint64_t i = 1; i < n; i += 3)
        set_bits(type, keys, i, bits_at(type, keys, random_below(&t->random, i)));
    return keys;
}

/* All the map's keys, and then `strangers` others. */
static void *keys_to_seek(trial *t, const map *m, uint64_t strangers)
{
    char *const sought = host_items(t, m->type, m->count + strangers);
    const size_t bytes = m->count * aw_type_size(m->type);
    memcpy(sought, m->keys, bytes);
    memcpy(sought + bytes, repeating_keys(t, m->type, strangers),
           strangers * aw_type_size(m->type));
    return sought;
}

static aw_hash_table new_table(trial *t, aw_type key_type, uint64_t capacity,
                               const aw_hash_alloc_options *options)
{
    aw_hash_table table;
    expect_ok(t, aw_hash_alloc(t->aw, key_type, capacity, &table, options));
    return table;
}

/* The table maps each of the map's keys to the u32 value of its first occurrence. */
static void expect_contents(trial *t, const aw_hash_table *table, const map *m,
                            const uint32_t *values)
{
    const uint64_t n = m->count + m->count / 2 + 50;
    const void *const sought = keys_to_seek(t, m, n - m->count);
    uint32_t *const expected = host_items(t, AW_U32, n);
    uint8_t *const is_there = host_items(t, AW_U8, n);
    for (uint64_t i = 0; i < n; i++) {
        const run match = look_up(m, sought, i);
        is_there[i] = match.count > 0;
        expected[i] = match.count ? values[m->order[match.first]] : UINT32_MAX;
    }
    const aw_view out = device_items_at(t, AW_U32, NULL, n + 1, 3);
    const aw_view found = device_output(t, AW_U8, n);
    expect_ok(t, aw_hash_find(t->aw, *table, device_items(t, m->type, sought, n), out,
                              AW_HASH_FIND(.found = found)));
    expect_items(t, "out", out, expected, n);
    expect_items(t, "found", found, is_there, n);
}

static aw_view build(trial *t, const aw_hash_table *table, const map *m, const uint32_t *values)
{
    const aw_view count = device_output(t, AW_U32, 1);
    expect_ok(t, aw_hash_build(t->aw, device_items(t, m->type, m->keys, m->count), *table,
                               AW_HASH_BUILD(.values = device_items(t, AW_U32, values, m->count),
                                             .count = count)));
    return count;
}

static void expect_basic_table(trial *t, const map *m, uint64_t capacity, uint64_t load_percent)
{
    const uint32_t *const values = random_items(t, AW_U32, m->count, ANY_BITS);
    const aw_hash_table table =
        new_table(t, m->type, capacity, AW_HASH_ALLOC(.load_percent = load_percent));
    expect_number(t, "the count", build(t, &table, m, values), m->distinct);
    expect_contents(t, &table, m, values);
    expect_ok(t, aw_free(t->aw, table.memory));
}

static void basic(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const map m = make_map(t, t->type, repeating_keys(t, t->type, n), n);
        expect_basic_table(t, &m, m.distinct, n % 2 ? 100 : 0);
    }
}

static void sparse_and_dense(trial *t)
{
    for (uint64_t n = 1; n < long_length(t); n = 3 * n + 1) {
        const map m = make_map(t, AW_U32, repeating_keys(t, AW_U32, n), n);
        expect_basic_table(t, &m, m.distinct, 0);
        expect_basic_table(t, &m, m.distinct, 100);
        expect_basic_table(t, &m, long_length(t), 25);
    }
}

/* The key that a table hashes to `code`. */
static uint32_t key_with_code(uint32_t code)
{
    code = (code ^ code >> 16) * 0x7ed1b41dU;
    code = (code ^ code >> 13 ^ code >> 26) * 0xa5cb9243U;
    return code ^ code >> 16;
}

/* All keys have one home: at the table's start, in its middle, or at its end. */
static void colliding_keys(trial *t)
{
    const uint32_t n = (uint32_t)long_length(t) / 8;
    const uint32_t firsts[] = {0, UINT32_MAX / 3, UINT32_MAX - 2 * (n - 1)};
    for (size_t place = 0; place < COUNT_OF(firsts); place++) {
        uint32_t *const keys = host_items(t, AW_U32, n);
        for (uint32_t i = 0; i < n; i++)
            keys[i] = key_with_code(firsts[place] + 2 * i);
        const map m = make_map(t, AW_U32, keys, n);
        expect_basic_table(t, &m, n, place == 1 ? 100 : 0);
    }
}

/* Some keys fill many tiles, and the table is far larger than the distinct keys need. */
static void repeated_keys(trial *t)
{
    const uint64_t n = long_length(t) / 2, varieties[] = {1, 3, n / 500 + 1, n / 10 + 1};
    uint32_t *const keys = host_items(t, AW_U32, n);
    for (size_t turn = 0; turn < COUNT_OF(varieties); turn++) {
        for (uint64_t i = 0; i < n; i++)
            keys[i] = (uint32_t)random_below(&t->random, varieties[turn]) >> i % 3 * 6;
        const map m = make_map(t, AW_U32, keys, n);
        expect_basic_table(t, &m, n, 0);
    }
}

/* Four launches can sort as many tiles of keys as a work-group has work-items. */
static void launches(trial *t)
{
    const bool has_groups = t->device.path != AW_PATH_SERIAL && t->device.max_group_size >= 16;
    const uint64_t lengths[] = {300, has_groups ? 5003 : 1}, most[] = {1, 4};
    for (size_t turn = 0; turn < COUNT_OF(lengths); turn++) {
        const map m = make_map(t, AW_U32, repeating_keys(t, AW_U32, lengths[turn]), lengths[turn]);
        const aw_hash_table table = new_table(t, AW_U32, m.count, NULL);
        const uint32_t *const values = index_items(t, m.count);
        const uint64_t before = launches_so_far(t);
        build(t, &table, &m, values);
        expect(t, launches_so_far(t) - before <= most[turn]);
        expect_contents(t, &table, &m, values);
        expect_ok(t, aw_free(t->aw, table.memory));
    }
}

static void full_table_keeps_its_keys(trial *t)
{
    enum { CAPACITY = 1000 };
    const uint32_t *const numbers = index_items(t, 2 * CAPACITY + 1);
    const map none = make_map(t, AW_U32, numbers, 0), fit = make_map(t, AW_U32, numbers, CAPACITY),
              too_many = make_map(t, AW_U32, numbers + CAPACITY, CAPACITY + 1);
    const aw_hash_table table = new_table(t, AW_U32, CAPACITY, NULL);
    expect_contents(t, &table, &none, numbers);
    build(t, &table, &fit, numbers);
    const aw_view needed = build(t, &table, &too_many, numbers);
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_hash_build: table: is full");
    expect_number(t, "the count", needed, CAPACITY + 1);
    expect_contents(t, &table, &fit, numbers);
    build(t, &table, &none, numbers);
    expect_contents(t, &table, &none, numbers);
    expect_ok(t, aw_free(t->aw, table.memory));
}

static void full_table_keeps_the_input(trial *t)
{
    enum { N = 100 };
    const uint32_t *const numbers = index_items(t, N);
    const aw_view keys = device_items(t, AW_U32, numbers, N),
                  values = device_items(t, AW_U32, numbers, N);
    const aw_hash_build_options *const in_place =
        AW_HASH_BUILD(.values = values, .grouped = values, .distinct = keys);
    const aw_hash_table small =
        new_table(t, AW_U32, N - 1, AW_HASH_ALLOC(.kind = AW_HASH_MULTI_VALUE));
    expect_ok(t, aw_hash_build(t->aw, keys, small, in_place));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "table: is full");
    expect_items(t, "keys", keys, numbers, N);
    expect_items(t, "values", values, numbers, N);
    expect_ok(t, aw_free(t->aw, small.memory));

    const aw_hash_table enough =
        new_table(t, AW_U32, N, AW_HASH_ALLOC(.kind = AW_HASH_MULTI_VALUE));
    expect_ok(t, aw_hash_build(t->aw, keys, enough, in_place));
    expect_items(t, "grouped", values, download(t, keys), N);
    expect_ok(t, aw_free(t->aw, enough.memory));
}

static void expect_compacted(trial *t, uint64_t n)
{
    const map m = make_map(t, t->type, repeating_keys(t, t->type, n), n);
    const aw_view keys = device_items(t, t->type, m.keys, n), count = device_output(t, AW_U32, 1);
    const aw_view distinct = device_output(t, t->type, m.distinct);
    const aw_view numbers = device_output(t, AW_U32, n);
    const aw_hash_table table = new_table(t, t->type, n, AW_HASH_ALLOC(.kind = AW_HASH_COMPACTING));
    expect_ok(
        t, aw_hash_build(t->aw, keys, table, AW_HASH_BUILD(.distinct = distinct, .count = count)));
    expect_ok(t, aw_hash_find(t->aw, table, keys, numbers, NULL));
    expect_number(t, "the count", count, m.distinct);
    const uint32_t *const found = download(t, numbers);
    const void *const listed = download(t, distinct);
    for (uint64_t i = 0; i < n; i++)
        expect(t, found[i] < m.distinct &&
                      bits_at(t->type, listed, found[i]) == bits_at(t->type, m.keys, i));
    if (n) {
        const aw_view too_short = device_output(t, t->type, m.distinct - 1);
        expect_ok(t, aw_hash_build(t->aw, keys, table,
                                   AW_HASH_BUILD(.distinct = too_short, .count = count)));
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "distinct: is too short");
        expect_items(t, "distinct", too_short, listed, m.distinct - 1);
    }
    expect_ok(t, aw_free(t->aw, table.memory));
}

static void compacting(trial *t)
{
    expect_compacted(t, 0);
    expect_compacted(t, long_length(t));
}

/* The keys' length is on the device, and their values are their indices. */
static void multi_value(trial *t)
{
    const uint64_t room = long_length(t) / 4, n = room - 100, total = n + 500;
    const void *const keys = repeating_keys(t, t->type, room);
    const map m = make_map(t, t->type, keys, n);
    const aw_view live =
        aw_take(device_items(t, t->type, keys, room), device_items(t, AW_U64, &n, 1));
    const aw_view grouped = device_output(t, AW_U32, room);
    const aw_hash_table table =
        new_table(t, t->type, m.distinct, AW_HASH_ALLOC(.kind = AW_HASH_MULTI_VALUE));
    expect_ok(t, aw_hash_build(t->aw, live, table, AW_HASH_BUILD(.grouped = grouped)));

    const void *const sought = keys_to_seek(t, &m, total - n);
    const aw_view firsts = device_output(t, AW_U32, total),
                  counts = device_output(t, AW_U32, total);
    expect_ok(t, aw_hash_find(t->aw, table, device_items(t, t->type, sought, total),
                              aw_zip(firsts, counts), NULL));
    const uint32_t *const values = download(t, grouped), *const first = download(t, firsts),
                          *const count = download(t, counts);
    expect_items(t, "grouped", grouped, values, n);
    for (uint64_t i = 0; i < total; i++) {
        const run match = look_up(&m, sought, i);
        expect(t, count[i] == match.count && first[i] <= n - match.count &&
                      memcmp(values + first[i], m.order + match.first,
                             match.count * sizeof *values) == 0);
    }
    expect_ok(t, aw_free(t->aw, table.memory));
}

static void struct_values_on_the_host(trial *t)
{
    enum { WORDS = 3 };
    const int64_t keys[] = {INT64_MIN, -1, 0, -1}, sought[] = {0, 7, -1, INT64_MIN};
    const uint32_t values[][WORDS] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}},
                   missing[WORDS] = {0, 13, 0},
                   expected[][WORDS] = {{7, 8, 9}, {0, 13, 0}, {4, 5, 6}, {1, 2, 3}};
    uint32_t out[COUNT_OF(sought)][WORDS];
    const aw_type type = words_type(WORDS);
    const aw_hash_table table = new_table(t, AW_I64, 3, AW_HASH_ALLOC(.value_type = type));
    expect_ok(t,
              aw_hash_build(t->aw, aw_host_const(AW_I64, keys, COUNT_OF(keys)), table,
                            AW_HASH_BUILD(.values = aw_host_const(type, values, COUNT_OF(keys)))));
    expect_ok(t, aw_hash_find(t->aw, table, aw_host_const(AW_I64, sought, COUNT_OF(sought)),
                              aw_host(type, out, COUNT_OF(out)),
                              AW_HASH_FIND(.missing = aw_host_const(type, missing, 1))));
    expect_same(t, "out", type, out, expected, COUNT_OF(out));
    expect_ok(t, aw_free(t->aw, table.memory));
}

/* Keys of several words that differ in just one, of which half are in the table. */
static void expect_wide_keys(trial *t, aw_type type, uint64_t n)
{
    const uint64_t words = aw_type_size(type) / sizeof(uint32_t);
    uint32_t *const keys = host_items(t, type, 2 * n), *const expected =
                                                           host_items(t, AW_U32, 2 * n);
    for (uint64_t i = 0; i < 2 * n; i++) {
        const uint64_t first = i % 5 == 4 && i < n ? i - 2 : i;
        keys[i * words + first % words] = (uint32_t)(1 + first / words);
        expected[i] = i < n ? (uint32_t)first : UINT32_MAX;
    }
    const aw_view sought = device_items(t, type, keys, 2 * n),
                  out = device_output(t, AW_U32, 2 * n);
    const uint64_t count = n - n / 5;
    const aw_view distinct = device_output(t, type, count);
    const aw_hash_table table =
        new_table(t, type, count, AW_HASH_ALLOC(.load_percent = n % 2 ? 100 : 0));
    expect_ok(t, aw_hash_build(t->aw, aw_slice(sought, 0, n), table,
                               AW_HASH_BUILD(.distinct = distinct)));
    expect_ok(t, aw_hash_find(t->aw, table, sought, out, NULL));
    expect_items(t, "out", out, expected, 2 * n);

    expect_ok(t, aw_hash_find(t->aw, table, distinct, out, NULL));
    const uint32_t *const firsts = download(t, out);
    uint8_t *const is_listed = host_items(t, AW_U8, n);
    for (uint64_t i = 0; i < count; i++)
        expect(t, firsts[i] < n && !is_listed[firsts[i]]++);
    expect_ok(t, aw_free(t->aw, table.memory));
}

static void composite_keys(trial *t)
{
    expect_wide_keys(t, AW_VECTOR(AW_U32, 2), long_length(t) / 4);
    expect_wide_keys(t, words_type(3), 0);
    expect_wide_keys(t, words_type(3), 100);
    expect_wide_keys(t, words_type(3), long_length(t) / 4 | 1);
}

static void widest_keys(trial *t)
{
    expect_wide_keys(t, words_type(25), 3001);
}

typedef struct padded_key {
    int8_t kind;
    float place;
} padded_key;

/* The table is built from structs whose padding differs, and searched by columns. */
static void keys_by_value(trial *t)
{
    static const aw_member members[] = {AW_MEMBER(padded_key, kind, AW_I8),
                                        AW_MEMBER(padded_key, place, AW_F32)};
    static const aw_layout layout = AW_LAYOUT(padded_key, members);
    const int8_t kinds[] = {-1, -1, -1, -1, 1, 1};
    const float places[] = {-0.0F, NAN, 0, -NAN, 0, 2};
    const uint32_t expected[] = {0, 1, 0, 1, 4, 9};
    enum { SOUGHT = COUNT_OF(kinds), KEPT = SOUGHT - 1 };
    padded_key *const keys = random_items(t, AW_U64, KEPT, ANY_BITS);
    for (size_t i = 0; i < KEPT; i++) {
        keys[i].kind = kinds[i];
        keys[i].place = places[i];
    }
    const aw_hash_table table = new_table(t, aw_struct(&layout), 3, NULL);
    expect_ok(t, aw_hash_build(t->aw, aw_host(table.key_type, keys, KEPT), table, NULL));
    const aw_view columns =
        aw_zip(aw_host_const(AW_I8, kinds, SOUGHT), aw_host_const(AW_F32, places, SOUGHT));
    const aw_view out = device_output(t, AW_U32, SOUGHT);
    expect_ok(t, aw_copy(t->aw, aw_hash_lookup(table, columns, aw_i32(9)), out));
    expect_items(t, "out", out, expected, SOUGHT);
    expect_ok(t, aw_free(t->aw, table.memory));
}

/* A semi-join as a select, and a join through two tables as a sum. Neither has a launch more than
 * it would without the probe. */
static void fused_probes(trial *t)
{
    const uint64_t size = long_length(t) / 8, room = 3 * size, n = room - 1;
    const map m = make_map(t, AW_U32, repeating_keys(t, AW_U32, size), size);
    const uint32_t *const sought = keys_to_seek(t, &m, room - size);
    const int64_t *const weights = random_items(t, AW_I64, size, SMALL_NUMBERS);
    uint32_t *const kept = host_items(t, AW_U32, n);
    uint64_t *const row_of = host_items(t, AW_U64, n);
    uint64_t matches = 0;
    int64_t sum = 0;
    for (uint64_t i = 0; i < n; i++) {
        const run match = look_up(&m, sought, i);
        row_of[i] = match.count ? m.order[match.first] : 0;
        sum += match.count ? weights[row_of[i]] : 100;
        if (match.count)
            kept[matches++] = sought[i];
    }
    const aw_hash_table rows = new_table(t, AW_U32, size, AW_HASH_ALLOC(.value_type = AW_U64));
    const aw_hash_table weight_of = new_table(t, AW_U64, size, AW_HASH_ALLOC(.value_type = AW_I64));
    expect_ok(t, aw_hash_build(t->aw, device_items(t, AW_U32, m.keys, size), rows, NULL));
    expect_ok(t, aw_hash_build(t->aw, aw_counting(AW_U64, 0, size), weight_of,
                               AW_HASH_BUILD(.values = device_items(t, AW_I64, weights, size))));

    const aw_view keys =
        aw_take(device_items(t, AW_U32, sought, room), device_items(t, AW_U64, &n, 1));
    const aw_view out = device_output(t, AW_U32, room), number = device_output(t, AW_I64, 1);
    const uint64_t most = t->device.path == AW_PATH_SINGLE_PASS ? 1 : 2;
    expect_launches(t, most,
                    aw_select(t->aw, keys, out, number, AW_NONZERO,
                              AW_SELECT(.stencil = aw_hash_contains(rows, keys))));
    expect_number(t, "the count", number, matches);
    expect_items(t, "out", out, kept, matches);
    const aw_view joined =
        aw_hash_lookup(weight_of, aw_hash_lookup(rows, keys, (aw_view){0}), aw_i32(100));
    expect_launches(t, most, aw_reduce(t->aw, joined, number, NULL));
    expect_number(t, "the sum", number, sum);
    enum { K = 5 };
    const aw_view latest = device_output(t, AW_U32, K);
    expect_launches(t, 3,
                    aw_top(t->aw, aw_hash_lookup(rows, keys, aw_u64(0)), aw_discard(AW_U64, K), K,
                           AW_TOP(.indices = latest)));
    expect_items(t, "indices", latest, stable_order(t, AW_U64, row_of, n, true), n < K ? n : K);
    expect_ok(t, aw_free(t->aw, rows.memory));
    expect_ok(t, aw_free(t->aw, weight_of.memory));
}

static void refusals(trial *t)
{
    aw_hash_table table;
    const aw_view keys = device_output(t, AW_U32, 9), floats = device_output(t, AW_F32, 9);
    expect_error(t, aw_hash_alloc(t->aw, words_type(33), 9, &table, NULL), AW_ERROR_LIMIT,
                 "key_type:");
    expect_error(t, aw_hash_build(t->aw, keys, table, NULL), AW_ERROR_LIMIT, "key_type:");
    expect_error(t, aw_view_status(aw_hash_contains(table, keys)), AW_ERROR_LIMIT, "key_type:");
    expect_error(t, aw_hash_alloc(t->aw, AW_U32, AW_MAX_HASH_KEYS + 1, &table, NULL),
                 AW_ERROR_LIMIT, "capacity:");
    expect_error(t, aw_hash_alloc(t->aw, AW_U32, 9, &table, AW_HASH_ALLOC(.load_percent = 101)),
                 AW_ERROR_ARGUMENT, "load_percent:");

    table = new_table(t, AW_U32, 9, NULL);
    expect_error(t, aw_hash_build(t->aw, floats, table, NULL), AW_ERROR_TYPE,
                 "keys: its items are f32, but those of `table` are u32");
    expect_error(t, aw_hash_build(t->aw, keys, table, AW_HASH_BUILD(.values = floats)),
                 AW_ERROR_TYPE, "values: its items are f32");
    expect_error(t, aw_hash_build(t->aw, keys, table, AW_HASH_BUILD(.grouped = floats)),
                 AW_ERROR_ARGUMENT, "grouped: is only for a multi-value table");
    expect_error(t, aw_hash_find(t->aw, table, keys, floats, NULL), AW_ERROR_TYPE, "out:");
    expect_error(t, aw_copy(t->aw, aw_hash_contains(table, floats), keys), AW_ERROR_TYPE,
                 "its items are f32, but those of `table` are u32");
    expect_error(t, aw_view_status(aw_hash_lookup(table, keys, keys)), AW_ERROR_SIZE,
                 "`missing` is not one item");
    expect_error(t, aw_copy(t->aw, aw_hash_lookup(table, keys, aw_i32(-1)), floats),
                 AW_ERROR_ARGUMENT, "-1");
    aw_hash_table altered = table;
    altered.capacity = 1000;
    expect_error(t, aw_hash_build(t->aw, keys, altered, NULL), AW_ERROR_ARGUMENT,
                 "table: is not as aw_hash_alloc() made it");
    expect_ok(t, aw_free(t->aw, table.memory));
    expect_error(t, aw_hash_find(t->aw, table, keys, keys, NULL), AW_ERROR_ARGUMENT, "table:");
    expect_error(t, aw_copy(t->aw, aw_hash_contains(table, keys), floats), AW_ERROR_ARGUMENT,
                 "in:");
    expect_untouched(t, "out", floats);
}

static const conformance_case cases[] = {
    {"hash/basic", basic, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"hash/loads", sparse_and_dense, FIRST_SETTING},
    {"hash/colliding-keys", colliding_keys, EVERY_SETTING},
    {"hash/repeated-keys", repeated_keys, EVERY_SETTING},
    {"hash/launches", launches, EVERY_SETTING},
    {"hash/full", full_table_keeps_its_keys, FIRST_SETTING},
    {"hash/full-in-place", full_table_keeps_the_input, FIRST_SETTING},
    {"hash/compacting", compacting, FIRST_SETTING, TYPES(AW_U64)},
    {"hash/multi-value", multi_value, ANY_SETTING, TYPES(AW_I32)},
    {"hash/struct-values", struct_values_on_the_host, FIRST_SETTING},
    {"hash/composite-keys", composite_keys, EVERY_SETTING},
    {"hash/widest-keys", widest_keys, FIRST_SETTING},
    {"hash/keys-by-value", keys_by_value, FIRST_SETTING},
    {"hash/fused-probes", fused_probes, EVERY_SETTING},
    {"hash/refusals", refusals, FIRST_SETTING},
};
SUITE(hash, cases);
