/* anywarp-mpi against serial results. Every rank makes the same data, and takes its own stretch. */
#include "failing_mpi.h"
#include "fixtures.h"

#include <anywarp-mpi.h>

#include <stdio.h>
#include <string.h>

enum { EVEN, ALL_ON_LAST, FIRST_EMPTY_REST_SKEWED, SPREADS };

static uint64_t rank, ranks;

typedef struct stretch {
    uint64_t first, count;
} stretch;

static uint64_t start_of(uint64_t owner, uint64_t n, int spread)
{
    if (owner == ranks || spread == EVEN)
        return n * owner / ranks;
    return spread == ALL_ON_LAST || owner <= 1 ? 0 : n - n / (owner * owner * owner * owner);
}

static stretch own_stretch(uint64_t n, int spread)
{
    return (stretch){start_of(rank, n, spread),
                     start_of(rank + 1, n, spread) - start_of(rank, n, spread)};
}

static aw_view own_items(trial *t, aw_type type, const void *all, stretch own)
{
    return device_items(t, type, (const char *)all + own.first * aw_type_size(type), own.count);
}

static void expect_own(trial *t, aw_view view, const void *all, stretch own)
{
    const char *const expected = (const char *)all + own.first * aw_type_size(aw_view_type(view));
    expect_items(t, "this rank's items", view, expected, own.count);
}

static void expect_success(trial *t, aw_status status)
{
    if (status != AW_OK)
        fail_trial(t, "%s", aw_mpi_last_error());
}

static void expect_failure(trial *t, aw_status status, aw_status expected, uint64_t culprit,
                           const char *words)
{
    char start[32];
    snprintf(start, sizeof start, "rank %u:", (unsigned)culprit);
    if (status != expected || !strstr(aw_mpi_last_error(), start) ||
        !strstr(aw_mpi_last_error(), words))
        fail_trial(t, "expected \"%s\" from %s, but got %s: %s", words, start,
                   aw_status_name(status), aw_mpi_last_error());
}

static const uint64_t lengths[] = {0, 1, 3, 20011};

static void reduces_and_scans_in_order(trial *t)
{
    const aw_type type = affine_type();
    const affine init = {3, 7};
    const aw_function op = compose_function(device_output(t, AW_U32, 1));
    for (size_t i = 0; i < COUNT_OF(lengths) * SPREADS; i++) {
        const uint64_t n = lengths[i / SPREADS];
        const stretch own = own_stretch(n, (int)(i % SPREADS));
        const affine *const maps = random_affines(t, n);
        affine *const before = host_items(t, type, n + 1);
        before[0] = init;
        for (uint64_t k = 0; k < n; k++)
            before[k + 1] = compose(before[k], maps[k]);
        const aw_view items = own_items(t, type, maps, own), total = device_output(t, type, 1);
        const aw_view first = aw_host_const(type, &init, 1);
        expect_success(t, aw_mpi_reduce(t->aw, MPI_COMM_WORLD, items, total,
                                        AW_REDUCE(.op = op, .init = first)));
        expect_items(t, "the total", total, &before[n], 1);
        expect_success(t, aw_mpi_scan(t->aw, MPI_COMM_WORLD, items, items,
                                      AW_SCAN(.op = op, .init = first, .exclusive = i % 2)));
        expect_own(t, items, before + !(i % 2), own);
    }
}

static void scans_a_map_that_writes(trial *t)
{
    const aw_view runs = device_items(t, AW_U32, (const uint32_t[]){0, 0}, 2);
    const aw_view out = device_output(t, AW_U32, 2);
    const aw_function one = aw_bind_writable(aw_expr("atomic_inc(&runs[a]) + 1"), "runs", runs);
    expect_success(t, aw_mpi_scan(t->aw, MPI_COMM_WORLD,
                                  aw_map(AW_U32, one, aw_counting(AW_U32, 0, 2)), out, NULL));
    const uint32_t before = 2 * (uint32_t)rank;
    expect_items(t, "the sums", out, (const uint32_t[]){before + 1, before + 2}, 2);
    expect_items(t, "the runs", runs, (const uint32_t[]){1, 1}, 2);
}

static void counts_past_32_bits(trial *t)
{
    const uint64_t each = (UINT64_C(1) << 32) / ranks + 1;
    uint64_t sum = 0;
    expect_success(t, aw_mpi_reduce(t->aw, MPI_COMM_WORLD, aw_constant(aw_u64(1), each),
                                    aw_host(AW_U64, &sum, 1), NULL));
    expect(t, sum == each * ranks);
}

static void adds_histograms(trial *t)
{
    enum { BINS = 256, N = 20011 };
    for (int spread = 0; spread < SPREADS; spread++) {
        const uint8_t *const bytes = random_items(t, AW_U8, N, ANY_BITS);
        uint32_t *const counts = index_items(t, BINS);
        const aw_view bins = device_items(t, AW_U32, counts, BINS);
        if (!spread)
            memset(counts, 0, BINS * sizeof *counts);
        for (size_t i = 0; i < N; i++)
            counts[bytes[i]]++;
        expect_success(t, aw_mpi_histogram(t->aw, MPI_COMM_WORLD,
                                           own_items(t, AW_U8, bytes, own_stretch(N, spread)), bins,
                                           AW_HISTOGRAM(.add = spread != 0)));
        expect_items(t, "bins", bins, counts, BINS);
    }
}

/* Each rank's sum is 257, which a bf16 cannot hold. */
static void rounds_short_floats_once(trial *t)
{
    enum { EACH = 257 };
    const aw_view ones = aw_constant(aw_f32(1), EACH);
    const aw_view total = device_output(t, AW_BF16, 1), sums = device_output(t, AW_BF16, EACH);
    expect_success(t,
                   aw_mpi_reduce(t->aw, MPI_COMM_WORLD, ones, total, AW_REDUCE(.init = aw_i32(1))));
    expect_number(t, "the total", total, 1 + EACH * ranks);
    expect_success(t, aw_mpi_scan(t->aw, MPI_COMM_WORLD, ones, sums, NULL));
    uint16_t expected[EACH];
    for (uint64_t i = 0; i < EACH; i++)
        set_number(AW_BF16, expected, i, rank * EACH + i + 1);
    expect_items(t, "the sums", sums, expected, EACH);
}

static aw_status weigh(trial *t, int64_t weight, aw_view bin)
{
    return aw_mpi_histogram(t->aw, MPI_COMM_WORLD, aw_u32(0), bin,
                            AW_HISTOGRAM(.weights = aw_i64(weight)));
}

static void weights_never_wrap(trial *t)
{
    const aw_view byte = device_output(t, AW_U8, 1);
    expect_success(t, weigh(t, rank ? -1000 : 1000 * (int64_t)ranks - 990, byte));
    expect_number(t, "the bin", byte, 10);
    expect_failure(t, weigh(t, 256 / (int64_t)ranks + 1, byte), AW_ERROR_DATA, 0, "does not fit");
    if (ranks > 1)
        expect_failure(t, weigh(t, INT64_MAX, device_output(t, AW_I64, 1)), AW_ERROR_DATA, 0,
                       "does not fit");
}

static void expect_sorted(trial *t, const uint32_t *keys, uint64_t n, int spread,
                          aw_sort_options options)
{
    const stretch own = own_stretch(n, spread),
                  share = own_stretch(n, spread == EVEN && n % 2 ? ALL_ON_LAST : EVEN);
    const aw_view out = device_output(t, AW_U32, share.count);
    const bool has_values = spread != ALL_ON_LAST;
    options.size = sizeof options;
    if (has_values) {
        options.values_in = own_items(t, AW_U32, index_items(t, n), own);
        options.values_out = device_output(t, AW_U32, share.count);
    }
    expect_success(
        t, aw_mpi_sort(t->aw, MPI_COMM_WORLD, own_items(t, AW_U32, keys, own), out, &options));
    const uint32_t *const order = stable_order(t, AW_U32, keys, n, options.descending);
    expect_own(t, out, reordered(t, AW_U32, keys, order, n), share);
    if (has_values)
        expect_own(t, options.values_out, order, share);
}

static void sorts_stably_into_exact_shares(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(lengths) * SPREADS; i++) {
        const uint64_t n = lengths[i / SPREADS] + i % 2;
        const int spread = (int)(i % SPREADS);
        uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
        expect_sorted(t, keys, n, spread, (aw_sort_options){0});
        for (uint64_t k = 0; k < n; k++)
            keys[k] = keys[k] % 10 ? 500 : keys[k] % 1000;
        expect_sorted(t, keys, n, spread, (aw_sort_options){.descending = true});
        expect_sorted(t, keys, n, spread,
                      (aw_sort_options){.descending = true, .less = aw_expr("a < b")});
        expect_sorted(t, host_items(t, AW_U32, n), n, spread, (aw_sort_options){0});
    }
}

/* An item's value is its index, so the ranks' values together must name each item once. */
static void expect_nothing_lost(trial *t, int spread, aw_function less)
{
    enum { N = 20011 };
    const uint32_t *const keys = random_items(t, AW_U32, N, ANY_BITS);
    const stretch own = own_stretch(N, spread), share = own_stretch(N, EVEN);
    const aw_view out = device_output(t, AW_U32, share.count),
                  values = device_output(t, AW_U32, share.count);
    expect_success(t,
                   aw_mpi_sort(t->aw, MPI_COMM_WORLD, own_items(t, AW_U32, keys, own), out,
                               AW_SORT(.less = less, .values_out = values,
                                       .values_in = own_items(t, AW_U32, index_items(t, N), own))));
    const uint32_t *const order = download(t, values);
    uint32_t *const own_times = host_items(t, AW_U32, N), *const times = host_items(t, AW_U32, N);
    for (uint64_t i = 0; i < share.count; i++)
        own_times[order[i] % N]++;
    MPI_Allreduce(own_times, times, N, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    for (uint64_t i = 0; i < N; i++)
        expect(t, times[i] == 1);
    expect_items(t, "keys", out, reordered(t, AW_U32, keys, order, share.count), share.count);
}

static void sorts_lose_nothing_under_no_order(trial *t)
{
    const aw_function less = aw_expr("flip == 2 ? (int)(a - b) < 0 : (a < b) != flip");
    for (int spread = 0; spread < SPREADS; spread++) {
        expect_nothing_lost(t, spread, aw_bind(less, "flip", aw_u32(2)));
        expect_nothing_lost(t, spread, aw_bind(less, "flip", aw_u32((uint32_t)rank % 2)));
    }
}

static void shares_one_ranks_error(trial *t)
{
    const uint64_t last = ranks - 1;
    const bool is_culprit = rank == last;
    const aw_view items = device_items(t, AW_U32, index_items(t, 100), 100),
                  out = device_output(t, AW_U32, 100);
    const aw_view stray = aw_gather(items, aw_counting(AW_U32, is_culprit, 100));
    MPI_Comm all = MPI_COMM_WORLD;
    expect_failure(t, aw_mpi_reduce(t->aw, all, stray, out, NULL), AW_ERROR_DATA, last,
                   "an index is outside");
    expect_failure(t, aw_mpi_scan(t->aw, all, items, aw_slice(out, 0, 100 - is_culprit), NULL),
                   AW_ERROR_SIZE, last, "has 99 items");
    expect_failure(t, aw_mpi_histogram(is_culprit ? NULL : t->aw, all, items, out, NULL),
                   AW_ERROR_ARGUMENT, last, "context");
    expect_failure(t, aw_mpi_sort(t->aw, all, items, aw_slice(out, 0, 100 + is_culprit), NULL),
                   AW_ERROR_SIZE, last, "out:");
    expect_failure(t, aw_mpi_sort(t->aw, all, items, aw_slice(out, 0, 100 - is_culprit), NULL),
                   AW_ERROR_SIZE, 0, "the ranks have room for");
    if (ranks > 1)
        expect_failure(t,
                       aw_mpi_histogram(t->aw, all, items, aw_slice(out, 0, 9 + is_culprit), NULL),
                       AW_ERROR_ARGUMENT, last, "not as on rank 0");
    aw_context *other = t->aw;
    expect_failure(t,
                   aw_mpi_open(&other, all, AW_OPEN(.device = is_culprit ? "no such thing" : NULL)),
                   AW_ERROR_NO_DEVICE, last, "no such thing");
    expect(t, !other);
}

static void reports_a_bin_that_overflows(trial *t)
{
    const uint32_t counts[] = {7, UINT32_MAX - (uint32_t)ranks};
    const aw_view bins = device_items(t, AW_U32, counts, 2);
    const aw_view one = device_items(t, AW_U8, (const uint8_t[]){1}, 1);
    const aw_histogram_options *const adding = AW_HISTOGRAM(.add = true);
    expect_success(t, aw_mpi_histogram(t->aw, MPI_COMM_WORLD, one, bins, adding));
    expect_items(t, "bins", bins, (const uint32_t[]){7, UINT32_MAX}, 2);
    expect_failure(t, aw_mpi_histogram(t->aw, MPI_COMM_WORLD, one, bins, adding), AW_ERROR_DATA, 0,
                   "does not fit");
}

enum { CALLS = 5 };

static aw_status make_call(trial *t, int which, MPI_Comm comm)
{
    uint32_t items[] = {2, 0, 1}, out[3];
    const aw_view from = aw_host(AW_U32, items, 3), to = aw_host(AW_U32, out, 3);
    aw_context *opened = NULL;
    const aw_status status = which == 0   ? aw_mpi_reduce(t->aw, comm, from, to, NULL)
                             : which == 1 ? aw_mpi_scan(t->aw, comm, from, to, NULL)
                             : which == 2 ? aw_mpi_histogram(t->aw, comm, from, to, NULL)
                             : which == 3 ? aw_mpi_sort(t->aw, comm, from, to, NULL)
                                          : aw_mpi_open(&opened, comm, NULL);
    aw_close(opened);
    return status;
}

static void refuses_bad_communicators(trial *t)
{
    for (int which = 0; which < CALLS; which++)
        expect_failure(t, make_call(t, which, MPI_COMM_NULL), AW_ERROR_ARGUMENT, 0,
                       "MPI_COMM_NULL");
    if (ranks == 1)
        return;
    MPI_Comm half, between;
    MPI_Comm_split(MPI_COMM_WORLD, (int)(rank % 2), 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank % 2 ? 0 : 1, 0, &between);
    for (int which = 0; which < CALLS; which++)
        expect_failure(t, make_call(t, which, between), AW_ERROR_ARGUMENT, rank / 2,
                       "inter-communicator");
    MPI_Comm_free(&between);
    MPI_Comm_free(&half);
}

/* Each call of MPI fails in turn: first on the last rank alone, then on all. */
static void reports_failures_of_mpi(trial *t)
{
    for (int i = 0; i < 2 * CALLS; i++) {
        const bool is_everywhere = i % 2;
        for (int passed = 0;; passed++) {
            plan_failure(is_everywhere || rank == ranks - 1 ? passed : -1, is_everywhere);
            const aw_status status = make_call(t, i / 2, MPI_COMM_WORLD);
            const int failed_here = has_failed();
            int failed_anywhere = 0;
            plan_failure(-1, false);
            MPI_Allreduce(&failed_here, &failed_anywhere, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
            if (!failed_anywhere) {
                expect_success(t, status);
                expect(t, passed > 0);
                break;
            }
            expect(t, status == AW_ERROR_DRIVER && strstr(aw_mpi_last_error(), "MPI error"));
        }
    }
}

/* `tools/check mpi` has PoCL list two devices that are alike. */
static void takes_devices_in_turn(trial *t)
{
    uint32_t count = 0;
    aw_device_info expected = {.size = sizeof expected};
    expect_ok(t, aw_device_count(&count));
    expect(t, count == 2);
    expect_ok(t, aw_device_query((uint32_t)rank % count, &expected));
    expect(t, aw_cl_device(t->aw) == expected.id);
}

#define TEST(function)                     \
    {                                      \
#function, function, FIRST_SETTING \
    }

int main(int argc, char **argv)
{
    static const conformance_case tests[] = {TEST(takes_devices_in_turn),
                                             TEST(reduces_and_scans_in_order),
                                             TEST(scans_a_map_that_writes),
                                             TEST(counts_past_32_bits),
                                             TEST(adds_histograms),
                                             TEST(rounds_short_floats_once),
                                             TEST(weights_never_wrap),
                                             TEST(sorts_stably_into_exact_shares),
                                             TEST(sorts_lose_nothing_under_no_order),
                                             TEST(shares_one_ranks_error),
                                             TEST(reports_a_bin_that_overflows),
                                             TEST(refuses_bad_communicators),
                                             TEST(reports_failures_of_mpi)};
    int own_rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    rank = (uint64_t)own_rank;
    ranks = (uint64_t)size;

    trial t = {.device.size = sizeof t.device};
    if (aw_mpi_open(&t.aw, MPI_COMM_WORLD, NULL) != AW_OK ||
        aw_describe(t.aw, &t.device) != AW_OK) {
        fprintf(stderr, "%s\n", aw_mpi_last_error());
        return MPI_Abort(MPI_COMM_WORLD, 1);
    }
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        char message[4096];
        if (run_trial(&t, tests[i].run, message, sizeof message) != PASSED) {
            fprintf(stderr, "rank %d of %d: %s: %s\n", own_rank, size, tests[i].name, message);
            return MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks on %s: %zu passed, 0 failed\n", size, t.device.name, COUNT_OF(tests));
    aw_close(t.aw);
    return MPI_Finalize();
}
