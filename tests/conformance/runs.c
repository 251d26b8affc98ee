/* Unique, run-length encoding, and reductions and scans by key. */
#include "fixtures.h"
#include "layouts.h"

#include <math.h>

/* Keys, and where their runs start; `starts[count]` is the number of keys. */
typedef struct keyed {
    void *keys;
    uint32_t *starts, *lengths;
    uint64_t count;
} keyed;

/* Stretches of short runs, with now and then one that may span several tiles. */
static keyed random_runs(trial *t, aw_type type, uint64_t n)
{
    keyed runs = {host_items(t, type, n), host_items(t, AW_U32, n + 1), host_items(t, AW_U32, n)};
    uint64_t longest = 40, key = 0;
    for (uint64_t i = 0; i < n; runs.count++) {
        if (random_below(&t->random, 100) == 0)
            longest = 1 + 39 * random_below(&t->random, 2);
        const uint64_t limit = random_below(&t->random, 300) ? longest : 3 * t->tile_items;
        const uint64_t end = i + 1 + random_below(&t->random, limit);
        key = (key + 1 + random_below(&t->random, 2)) % 3;
        for (; i < end && i < n; i++)
            set_number(type, runs.keys, i, key);
        runs.starts[runs.count + 1] = (uint32_t)i;
        runs.lengths[runs.count] = (uint32_t)i - runs.starts[runs.count];
    }
    return runs;
}

static void expect_firsts(trial *t, const char *what, aw_view out, const void *items, keyed runs)
{
    expect_items(t, what, out, reordered(t, aw_view_type(out), items, runs.starts, runs.count),
                 runs.count);
}

static void unique_in_place(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const keyed runs = random_runs(t, t->type, n);
        const aw_view both = device_items(t, t->type, runs.keys, n),
                      count = device_output(t, AW_U32, 1);
        expect_ok(t, aw_unique(t->aw, both, both, count, NULL));
        expect_number(t, "the count", count, runs.count);
        expect_firsts(t, "keys", both, runs.keys, runs);
    }
}

static void encodes_runs(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const keyed runs = random_runs(t, t->type, n);
        const aw_view out = device_items_at(t, t->type, NULL, n, 3),
                      count = device_output(t, AW_I64, 1);
        const aw_view starts = device_output(t, AW_U32, n), lengths = device_output(t, AW_I32, n);
        expect_ok(t, aw_unique(t->aw, device_items_at(t, t->type, runs.keys, n, 1), out, count,
                               AW_UNIQUE(.starts = starts, .lengths = lengths)));
        expect_number(t, "the count", count, runs.count);
        expect_firsts(t, "keys", out, runs.keys, runs);
        expect_items(t, "starts", starts, runs.starts, runs.count);
        expect_items(t, "lengths", lengths, runs.lengths, runs.count);
    }
}

/* Summing ones over the runs, as segments, gives their lengths. */
static void offsets_make_segments(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const keyed runs = random_runs(t, AW_U32, n);
        const aw_view keys = device_items(t, AW_U32, runs.keys, n),
                      count = device_output(t, AW_U32, 1);
        const aw_view offsets = device_output(t, AW_U32, n + 1), sums = device_output(t, AW_U32, n);
        expect_launches(
            t, launches_of_a_sum(t),
            aw_unique(t->aw, keys, aw_discard(AW_U32, n), count, AW_UNIQUE(.offsets = offsets)));
        expect_items(t, "offsets", offsets, runs.starts, runs.count + 1);
        expect_ok(t, aw_segmented_reduce(t->aw, aw_constant(aw_u32(1), n),
                                         aw_take_offsets(offsets, count), sums, NULL));
        expect_items(t, "sums", sums, runs.lengths, runs.count);
    }
}

static void offsets_need_one_more_item(trial *t)
{
    const uint32_t keys[] = {4, 4, 7, 9}, distinct[] = {4, 5, 7, 9};
    uint32_t on_host[5] = {0, 0, 0, 0, 77};
    const aw_view both = device_items(t, AW_U32, keys, 4), count = device_output(t, AW_U32, 1);
    const aw_view three = device_output(t, AW_U32, 3), four = device_output(t, AW_U32, 4);
    const aw_view nowhere = aw_discard(AW_U32, 4);
    expect_ok(t, aw_unique(t->aw, both, nowhere, count,
                           AW_UNIQUE(.offsets = aw_host(AW_U32, on_host, 5))));
    expect_same(t, "offsets", AW_U32, on_host, (uint32_t[]){0, 2, 3, 4, 77}, 5);

    expect_ok(t, aw_unique(t->aw, both, both, count, AW_UNIQUE(.offsets = three)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "offsets");
    expect_items(t, "keys", both, keys, 4);
    expect_ok(t, aw_unique(t->aw, device_items(t, AW_U32, distinct, 4), nowhere, count,
                           AW_UNIQUE(.offsets = four)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_TRUNCATED, "offsets");

    expect_error(
        t, aw_unique(t->aw, both, nowhere, count, AW_UNIQUE(.offsets = four, .starts = three)),
        AW_ERROR_ARGUMENT, "starts");
    expect_error(
        t, aw_unique(t->aw, both, nowhere, count, AW_UNIQUE(.offsets = four, .min_length = 2)),
        AW_ERROR_ARGUMENT, "min_length");
}

static void each_nan_is_a_run(trial *t)
{
    const float keys[] = {NAN, 1, 1, NAN, NAN, -0.0F, 0};
    const struct {
        uint64_t n, count;
        uint32_t lengths[5];
    } prefixes[] = {{1, 1, {1}}, {3, 2, {1, 2}}, {7, 5, {1, 2, 1, 1, 2}}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        float firsts[5] = {0};
        uint32_t lengths[5] = {0}, count = 0;
        expect_ok(t, aw_unique(t->aw, aw_host_const(AW_F32, keys, prefixes[i].n),
                               aw_host(AW_F32, firsts, 5), aw_host(AW_U32, &count, 1),
                               AW_UNIQUE(.lengths = aw_host(AW_U32, lengths, 5))));
        expect(t, count == prefixes[i].count);
        expect_same(t, "lengths", AW_U32, lengths, prefixes[i].lengths, 5);
        expect_same(t, "keys", AW_F32, firsts, (float[]){NAN, 1, NAN, NAN, -0.0F}, count);
    }
}

/* The keys differ within a run, in bits that the caller's equality ignores. */
static void unique_by_key(trial *t)
{
    const uint64_t n = long_length(t) / 4;
    const aw_type type = words_type(33);
    const keyed runs = random_runs(t, AW_U16, n);
    uint16_t *const keys = runs.keys;
    for (uint64_t i = 0; i < n; i++)
        keys[i] |= (uint16_t)(i << 2);
    const void *const values = random_items(t, type, n, ANY_BITS);
    const aw_view out = device_output(t, AW_U16, n), values_out = device_output(t, type, n);
    const aw_view count = device_items(t, AW_U64, &n, 1);
    expect_ok(t, aw_unique(t->aw, aw_take(device_items(t, AW_U16, keys, n), count), out, count,
                           AW_UNIQUE(.equal = aw_expr("a % 4 == b % 4"),
                                     .values_in = device_items(t, type, values, n),
                                     .values_out = values_out)));
    expect_number(t, "the count", count, runs.count);
    expect_firsts(t, "keys", out, keys, runs);
    expect_firsts(t, "values", values_out, values, runs);
}

static void only_long_runs(trial *t)
{
    const uint64_t n = long_length(t);
    const keyed runs = random_runs(t, AW_U32, n);
    uint64_t kept = 0;
    for (uint64_t i = 0; i < runs.count; i++) {
        runs.starts[kept] = runs.starts[i];
        runs.lengths[kept] = runs.lengths[i];
        kept += runs.lengths[i] > 1;
    }
    const aw_view starts = device_output(t, AW_U32, n), lengths = device_output(t, AW_U32, n);
    const aw_view count = device_output(t, AW_U32, 1);
    expect_ok(t,
              aw_unique(t->aw, device_items(t, AW_U32, runs.keys, n), aw_discard(AW_U32, n), count,
                        AW_UNIQUE(.starts = starts, .lengths = lengths, .min_length = 2)));
    expect_number(t, "the count", count, kept);
    expect_items(t, "starts", starts, runs.starts, kept);
    expect_items(t, "lengths", lengths, runs.lengths, kept);
}

/* The inclusive scan of each run, after `init`. */
static affine *composed_by_run(trial *t, keyed runs, const affine *maps, affine init)
{
    affine *const sums = host_items(t, affine_type(), runs.starts[runs.count]);
    for (uint64_t run = 0; run < runs.count; run++) {
        affine sum = init;
        for (uint32_t i = runs.starts[run]; i < runs.starts[run + 1]; i++)
            sums[i] = sum = compose(sum, maps[i]);
    }
    return sums;
}

/* Returns the status of the wait. */
static aw_status reduce_maps(trial *t, uint64_t n, uint64_t room)
{
    const keyed runs = random_runs(t, AW_U32, n);
    const affine *const maps = random_affines(t, n);
    affine *const sums = composed_by_run(t, runs, maps, (affine){1, 0});
    for (uint64_t run = 0; run < runs.count; run++)
        sums[run] = sums[runs.starts[run + 1] - 1];

    const aw_view keys_out = device_output(t, AW_U32, n),
                  out = device_output(t, affine_type(), room);
    const aw_view count = device_output(t, AW_U32, 1), flag = device_output(t, AW_U32, 1);
    expect_ok(t, aw_reduce_by_key(t->aw, device_items(t, AW_U32, runs.keys, n),
                                  device_items(t, affine_type(), maps, n), keys_out, out, count,
                                  AW_REDUCE_BY_KEY(.op = compose_function(flag))));
    const aw_status status = aw_wait(t->aw);
    expect_number(t, "the count", count, runs.count);
    expect_firsts(t, "keys", keys_out, runs.keys, runs);
    expect_items(t, "sums", out, sums, runs.count < room ? runs.count : room);
    expect_untouched(t, "the flag for operands not from the input", flag);
    return status;
}

static void reduces_in_order(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        expect_ok(t, reduce_maps(t, n, n));
    expect_error(t, reduce_maps(t, long_length(t), 3), AW_ERROR_TRUNCATED,
                 "values_out: is too short");
}

static void reduces_in_place(trial *t)
{
    const uint64_t n = long_length(t);
    const keyed runs = random_runs(t, AW_U32, n);
    const float *const values = random_items(t, AW_F32, n, SMALL_NUMBERS);
    float *const sums = host_items(t, AW_F32, n);
    for (uint64_t run = 0; run < runs.count; run++) {
        sums[run] = values[runs.starts[run]];
        for (uint32_t i = 1; i < runs.lengths[run]; i++)
            sums[run] += values[runs.starts[run] + i];
    }
    const aw_view keys = device_items(t, AW_U32, runs.keys, n),
                  both = device_items(t, AW_F32, values, n);
    expect_ok(t, aw_reduce_by_key(t->aw, keys, both, keys, both, aw_discard(AW_U32, 1), NULL));
    expect_firsts(t, "keys", keys, runs.keys, runs);
    expect_items(t, "sums", both, sums, runs.count);
}

static void reduce_words(trial *t, aw_type type, uint64_t n)
{
    const uint32_t words = (uint32_t)(aw_type_size(type) / sizeof(uint32_t));
    const keyed runs = random_runs(t, AW_U32, n);
    const uint32_t *const values = random_items(t, type, n, ANY_BITS);
    uint32_t *const sums = host_items(t, type, n);
    for (uint64_t run = 0; run < runs.count; run++)
        for (uint32_t i = runs.starts[run] * words; i < runs.starts[run + 1] * words; i++)
            sums[run * words + i % words] += values[i];
    const aw_view keys = device_items(t, AW_U32, runs.keys, n),
                  in = device_items(t, type, values, n);
    const aw_view out = device_output(t, type, n);
    expect_launches(
        t, t->device.path == AW_PATH_SINGLE_PASS && words <= 16 ? 1 : 2,
        aw_reduce_by_key(t->aw, keys, in, aw_discard(AW_U32, n), out, aw_discard(AW_U32, 1), NULL));
    expect_items(t, "sums", out, sums, runs.count);
}

/* Sums of up to 64 bytes are still handed over within one launch. */
static void reduces_in_one_launch(trial *t)
{
    static const aw_member word = {"word", AW_U32, 0, 16 * sizeof(uint32_t), 16};
    static const aw_layout words16 = {"words16", 16 * sizeof(uint32_t), &word, 1};
    reduce_words(t, aw_struct(&words16), long_length(t) / 10);
}

static void reduces_wide_structs(trial *t)
{
    reduce_words(t, words_type(25), long_length(t) / 20);
}

static void reduces_large_structs(trial *t)
{
    reduce_words(t, words_type(64), long_length(t) / 40);
}

/* Each run's sum is the last of its scan. Small whole numbers add exactly, in any order. The inputs
 * are not aligned, so a GPU reads them through local memory. */
static void sums_doubles(trial *t)
{
    const uint64_t n = long_length(t);
    const keyed runs = random_runs(t, AW_U32, n);
    double *const values = random_items(t, AW_F64, n, SMALL_NUMBERS), *const sums =
                                                                          host_items(t, AW_F64, n);
    const aw_view keys = device_items_at(t, AW_U32, runs.keys, n, 3),
                  in = device_items_at(t, AW_F64, values, n, 1);
    for (uint64_t run = 0; run < runs.count; run++) {
        for (uint32_t i = runs.starts[run] + 1; i < runs.starts[run + 1]; i++)
            values[i] += values[i - 1];
        sums[run] = values[runs.starts[run + 1] - 1];
    }
    const aw_view scanned = device_output(t, AW_F64, n), reduced = device_output(t, AW_F64, n);
    expect_ok(t, aw_scan_by_key(t->aw, keys, in, scanned, NULL));
    expect_items(t, "the scan", scanned, values, n);
    expect_ok(t, aw_reduce_by_key(t->aw, keys, in, aw_discard(AW_U32, n), reduced,
                                  aw_discard(AW_U32, 1), NULL));
    expect_items(t, "sums", reduced, sums, runs.count);
}

static void scans_in_order(trial *t)
{
    const affine init = {3, 5};
    FOR_EACH_LENGTH(t, n) {
        const keyed runs = random_runs(t, AW_U8, n);
        const affine *const maps = random_affines(t, n);
        const aw_view both = device_items_at(t, affine_type(), maps, n, 1),
                      flag = device_output(t, AW_U32, 1);
        expect_ok(t,
                  aw_scan_by_key(t->aw, device_items(t, AW_U8, runs.keys, n), both, both,
                                 AW_SCAN_BY_KEY(.op = compose_function(flag),
                                                .init = aw_host_const(affine_type(), &init, 1))));
        expect_items(t, "sums", both, composed_by_run(t, runs, maps, init), n);
        expect_untouched(t, "the flag for operands not from the input", flag);
    }
}

/* Bytes are added up as u32, over the keys. */
static void scans_onto_the_keys(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const keyed runs = random_runs(t, AW_U32, n);
        const uint8_t *const values = random_items(t, AW_U8, n, ANY_BITS);
        uint32_t *const sums = host_items(t, AW_U32, n);
        for (uint64_t run = 0; run < runs.count; run++)
            for (uint32_t i = runs.starts[run] + 1; i < runs.starts[run + 1]; i++)
                sums[i] = sums[i - 1] + values[i - 1];
        const aw_view both = device_items(t, AW_U32, runs.keys, n);
        expect_ok(t, aw_scan_by_key(t->aw, both, device_items(t, AW_U8, values, n), both,
                                    AW_SCAN_BY_KEY(.exclusive = true)));
        expect_items(t, "sums", both, sums, n);
    }
}

static void float_sums_repeat(trial *t)
{
    const uint64_t n = long_length(t), run = n / 3;
    const aw_view keys =
        aw_map(AW_U64, aw_bind(aw_expr("a / run"), "run", aw_u64(run)), aw_counting(AW_U64, 0, n));
    const aw_view out = device_output(t, AW_F32, n);
    const float *first = NULL;
    for (int turn = 0; turn < 10; turn++) {
        expect_ok(t, aw_scan_by_key(t->aw, keys, aw_constant(aw_f32(0.1F), n), out, NULL));
        first = first ? first : download(t, out);
        expect_items(t, "sums", out, first, n);
    }
    for (uint64_t i = 0; i < n; i++)
        expect(t, fabs(first[i] / (0.1 * (double)(i % run + 1)) - 1) < 0.01);
}

static void counts_past_32_bits(trial *t)
{
    const uint64_t n = (UINT64_C(1) << 32) + 5;
    uint64_t lengths[2] = {0}, count = 0;
    expect_ok(t, aw_unique(t->aw, aw_map(AW_U32, aw_expr("a >= 3"), aw_counting(AW_U64, 0, n)),
                           aw_discard(AW_U32, n), aw_host(AW_U64, &count, 1),
                           AW_UNIQUE(.lengths = aw_host(AW_U64, lengths, 2))));
    expect(t, count == 2 && lengths[0] == 3 && lengths[1] == n - 3);
}

static void refuses_bad_arguments(trial *t)
{
    const aw_view keys = device_output(t, AW_U32, 300), out = device_output(t, AW_U32, 300);
    const aw_view count = device_output(t, AW_U32, 1), bytes = device_output(t, AW_U8, 300);
    expect_error(t, aw_unique(t->aw, keys, out, count, AW_UNIQUE(.values_in = bytes)),
                 AW_ERROR_ARGUMENT, "both or neither");
    expect_error(t, aw_unique(t->aw, keys, out, count, AW_UNIQUE(.lengths = bytes)), AW_ERROR_TYPE,
                 "lengths: u8 is too narrow");
    expect_error(t, aw_unique(t->aw, keys, out, count, AW_UNIQUE(.starts = keys)), AW_ERROR_OVERLAP,
                 "starts: overlaps `in`");
    expect_error(t, aw_reduce_by_key(t->aw, keys, aw_slice(bytes, 0, 9), out, bytes, count, NULL),
                 AW_ERROR_SIZE, "values: has 9 items");
    expect_error(t,
                 aw_scan_by_key(t->aw, keys, bytes, out,
                                AW_SCAN_BY_KEY(.op = aw_expr("a + b"), .exclusive = true)),
                 AW_ERROR_ARGUMENT, "init: is required");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"unique/in-place", unique_in_place, EVERY_SETTING, TYPES(AW_U32, AW_F64)},
    {"unique/lengths", encodes_runs, EVERY_SETTING, TYPES(AW_U32, AW_I8)},
    {"unique/nan", each_nan_is_a_run, FIRST_SETTING},
    {"unique/by-key", unique_by_key, ANY_SETTING},
    {"unique/min-length", only_long_runs, FIRST_SETTING},
    {"unique/offsets", offsets_make_segments, EVERY_SETTING},
    {"unique/offsets-refused", offsets_need_one_more_item, FIRST_SETTING},
    {"unique/past-32-bits", counts_past_32_bits, LARGE},
    {"reduce-by-key/in-order", reduces_in_order, EVERY_SETTING},
    {"reduce-by-key/in-place", reduces_in_place, ANY_SETTING},
    {"reduce-by-key/launches", reduces_in_one_launch, EVERY_SETTING},
    {"reduce-by-key/wide-struct", reduces_wide_structs, ANY_SETTING},
    {"reduce-by-key/large-struct", reduces_large_structs, FIRST_SETTING},
    {"scan-by-key/in-order", scans_in_order, EVERY_SETTING},
    {"scan-by-key/exclusive-onto-keys", scans_onto_the_keys, ANY_SETTING},
    {"scan-by-key/repeatable", float_sums_repeat, FIRST_SETTING},
    {"runs/doubles", sums_doubles, ANY_SETTING},
    {"runs/refusals", refuses_bad_arguments, FIRST_SETTING},
};
SUITE(runs, cases);
