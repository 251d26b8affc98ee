#include "fixtures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Half of the items are in the first three groups, so lanes meet in a cell, and many in one. */
static uint32_t *group_numbers(trial *t, uint64_t n, uint64_t groups)
{
    uint32_t *const numbers = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++)
        numbers[i] = (uint32_t)(random_below(&t->random, i / 64 % 2 ? 3 : groups) % groups);
    return numbers;
}

/* The sum of each group's values, where `keeps`, if given, is not zero. */
static void *serial_sums(trial *t, aw_type type, const uint32_t *numbers, const void *values,
                         const uint8_t *keeps, uint64_t n, uint64_t groups)
{
    long double *const exact = host_memory(t, groups, sizeof *exact);
    for (uint64_t i = 0; i < n; i++)
        if (numbers[i] < groups && (!keeps || keeps[i]))
            exact[numbers[i]] += number_at(type, values, i);
    void *const sums = host_items(t, type, groups);
    for (uint64_t group = 0; group < groups; group++)
        set_number(type, sums, group, exact[group]);
    return sums;
}

static void expect_numbered_sums(trial *t, aw_type type, uint64_t n, uint64_t groups,
                                 uint64_t most_launches)
{
    const uint32_t *const numbers = group_numbers(t, n, groups);
    const void *const values = random_items(t, type, n, SMALL_NUMBERS);
    const aw_view out = device_output(t, type, groups);
    expect_launches(t, most_launches,
                    aw_reduce_by_group(t->aw, device_items(t, AW_U32, numbers, n),
                                       device_items(t, type, values, n), out, NULL));
    expect_items(t, "out", out, serial_sums(t, type, numbers, values, NULL, n, groups), groups);
}

static void numbered(trial *t)
{
    /* 32 KiB of local memory has room for enough tables of 500 such sums. */
    FOR_EACH_LENGTH(t, n)
        expect_numbered_sums(t, t->type, n, aw_type_size(t->type) > 4 ? 500 : 1000, 2);
}

/* Each lane has its own cells; or shares them with a few. */
static void numbered_few(trial *t)
{
    expect_numbered_sums(t, AW_I32, long_length(t), 1, 2);
    expect_numbered_sums(t, AW_I32, long_length(t), 6, 2);
    expect_numbered_sums(t, AW_I32, long_length(t), 200, 2);
}

/* The largest tables, of which a warp totals several groups at once. */
static void numbered_thousands(trial *t)
{
    expect_numbered_sums(t, AW_I32, long_length(t), 1025, UINT64_MAX);
    expect_numbered_sums(t, AW_I32, long_length(t), 7187, UINT64_MAX);
}

/* Too many for one table: windows with many tasks, with one, and with no items. */
static void numbered_many(trial *t)
{
    expect_numbered_sums(t, AW_I32, long_length(t), 70001, UINT64_MAX);
    expect_numbered_sums(t, AW_I32, 5, 70001, UINT64_MAX);
    expect_numbered_sums(t, AW_I32, 0, 70001, UINT64_MAX);
}

/* One window has all the items, and so hundreds of tasks. It is not the first. */
static void numbered_crowded(trial *t)
{
    enum { GROUPS = 70001, FIRST_USED = 40000 };
    const uint64_t n = 3000001;
    uint32_t *const numbers = group_numbers(t, n, 100);
    for (uint64_t i = 0; i < n; i++)
        numbers[i] += FIRST_USED;
    const void *const values = random_items(t, AW_I32, n, SMALL_NUMBERS);
    const aw_view out = device_output(t, AW_I32, GROUPS);
    expect_ok(t, aw_reduce_by_group(t->aw, device_items(t, AW_U32, numbers, n),
                                    device_items(t, AW_I32, values, n), out, NULL));
    expect_items(t, "out", out, serial_sums(t, AW_I32, numbers, values, NULL, n, GROUPS), GROUPS);
}

/* Runs of every length from 1 to 99, so that any number of lanes meet in a cell. */
static void numbered_in_runs(trial *t)
{
    enum { GROUPS = 1000 };
    const uint64_t n = long_length(t);
    uint32_t *const numbers = host_items(t, AW_U32, n);
    for (uint64_t i = 0, run = 0; i < n; run++)
        for (uint64_t k = 0; k <= run % 99 && i < n; k++)
            numbers[i++] = (uint32_t)(run * 37 % GROUPS);
    const void *const values = random_items(t, AW_I32, n, SMALL_NUMBERS);
    const aw_view out = device_output(t, AW_I32, GROUPS);
    expect_ok(t, aw_reduce_by_group(t->aw, device_items(t, AW_U32, numbers, n),
                                    device_items(t, AW_I32, values, n), out, NULL));
    expect_items(t, "out", out, serial_sums(t, AW_I32, numbers, values, NULL, n, GROUPS), GROUPS);
}

/* Sums often have the bits of the marks in cl/device/group/tables.cl: those of all groups, and then
 * of so few that lanes also meet in the usual way. */
static void numbered_like_marks(trial *t)
{
    enum { GROUPS = 1000, NEAR_MARKS = 0x7fa5c380, NEAR_COUNT = 128 };
    const uint64_t n = long_length(t);
    const uint32_t *const numbers = group_numbers(t, n, GROUPS);
    for (uint32_t one_in = 1; one_in <= 16; one_in *= 16) {
        uint32_t *const values = host_items(t, AW_U32, n), expected[GROUPS] = {0};
        for (uint64_t i = 0; i < n; i++) {
            values[i] = (numbers[i] % one_in ? 0 : NEAR_MARKS) +
                        (uint32_t)random_below(&t->random, NEAR_COUNT);
            expected[numbers[i]] ^= values[i];
        }
        const aw_view out = device_output(t, AW_U32, GROUPS);
        expect_ok(t, aw_reduce_by_group(t->aw, device_items(t, AW_U32, numbers, n),
                                        device_items(t, AW_U32, values, n), out,
                                        AW_REDUCE_BY_GROUP(.op = AW_XOR)));
        expect_items(t, "out", out, expected, GROUPS);
    }
}

/* The length is on the device, and the items that `where` leaves out have bad numbers. */
static void numbered_where(trial *t)
{
    const uint64_t room = long_length(t), n = room - 77, counts[] = {5, 1 << 17};
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
        const uint64_t groups = counts[turn];
        uint32_t *const numbers = group_numbers(t, room, groups);
        uint8_t *const keeps = host_items(t, AW_U8, room);
        for (uint64_t i = 0; i < room; i++) {
            keeps[i] = (uint8_t)random_below(&t->random, 3);
            numbers[i] = keeps[i] ? numbers[i] : ~numbers[i];
        }
        const void *const values = random_items(t, AW_I64, room, SMALL_NUMBERS);
        const aw_view length = device_items(t, AW_U64, &n, 1),
                      out = device_output(t, AW_I64, groups);
        expect_ok(t, aw_reduce_by_group(
                         t->aw, aw_take(device_items_at(t, AW_I32, numbers, room, 1), length),
                         device_items_at(t, AW_I64, values, room, 3), out,
                         AW_REDUCE_BY_GROUP(.where = device_items(t, AW_U8, keeps, room))));
        expect_ok(t, aw_wait(t->aw));
        expect_items(t, "out", out, serial_sums(t, AW_I64, numbers, values, keeps, n, groups),
                     groups);
    }
}

static void numbers_outside(trial *t)
{
    const uint64_t n = 3001, counts[] = {0, 6, 70001};
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
        const uint64_t groups = counts[turn];
        const uint32_t strays[] = {(uint32_t)groups, 1U << 20 | 2, (uint32_t)-3};
        for (size_t k = 0; k < COUNT_OF(strays); k++) {
            uint32_t *const numbers = group_numbers(t, n, groups ? groups : 1);
            numbers[n / 2] = strays[k];
            const void *const values = random_items(t, AW_I32, n, SMALL_NUMBERS);
            const aw_view out = device_output(t, AW_I32, groups);
            expect_ok(t, aw_reduce_by_group(t->aw, device_items(t, AW_I32, numbers, n),
                                            device_items(t, AW_I32, values, n), out, NULL));
            expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "groups: a group's number is outside");
            expect_items(t, "out", out, serial_sums(t, AW_I32, numbers, values, NULL, n, groups),
                         groups);
        }
    }
}

/* A sum, a maximum and a count. No value has a count of zero, so garbage raises the flag. */
static aw_function three_aggregates(aw_view flag)
{
    return with_flag(aw_body("if (a.s2 == 0 || b.s2 == 0) RAISE(flag);"
                             "a.s0 += b.s0; a.s1 = max(a.s1, b.s1); a.s2 += b.s2; return a;"),
                     flag);
}

/* `init` is no identity, and is applied once. The last group is empty. */
static void numbered_aggregates(trial *t)
{
    enum { GROUPS = 201, FIRST_COUNT = 1000 };
    const uint64_t n = long_length(t);
    const uint32_t *const numbers = group_numbers(t, n, GROUPS - 1), zero = 0;
    const int32_t *const values = random_items(t, AW_I32, n, ANY_BITS);
    int64_t sums[GROUPS];
    int32_t maxima[GROUPS];
    uint32_t counts[GROUPS];
    for (uint32_t group = 0; group < GROUPS; group++) {
        sums[group] = 7;
        maxima[group] = -5;
        counts[group] = FIRST_COUNT;
    }
    uint8_t *const narrow = host_items(t, AW_U8, n);
    for (uint64_t i = 0; i < n; i++) {
        const uint32_t group = narrow[i] = (uint8_t)numbers[i];
        sums[group] += values[i];
        maxima[group] = values[i] > maxima[group] ? values[i] : maxima[group];
        counts[group]++;
    }
    const aw_view in = device_items(t, AW_I32, values, n), flag = device_items(t, AW_U32, &zero, 1);
    const aw_view out[] = {device_output(t, AW_I64, GROUPS), device_output(t, AW_I32, GROUPS),
                           device_output(t, AW_U32, GROUPS)};
    expect_ok(t,
              aw_reduce_by_group(
                  t->aw, device_items(t, AW_U8, narrow, n),
                  aw_zip(in, in, aw_constant(aw_u32(1), n)), aw_zip_n(out, COUNT_OF(out)),
                  AW_REDUCE_BY_GROUP(.op = three_aggregates(flag),
                                     .init = aw_zip(aw_i64(7), aw_i32(-5), aw_u32(FIRST_COUNT)))));
    expect_items(t, "the sums", out[0], sums, GROUPS);
    expect_items(t, "the maxima", out[1], maxima, GROUPS);
    expect_items(t, "the counts", out[2], counts, GROUPS);
    expect_number(t, "the flag", flag, 0);
}

static void numbered_structs(trial *t)
{
    enum { WORDS = 33 };
    const aw_type type = words_type(WORDS);
    const uint64_t n = long_length(t) / 16, counts[] = {3, 5000};
    const uint32_t *const values = random_items(t, type, n, ANY_BITS);
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
        const uint32_t *const numbers = group_numbers(t, n, counts[turn]);
        uint32_t *const expected = host_items(t, type, counts[turn]);
        for (uint64_t i = 0; i < n * WORDS; i++)
            expected[(uint64_t)numbers[i / WORDS] * WORDS + i % WORDS] ^= values[i];
        const aw_view out = device_output(t, type, counts[turn]);
        expect_ok(t, aw_reduce_by_group(t->aw, device_items(t, AW_U32, numbers, n),
                                        device_items(t, type, values, n), out,
                                        AW_REDUCE_BY_GROUP(.op = AW_XOR)));
        expect_items(t, "out", out, expected, counts[turn]);
    }
}

/* A group-by's input, and its result by a serial sort. */
typedef struct keyed {
    aw_type key_type;
    uint64_t n, count;
    void *keys, *distinct;
    uint32_t *values, *sums;
    uint8_t *keeps;
} keyed;

/* Both zeros become +0, and all NaNs the quiet one with no payload: infinity, and the next bit. */
static void copy_canonical_key(const keyed *k, uint64_t from)
{
    const long double key = number_at(k->key_type, k->keys, from);
    if (is_float(k->key_type))
        set_number(k->key_type, k->distinct, k->count, isnan(key) ? INFINITY : key + 0.0L);
    const uint64_t bits = is_float(k->key_type) ? bits_at(k->key_type, k->distinct, k->count)
                                                : bits_at(k->key_type, k->keys, from);
    set_bits(k->key_type, k->distinct, k->count, isnan(key) ? bits | bits >> 1 : bits);
}

/* The keys are drawn from `variety` of them, of which the first few are awkward. */
static keyed make_keyed(trial *t, aw_type type, uint64_t n, uint64_t variety, bool filters)
{
    keyed k = {type,
               n,
               0,
               host_items(t, type, n),
               host_items(t, type, n),
               random_items(t, AW_U32, n, ANY_BITS),
               host_items(t, AW_U32, n),
               host_items(t, AW_U8, n)};
    void *const pool = random_items(t, type, variety, ANY_BITS);
    fill_random(&t->random, type, pool, variety < 40 ? variety : 40, AWKWARD);
    const uint32_t *const picks = group_numbers(t, n, variety);
    for (uint64_t i = 0; i < n; i++) {
        set_bits(type, k.keys, i, bits_at(type, pool, picks[i]));
        k.keeps[i] = !filters || (picks[i] % 5 && random_below(&t->random, 4));
    }
    const uint32_t *const order = stable_order(t, type, k.keys, n, false);
    for (uint64_t i = 0; i < n; i++) {
        if (!k.keeps[order[i]])
            continue;
        if (!k.count || sorts_before(number_at(type, k.distinct, k.count - 1),
                                     number_at(type, k.keys, order[i]), false)) {
            copy_canonical_key(&k, order[i]);
            k.count++;
        }
        k.sums[k.count - 1] += k.values[order[i]];
    }
    return k;
}

static void expect_groups(trial *t, const keyed *k, uint64_t room, uint64_t most_launches,
                          const aw_group_by_options *options)
{
    const aw_view keys_out = device_output(t, k->key_type, room);
    const aw_view sums = device_output(t, AW_U32, room), count = device_output(t, AW_U32, 1);
    expect_launches(t, most_launches,
                    aw_group_by(t->aw, device_items(t, k->key_type, k->keys, k->n),
                                device_items(t, AW_U32, k->values, k->n), keys_out, sums, count,
                                options));
    expect_ok(t, aw_wait(t->aw));
    expect_number(t, "the count", count, k->count);
    expect_items(t, "keys_out", keys_out, k->distinct, k->count);
    expect_items(t, "values_out", sums, k->sums, k->count);
}

static void keys_few(trial *t)
{
    enum { ROOM = 512 };
    FOR_EACH_LENGTH(t, length) {
        const keyed k = make_keyed(t, t->type, ROOM + 1 + length, length % 2 ? ROOM : 6, false);
        expect_groups(t, &k, ROOM, 3, NULL);
    }
}

/* Few keys in short outputs, and then in outputs that call for a sort. */
static void key_types(trial *t)
{
    const keyed k = make_keyed(t, t->type, 5001, 100, false);
    expect_groups(t, &k, 100, 3, NULL);
    expect_groups(t, &k, k.n, UINT64_MAX, NULL);
}

static void keys_many(trial *t)
{
    const uint64_t lengths[] = {0, 1, long_length(t)};
    for (size_t turn = 0; turn < COUNT_OF(lengths); turn++) {
        const keyed k = make_keyed(t, AW_U32, lengths[turn], lengths[turn] + 1, false);
        expect_groups(t, &k, k.n, UINT64_MAX, NULL);
    }
}

static void keys_where(trial *t)
{
    const keyed k = make_keyed(t, AW_U32, long_length(t), 60, true);
    const aw_view keeps = device_items(t, AW_U8, k.keeps, k.n);
    expect_groups(t, &k, k.count, 3, AW_GROUP_BY(.where = keeps));
    expect_groups(t, &k, k.n, UINT64_MAX, AW_GROUP_BY(.where = keeps));
}

/* One too many for the outputs, too many for the table, and too many after a sort. */
static void too_many_keys(trial *t)
{
    const uint64_t n = 9001, rooms[] = {0, 5, 5, 5000}, counts[] = {1, 6, n, n};
    for (size_t turn = 0; turn < COUNT_OF(rooms); turn++) {
        const aw_view keys = aw_map(AW_U32, aw_bind(aw_expr("a % m"), "m", aw_u64(counts[turn])),
                                    aw_counting(AW_U32, 0, n));
        const aw_view keys_out = device_output(t, AW_U32, rooms[turn]);
        const aw_view sums = device_output(t, AW_U32, rooms[turn]),
                      count = device_output(t, AW_U32, 1);
        expect_ok(t, aw_group_by(t->aw, keys, keys, keys_out, sums, count, NULL));
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "is too short");
        const uint32_t *const found = download(t, count);
        expect(t, *found > rooms[turn] && *found <= counts[turn]);
        download(t, keys_out);
        download(t, sums);
    }
}

/* Three columns that take two words, with three aggregates, in host memory. */
static void composite_keys(trial *t)
{
    enum { SIDE = 4, GROUPS = SIDE * SIDE * SIDE, N = 1001 };
    static const int8_t firsts[SIDE] = {INT8_MIN, -1, 0, INT8_MAX};
    static const int64_t seconds[SIDE] = {INT64_MIN, -1, 1, INT64_MAX};
    static const float thirds[SIDE] = {-INFINITY, -1.5F, 0, 2};
    int8_t *const a = host_items(t, AW_I8, N), *const a_out = host_items(t, AW_I8, N);
    int64_t *const b = host_items(t, AW_I64, N), *const b_out = host_items(t, AW_I64, N);
    float *const c = host_items(t, AW_F32, N), *const c_out = host_items(t, AW_F32, N);
    uint32_t expected[GROUPS][3] = {{0}}, (*const totals)[3] = host_memory(t, N, sizeof *totals);
    for (uint32_t i = 0; i < N; i++) {
        const uint64_t group = i < GROUPS ? i : random_below(&t->random, GROUPS);
        a[i] = firsts[group / SIDE / SIDE];
        b[i] = seconds[group / SIDE % SIDE];
        c[i] = group % SIDE == 2 && i % 2 ? -0.0F : thirds[group % SIDE];
        expected[group][0] += i;
        expected[group][1] = i;
        expected[group][2]++;
    }
    const uint32_t zero = 0;
    const aw_view flag = device_items(t, AW_U32, &zero, 1), row = aw_counting(AW_U32, 0, N);
    for (uint64_t room = GROUPS; room <= N; room += N - GROUPS) {
        const aw_view all = aw_host(AW_U32, totals, 3 * room);
        aw_view columns[3];
        for (uint32_t k = 0; k < 3; k++)
            columns[k] = aw_stride(aw_slice(all, k, 3 * room - k), 3);
        uint32_t count = 0;
        memset(totals, 0, sizeof expected);
        expect_ok(t, aw_group_by(
                         t->aw,
                         aw_zip(aw_host(AW_I8, a, N), aw_host(AW_I64, b, N), aw_host(AW_F32, c, N)),
                         aw_zip(row, row, aw_constant(aw_u32(1), N)),
                         aw_zip(aw_host(AW_I8, a_out, room), aw_host(AW_I64, b_out, room),
                                aw_host(AW_F32, c_out, room)),
                         aw_zip_n(columns, 3), aw_host(AW_U32, &count, 1),
                         AW_GROUP_BY(.op = three_aggregates(flag))));
        expect_same(t, "the count", AW_U32, &count, &(uint32_t){GROUPS}, 1);
        expect_same(t, "values_out", AW_U32, totals, expected, sizeof expected / sizeof(uint32_t));
        for (uint32_t group = 0; group < GROUPS; group++)
            expect(t, a_out[group] == firsts[group / SIDE / SIDE] &&
                          b_out[group] == seconds[group / SIDE % SIDE] &&
                          bits_at(AW_F32, c_out, group) == bits_at(AW_F32, thirds, group % SIDE));
    }
    expect_number(t, "the flag", flag, 0);
}

/* Sums of floats of many sizes, whose bits show their order. */
static void repeatable(trial *t)
{
    enum { GROUPS = 700, REPEATS = 5 };
    const uint64_t n = long_length(t);
    float *const values = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++)
        values[i] = 1 / (float)(1 + random_below(&t->random, 1000));
    const aw_view keys = device_items(t, AW_U32, group_numbers(t, n, GROUPS), n);
    const aw_view in = device_items(t, AW_F32, values, n), count = device_output(t, AW_U32, 1);
    const void *first[2];
    for (int turn = 0; turn < 2 * REPEATS; turn++) {
        const aw_view out = device_output(t, AW_F32, GROUPS);
        expect_ok(
            t, turn % 2 ? aw_group_by(t->aw, keys, in, aw_discard(AW_U32, GROUPS), out, count, NULL)
                        : aw_reduce_by_group(t->aw, keys, in, out, NULL));
        if (turn < 2)
            first[turn] = download(t, out);
        else
            expect_items(t, "out", out, first[turn % 2], GROUPS);
    }
}

static void refusals(trial *t)
{
    const aw_view keys = device_output(t, AW_U32, 9), floats = device_output(t, AW_F32, 9);
    const aw_view out = device_output(t, AW_F32, 4), count = device_output(t, AW_U32, 1);
    const aw_view wide = device_output(t, words_type(33), 9),
                  keys_out = device_output(t, AW_U32, 4);
    expect_error(t, aw_reduce_by_group(t->aw, floats, floats, out, NULL), AW_ERROR_TYPE, "groups:");
    expect_error(t, aw_reduce_by_group(t->aw, keys, aw_slice(floats, 0, 8), out, NULL),
                 AW_ERROR_SIZE, "values:");
    expect_error(
        t, aw_reduce_by_group(t->aw, keys, floats, out, AW_REDUCE_BY_GROUP(.op = aw_expr("a + b"))),
        AW_ERROR_ARGUMENT, "init: is required");
    expect_error(t,
                 aw_reduce_by_group(t->aw, keys, floats,
                                    aw_discard(AW_F32, AW_MAX_GROUPS + UINT64_C(1)), NULL),
                 AW_ERROR_LIMIT, "out:");
    expect_error(t,
                 aw_group_by(t->aw, keys, floats, keys_out, out, count,
                             AW_GROUP_BY(.where = aw_slice(keys, 0, 8))),
                 AW_ERROR_SIZE, "where:");
    expect_error(t,
                 aw_group_by(t->aw, wide, floats, aw_discard(words_type(33), 4), out, count, NULL),
                 AW_ERROR_LIMIT, "keys: a key has 132 bytes");
    expect_error(t, aw_group_by(t->aw, keys, floats, keys, out, count, NULL), AW_ERROR_OVERLAP,
                 "keys_out");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"group/numbered", numbered, EVERY_SETTING, TYPES(AW_I32, AW_F64, AW_BF16)},
    {"group/numbered-few", numbered_few, EVERY_SETTING},
    {"group/numbered-thousands", numbered_thousands, EVERY_SETTING},
    {"group/numbered-many", numbered_many, EVERY_SETTING},
    {"group/numbered-crowded", numbered_crowded, FIRST_SETTING},
    {"group/numbered-in-runs", numbered_in_runs, EVERY_SETTING},
    {"group/numbered-like-marks", numbered_like_marks, EVERY_SETTING},
    {"group/numbered-where", numbered_where, FIRST_SETTING},
    {"group/numbered-aggregates", numbered_aggregates, EVERY_SETTING},
    {"group/numbered-structs", numbered_structs, ANY_SETTING},
    {"group/numbers-outside", numbers_outside, ANY_SETTING},
    {"group/keys", keys_few, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"group/key-types", key_types, FIRST_SETTING, TYPES(AW_I8, AW_F16, AW_F32, AW_F64)},
    {"group/keys-many", keys_many, FIRST_SETTING},
    {"group/keys-where", keys_where, FIRST_SETTING},
    {"group/too-many-keys", too_many_keys, ANY_SETTING},
    {"group/composite-keys", composite_keys, ANY_SETTING},
    {"group/repeatable", repeatable, EVERY_SETTING},
    {"group/refusals", refusals, FIRST_SETTING},
};
SUITE(group, cases);
