/* Any tile shape gives right results, as tuning.h promises. Each case here runs another case on a
 * context in which every kernel family that it uses has a random shape. */
#include "plan.h"

#include <stdio.h>
#include <string.h>

/* Mostly small numbers, which are quick to compile and give short inputs many tiles. */
static uint32_t up_to_power(trial *t, uint32_t exponent)
{
    const uint64_t most = UINT64_C(1) << random_bits(&t->random) % (exponent + 1);
    return (uint32_t)(most - random_bits(&t->random) % (most / 2 + 1) % most);
}

static aw_tile_shape random_shape(trial *t)
{
    aw_tile_shape shape;
    shape.group_size = up_to_power(t, 10);
    shape.rows = up_to_power(t, 6);
    shape.packet_bytes = 1U << random_bits(&t->random) % 9;
    shape.groups_per_unit = up_to_power(t, 10);
    return shape;
}

static const conformance_case *case_named(trial *t, const char *name)
{
    for (size_t i = 0; case_at(i); i++)
        if (strcmp(case_at(i)->name, name) == 0)
            return case_at(i);
    fail_trial(t, "there is no case %s", name);
}

/* Gives a random shape to each family that has used its built-in one, and lists them in `drawn`.
 * Returns whether there were any. */
static bool draw_shapes(trial *t, aw_context *aw, char *drawn, size_t size)
{
    aw_tuning_info info = {.size = sizeof info};
    expect_ok(t, aw_describe_tuning(aw, &info));
    const size_t before = strlen(drawn);
    for (uint64_t i = 0; i < info.entry_count; i++) {
        aw_tuning_entry entry = {.size = sizeof entry};
        expect_ok(t, aw_get_tuning_entry(aw, i, &entry));
        if (entry.is_set)
            continue;
        const aw_tile_shape shape = random_shape(t);
        expect_ok(t, aw_set_tile_shape(aw, entry.family, entry.item_bytes, shape));
        snprintf(drawn + strlen(drawn), size - strlen(drawn), " %s,%u,%u,%u,%u,%u", entry.family,
                 entry.item_bytes, shape.group_size, shape.rows, shape.packet_bytes,
                 shape.groups_per_unit);
    }
    return strlen(drawn) > before;
}

/* The first run shows which families the case uses. Their new shapes may bring in others. */
static void run_with_random_shapes(trial *t, const char *name)
{
    if (t->rehearses)
        skip_trial(t, "no device has such shapes of its own");
    const conformance_case *const what = case_named(t, name);
    const aw_open_options same = {
        .backend = t->device.backend, .path = t->device.path, .lane_width = t->device.lane_width};
    aw_context *const aw = open_beside(t, 0, same);
    char drawn[1024] = "", message[2048];
    do {
        trial inner = *t;
        inner.aw = aw;
        inner.type = what->types ? what->types[0] : 0;
        if (run_trial(&inner, what->run, message, sizeof message) == FAILED)
            fail_trial(t, "%s, with the shapes%s: %s", name, drawn, message);
    } while (draw_shapes(t, aw, drawn, sizeof drawn));
}

/* clang-format off */
#define SHAPED_CASES(EACH)                               \
    EACH(transform, "transform/map")                     \
    EACH(differences, "differences/in-place")            \
    EACH(reduce, "reduce/in-order")                      \
    EACH(reproducible, "reproducible/scan")              \
    EACH(scan, "scan/in-order")                          \
    EACH(select, "select/in-place")                      \
    EACH(argmin, "query/argmin")                         \
    EACH(find, "query/find")                             \
    EACH(unique, "unique/by-key")                        \
    EACH(reduce_by_key, "reduce-by-key/in-order")        \
    EACH(scan_by_key, "scan-by-key/in-order")            \
    EACH(search, "search/lower-bound")                   \
    EACH(merge, "merge/pairs")                           \
    EACH(sets, "sets/union")                             \
    EACH(sort, "sort/pairs")                             \
    EACH(long_sort, "sort/long-pairs")                   \
    EACH(comparator, "sort/comparator")                  \
    EACH(partition, "partition/three-parts")             \
    EACH(multisplit, "multisplit/pairs")                 \
    EACH(segmented_reduce, "segmented-reduce/order")     \
    EACH(segmented_scan, "segmented-scan/order")         \
    EACH(segmented_sort, "segmented-sort/pairs")         \
    EACH(even_reduce, "even-reduce/order")               \
    EACH(even_sort, "even-sort/pairs")                   \
    EACH(decode, "run-length-decode/ranks")              \
    EACH(batched_copy, "batched-copy/bytes")             \
    EACH(top, "top/greatest")                            \
    EACH(histogram, "histogram/even-integers")           \
    EACH(numbered_groups, "group/numbered-many")         \
    EACH(keyed_groups, "group/keys")                     \
    EACH(sparse, "sparse/multiply")                      \
    EACH(multiply, "multiply/plain")                     \
    EACH(transpose, "transpose/scalars")                 \
    EACH(tridiagonal, "tridiagonal/residual")            \
    EACH(hash, "hash/basic")                             \
    EACH(random, "random/bits")                          \
    EACH(huffman, "compress/huffman")                    \
    EACH(move_to_front, "move-to-front/both-ways")

#define DEFINE(id, name) static void shaped_##id(trial *t) { run_with_random_shapes(t, name); }
#define LIST(id, name) {"shapes/" name, shaped_##id, ANY_SETTING},
/* clang-format on */

SHAPED_CASES(DEFINE)
static const conformance_case cases[] = {SHAPED_CASES(LIST)};
SUITE(shapes, cases);
