/* Inputs for which the device chooses how aw_group_by() works. */
#include "fixtures.h"

/* Only the device can tell whether the keys are few. They rise, so that one task may have few
 * though all have many; and their length is on the device. */
static void keys_unknown(trial *t)
{
    const uint64_t room = (1 << 20) + 1, n = long_length(t) < room ? long_length(t) : room;
    const uint64_t counts[] = {1, 1024, 1025, 1500, n};
    const aw_view length = device_items(t, AW_U64, &n, 1);
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
        const uint64_t groups = counts[turn] < n ? counts[turn] : n;
        uint32_t *const sizes = host_items(t, AW_U32, groups);
        for (uint64_t i = 0; i < n; i++)
            sizes[i * groups / n]++;
        const aw_function key_of =
            aw_bind(aw_bind(aw_expr("a * groups / n"), "groups", aw_u64(groups)), "n", length);
        const aw_view keys = aw_map(AW_U32, key_of, aw_take(aw_counting(AW_U32, 0, room), length));
        const aw_view keys_out = device_output(t, AW_U32, room),
                      count = device_output(t, AW_U64, 1);
        const aw_view sizes_out = device_output(t, AW_U32, room);
        expect_ok(t, aw_group_by(t->aw, keys, aw_constant(aw_u32(1), room), keys_out, sizes_out,
                                 count, NULL));
        expect_ok(t, aw_wait(t->aw));
        expect_number(t, "the count", count, groups);
        expect_items(t, "keys_out", keys_out, index_items(t, groups), groups);
        expect_items(t, "values_out", sizes_out, sizes, groups);
    }
}

/* Sums that are much wider than their values get no census. */
static uint64_t launches_of_one_sort(trial *t, aw_view keys, uint64_t room)
{
    const uint64_t before = launches_so_far(t);
    expect_ok(t, aw_group_by(t->aw, keys, aw_counting(AW_U8, 0, aw_view_capacity(keys)),
                             aw_discard(t->type, room), aw_discard(AW_U64, room),
                             aw_discard(AW_U32, 1), NULL));
    return launches_so_far(t) - before;
}

/* So many items for each group that they are first sorted by only some bits, in more launches. The
 * keys are close together, and then differ only in their top bits. */
static void keys_twice_sorted(trial *t)
{
    enum { GROUPS = 5000, GROUP_BITS = 13, STEP = 1237 };
    if (t->max_length < 100000)
        skip_trial(t, "needs longer inputs");
    const uint64_t each = ((uint64_t)t->device.compute_units << 17) / GROUPS + 1, n = each * GROUPS;
    const uint32_t shifts[] = {0, 8 * (uint32_t)aw_type_size(t->type) - GROUP_BITS};
    for (size_t turn = 0; turn < COUNT_OF(shifts); turn++) {
        void *const distinct = host_items(t, t->type, GROUPS);
        uint64_t *const sums = host_items(t, AW_U64, GROUPS);
        for (uint64_t i = 0; i < GROUPS; i++) {
            set_bits(t->type, distinct, i, i << shifts[turn]);
            sums[i * STEP % GROUPS] = each * i + GROUPS * each * (each - 1) / 2;
        }
        const aw_view places = aw_counting(AW_U32, 0, n);
        const aw_function key_of =
            aw_bind(aw_expr("(ulong)a * 1237 % 5000 << shift"), "shift", aw_u32(shifts[turn]));
        uint64_t launches[2];
        for (uint64_t is_tight = 0; is_tight < 2; is_tight++) {
            const uint64_t room = is_tight ? GROUPS : n / 15, before = launches_so_far(t);
            const aw_view keys_out = device_output(t, t->type, room);
            const aw_view sums_out = device_output(t, AW_U64, room),
                          count = device_output(t, AW_U32, 1);
            expect_ok(t, aw_group_by(t->aw, aw_map(t->type, key_of, places), places, keys_out,
                                     sums_out, count, NULL));
            launches[is_tight] = launches_so_far(t) - before;
            expect_number(t, "the count", count, GROUPS);
            expect_items(t, "keys_out", keys_out, distinct, GROUPS);
            expect_items(t, "values_out", sums_out, sums, GROUPS);
        }
        expect(t,
               launches[true] > launches_of_one_sort(t, aw_map(t->type, key_of, places), n / 15));
        /* In long outputs, wider keys may get a census and more launches still. */
        if (t->type == AW_U32)
            expect(t, launches[true] > launches[false]);
    }
}

/* `groups` keys, spread over all the type's digits, in outputs as long as the input. Item i has the
 * value i, and `filters` leaves out every third. */
static void expect_spread_groups(trial *t, uint64_t n, uint64_t groups, bool filters)
{
    const uint64_t prime = 2654435761;
    const uint64_t highest = UINT64_MAX >> (64 - 8 * aw_type_size(t->type));
    const uint64_t gap = highest / groups, least = t->type == AW_U32 ? 0 : highest / 2 + 1;
    void *const distinct = host_items(t, t->type, groups);
    uint32_t *const sums = host_items(t, AW_U32, groups);
    for (uint64_t group = 0; group < groups; group++)
        set_bits(t->type, distinct, group, least + group * gap);
    for (uint64_t i = 0; i < n; i++)
        sums[i * prime % groups] += filters && i % 3 == 0 ? 0 : (uint32_t)i;

    aw_function key_of = aw_expr("least + a * 2654435761UL % groups * gap");
    key_of = aw_bind(aw_bind(key_of, "least", aw_u64(least)), "groups", aw_u64(groups));
    const aw_view places = aw_counting(AW_U32, 0, n), count = device_output(t, AW_U32, 1);
    const aw_view keys_out = device_output(t, t->type, n), sums_out = device_output(t, AW_U32, n);
    const aw_view keys = aw_map(t->type, aw_bind(key_of, "gap", aw_u64(gap)), places);
    expect_ok(t, aw_group_by(t->aw, keys, places, keys_out, sums_out, count,
                             filters ? AW_GROUP_BY(.where = aw_map(AW_U8, aw_expr("a % 3"), places))
                                     : NULL));
    expect_number(t, "the count", count, groups);
    expect_items(t, "keys_out", keys_out, distinct, groups);
    expect_items(t, "values_out", sums_out, sums, groups);
}

/* Enough items for a census. It finds keys for the dictionary, for a first sort by two digits and
 * by three, and for one sort. */
static void keys_census(trial *t)
{
    if (t->max_length < 100000)
        skip_trial(t, "needs longer inputs");
    const uint64_t n = (((uint64_t)t->device.compute_units + 10) << 18) + 1;
    const uint64_t counts[] = {500, 5000, 25000, (n / 12 * 3) + 1};
    for (size_t turn = 0; turn < COUNT_OF(counts); turn++)
        expect_spread_groups(t, n, counts[turn], false);
    for (size_t turn = 1; turn < COUNT_OF(counts) && t->type == AW_U32; turn += 2)
        expect_spread_groups(t, n, counts[turn], true);
}

/* Three usual keys in runs of many lengths, and seldom others, which a work-group's sample thus
 * misses: one at a time, and in the last half, bursts of a thousand items in `run`s. Whole numbers
 * show that each item counts once, and fractions that the order repeats. */
static void expect_late_keys(trial *t, uint32_t room, uint32_t run)
{
    enum { USUAL = 3, BURST = 1000, REPEATS = 3 };
    const uint64_t enough = (uint64_t)t->device.compute_units * 50000;
    const uint64_t n = enough < t->max_length ? enough : t->max_length;
    uint32_t *const numbers = host_items(t, AW_U32, n), groups = USUAL;
    float *const wholes = host_items(t, AW_F32, n), *const fractions = host_items(t, AW_F32, n);
    float *const sums = host_items(t, AW_F32, room);
    for (uint64_t i = 0, rare = 0; i < n; i++) {
        const bool is_rare = i < n / 2 ? i % 9973 == USUAL : i % 45007 < BURST;
        numbers[i] = (uint32_t)(is_rare ? USUAL + rare++ / run % (room - USUAL)
                                        : (i >> i / 4096 % 10) % USUAL);
        groups += numbers[i] == groups;
        wholes[i] = (float)random_below(&t->random, 3);
        fractions[i] = 1 / (float)(1 + random_below(&t->random, 1000));
        sums[numbers[i]] += wholes[i];
    }
    const aw_view keys = device_items(t, AW_U32, numbers, n), count = device_output(t, AW_U32, 1);
    const void *expected = sums;
    for (int turn = 0; turn <= REPEATS; turn++) {
        const aw_view out = device_output(t, AW_F32, room);
        expect_ok(t, aw_group_by(t->aw, keys, device_items(t, AW_F32, turn ? fractions : wholes, n),
                                 aw_discard(AW_U32, room), out, count, NULL));
        expect_number(t, "the count", count, groups);
        if (turn == 1)
            expected = download(t, out);
        else
            expect_items(t, "values_out", out, expected, groups);
    }
}

/* More late keys than a table keeps cells for; and few, whose one cell all lanes want at once. */
static void keys_late(trial *t)
{
    expect_late_keys(t, 1000, 1);
    expect_late_keys(t, 100, 200);
}

static const conformance_case cases[] = {
    {"group/keys-unknown", keys_unknown, EVERY_SETTING},
    {"group/keys-twice-sorted", keys_twice_sorted, FIRST_SETTING, TYPES(AW_U32, AW_U64)},
    {"group/keys-census", keys_census, FIRST_SETTING, TYPES(AW_U32, AW_I64)},
    {"group/keys-late", keys_late, EVERY_SETTING},
};
SUITE(group_methods, cases);
