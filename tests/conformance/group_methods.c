/* Inputs for which the device chooses how a group-by works. */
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

/* Enough for each work-group to take several tiles. */
static uint64_t surveyed_length(const trial *t)
{
    const uint64_t enough = (uint64_t)t->device.compute_units * 80000;
    return enough < t->max_length ? enough : t->max_length;
}

static aw_view sums_of(trial *t, bool by_key, aw_view groups, const float *values, uint32_t count,
                       uint32_t room)
{
    const aw_view in = device_items(t, AW_F32, values, aw_view_capacity(groups));
    const aw_view out = device_output(t, AW_F32, room);
    if (by_key) {
        const aw_view found = device_output(t, AW_U32, 1);
        expect_ok(t, aw_group_by(t->aw, groups, in, aw_discard(AW_U32, room), out, found, NULL));
        expect_number(t, "the count", found, count);
    } else {
        expect_ok(t, aw_reduce_by_group(t->aw, groups, in, out, NULL));
    }
    return out;
}

/* Sums by `numbers`, which leave out none below their greatest, as keys and as they are. Whole
 * values show that each item counts once, and fractions that the order repeats. */
static void expect_repeatable_sums(trial *t, const uint32_t *numbers, uint64_t n, uint32_t room)
{
    enum { REPEATS = 2 };
    uint32_t count = 0;
    for (uint64_t i = 0; i < n; i++)
        count = numbers[i] < count ? count : numbers[i] + 1;
    float *const wholes = host_items(t, AW_F32, n), *const fractions = host_items(t, AW_F32, n);
    float *const sums = host_items(t, AW_F32, room);
    for (uint64_t i = 0; i < n; i++) {
        sums[numbers[i]] += wholes[i] = (float)random_below(&t->random, 3);
        fractions[i] = 1 / (float)(1 + random_below(&t->random, 1000));
    }
    const aw_view groups = device_items(t, AW_U32, numbers, n);
    for (int by_key = 0; by_key < 2; by_key++) {
        const uint32_t written = by_key ? count : room;
        expect_items(t, "the sums", sums_of(t, by_key, groups, wholes, count, room), sums, written);
        const void *const first = download(t, sums_of(t, by_key, groups, fractions, count, room));
        for (int turn = 0; turn < REPEATS; turn++)
            expect_items(t, "a repeat", sums_of(t, by_key, groups, fractions, count, room), first,
                         written);
    }
}

/* Three usual groups in runs of many lengths, and seldom others, which a work-group's sample thus
 * misses: one at a time, and in the last half, bursts of a thousand items in `run`s. */
static void expect_late_groups(trial *t, uint32_t room, uint32_t run)
{
    enum { USUAL = 3, BURST = 1000 };
    const uint64_t n = surveyed_length(t);
    uint32_t *const numbers = host_items(t, AW_U32, n);
    for (uint64_t i = 0, rare = 0; i < n; i++) {
        const bool is_rare = i < n / 2 ? i % 9973 == USUAL : i % 45007 < BURST;
        numbers[i] = (uint32_t)(is_rare ? USUAL + rare++ / run % (room - USUAL)
                                        : (i >> i / 4096 % 10) % USUAL);
    }
    expect_repeatable_sums(t, numbers, n, room);
}

/* More late keys than a table keeps cells for; and few, whose one cell all lanes want at once. */
static void late(trial *t)
{
    expect_late_groups(t, 1000, 1);
    expect_late_groups(t, 200, 200);
    expect_late_groups(t, 100, 200);
}

/* Each octave of the groups has as many items, so a survey gives them spreads of every size. */
static void skewed(trial *t)
{
    enum { GROUPS = 1000, OCTAVES = 10 };
    const uint64_t n = surveyed_length(t);
    uint32_t *const numbers = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t octave = random_below(&t->random, OCTAVES);
        numbers[i] = (uint32_t)(i < GROUPS ? i : random_below(&t->random, GROUPS) >> octave);
    }
    expect_repeatable_sums(t, numbers, n, GROUPS);
}

/* Keys that the hashes of cl/device/group/key_cache.cl and dictionary.cl cannot keep apart. Narrow
 * ones share a few slots on both sides of the cache. Of wide ones, half have one hash there, and
 * half in the dictionary. */
static uint64_t next_colliding_key(aw_type type, uint32_t number, uint64_t previous)
{
    if (type == AW_U32)
        for (uint32_t key = (uint32_t)previous + 1;; key++) {
            const uint32_t hash = key * (key * 0x7feb352eU + 0x9e3779b1U);
            if ((hash | (hash << 12) * 0x85ebca6bU) >> 24 == 0)
                return key;
        }
    if (number % 2)
        return number * UINT64_C(0xf1de83e19937733d);
    uint64_t key = number * UINT64_C(0x9cb4b2f8129337db);
    key = (key ^ key >> 33) * UINT64_C(0x4f74430c22a54005);
    return key ^ key >> 33;
}

static void keys_colliding(trial *t)
{
    enum { GROUPS = 80, ROOM = 1000 };
    uint64_t found[GROUPS];
    for (uint32_t i = 0; i < GROUPS; i++)
        found[i] = next_colliding_key(t->type, i, i ? found[i - 1] : 0);
    const uint64_t *const colliding =
        reordered(t, AW_U64, found, stable_order(t, AW_U64, found, GROUPS, false), GROUPS);
    const uint64_t n = surveyed_length(t) / 4;
    void *const keys = host_items(t, t->type, n), *const distinct = host_items(t, t->type, GROUPS);
    uint32_t sums[GROUPS] = {0};
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t group = i < GROUPS ? i : random_below(&t->random, GROUPS);
        set_bits(t->type, keys, i, colliding[group]);
        set_bits(t->type, distinct, group, colliding[group]);
        sums[group] += (uint32_t)i;
    }
    const aw_view keys_out = device_output(t, t->type, ROOM), count = device_output(t, AW_U32, 1);
    const aw_view sums_out = device_output(t, AW_U32, ROOM);
    expect_ok(t, aw_group_by(t->aw, device_items(t, t->type, keys, n), aw_counting(AW_U32, 0, n),
                             keys_out, sums_out, count, NULL));
    expect_number(t, "the count", count, GROUPS);
    expect_items(t, "keys_out", keys_out, distinct, GROUPS);
    expect_items(t, "values_out", sums_out, sums, GROUPS);
}

static const conformance_case cases[] = {
    {"group/keys-unknown", keys_unknown, EVERY_SETTING},
    {"group/keys-twice-sorted", keys_twice_sorted, FIRST_SETTING, TYPES(AW_U32, AW_U64)},
    {"group/keys-census", keys_census, FIRST_SETTING, TYPES(AW_U32, AW_I64)},
    {"group/keys-colliding", keys_colliding, EVERY_SETTING, TYPES(AW_U32, AW_U64)},
    {"group/late", late, EVERY_SETTING},
    {"group/skewed", skewed, EVERY_SETTING},
};
SUITE(group_methods, cases);
