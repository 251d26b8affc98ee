#include "fixtures.h"

/* Random bytes, and their indices by part: those below `low`, those below `high`, and the rest. */
typedef struct parts {
    uint8_t *marks;
    uint32_t *order;
    uint32_t sizes[3];
} parts;

static parts random_parts(trial *t, uint64_t n, uint32_t low, uint32_t high)
{
    parts split = {random_items(t, AW_U8, n, ANY_BITS), host_items(t, AW_U32, n)};
    uint32_t *next = split.order;
    for (int part = 0; part < 3; part++)
        for (uint32_t i = 0; i < n; i++)
            if ((split.marks[i] >= low) + (split.marks[i] >= high) == part) {
                *next++ = i;
                split.sizes[part]++;
            }
    return split;
}

/* Items whose low bytes are the marks. */
static uint32_t *marked_items(trial *t, parts split, uint64_t n)
{
    uint32_t *const items = host_items(t, AW_U32, n);
    for (uint32_t i = 0; i < n; i++)
        items[i] = i << 8 | split.marks[i];
    return items;
}

static aw_function below(uint32_t limit)
{
    return aw_bind(aw_expr("a % 256 < limit"), "limit", aw_u32(limit));
}

static void reverse_indices(uint32_t *indices, uint64_t count)
{
    for (uint64_t i = 0; i < count / 2; i++) {
        const uint32_t front = indices[i];
        indices[i] = indices[count - 1 - i];
        indices[count - 1 - i] = front;
    }
}

static void split_in_two(trial *t, uint64_t n, uint32_t limit, bool reverses)
{
    const parts split = random_parts(t, n, limit, limit);
    const uint32_t *const items = marked_items(t, split, n);
    if (reverses)
        reverse_indices(split.order + split.sizes[0], split.sizes[2]);
    const aw_view in = device_items(t, AW_U32, items, n), count = device_output(t, AW_U32, 1);
    const aw_view out = reverses ? device_items_at(t, AW_U32, NULL, n + 2, 3) : in;
    expect_ok(t, aw_partition(t->aw, in, out, count, below(limit),
                              AW_PARTITION(.reverse_rest = reverses)));
    expect_number(t, "the count", count, split.sizes[0]);
    expect_items(t, "out", out, reordered(t, AW_U32, items, split.order, n), n);
}

static void with_the_rest_reversed(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        split_in_two(t, n, 100, true);
    split_in_two(t, long_length(t), 0, true);
    split_in_two(t, long_length(t), 256, true);
}

static void stable_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        split_in_two(t, n, 100, false);
}

static void to_two_host_outputs(trial *t)
{
    const uint64_t n = long_length(t);
    const parts split = random_parts(t, n, 200, 200);
    const uint32_t *const items = marked_items(t, split, n);
    const uint32_t *const expected = reordered(t, AW_U32, items, split.order, n);
    uint32_t *const firsts = host_items(t, AW_U32, n), *const rest = host_items(t, AW_U32, n);
    const uint64_t room = split.sizes[2] - 1;
    uint64_t count = 0;
    expect_error(t,
                 aw_partition(t->aw, aw_host_const(AW_U32, items, n), aw_host(AW_U32, firsts, n),
                              aw_host(AW_U64, &count, 1), below(200),
                              AW_PARTITION(.rest = aw_host(AW_U32, rest, room))),
                 AW_ERROR_TRUNCATED, "aw_partition: rest: is too short");
    expect(t, count == split.sizes[0] && firsts[count] == 0 && rest[room] == 0);
    expect_same(t, "the first part", AW_U32, firsts, expected, count);
    expect_same(t, "the rest", AW_U32, rest, expected + count, room);
}

static void to_three_outputs(trial *t)
{
    const aw_type type = words_type(3);
    FOR_EACH_LENGTH(t, n) {
        const parts split = random_parts(t, n, 60, 150);
        const void *const items = random_items(t, type, n, ANY_BITS);
        const aw_view out[] = {device_output(t, type, n), device_output(t, type, n),
                               device_output(t, type, n)};
        const aw_view counts = device_output(t, AW_U32, 3);
        expect_ok(
            t, aw_partition(t->aw, device_items(t, type, items, n), out[0], counts, below(60),
                            AW_PARTITION(.stencil = device_items(t, AW_U8, split.marks, n),
                                         .second = below(150), .middle = out[1], .rest = out[2])));
        expect_items(t, "counts", counts, split.sizes, 2);
        const uint32_t *order = split.order;
        for (size_t part = 0; part < 3; order += split.sizes[part++])
            expect_items(t, "a part", out[part],
                         reordered(t, type, items, order, split.sizes[part]), split.sizes[part]);
    }
}

/* The counts overwrite the length. */
static void three_parts_of_a_length_on_the_device(trial *t)
{
    const uint64_t capacity = long_length(t), n = capacity / 2;
    const parts split = random_parts(t, n, 60, 150);
    const uint32_t *const items = marked_items(t, split, n);
    const aw_view all = aw_map(
        AW_U32, aw_bind_table(aw_expr("items[a]"), "items", device_items(t, AW_U32, items, n)),
        aw_counting(AW_U32, 0, capacity));
    const aw_view out = device_output(t, AW_U32, capacity);
    const aw_view counts = device_items(t, AW_U32, (uint32_t[]){(uint32_t)n, 0}, 2);
    expect_ok(t, aw_partition(t->aw, aw_take(all, aw_slice(counts, 0, 1)), out, counts, below(60),
                              AW_PARTITION(.second = below(150), .reverse_rest = true)));
    reverse_indices(split.order + n - split.sizes[2], split.sizes[2]);
    expect_items(t, "counts", counts, split.sizes, 2);
    expect_items(t, "out", out, reordered(t, AW_U32, items, split.order, n), n);
}

static void refuses_bad_arguments(trial *t)
{
    const aw_view in = device_output(t, AW_U32, 9), out = device_output(t, AW_U32, 9);
    const aw_view other = device_output(t, AW_U32, 9), counts = device_output(t, AW_U32, 2);
    const aw_function test = AW_NONZERO;
    expect_error(t, aw_partition(t->aw, in, aw_slice(out, 0, 8), counts, test, NULL), AW_ERROR_SIZE,
                 "out: has 8 items");
    expect_error(
        t, aw_partition(t->aw, in, out, aw_slice(counts, 0, 1), test, AW_PARTITION(.second = test)),
        AW_ERROR_SIZE, "counts: has no room for 2 items");
    expect_error(
        t, aw_partition(t->aw, in, out, counts, test, AW_PARTITION(.second = test, .rest = other)),
        AW_ERROR_ARGUMENT, "middle: is needed");
    expect_error(t,
                 aw_partition(t->aw, in, out, counts, test,
                              AW_PARTITION(.rest = other, .reverse_rest = true)),
                 AW_ERROR_ARGUMENT, "reverse_rest");
    expect_error(t, aw_partition(t->aw, in, out, counts, test, AW_PARTITION(.rest = in)),
                 AW_ERROR_OVERLAP, "rest: overlaps `in`");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"partition/rest-reversed", with_the_rest_reversed, EVERY_SETTING},
    {"partition/stable-in-place", stable_in_place, ANY_SETTING},
    {"partition/two-outputs", to_two_host_outputs, FIRST_SETTING},
    {"partition/three-outputs", to_three_outputs, ANY_SETTING},
    {"partition/three-parts", three_parts_of_a_length_on_the_device, ANY_SETTING},
    {"partition/refusals", refuses_bad_arguments, FIRST_SETTING},
};
SUITE(partition, cases);
