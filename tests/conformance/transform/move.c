/* The calls of move.h, and the moves that it spells as copies. */
#include "fixtures.h"

#include <string.h>

static void visits_each_item_once(trial *t)
{
    enum { BINS = 7 };
    FOR_EACH_LENGTH(t, n) {
        const uint16_t *const items = random_items(t, AW_U16, n, ANY_BITS);
        uint32_t *const expected = host_items(t, AW_U32, n), bins[BINS] = {0}, counted[BINS] = {0};
        const aw_view totals = device_items(t, AW_U32, expected, n);
        for (uint64_t i = 0; i < n; i++) {
            expected[i] = items[i] + 1U;
            counted[items[i] % BINS]++;
        }
        aw_function visit = aw_body("totals[i] += a + 1; atomic_inc(&bins[a % 7]);");
        visit = aw_bind_writable(visit, "totals", totals);
        visit = aw_bind_writable(visit, "bins", aw_host(AW_U32, bins, BINS));
        expect_ok(t, aw_for_each(t->aw, device_items(t, AW_U16, items, n), visit));
        expect_items(t, "totals", totals, expected, n);
        expect_same(t, "bins", AW_U32, bins, counted, BINS);
    }
}

static void fills_and_counts(trial *t)
{
    const uint64_t n = long_length(t);
    float *const halves = host_items(t, AW_F32, n);
    for (uint64_t i = 0; i < n; i++)
        halves[i] = 0.5F;
    const aw_view filled = device_output(t, AW_F32, n), counted = device_output(t, AW_U32, n);
    expect_ok(t, aw_copy(t->aw, aw_zip(aw_constant(aw_f32(0.5F), n), aw_counting(AW_U32, 0, n)),
                         aw_zip(filled, counted)));
    expect_items(t, "filled", filled, halves, n);
    expect_items(t, "counted", counted, index_items(t, n), n);
}

static void tabulates(trial *t)
{
    const uint64_t n = long_length(t);
    uint64_t *const squares = host_items(t, AW_U64, n);
    expect_ok(t, aw_transform(t->aw, aw_counting(AW_U64, 0, n), aw_host(AW_U64, squares, n),
                              aw_expr("a * a"), NULL));
    for (uint64_t i = 0; i < n; i++)
        expect(t, squares[i] == i * i);
}

static void replaces(trial *t)
{
    const uint64_t n = long_length(t);
    int32_t *const items = random_items(t, AW_I32, n, SMALL_NUMBERS);
    const aw_view in = device_items(t, AW_I32, items, n), out = device_output(t, AW_I32, n);
    const aw_function replace = aw_bind(aw_expr("a == old ? 99 : a"), "old", aw_i32(-2));
    expect_ok(t, aw_transform(t->aw, in, out, replace, NULL));
    expect_ok(t, aw_transform(t->aw, in, in, replace, NULL));
    for (uint64_t i = 0; i < n; i++)
        items[i] = items[i] == -2 ? 99 : items[i];
    expect_items(t, "a copy", out, items, n);
    expect_items(t, "in place", in, items, n);
}

/* Where the mask is zero, the indices are bad, and must not be used. */
static void gathers_and_scatters_under_a_mask(trial *t)
{
    const uint64_t n = long_length(t);
    const uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const uint8_t *const mask = random_items(t, AW_U8, n, SMALL_NUMBERS);
    uint32_t *const from = host_items(t, AW_U32, n), *const to = host_items(t, AW_U32, n);
    const aw_view out = device_output(t, AW_U32, n);
    uint32_t *const expected = download(t, out);
    for (uint32_t i = 0; i < n; i++) {
        from[i] = mask[i] ? i / 2 : UINT32_MAX;
        to[i] = mask[i] ? (uint32_t)n - 1 - i : UINT32_MAX;
        if (mask[i])
            expected[to[i]] = items[from[i]];
    }
    expect_ok(t, aw_transform(
                     t->aw,
                     aw_gather(device_items(t, AW_U32, items, n), device_items(t, AW_U32, from, n)),
                     aw_gather(out, device_items(t, AW_U32, to, n)), aw_expr("a"),
                     AW_TRANSFORM(.where = device_items(t, AW_U8, mask, n))));
    expect_items(t, "out", out, expected, n);
}

static void swaps(trial *t)
{
    const uint64_t n = long_length(t);
    const uint32_t *const items = random_items(t, AW_U32, 2 * n, ANY_BITS);
    const aw_view x = device_items(t, AW_U32, items, n), y = device_items(t, AW_U32, items + n, n);
    expect_ok(t, aw_copy(t->aw, aw_zip(x, y), aw_zip(y, x)));
    expect_items(t, "x", x, items + n, n);
    expect_items(t, "y", y, items, n);
}

static void reverses_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        uint32_t *const expected = host_items(t, AW_U32, n);
        for (uint64_t i = 0; i < n; i++)
            expected[i] = (uint32_t)(n - 1 - i);
        const aw_view both = device_items(t, AW_U32, index_items(t, n + 1), n + 1);
        expect_ok(t, aw_move(t->aw, aw_reverse(aw_slice(both, 0, n)), both));
        expect_items(t, "reversed", both, expected, n);
    }
}

static void shuffles_in_place(trial *t)
{
    const uint64_t n = long_length(t);
    uint32_t *const items = index_items(t, n);
    const aw_view copy = device_output(t, AW_U32, n), both = aw_host(AW_U32, items, n);
    expect_ok(t, aw_copy(t->aw, aw_shuffled(both, 7), copy));
    expect_ok(t, aw_move(t->aw, aw_shuffled(both, 7), both));
    expect_items(t, "shuffled", copy, items, n);
    expect(t, memcmp(items, index_items(t, n), n * sizeof *items) != 0);
    const uint32_t *const order = stable_order(t, AW_U32, items, n, false);
    expect_same(t, "sorted again", AW_U32, reordered(t, AW_U32, items, order, n), index_items(t, n),
                n);
}

static void differences_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
        const aw_view both = device_items(t, AW_U32, items, n);
        expect_ok(t, aw_differences(t->aw, both, both, NULL));
        for (uint64_t i = n; i-- > 1;)
            items[i] -= items[i - 1];
        expect_items(t, "differences", both, items, n);
    }
}

static void differences_to_the_right(trial *t)
{
    const uint64_t n = long_length(t);
    const uint8_t *const items = random_items(t, AW_U8, n, ANY_BITS);
    int32_t *const expected = host_items(t, AW_I32, n);
    for (uint64_t i = 0; i < n; i++)
        expected[i] = i + 1 < n ? 2 * items[i] - items[i + 1] : items[i];
    const aw_view out = device_output(t, AW_I32, n);
    expect_ok(t, aw_differences(t->aw, aw_reverse(device_items(t, AW_U8, items, n)),
                                aw_reverse(out), AW_DIFFERENCES(.op = aw_expr("2 * a - b"))));
    expect_items(t, "differences", out, expected, n);
}

static const conformance_case cases[] = {
    {"move/for-each", visits_each_item_once, ANY_SETTING},
    {"move/fill-sequence", fills_and_counts, FIRST_SETTING},
    {"move/tabulate", tabulates, FIRST_SETTING},
    {"move/replace", replaces, FIRST_SETTING},
    {"move/masked", gathers_and_scatters_under_a_mask, ANY_SETTING},
    {"move/swap", swaps, ANY_SETTING},
    {"move/reverse", reverses_in_place, ANY_SETTING},
    {"move/shuffle", shuffles_in_place, FIRST_SETTING},
    {"differences/in-place", differences_in_place, EVERY_SETTING},
    {"differences/right", differences_to_the_right, ANY_SETTING},
};
SUITE(move, cases);
