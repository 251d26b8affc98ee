/* Lengths at which a 32-bit index or count would wrap. */
#include "formulas.h"

#define FOUR_GIB (UINT64_C(1) << 32)

/* The last is long enough for a selection to keep more than 2^32. */
static const uint64_t lengths[] = {FOUR_GIB / 2 - 1, FOUR_GIB / 2, FOUR_GIB - 1, FOUR_GIB + 1,
                                   FOUR_GIB + FOUR_GIB / 64};
#define LONGEST lengths[COUNT_OF(lengths) - 1]

/* The input counts to a prime, over and over, so an index that wrapped would find another item. */
enum { PERIOD = 251 };

static aw_view periodic_bytes(trial *t)
{
    const aw_view bytes = device_blank(t, AW_U8, LONGEST);
    fill_by_formula(t, bytes, "i % n", PERIOD);
    return bytes;
}

/* Lengths rise, so each call's output covers the one before, and leaves the same guard. */
static aw_view byte_output(trial *t)
{
    return device_blank(t, AW_U8, LONGEST + 1);
}

static uint64_t triangle(uint64_t count)
{
    return count * (count - 1) / 2;
}

static void reduces(trial *t)
{
    const aw_view in = periodic_bytes(t);
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        const uint64_t n = lengths[i / 2];
        const aw_view out = device_output(t, AW_U64, 1);
        expect_ok(t, aw_reduce(t->aw, aw_slice(in, 0, n), out, AW_REDUCE(.reproducible = i % 2)));
        const uint64_t sum = n / PERIOD * triangle(PERIOD) + triangle(n % PERIOD);
        expect_items(t, "the sum", out, &sum, 1);
    }
}

static void scans(trial *t)
{
    const aw_view in = periodic_bytes(t), out = byte_output(t);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        expect_ok(t, aw_scan(t->aw, aw_slice(in, 0, lengths[i]), out, NULL));
        expect_formula(t, "the sums", out, lengths[i],
                       "i / 251 * (250 * 251 / 2) + i % 251 * (i % 251 + 1) / 2", lengths[i]);
    }
}

static void selects(trial *t)
{
    const aw_view in = periodic_bytes(t), out = byte_output(t);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint64_t n = lengths[i], kept = n - (n + PERIOD - 1) / PERIOD;
        const aw_view count = device_output(t, AW_U64, 1);
        expect_ok(t, aw_select(t->aw, aw_slice(in, 0, n), out, count, AW_NONZERO, NULL));
        expect_items(t, "the count", count, &kept, 1);
        expect_formula(t, "the selection", out, kept, "i % 250 + 1", n);
    }
}

/* Sorted, the first n % 251 keys have a run that is one longer than the others'. */
#define IN_LONG_RUN "i < n % 251 * (n / 251 + 1)"
#define SORTED_KEY IN_LONG_RUN " ? i / (n / 251 + 1) : (i - n % 251) / (n / 251)"
#define PLACE_IN_RUN IN_LONG_RUN " ? i % (n / 251 + 1) : (i - n % 251) % (n / 251)"

static void sorts_bytes(trial *t)
{
    const aw_view in = periodic_bytes(t), out = byte_output(t);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        expect_ok(t, aw_sort(t->aw, aw_slice(in, 0, lengths[i]), out, NULL));
        expect_formula(t, "keys", out, lengths[i], SORTED_KEY, lengths[i]);
    }
}

static void sorts_pairs(trial *t)
{
    const aw_view keys = periodic_bytes(t), values = device_blank(t, AW_U8, LONGEST);
    fill_by_formula(t, values, "i / n", PERIOD);
    expect_ok(t, aw_sort(t->aw, keys, keys, AW_SORT(.values_in = values, .values_out = values)));
    expect_formula(t, "keys", keys, LONGEST, SORTED_KEY, LONGEST);
    expect_formula(t, "values", values, LONGEST, PLACE_IN_RUN, LONGEST);
    expect_ok(t, aw_trim_scratch(t->aw));
}

/* Every u32 once, scrambled, and the lowest `n` a second time. */
static void sorts_words(trial *t)
{
    const uint64_t twice = LONGEST - FOUR_GIB;
    const aw_view keys = device_blank(t, AW_U32, LONGEST);
    fill_by_formula(t, keys, "i < n ? i : (i - n) * 2654435761u", twice);
    expect_ok(t, aw_sort(t->aw, keys, keys, NULL));
    expect_formula(t, "keys", keys, LONGEST, "i < 2 * n ? i / 2 : i - n", twice);
    expect_ok(t, aw_trim_scratch(t->aw));
}

static void counts_bins(trial *t)
{
    const aw_view in = periodic_bytes(t);
    uint64_t counts[PERIOD];
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (size_t bin = 0; bin < PERIOD; bin++)
            counts[bin] = lengths[i] / PERIOD + (bin < lengths[i] % PERIOD);
        const aw_view bins = device_output(t, AW_U64, PERIOD);
        expect_ok(t, aw_histogram(t->aw, aw_slice(in, 0, lengths[i]), bins, NULL));
        expect_items(t, "the counts", bins, counts, PERIOD);
    }
    const aw_view one_bin = device_output(t, AW_U64, 1);
    expect_ok(t, aw_histogram(t->aw, in, one_bin,
                              AW_HISTOGRAM(.lower = aw_u32(0), .upper = aw_u32(PERIOD))));
    expect_items(t, "the count of all", one_bin, &LONGEST, 1);
}

static const conformance_case cases[] = {
    {"large/reduce", reduces, LARGE},         {"large/scan", scans, LARGE},
    {"large/select", selects, LARGE},         {"large/sort-bytes", sorts_bytes, LARGE},
    {"large/sort-pairs", sorts_pairs, LARGE}, {"large/sort-words", sorts_words, LARGE},
    {"large/histogram", counts_bins, LARGE},
};
SUITE(large, cases);
