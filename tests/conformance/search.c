#include "sorted.h"

/* Sorted keys, and needles of which about half are among them. */
typedef struct haystack {
    aw_type type;
    uint64_t n, needle_count;
    const void *keys;
    void *needles;
    bool descending;
} haystack;

static haystack make_haystack(trial *t, aw_type type, uint64_t n, uint64_t needle_count,
                              uint64_t variety, bool descending)
{
    const haystack h = {type,
                        n,
                        needle_count,
                        sorted_keys(t, type, n, variety, descending),
                        random_items(t, type, needle_count, variety % 2 ? AWKWARD : ANY_BITS),
                        descending};
    for (uint64_t i = 0; n && i < needle_count; i += 2)
        set_bits(type, h.needles, i,
                 bits_at(type, h.keys, i % 3 ? random_below(&t->random, n) : n - 1));
    return h;
}

static uint32_t *bounds_of(trial *t, const haystack *h, bool upper)
{
    uint32_t *const bounds = host_items(t, AW_U32, h->needle_count);
    for (uint64_t i = 0; i < h->needle_count; i++)
        for (uint32_t end = (uint32_t)h->n; bounds[i] < end;) {
            const uint32_t at = (bounds[i] + end) / 2;
            if (upper ? !key_precedes(h->type, h->needles, i, h->keys, at, h->descending)
                      : key_precedes(h->type, h->keys, at, h->needles, i, h->descending))
                bounds[i] = at + 1;
            else
                end = at;
        }
    return bounds;
}

static aw_status search(trial *t, const haystack *h, aw_view out, aw_search_answer answer)
{
    return aw_search(t->aw, device_items(t, h->type, h->keys, h->n),
                     device_items(t, h->type, h->needles, h->needle_count), out, answer,
                     h->descending ? AW_SEARCH(.less = AW_GREATER) : NULL);
}

/* Enough needles for an index to be built. */
static uint64_t many_needles(const trial *t, uint64_t n)
{
    const uint64_t count = 2051 * (uint64_t)t->device.compute_units + n / 16;
    return count < t->max_length ? count : t->max_length;
}

static void expect_lower_bounds(trial *t, uint64_t n, uint64_t variety)
{
    const haystack h = make_haystack(t, t->type, n, many_needles(t, n), variety, false);
    const aw_view out = device_output(t, AW_U32, h.needle_count + 1);
    expect_ok(t, search(t, &h, out, AW_LOWER_BOUND));
    expect_items(t, "bounds", out, bounds_of(t, &h, false), h.needle_count);
}

static void lower_bounds(trial *t)
{
    uint64_t variety = 0;
    FOR_EACH_LENGTH(t, n)
        expect_lower_bounds(t, n, variety++);
    expect_lower_bounds(t, 3 * long_length(t), 2);
}

/* Needles that follow the keys: in order, nearly so, in clusters, and with a few strays. */
static void close_needles(trial *t)
{
    const uint64_t n = long_length(t), wanted = 20011 * (uint64_t)t->device.compute_units;
    const uint64_t count = wanted < t->max_length ? wanted : t->max_length;
    for (uint64_t turn = 0; turn < 4; turn++) {
        const haystack h = make_haystack(t, AW_U32, n, count, turn % 3, false);
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t stretch = turn == 2 ? i / 3000 * 3000 * 7 % count : i;
            const uint64_t place = stretch * n / count + random_below(&t->random, 1 + 100 * turn);
            if (turn < 3 || i % 1000)
                set_bits(AW_U32, h.needles, i,
                         bits_at(AW_U32, h.keys, place < n ? place : n - 1) + i % 2);
        }
        const aw_view out = device_output(t, AW_U32, count + 1);
        expect_ok(t, search(t, &h, out, AW_LOWER_BOUND));
        expect_items(t, "bounds", out, bounds_of(t, &h, false), count);
    }
}

/* An index would cost a few needles more than it saves them. */
static void launches(trial *t)
{
    const uint64_t few = 2000ULL * t->device.compute_units, most = long_length(t) / 25;
    const haystack h =
        make_haystack(t, AW_U32, long_length(t) / 4, few < most ? few : most, 0, false);
    const aw_view out = device_output(t, AW_U32, h.needle_count);
    expect_launches(t, 1, search(t, &h, out, AW_LOWER_BOUND));
    expect_items(t, "bounds", out, bounds_of(t, &h, false), h.needle_count);
}

static void upper_bounds_in_place(trial *t)
{
    const uint64_t n = long_length(t), used = n - 1001;
    haystack h = make_haystack(t, AW_U32, n, many_needles(t, n), 2, true);
    const aw_view keys = device_items_at(t, AW_U32, h.keys, n, 1);
    const aw_view both = device_items(t, AW_U32, h.needles, h.needle_count);
    expect_ok(t, aw_search(t->aw, aw_take(keys, device_items(t, AW_U64, &used, 1)), both, both,
                           AW_UPPER_BOUND, AW_SEARCH(.less = aw_expr("a > b"))));
    h.n = used;
    expect_items(t, "bounds", both, bounds_of(t, &h, true), h.needle_count);
}

static void equal_ranges(trial *t)
{
    for (uint64_t variety = 0; variety < VARIETIES; variety++) {
        const uint64_t n = long_length(t) / 3, count = variety % 2 ? 50 : many_needles(t, n);
        const haystack h = make_haystack(t, AW_F32, n, count, variety, true);
        const aw_view lower = device_output(t, AW_U32, count),
                      upper = device_output(t, AW_I32, count);
        expect_ok(t, search(t, &h, aw_zip(lower, upper), AW_EQUAL_RANGE));
        expect_items(t, "lower bounds", lower, bounds_of(t, &h, false), count);
        expect_items(t, "upper bounds", upper, bounds_of(t, &h, true), count);
    }
}

static void membership(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const haystack h = make_haystack(t, AW_I64, n, n % 300, 0, false);
        const uint32_t *const lower = bounds_of(t, &h, false), *const upper =
                                                                   bounds_of(t, &h, true);
        uint8_t *const expected = host_items(t, AW_U8, h.needle_count);
        for (uint64_t i = 0; i < h.needle_count; i++)
            expected[i] = upper[i] > lower[i];
        const aw_view out = device_output(t, AW_U8, h.needle_count);
        expect_ok(t, search(t, &h, out, AW_CONTAINS));
        expect_items(t, "answers", out, expected, h.needle_count);
    }
}

static void disorder_stays_in_bounds(trial *t)
{
    const uint64_t n = long_length(t), count = many_needles(t, n);
    const aw_view keys = device_items(t, AW_U32, random_items(t, AW_U32, n, ANY_BITS), n);
    const aw_view out = device_output(t, AW_VECTOR(AW_U32, 2), count);
    for (chaos kind = NO_CHAOS; kind < CHAOS_KINDS; kind++) {
        expect_ok(t, aw_search(t->aw, keys, aw_slice(keys, 0, count), out, AW_EQUAL_RANGE,
                               AW_SEARCH(.less = fickle_less(kind))));
        const uint32_t *const bounds = download(t, out);
        for (uint64_t i = 0; i < count; i++)
            expect(t, bounds[2 * i] <= bounds[2 * i + 1] && bounds[2 * i + 1] <= n);
    }
}

static void past_32_bits(trial *t)
{
    const uint64_t n = UINT64_C(1) << 40, needles[] = {0, UINT32_MAX, n / 3, n - 1, n + 7};
    const aw_view out = device_output(t, AW_U64, COUNT_OF(needles));
    expect_ok(t, aw_search(t->aw, aw_counting(AW_U64, 0, n),
                           aw_host_const(AW_U64, needles, COUNT_OF(needles)), out, AW_LOWER_BOUND,
                           NULL));
    expect_items(t, "bounds", out, (const uint64_t[]){0, UINT32_MAX, n / 3, n - 1, n},
                 COUNT_OF(needles));
}

static void refusals(trial *t)
{
    const aw_view keys = aw_counting(AW_U32, 0, 256), out = device_output(t, AW_U32, 256);
    expect_error(t, aw_search(t->aw, keys, keys, aw_discard(AW_U8, 256), AW_UPPER_BOUND, NULL),
                 AW_ERROR_TYPE, "out: u8 is too narrow to hold 256");
    expect_error(t, aw_search(t->aw, keys, keys, out, AW_EQUAL_RANGE, NULL), AW_ERROR_TYPE,
                 "each answer is two numbers");
    expect_error(t, aw_search(t->aw, keys, aw_counting(AW_F32, 0, 3), out, AW_CONTAINS, NULL),
                 AW_ERROR_TYPE, "needles: its items are f32");
    expect_error(t, aw_search(t->aw, out, keys, out, AW_LOWER_BOUND, NULL), AW_ERROR_OVERLAP,
                 "out: overlaps `sorted`");
    expect_error(t, aw_search(t->aw, keys, keys, out, (aw_search_answer)9, NULL), AW_ERROR_ARGUMENT,
                 "answer: 9");
    expect_untouched(t, "out", out);
}

/* The pairs of indices that a join of the needles with the keys yields, each as two u32. */
static uint32_t *matches_of(trial *t, const haystack *h, uint64_t *count)
{
    const uint32_t *const lower = bounds_of(t, h, false), *const upper = bounds_of(t, h, true);
    *count = 0;
    for (uint64_t i = 0; i < h->needle_count; i++)
        *count += upper[i] - lower[i];
    uint32_t *const matches = host_items(t, AW_U32, 2 * *count), *next = matches;
    for (uint32_t i = 0; i < h->needle_count; i++)
        for (uint32_t k = lower[i]; k < upper[i]; k++) {
            *next++ = i;
            *next++ = k;
        }
    return matches;
}

static void expect_join(trial *t, uint64_t a_count, uint64_t b_count, uint64_t variety, bool fits)
{
    const haystack h = make_haystack(t, AW_U32, b_count, a_count, variety, false);
    uint64_t total;
    const uint32_t *const matches = matches_of(t, &h, &total);
    const uint64_t room = fits ? total + 5 : total / 2, written = fits ? total : room;
    uint32_t *const keys = host_items(t, AW_U32, written);
    for (uint64_t i = 0; i < written; i++)
        keys[i] = (uint32_t)bits_at(AW_U32, h.needles, matches[2 * i]);

    const aw_view out = device_output(t, AW_U32, room), count = device_output(t, AW_U32, 1);
    const aw_view pairs = device_output(t, AW_VECTOR(AW_U32, 2), room);
    const aw_view a =
        aw_take(device_items(t, AW_U32, h.needles, a_count), device_items(t, AW_U64, &a_count, 1));
    const aw_view b =
        aw_take(device_items(t, AW_U32, h.keys, b_count), device_items(t, AW_U64, &b_count, 1));
    expect_ok(
        t, aw_join(t->aw, a, b, out, count,
                   AW_JOIN(.a_values = aw_counting(AW_U32, 0, a_count + 1),
                           .b_values = aw_counting(AW_U32, 0, b_count + 1), .values_out = pairs)));
    if (!fits)
        expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "aw_join: out: is shorter");
    expect_number(t, "the count", count, total);
    expect_items(t, "keys", out, keys, written);
    expect_items(t, "indices", pairs, matches, written);
}

static void join_lists_every_match(trial *t)
{
    expect_join(t, 1500, 2000, 2, true);
    expect_join(t, 3, 3000, 3, true);
    expect_join(t, 0, 10, 0, true);
    expect_join(t, 10, 0, 0, true);
    expect_join(t, 100, 3000, 1, false);
}

static const conformance_case cases[] = {
    {"search/lower-bound", lower_bounds, EVERY_SETTING, TYPES(AW_U32, AW_F64, AW_U8)},
    {"search/close-needles", close_needles, EVERY_SETTING},
    {"search/launches", launches, FIRST_SETTING},
    {"search/upper-bound", upper_bounds_in_place, ANY_SETTING},
    {"search/equal-range", equal_ranges, ANY_SETTING},
    {"search/contains", membership, ANY_SETTING},
    {"search/disorder", disorder_stays_in_bounds, ANY_SETTING},
    {"search/past-32-bits", past_32_bits, FIRST_SETTING},
    {"search/refusals", refusals, FIRST_SETTING},
    {"join/matches", join_lists_every_match, FIRST_SETTING},
};
SUITE(search, cases);
