/* Asking for, limiting and preparing scratch memory. */
#include "fixtures.h"

static aw_statistics statistics_of(trial *t)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect(t, aw_get_statistics(t->aw, &statistics) == AW_OK);
    return statistics;
}

typedef struct pairs {
    uint64_t n;
    const void *host_keys;
    aw_view keys, values;
} pairs;

static pairs random_pairs(trial *t, aw_type type, uint64_t n, number_spread spread)
{
    const void *const keys = random_items(t, type, n, spread);
    return (pairs){n, keys, device_items(t, type, keys, n),
                   device_items(t, AW_U32, index_items(t, n), n)};
}

static aw_status sort_in_place(aw_context *aw, const pairs *p)
{
    return aw_sort(aw, p->keys, p->keys, AW_SORT(.values_in = p->values, .values_out = p->values));
}

static void expect_order(trial *t, const pairs *p, const uint32_t *order, uint64_t n)
{
    expect_items(t, "values", p->values, order, n);
    expect_items(t, "keys", p->keys, reordered(t, aw_view_type(p->keys), p->host_keys, order, n),
                 n);
}

static void expect_sorted(trial *t, const pairs *p)
{
    expect_order(t, p, stable_order(t, aw_view_type(p->keys), p->host_keys, p->n, false), p->n);
}

static void dry_run_tells_the_need(trial *t)
{
    const pairs p = random_pairs(t, AW_U32, long_length(t), ANY_BITS);
    expect_ok(t, aw_trim_scratch(t->aw));
    const aw_statistics before = statistics_of(t);
    expect_ok(t, sort_in_place(aw_dry_run(t->aw), &p));
    const aw_statistics dry = statistics_of(t);
    expect(t, dry.call_scratch_bytes > 0 && dry.scratch_bytes == 0);
    expect(t, dry.launches == before.launches);
    expect(t, dry.scratch_allocations == before.scratch_allocations);
    expect_untouched(t, "keys", p.keys);

    const uint64_t limit = dry.call_scratch_bytes + dry.call_scratch_bytes / 100;
    expect_ok(t, aw_limit_scratch(t->aw, limit));
    expect_ok(t, sort_in_place(t->aw, &p));
    expect_sorted(t, &p);
    expect(t, statistics_of(t).call_scratch_bytes == dry.call_scratch_bytes);
    expect(t, statistics_of(t).scratch_bytes <= limit);
}

static void warm_calls_build_and_allocate_nothing(trial *t)
{
    const pairs p = random_pairs(t, AW_U32, long_length(t), ANY_BITS);
    uint32_t sum = 7;
    expect_ok(t, aw_trim_scratch(t->aw));
    expect_ok(t, sort_in_place(aw_warm_up(t->aw), &p));
    expect_ok(t, aw_reduce(aw_warm_up(t->aw), p.values, aw_host(AW_U32, &sum, 1), NULL));
    expect_untouched(t, "keys", p.keys);
    expect(t, sum == 7);

    const aw_statistics warm = statistics_of(t);
    for (int round = 0; round < 2; round++) {
        expect_ok(t, sort_in_place(t->aw, &p));
        expect_ok(t, aw_reduce(t->aw, p.values, aw_host(AW_U32, &sum, 1), NULL));
    }
    expect_sorted(t, &p);
    expect(t, sum == (uint32_t)(p.n * (p.n - 1) / 2));
    const aw_statistics used = statistics_of(t);
    expect(t, used.programs_compiled + used.programs_loaded ==
                  warm.programs_compiled + warm.programs_loaded);
    expect(t, used.kernels_created == warm.kernels_created);
    expect(t, used.scratch_allocations == warm.scratch_allocations);
}

static void too_little_is_refused(trial *t)
{
    const pairs p = random_pairs(t, AW_U32, long_length(t), ANY_BITS);
    expect_ok(t, aw_limit_scratch(t->aw, 64));
    expect(t, statistics_of(t).scratch_bytes <= 64);
    expect(t, sort_in_place(aw_dry_run(t->aw), &p) == AW_ERROR_NO_MEMORY);
    expect_ok(t, aw_wait(t->aw));
    expect_error(t, sort_in_place(t->aw, &p), AW_ERROR_NO_MEMORY, "the context's limit is 64");
    expect_untouched(t, "keys", p.keys);
    expect_untouched(t, "values", p.values);
    expect_ok(t, aw_limit_scratch(t->aw, 0));
    expect_ok(t, sort_in_place(t->aw, &p));
    expect_sorted(t, &p);
}

/* Long enough that half of it exceeds the tables that a sort needs at any length. */
static uint64_t length_for_pieces(trial *t)
{
    if (t->max_length < long_length(t) + 1)
        skip_trial(t, "pieces need a longer input");
    return long_length(t);
}

static uint64_t limit_to_share(trial *t, const pairs *p, uint64_t share)
{
    const uint64_t limit = p->n * (aw_type_size(aw_view_type(p->keys)) + sizeof(uint32_t)) / share;
    expect_ok(t, aw_limit_scratch(t->aw, limit));
    return limit;
}

static void sorts_in_pieces(trial *t)
{
    for (uint64_t share = 2; share <= 4; share += 2) {
        const pairs p =
            random_pairs(t, AW_U32, length_for_pieces(t), share == 2 ? ANY_BITS : AWKWARD);
        const uint64_t limit = limit_to_share(t, &p, share);
        expect_ok(t, sort_in_place(t->aw, &p));
        expect_sorted(t, &p);
        expect(t, statistics_of(t).scratch_bytes <= limit);
    }
}

/* The merges reuse the sorts' scratch, so 32 pieces need little over 4/3 of one. */
static void most_pieces_fit_a_twentieth(trial *t)
{
    enum { N = 1 << 23, LEAST_GROUP_SIZE = 64 };
    if (t->device.path != AW_PATH_SERIAL && t->device.max_group_size < LEAST_GROUP_SIZE)
        skip_trial(t, "tiles are so small that the merges' cuts take more than that");
    const pairs p = {
        .n = N, .keys = device_blank(t, AW_U32, N), .values = device_blank(t, AW_U32, N)};
    limit_to_share(t, &p, 20);
    expect_ok(t, sort_in_place(aw_dry_run(t->aw), &p));
}

/* Descending, by some bits of signed keys, and with a length that leaves the last piece empty. */
static void sorts_in_pieces_with_options(trial *t)
{
    const pairs p = random_pairs(t, AW_I16, length_for_pieces(t), ANY_BITS);
    const uint64_t length = p.n * 5 / 8;
    int8_t *const top_bytes = host_items(t, AW_I8, length);
    for (uint64_t i = 0; i < length; i++)
        top_bytes[i] = (int8_t)(bits_at(AW_I16, p.host_keys, i) >> 8);
    limit_to_share(t, &p, 2);
    expect_ok(t, aw_sort(t->aw, aw_take(p.keys, device_items(t, AW_U64, &length, 1)), p.keys,
                         AW_SORT(.values_in = p.values, .values_out = p.values, .descending = true,
                                 .bits = aw_bits(8, 16))));
    expect_order(t, &p, stable_order(t, AW_I8, top_bytes, length, true), length);
}

static const conformance_case cases[] = {
    {"scratch/dry-run", dry_run_tells_the_need, FIRST_SETTING},
    {"scratch/warm-up", warm_calls_build_and_allocate_nothing, FIRST_SETTING},
    {"scratch/too-little", too_little_is_refused, FIRST_SETTING},
    {"scratch/sort-in-pieces", sorts_in_pieces, FIRST_SETTING},
    {"scratch/most-pieces", most_pieces_fit_a_twentieth, EVERY_SETTING},
    {"scratch/sort-in-pieces-options", sorts_in_pieces_with_options, FIRST_SETTING},
};
SUITE(scratch, cases);
