/* Whatever `less` does, and whether or not a merge's inputs are sorted, no item is lost or comes
 * twice. Each key travels with its index, and the indices tell. */
#include "sorted.h"

#include <math.h>
#include <stdio.h>

static void expect_distinct(trial *t, const uint32_t *indices, uint64_t count, uint64_t limit)
{
    bool *const seen = host_memory(t, limit, sizeof *seen);
    for (uint64_t i = 0; i < count && !t->rehearses; i++) {
        expect(t, indices[i] < limit && !seen[indices[i]]);
        seen[indices[i]] = true;
    }
}

/* `out` has `count` different ones of the `limit` items, as `indices` says. */
static void expect_drawn_from(trial *t, const void *items, uint64_t limit, aw_view out,
                              aw_view indices, uint64_t count)
{
    const uint32_t *const order = download(t, indices);
    expect_distinct(t, order, count, limit);
    if (!t->rehearses)
        expect_items(t, "items", out, reordered(t, aw_view_type(out), items, order, count), count);
}

static uint32_t *keys_for(trial *t, chaos kind, uint64_t n)
{
    return random_items(t, AW_U32, n, kind == OR_EQUAL ? AWKWARD : ANY_BITS);
}

static void sort_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        for (chaos kind = OR_EQUAL; kind < CHAOS_KINDS; kind++) {
            const uint32_t *const keys = keys_for(t, kind, n);
            const aw_view both = device_items(t, AW_U32, keys, n),
                          indices = device_output(t, AW_U32, n);
            expect_ok(t, aw_sort(t->aw, both, both,
                                 AW_SORT(.less = fickle_less(kind), .indices = indices)));
            expect_drawn_from(t, keys, n, both, indices, n);
            if (kind == OR_EQUAL) /* This slip costs only stability. */
                expect_items(t, "keys", both,
                             reordered(t, AW_U32, keys, stable_order(t, AW_U32, keys, n, false), n),
                             n);
        }
}

/* A single NaN upsets only the spans of tiles around it. */
static void sort_pairs_with_nans(trial *t)
{
    const uint64_t all = long_length(t), n = all - 3;
    const aw_view count = device_items(t, AW_U64, &n, 1);
    const uint64_t periods[] = {100, n};
    for (size_t k = 0; k < COUNT_OF(periods); k++) {
        float *const keys = host_items(t, AW_F32, all);
        for (uint64_t i = 0; i < all; i++)
            keys[i] = i % periods[k] == periods[k] / 3 ? NAN : (float)random_below(&t->random, n);
        const aw_view both = device_items(t, AW_F32, keys, all),
                      values = device_items(t, AW_U32, index_items(t, all), all);
        expect_ok(t, aw_sort(t->aw, aw_take(both, count), both,
                             AW_SORT(.less = aw_expr("a < b"), .values_in = aw_take(values, count),
                                     .values_out = values)));
        expect_drawn_from(t, keys, n, both, values, n);
    }
}

/* Items too large for local memory are sorted by index, and merged by the sets' kernel. */
static void large_items(trial *t)
{
    enum { WORDS = 33 };
    const aw_type type = words_type(WORDS);
    const uint64_t n = long_length(t) / 5, half = n / 2;
    const void *const items = random_items(t, type, n, ANY_BITS);
    const aw_function cyclic = aw_expr("(int)(a.word[0] - b.word[0]) < 0");
    const aw_view both = device_items(t, type, items, n), out = device_output(t, type, n),
                  values = device_items(t, AW_U32, index_items(t, n), n),
                  indices = device_output(t, AW_U32, n);
    expect_ok(
        t, aw_merge(t->aw, aw_slice(both, 0, half), aw_slice(both, half, n - half), out,
                    AW_MERGE(.less = cyclic, .a_values = aw_slice(values, 0, half),
                             .b_values = aw_slice(values, half, n - half), .values_out = indices)));
    expect_drawn_from(t, items, n, out, indices, n);
    expect_ok(t, aw_sort(t->aw, both, both, AW_SORT(.less = cyclic, .indices = indices)));
    expect_drawn_from(t, items, n, both, indices, n);
}

/* The two inputs of a merge, end to end. */
typedef struct sides {
    const uint32_t *keys;
    uint64_t a_count, count;
    aw_view a, b, out;
    aw_merge_options options;
} sides;

/* `misplaced` keys of two sorted inputs are replaced by random ones. */
static sides make_sides(trial *t, chaos kind, uint64_t n, uint64_t misplaced)
{
    const uint64_t a_count = n / 4 + random_below(&t->random, n / 2 + 1), b_count = n - a_count;
    const uint64_t variety = random_below(&t->random, VARIETIES - 1);
    uint32_t *const keys =
        joined_items(t, AW_U32, sorted_keys(t, AW_U32, a_count, variety, false), a_count,
                     sorted_keys(t, AW_U32, b_count, variety, false), b_count);
    for (uint64_t i = 0; i < misplaced && n > 0; i++)
        keys[random_below(&t->random, n)] = keys[random_below(&t->random, n)];
    const uint32_t *const indices = index_items(t, n);
    return (sides){keys,
                   a_count,
                   n,
                   device_items(t, AW_U32, keys, a_count),
                   device_items(t, AW_U32, keys + a_count, b_count),
                   device_output(t, AW_U32, n),
                   *AW_MERGE(.less = fickle_less(kind),
                             .a_values = device_items(t, AW_U32, indices, a_count),
                             .b_values = device_items(t, AW_U32, indices + a_count, b_count),
                             .values_out = device_output(t, AW_U32, n))};
}

/* Sorted inputs under each chaos, and then ever less sorted ones under a sound order. */
static void for_each_disorder(trial *t, void (*check)(trial *t, const sides *s))
{
    FOR_EACH_LENGTH(t, n) {
        for (chaos kind = OR_EQUAL; kind < CHAOS_KINDS; kind++) {
            const sides s = make_sides(t, kind, n, 0);
            check(t, &s);
        }
        for (uint64_t misplaced = 1; misplaced < 8 * n; misplaced *= 8) {
            sides s = make_sides(t, NO_CHAOS, n, misplaced);
            if (random_below(&t->random, 2))
                s.options.less = AW_LESS; /* Work-groups may then find their own cuts. */
            check(t, &s);
        }
    }
}

static void check_merge(trial *t, const sides *s)
{
    expect_ok(t, aw_merge(t->aw, s->a, s->b, s->out, &s->options));
    expect_drawn_from(t, s->keys, s->count, s->out, s->options.values_out, s->count);
}

static void merge(trial *t)
{
    for_each_disorder(t, check_merge);
}

static void check_union(trial *t, const sides *s)
{
    const aw_view count = device_output(t, AW_U32, 1);
    expect_ok(t, aw_merge_sets(t->aw, s->a, s->b, s->out, count, AW_UNION, &s->options));
    const uint32_t kept = *(const uint32_t *)download(t, count);
    expect(t, kept <= s->count);
    expect_drawn_from(t, s->keys, s->count, s->out, s->options.values_out, kept);
}

static void set_union(trial *t)
{
    for_each_disorder(t, check_union);
}

/* Matches are listed by their key of `a` and then of `b`, so none comes twice if they rise. */
static void join(trial *t)
{
    const uint64_t n = long_length(t) / 200, room = n * n;
    for (chaos kind = NO_CHAOS; kind < CHAOS_KINDS; kind++) {
        const aw_view keys = device_items(t, AW_U32, keys_for(t, OR_EQUAL, n), n);
        const aw_view numbers = aw_counting(AW_U32, 0, n), count = device_output(t, AW_U32, 1),
                      pairs = device_output(t, AW_VECTOR(AW_U32, 2), room);
        expect_ok(t, aw_join(t->aw, keys, keys, aw_discard(AW_U32, room), count,
                             AW_JOIN(.less = fickle_less(kind), .a_values = numbers,
                                     .b_values = numbers, .values_out = pairs)));
        const uint32_t matches = *(const uint32_t *)download(t, count);
        const uint32_t(*const found)[2] = download(t, pairs);
        expect(t, matches <= room);
        for (uint64_t i = 0; i < matches && !t->rehearses; i++) {
            expect(t, found[i][0] < n && found[i][1] < n);
            expect(t, !i || found[i - 1][0] * n + found[i - 1][1] < found[i][0] * n + found[i][1]);
        }
    }
}

/* Each count takes another method. If the order is at least a function of the keys, runs agree. */
static void top(trial *t)
{
    const uint64_t n = long_length(t), counts[] = {n / 1000, n / 150, n / 10, n / 2};
    for (chaos kind = OR_EQUAL; kind < CHAOS_KINDS; kind++)
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const uint64_t k = counts[i];
            const uint32_t *const keys = keys_for(t, kind, n);
            const aw_view in = device_items(t, AW_U32, keys, n), out = device_output(t, AW_U32, k);
            const aw_view indices[] = {device_output(t, AW_U32, k), device_output(t, AW_U32, k)};
            for (size_t run = 0; run < COUNT_OF(indices); run++) {
                expect_ok(t, aw_top(t->aw, in, out, k,
                                    AW_TOP(.less = fickle_less(kind), .indices = indices[run])));
                expect_drawn_from(t, keys, n, out, indices[run], k);
            }
            if (kind != BY_WORK_ITEM)
                expect_items(t, "the second run", indices[1], download(t, indices[0]), k);
        }
}

/* Work-group g sorts the first g places of its tile by their keys, by warps and then as a whole. */
static const char collective_source[] =
    "#define AW_NAME keyed\n"
    "#define AW_TYPE uint2\n"
    "#define AW_ITEMS ITEMS\n"
    "#define AW_CONTEXT uint\n"
    "#define AW_BEFORE(p, q) is_less(context, (p).x, (q).x)\n"
    "bool is_less(uint chaos, uint a, uint b) { return " FICKLE_FORMULA "; }\n"
    "#include <anywarp/block.cl>\n"
    "AW_KERNEL void sort(AW_VIEW(const uint, keys), AW_VIEW(uint, places), uint chaos)\n"
    "{\n"
    "    local keyed_tile_storage storage;\n"
    "    local keyed_block_top_storage ranks;\n"
    "    const uint count = aw_group_id(), own = aw_local_id() * ITEMS;\n"
    "    const uint first = count * AW_GROUP_SIZE * ITEMS + own;\n"
    "    uint2 items[ITEMS];\n"
    "    AW_EACH(k, ITEMS)\n"
    "        items[k] = (uint2)(aw_items(keys)[first + k], own + k);\n"
    "    keyed_warp_merge_sort(chaos, &storage, items, aw_warp_share(count, ITEMS));\n"
    "    aw_group_sync(); /* The storage is free. */\n"
    "    keyed_block_merge_sort(chaos, &storage, items, count);\n"
    "    keyed_block_top(chaos, &ranks, items, count, count);\n"
    "    AW_EACH(k, ITEMS)\n"
    "        aw_items(places)[first + k] = items[k].y;\n"
    "}\n";

static void collectives(trial *t)
{
    enum { ITEMS = 2 };
    const uint32_t lanes = t->device.lane_width, wanted = lanes == 1 ? 11 : 3 * lanes;
    const uint32_t group = wanted <= t->device.max_group_size ? wanted : lanes;
    char text[sizeof collective_source + sizeof "#define ITEMS 2\n"];
    snprintf(text, sizeof text, "#define ITEMS %d\n%s", ITEMS, collective_source);
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program, AW_BUILD(.text = text, .group = {group})));

    const uint64_t tile = (uint64_t)group * ITEMS, n = (tile + 1) * tile;
    for (chaos kind = OR_EQUAL; kind < CHAOS_KINDS; kind++) {
        const aw_view out = device_output(t, AW_U32, n);
        expect_ok(t, aw_launch(t->aw, program, "sort", aw_over_groups(tile + 1, 1, 1),
                               aw_arg_in(device_items(t, AW_U32, keys_for(t, kind, n), n)),
                               aw_arg_out(out), aw_arg_value(aw_u32(kind))));
        const uint32_t *const places = download(t, out);
        for (uint64_t count = 0; count <= tile; count++)
            expect_distinct(t, places + count * tile, count, count);
    }
}

static const conformance_case cases[] = {
    {"sort/disorder", sort_in_place, EVERY_SETTING},
    {"sort/disorder-of-nans", sort_pairs_with_nans, FIRST_SETTING},
    {"sort/disorder-of-large-items", large_items, ANY_SETTING},
    {"merge/disorder", merge, EVERY_SETTING},
    {"sets/disorder", set_union, EVERY_SETTING},
    {"join/disorder", join, FIRST_SETTING},
    {"top/disorder", top, FIRST_SETTING},
    {"collective/disorder", collectives, EVERY_SETTING},
};
SUITE(disorder, cases);
