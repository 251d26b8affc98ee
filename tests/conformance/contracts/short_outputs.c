/* In place, a call whose other output turns out too short must not lose what did not fit. */
#include "fixtures.h"

enum { PARTITION, MAPPED, LENGTHS, PAIRS, SUMS, FORMS };

/* Items 0, 0, 1, 1, 2, 2 and so on. Every form writes `n` / 2 items to `x`, and as many to `other`.
 */
static aw_status halve(trial *t, int form, aw_view x, aw_view other, uint64_t n)
{
    const aw_view count = aw_discard(AW_U64, 1), numbers = aw_counting(AW_U32, 0, n);
    switch (form) {
    case PARTITION:
        return aw_partition(t->aw, x, x, count, aw_expr("i % 2"), AW_PARTITION(.rest = other));
    case MAPPED: /* An output that cannot be read. */
        return aw_partition(t->aw, x, aw_map_output(AW_U32, aw_expr("a"), x), count,
                            aw_expr("i % 2"), AW_PARTITION(.rest = other));
    case LENGTHS:
        return aw_unique(t->aw, x, x, count, AW_UNIQUE(.lengths = other));
    case PAIRS:
        return aw_unique(t->aw, x, x, count, AW_UNIQUE(.values_in = numbers, .values_out = other));
    default:
        return aw_reduce_by_key(t->aw, x, numbers, x, other, count, NULL);
    }
}

static void keeps_the_input(trial *t)
{
    const uint64_t n = long_length(t) / 2 * 2;
    uint32_t *const pairs = host_items(t, AW_U32, n), *const halved = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++) {
        pairs[i] = (uint32_t)(i / 2);
        halved[i] = (uint32_t)(i < n / 2 ? i : i / 2);
    }
    for (int form = 0; form < FORMS; form++) {
        const aw_view x = device_items(t, AW_U32, pairs, n),
                      other = device_output(t, AW_U32, n / 2);
        expect_ok(t, halve(t, form, x, aw_slice(other, 0, n / 2 - 1), n));
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "is too short");
        expect_items(t, "the input", x, pairs, n);
        expect_ok(t, halve(t, form, x, other, n));
        expect_items(t, "the result", x, halved, n);
    }
}

static void keeps_a_host_input(trial *t)
{
    uint32_t items[] = {5, 1, 9, 2}, rest[1], count;
    const aw_view x = aw_host(AW_U32, items, 4);
    expect_error(t,
                 aw_partition(t->aw, x, x, aw_host(AW_U32, &count, 1), aw_expr("a > 8"),
                              AW_PARTITION(.rest = aw_host(AW_U32, rest, 1))),
                 AW_ERROR_TRUNCATED, "rest: is too short");
    expect_same(t, "the input", AW_U32, items, (uint32_t[]){5, 1, 9, 2}, 4);
    expect(t, count == 1);
}

static const conformance_case cases[] = {
    {"partition/short-in-place", keeps_a_host_input, FIRST_SETTING},
    {"runs/short-in-place", keeps_the_input, FIRST_SETTING},
};
SUITE(short_outputs, cases);
