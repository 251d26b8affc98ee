/* Sorts long enough to choose their method on the device, on keys that lead to each method, and on
 * keys that mislead the sample. */
#include "fixtures.h"

#include <math.h>

typedef enum shape {
    EVEN,
    FEW_VALUES,
    STRAY_VALUE,
    SCATTERED_VALUES,
    UNSAMPLED_VALUE,
    MANY_VALUES,
    TOO_MANY_VALUES,
    NARROW,
    REPEATED,
    CLUSTERED,
    HEAPS,
    BELL,
    WORD_PAIRS,
    SKEWED_WORD_PAIRS,
    OUTLIERS,
    ONE_COMMON,
    TWO_COMMON,
    SMALL_CROWD,
    HIDDEN_CROWD,
    IN_ORDER,
    ONE_OUT_OF_ORDER,
    EQUAL
} shape;

typedef struct input {
    shape shape;
    aw_sort_method method;
} input;

#define INPUTS(...) (const input[]){__VA_ARGS__}, COUNT_OF(((const input[]){__VA_ARGS__}))

static uint64_t group_size(const trial *t)
{
    return t->device.max_group_size < 256 ? t->device.max_group_size : 256;
}

/* A few tiles for each compute unit; no local sort has more than 38 rows of 256 keys. */
static uint64_t wanted_length(const trial *t)
{
    return (4 * (uint64_t)t->device.compute_units + 3) * 38 * group_size(t) + 1;
}

static uint64_t long_enough(const trial *t)
{
    const uint64_t wanted = wanted_length(t);
    return wanted < t->max_length || t->max_length > 100000 ? wanted : t->max_length;
}

static bool has_usual_shapes(trial *t)
{
    aw_tuning_info info = {.size = sizeof info};
    expect_ok(t, aw_describe_tuning(t->aw, &info));
    for (uint64_t i = 0; i < info.entry_count; i++) {
        aw_tuning_entry entry = {.size = sizeof entry};
        expect_ok(t, aw_get_tuning_entry(t->aw, i, &entry));
        if (entry.is_set)
            return false;
    }
    return true;
}

static void expect_method(trial *t, aw_view method, aw_sort_method expected)
{
    if (t->device.path == AW_PATH_SERIAL)
        expect_number(t, "method", method, AW_SORT_BY_DIGITS);
    else if (long_enough(t) == wanted_length(t) && t->device.max_group_size >= 16 &&
             has_usual_shapes(t))
        expect_number(t, "method", method, expected);
}

/* As many as it surely holds. Its size follows the length and the local memory. */
static uint64_t values_for_dictionary(const trial *t, uint64_t n)
{
    const uint64_t by_length = n / 1000 + 2, by_memory = t->device.local_bytes / 64;
    return by_length < by_memory ? by_length : by_memory;
}

static uint64_t make_key(trial *t, shape kind, uint64_t i, uint64_t n)
{
    const uint64_t bits = random_bits(&t->random), width = 8 * aw_type_size(t->type);
    /* Keys that go by their index differ in more digits than the passes are left. */
    const uint64_t stride = (UINT64_MAX >> (65 - width)) / n;
    switch (kind) {
    case FEW_VALUES: /* On both sides of zero, if signed. */
        return bits % 50 - (is_signed(t->type) ? 25 : 0);
    case STRAY_VALUE: /* Outside the range that is counted. No sample reads the last key. */
        return i == n - 1 ? 30000 : bits % 50;
    case SCATTERED_VALUES:
    case UNSAMPLED_VALUE:
        return (kind == UNSAMPLED_VALUE && i == n - 1 ? 13 : bits % 13) * 0x9e3779b97f4a7c15;
    case MANY_VALUES:
        return bits % values_for_dictionary(t, n) * 0x85ebca6bc2b2ae35;
    case TOO_MANY_VALUES:
        return bits % (n / 100 + 4 * group_size(t)) * 0x85ebca6bc2b2ae35;
    case NARROW:
        return 1000 + bits % (3 * n + 0x30000);
    case REPEATED: /* Full bins, of equal keys. */
        return i % (n / 2) / 6 * 12 * stride;
    case CLUSTERED: /* Full bins, of different keys: short ones, then long ones. */
        return (n - i) / (i < n / 2 ? 12 : 64) * (i < n / 2 ? 12 : 64) * stride + bits % 4096;
    case HEAPS: /* Crowded bins, of equal keys, but too few of each to be common. Two fill at a
                   time. */
        return (i / (n / 16384 + 128) * 2 + bits % 2) * 0x9e3779b97f4a7c15 >> (64 - width);
    case BELL:
        return ((bits & 0xfffff) + (bits >> 20 & 0xfffff) + (bits >> 44)) << (width - 24) |
               random_below(&t->random, 256);
    case WORD_PAIRS:
        return bits % (n / 4 + 0x20000) << (width / 2) | bits >> 44;
    case SKEWED_WORD_PAIRS: { /* A graph's edges, of which a hundredth leave a few hubs. */
        const uint64_t hub = (bits >> 8 & 63) >> (bits >> 14) % 4;
        const uint64_t source = bits % 100 ? bits >> 16 : hub * 0x9e3779b9;
        return source % (n / 4 + 0x20000) << (width / 2) | random_below(&t->random, 1 << 20);
    }
    case OUTLIERS: /* Too few for a sample to meet. */
        return i == n - 1 ? UINT64_MAX : (UINT64_C(1) << (width - 4)) + (bits >> (68 - width));
    case ONE_COMMON:
        return bits % 3 ? bits : 12345;
    case TWO_COMMON:
        return bits % 3 ? bits : bits >> 63;
    case SMALL_CROWD: /* Keys that differ, in a sliver of the range: over a tile, or many tiles. */
    case HIDDEN_CROWD:
        return (kind == SMALL_CROWD ? i % (n / (38 * group_size(t) + 9)) : i % 2)
                   ? bits
                   : (UINT64_C(0x35) << (width - 8)) + (bits >> 52);
    case IN_ORDER:
    case ONE_OUT_OF_ORDER: {
        const uint64_t step = kind == ONE_OUT_OF_ORDER && i == n - 1 ? 0 : i / 3 * stride;
        return is_signed(t->type) ? n * stride - step : step;
    }
    case EQUAL:
        return 7;
    default:
        return bits;
    }
}

static void *make_keys(trial *t, shape kind, uint64_t n)
{
    void *const keys = host_items(t, t->type, n);
    for (uint64_t i = 0; i < n; i++)
        set_bits(t->type, keys, i, make_key(t, kind, i, n));
    return keys;
}

/* As stable_order(). Its comparison sort would take minutes over so many inputs on a GPU, so
 * integers get a counting sort for each byte. */
static const uint32_t *quick_order(trial *t, const void *keys, uint64_t n, bool descending)
{
    if (is_float(t->type))
        return stable_order(t, t->type, keys, n, descending);
    const size_t size = aw_type_size(t->type);
    uint32_t *from = index_items(t, n), *to = host_items(t, AW_U32, n);
    uint8_t *const digits = host_items(t, AW_U8, n);
    for (size_t byte = 0; byte < size; byte++) {
        const unsigned flip =
            (is_signed(t->type) && byte == size - 1 ? 128U : 0) ^ descending * 255U;
        uint64_t starts[257] = {0};
        for (uint64_t i = 0; i < n; i++) {
            digits[i] = (uint8_t)(bits_at(t->type, keys, i) >> 8 * byte ^ flip);
            starts[digits[i] + 1]++;
        }
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (uint64_t i = 0; i < n; i++)
            to[starts[digits[from[i]]]++] = from[i];
        uint32_t *const sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static void expect_sorted(trial *t, const void *keys, uint64_t n, bool descending, bool in_place,
                          aw_sort_method expected)
{
    const aw_view in = device_items(t, t->type, keys, n), method = device_output(t, AW_U32, 1);
    const aw_view out = in_place ? in : device_output(t, t->type, n);
    /* A plan, two moves, the output, the passes that may be idle, and a copy of the method. Bytes
     * are always counted, so need neither moves nor passes. */
    const bool has_phases =
        t->device.path == AW_PATH_SINGLE_PASS &&
        (t->device.backend == AW_BACKEND_NVIDIA || t->device.backend == AW_BACKEND_AMD);
    const uint64_t launches =
        aw_type_size(t->type) == 1 && long_enough(t) == wanted_length(t) && has_usual_shapes(t) ? 3
                                                                                                : 6;
    expect_launches(t, has_phases ? launches : UINT64_MAX,
                    aw_sort(t->aw, in, out, AW_SORT(.descending = descending, .method = method)));
    const uint32_t *const order = quick_order(t, keys, n, descending);
    expect_items(t, "keys", out, reordered(t, t->type, keys, order, n), n);
    expect_method(t, method, expected);
}

static void sort_each(trial *t, const input *inputs, size_t count)
{
    const uint64_t n = long_enough(t);
    for (size_t i = 0; i < count; i++)
        expect_sorted(t, make_keys(t, inputs[i].shape, n), n, is_signed(t->type), i % 2,
                      inputs[i].method);
}

/* The fewest inputs that reach every step, since the race checker runs these. */
static void integers_take_each_method(trial *t)
{
    sort_each(t, INPUTS({FEW_VALUES, AW_SORT_BY_COUNTING}, {SCATTERED_VALUES, AW_SORT_BY_COUNTING},
                        {IN_ORDER, AW_SORT_BY_COPYING}, {CLUSTERED, AW_SORT_BY_BUCKETS},
                        {SMALL_CROWD, AW_SORT_BY_BUCKETS}, {STRAY_VALUE, AW_SORT_BY_DIGITS}));
}

static void distributions_choose_their_method(trial *t)
{
    sort_each(t, INPUTS({EVEN, AW_SORT_BY_BUCKETS}, {UNSAMPLED_VALUE, AW_SORT_BY_COUNTING},
                        {MANY_VALUES, AW_SORT_BY_COUNTING}, {EQUAL, AW_SORT_BY_COUNTING},
                        {NARROW, AW_SORT_BY_BUCKETS}, {REPEATED, AW_SORT_BY_BUCKETS},
                        {BELL, AW_SORT_BY_BUCKETS}, {OUTLIERS, AW_SORT_BY_BUCKETS},
                        {ONE_COMMON, AW_SORT_BY_BUCKETS}, {TWO_COMMON, AW_SORT_BY_DIGITS},
                        {ONE_OUT_OF_ORDER, AW_SORT_BY_DIGITS}, {HIDDEN_CROWD, AW_SORT_BY_DIGITS}));
}

/* Puts keys of another kind wherever sample.cl looks, whatever its tile's shape. */
static void plant_decoys(trial *t, void *keys, shape kind, uint64_t n)
{
    for (uint64_t stretches = 128; stretches <= 4096 && 8 * stretches <= n; stretches *= 2)
        for (uint64_t stretch = 0, width = n / stretches; stretch < stretches; stretch++) {
            const uint64_t place = (uint32_t)(stretch * 0x9e3779b9) * width >> 32;
            for (uint64_t packet = 2; packet <= 16; packet *= 2)
                for (uint64_t i = (stretch * width + place) & -packet, k = 0; k < 2; k++)
                    set_bits(t->type, keys, i + k, make_key(t, kind, i + k, n));
        }
}

/* A fair sample of the first input would find its common key, and take buckets. */
static void decoys_are_refuted(trial *t)
{
    static const struct {
        shape seen, hidden;
    } plots[] = {{EVEN, EQUAL},    {BELL, NARROW},           {FEW_VALUES, EVEN},
                 {IN_ORDER, EVEN}, {SCATTERED_VALUES, EVEN}, {SCATTERED_VALUES, TOO_MANY_VALUES}};
    const uint64_t n = long_enough(t);
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        void *const keys = make_keys(t, plots[i].hidden, n);
        plant_decoys(t, keys, plots[i].seen, n);
        expect_sorted(t, keys, n, false, i % 2, AW_SORT_BY_DIGITS);
    }
}

/* The key that has this code in dictionary.cl. Signed keys are sorted in descending order. */
static uint64_t key_of_code(const trial *t, uint64_t code)
{
    return code ^ 0x6c8e2f41b7d3a95e ^ (is_signed(t->type) ? INT64_MAX : 0);
}

/* Keys that all have their home in a dictionary's first set. Wide ones share their low word too. */
static void find_colliding_keys(const trial *t, uint64_t *keys, size_t count)
{
    for (uint64_t word = 1, found = 0; found < count; word++) {
        const uint64_t code = aw_type_size(t->type) > 4 ? word << 32 | 1 : word;
        const uint32_t product =
            ((uint32_t)code + (uint32_t)(code >> 32) * 0x85ebca6b) * 0x9e3779b9;
        if ((product ^ product >> 15) * 0xc2b2ae35 < 1 << 17)
            keys[found++] = key_of_code(t, code);
    }
}

static void colliding_values_are_counted_or_refused(trial *t)
{
    enum { AT_HOME = 4, RARITY = 4096, FLOOD = 20 };
    uint64_t values[FLOOD];
    find_colliding_keys(t, values, FLOOD);
    const uint64_t n = long_enough(t);
    void *const keys = host_items(t, t->type, n);
    /* Work-items race for the home, so any two values may be left out, and all must be rare enough
     * to be probed for. The common keys are far apart, so that their range cannot be counted. */
    const uint64_t common[] = {key_of_code(t, UINT64_MAX), key_of_code(t, 0x0123456789abcdef)};
    for (uint64_t i = 0; i < n; i++) {
        const uint64_t drawn = random_below(&t->random, RARITY);
        set_bits(t->type, keys, i, drawn < AT_HOME + 2 ? values[drawn] : common[drawn % 2]);
    }
    expect_sorted(t, keys, n, is_signed(t->type), false, AW_SORT_BY_COUNTING);

    set_bits(t->type, keys, n - 1, key_of_code(t, 0)); /* The mark of a free slot. */
    expect_sorted(t, keys, n, is_signed(t->type), true, AW_SORT_BY_DIGITS);

    for (uint64_t i = 0; i < n; i++)
        if (i % 5)
            set_bits(t->type, keys, i, values[random_below(&t->random, FLOOD)]);
    expect_sorted(t, keys, n, is_signed(t->type), false, AW_SORT_BY_DIGITS);
}

static void narrow_integers_are_counted(trial *t)
{
    sort_each(t, INPUTS({FEW_VALUES, AW_SORT_BY_COUNTING}, {EQUAL, AW_SORT_BY_COUNTING}));
    if (aw_type_size(t->type) == 1)
        sort_each(t, INPUTS({EVEN, AW_SORT_BY_COUNTING}));
    else
        sort_each(t, INPUTS({STRAY_VALUE, AW_SORT_BY_DIGITS}));
}

/* More values than a work-group has counters for. Three neighbours, two of which share a word, come
 * often enough to overflow theirs. */
static void counters_carry(trial *t)
{
    enum { VALUES = 80000, CROWDED = 77777 };
    if (t->max_length < 100000 || t->device.local_bytes < 64 << 10)
        skip_trial(t, "lengths or local memory are limited");
    const uint64_t n = 6000001 + 250000 * (uint64_t)t->device.compute_units;
    uint32_t *const keys = host_items(t, AW_U32, n), *const sorted = host_items(t, AW_U32, n);
    uint32_t *const counts = host_items(t, AW_U32, VALUES);
    for (uint64_t i = 0; i < n; i++) {
        const uint32_t bits = (uint32_t)random_bits(&t->random);
        counts[keys[i] = i % 11 ? CROWDED + bits % 3 : bits % VALUES]++;
    }
    for (uint32_t value = 0, *next = sorted; value < VALUES; value++)
        for (uint32_t k = 0; k < counts[value]; k++)
            *next++ = value;
    const aw_view both = device_items(t, AW_U32, keys, n), method = device_output(t, AW_U32, 1);
    expect_ok(t, aw_sort(t->aw, both, both, AW_SORT(.method = method)));
    expect_items(t, "keys", both, sorted, n);
    expect_method(t, method, AW_SORT_BY_COUNTING);
}

/* Roughly normal numbers, with one in `rarity` taken from `specials` in turn. */
static void *make_floats(trial *t, uint64_t n, uint64_t rarity, const long double *specials,
                         size_t count)
{
    void *const keys = host_items(t, t->type, n);
    for (uint64_t i = 0, taken = 0; i < n; i++) {
        long double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += (long double)random_bits(&t->random) * 0x1p-64L - 0.5L;
        set_number(t->type, keys, i,
                   random_below(&t->random, rarity) ? sum : specials[taken++ % count]);
    }
    return keys;
}

static void floats_keep_their_bits(trial *t)
{
    const uint64_t n = long_enough(t);
    const bool descending = t->type == AW_F64;
    const long double zeros[] = {0.0L, -0.0L}, nans[] = {-NAN};
    expect_sorted(t, make_floats(t, n, 2, zeros, 1), n, descending, true, AW_SORT_BY_BUCKETS);
    expect_sorted(t, make_floats(t, n, 4, nans, 1), n, descending, false, AW_SORT_BY_BUCKETS);
    expect_sorted(t, make_floats(t, n, 2, zeros, 2), n, descending, true, AW_SORT_BY_DIGITS);

    const long double few[] = {2.5L, -NAN, 0.0L, -1e-30L, INFINITY, -7, -0.0L};
    expect_sorted(t, make_floats(t, n, 1, few, 6), n, descending, true, AW_SORT_BY_COUNTING);
    expect_sorted(t, make_floats(t, n, 1, few, 7), n, descending, false, AW_SORT_BY_DIGITS);

    /* Few enough to list. The NaNs are at the end, where no sample stretches the range to them. */
    void *const keys = make_floats(t, n, n / 12, zeros, 2);
    set_number(t->type, keys, n - 1, NAN);
    set_bits(t->type, keys, n - 2, UINT64_MAX);
    expect_sorted(t, keys, n, descending, true, AW_SORT_BY_BUCKETS);
}

static void long_pairs_are_stable(trial *t)
{
    static const input inputs[] = {
        {EVEN, AW_SORT_BY_BUCKETS},       {REPEATED, AW_SORT_BY_BUCKETS},
        {CLUSTERED, AW_SORT_BY_BUCKETS},  {WORD_PAIRS, AW_SORT_BY_BUCKETS},
        {ONE_COMMON, AW_SORT_BY_BUCKETS}, {SMALL_CROWD, AW_SORT_BY_BUCKETS},
        {HEAPS, AW_SORT_BY_BUCKETS},      {SKEWED_WORD_PAIRS, AW_SORT_BY_BUCKETS},
        {HIDDEN_CROWD, AW_SORT_BY_DIGITS}};
    const uint64_t n = long_enough(t);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const void *const keys = make_keys(t, inputs[i].shape, n);
        const aw_view both = device_items(t, t->type, keys, n),
                      method = device_output(t, AW_U32, 1);
        const aw_view values = device_items(t, AW_U32, index_items(t, n), n);
        expect_ok(t, aw_sort(t->aw, both, both,
                             AW_SORT(.values_in = values, .values_out = values, .method = method)));
        const uint32_t *const order = quick_order(t, keys, n, false);
        expect_items(t, "values", values, order, n);
        expect_items(t, "keys", both, reordered(t, t->type, keys, order, n), n);
        expect_method(t, method, inputs[i].method);
    }
}

/* The buckets cannot lie in the output, so the common key's must be copied there. */
static void long_argsort_by_some_bits(trial *t)
{
    enum { BEGIN = 3, END = 48 };
    const uint64_t n = long_enough(t);
    const uint64_t *const keys = make_keys(t, ONE_COMMON, n);
    uint64_t *const fields = host_items(t, AW_U64, n);
    for (uint64_t i = 0; i < n; i++)
        fields[i] = keys[i] << (64 - END) >> (64 - END + BEGIN);
    const aw_view indices = device_output(t, AW_U32, n), method = device_output(t, AW_U32, 1);
    expect_ok(t, aw_sort(t->aw, device_items(t, AW_U64, keys, n), aw_discard(AW_U64, n),
                         AW_SORT(.descending = true, .bits = aw_bits(BEGIN, END),
                                 .indices = indices, .method = method)));
    expect_items(t, "indices", indices, stable_order(t, AW_U64, fields, n, true), n);
    expect_method(t, method, AW_SORT_BY_BUCKETS);
}

/* The sample then reads the same keys many times, or has none to read. */
static void device_length_may_be_short(trial *t)
{
    const uint64_t capacity = long_enough(t), lengths[] = {0, 1, 2, 77, capacity / 3};
    const void *const keys = make_keys(t, EVEN, capacity);
    const aw_view in = device_items(t, t->type, keys, capacity);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const uint64_t n = lengths[i];
        const aw_view out = device_output(t, t->type, capacity);
        expect_ok(t, aw_sort(t->aw, aw_take(in, device_items(t, AW_U64, &n, 1)), out, NULL));
        expect_items(t, "keys", out,
                     reordered(t, t->type, keys, stable_order(t, t->type, keys, n, false), n), n);
    }
}

static const conformance_case cases[] = {
    {"sort/methods", integers_take_each_method, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"sort/distributions", distributions_choose_their_method, EVERY_SETTING, TYPES(AW_U32, AW_I64)},
    {"sort/decoys", decoys_are_refuted, ANY_SETTING, TYPES(AW_U32)},
    {"sort/collisions", colliding_values_are_counted_or_refused, ANY_SETTING,
     TYPES(AW_U32, AW_I64)},
    {"sort/counting", narrow_integers_are_counted, EVERY_SETTING, TYPES(AW_I16, AW_U8)},
    {"sort/counters-carry", counters_carry, ANY_SETTING},
    {"sort/long-floats", floats_keep_their_bits, EVERY_SETTING, TYPES(AW_F32, AW_F64)},
    {"sort/long-pairs", long_pairs_are_stable, EVERY_SETTING, TYPES(AW_U64)},
    {"sort/long-indices", long_argsort_by_some_bits, ANY_SETTING, TYPES(AW_U64)},
    {"sort/long-device-length", device_length_may_be_short, EVERY_SETTING, TYPES(AW_U32, AW_I8)},
};
SUITE(sort_bucket, cases);
