/* A function that writes runs once for each item, wherever it stands; or it is refused. */
#include "fixtures.h"

enum { KINDS = 3, FEW = 100 };

/* A count of the runs of a function at each of `length` indices. */
typedef struct tally {
    aw_view runs;
    uint64_t length;
} tally;

static tally new_tally(trial *t, uint64_t length)
{
    return (tally){device_items(t, AW_U32, host_items(t, AW_U32, length), length), length};
}

static aw_function counted(tally counts, const char *expression)
{
    return aw_bind_writable(aw_expr(expression), "runs", counts.runs);
}

/* These pass on the u32 items of a view, but spoil any that they see twice. */
#define PASS_ONCE "atomic_inc(&runs[i]) ? ~a : a"

static aw_view counted_input(tally counts, aw_view in)
{
    return aw_map(AW_U32, counted(counts, PASS_ONCE), in);
}

static aw_view counted_output(tally counts, aw_view out)
{
    return aw_map_output(AW_U32, counted(counts, PASS_ONCE), out);
}

/* The function ran once at each index from `begin` up to `end`, and at no other. */
static void expect_ran_between(trial *t, const char *what, tally counts, uint64_t begin,
                               uint64_t end)
{
    uint32_t *const expected = host_items(t, AW_U32, counts.length);
    for (uint64_t i = begin; i < end; i++)
        expected[i] = 1;
    expect_items(t, what, counts.runs, expected, counts.length);
}

static void expect_ran_once(trial *t, const char *what, tally counts)
{
    expect_ran_between(t, what, counts, 0, counts.length);
}

static aw_view indices(trial *t, uint64_t n)
{
    return device_items(t, AW_U32, index_items(t, n), n);
}

/* 0 to n - 1 by their remainder, as a stable split into KINDS parts leaves them. */
static uint32_t *by_remainder(trial *t, uint64_t n)
{
    uint32_t *const items = host_items(t, AW_U32, n), *next = items;
    for (uint32_t kind = 0; kind < KINDS; kind++)
        for (uint32_t item = kind; item < n; item += KINDS)
            *next++ = item;
    return items;
}

#define IS_FIRST_KIND "atomic_inc(&runs[a]) == 0 && a % 3 == 0"

static void selects(trial *t)
{
    const uint64_t n = long_length(t), half = n / 2, kept = (n + 2) / KINDS,
                   kept_of_half = (half + 2) / KINDS;
    const aw_view in = indices(t, n), out = device_output(t, AW_U32, n);
    const aw_view count = device_output(t, AW_U64, 1);
    tally counts = new_tally(t, n);
    const aw_function predicate = counted(counts, IS_FIRST_KIND);
    expect_ok(t, aw_select(aw_dry_run(t->aw), in, out, count, predicate, NULL));
    expect_ok(t, aw_select(aw_warm_up(t->aw), in, out, count, predicate, NULL));
    expect_ran_between(t, "a rehearsal", counts, 0, 0);
    expect_ok(t, aw_select(t->aw, in, out, count, predicate, NULL));
    expect_ran_once(t, "the predicate", counts);
    expect_items(t, "those kept", out, by_remainder(t, n), kept);
    expect_number(t, "the count", count, kept);

    counts = new_tally(t, n);
    const aw_view length = device_items(t, AW_U64, &half, 1);
    expect_ok(t, aw_select(t->aw, aw_take(in, length), in, length, counted(counts, IS_FIRST_KIND),
                           AW_SELECT(.stencil = aw_take(indices(t, n), length))));
    expect_ran_between(t, "the predicate of a stencil", counts, 0, half);
    expect_items(t, "those kept in place", in, by_remainder(t, half), kept_of_half);
    expect_number(t, "their count", length, kept_of_half);
}

static void splits(trial *t)
{
    const uint64_t n = long_length(t);
    const tally first = new_tally(t, n), second = new_tally(t, n), bucket = new_tally(t, n);
    const aw_view parted = indices(t, n), split = indices(t, n);
    expect_ok(
        t, aw_partition(
               t->aw, parted, parted, device_output(t, AW_U32, 2), counted(first, IS_FIRST_KIND),
               AW_PARTITION(.second = counted(second, "atomic_inc(&runs[a]) == 0 && a % 3 == 1"))));
    expect_ran_once(t, "the predicate", first);
    expect_ran_once(t, "the second predicate", second);
    expect_items(t, "the parts", parted, by_remainder(t, n), n);

    expect_ok(t, aw_multisplit(t->aw, split, split, KINDS,
                               counted(bucket, "(atomic_inc(&runs[a]) + a) % 3"), NULL));
    expect_ran_once(t, "the bucket", bucket);
    expect_items(t, "the buckets", split, by_remainder(t, n), n);
}

static void queries(trial *t)
{
    typedef aw_status query(aw_context *, aw_view, aw_view, aw_function, const aw_query_options *);
    const uint64_t n = long_length(t);
    const struct {
        const char *name;
        query *ask;
        uint64_t answer;
    } all[] = {{"count", aw_count, (n + 2) / KINDS},
               {"find", aw_find, 0},
               {"any", aw_any, true},
               {"all", aw_all, false},
               {"is partitioned", aw_is_partitioned, false}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const tally of_items = new_tally(t, n), of_predicate = new_tally(t, n);
        const aw_view answer = device_output(t, AW_U32, 1);
        expect_ok(t, all[i].ask(t->aw, counted_input(of_items, indices(t, n)), answer,
                                counted(of_predicate, IS_FIRST_KIND), NULL));
        expect_ran_once(t, all[i].name, of_items);
        expect_ran_once(t, all[i].name, of_predicate);
        expect_number(t, all[i].name, answer, all[i].answer);
    }
}

/* A call that writes all of `out`, which is as long as `in`. */
typedef struct primitive {
    const char *name;
    aw_status (*call)(trial *t, aw_view in, aw_view out);
} primitive;

static aw_status scan(trial *t, aw_view in, aw_view out)
{
    return aw_scan(t->aw, in, out, NULL);
}

static aw_status sort(trial *t, aw_view in, aw_view out)
{
    return aw_sort(t->aw, in, out, NULL);
}

static aw_status sort_by(trial *t, aw_view in, aw_view out)
{
    return aw_sort(t->aw, indices(t, aw_view_capacity(in)), out, AW_SORT(.by = in));
}

static aw_status search(trial *t, aw_view in, aw_view out)
{
    return aw_search(t->aw, in, indices(t, aw_view_capacity(in)), out, AW_LOWER_BOUND, NULL);
}

static aw_status merge(trial *t, aw_view in, aw_view out)
{
    return aw_merge(t->aw, in, indices(t, 0), out, NULL);
}

static aw_status unique(trial *t, aw_view in, aw_view out)
{
    return aw_unique(t->aw, in, out, device_output(t, AW_U32, 1), NULL);
}

static aw_status histogram(trial *t, aw_view in, aw_view out)
{
    return aw_histogram(t->aw, in, out, NULL);
}

static aw_status segmented_reduce(trial *t, aw_view in, aw_view out)
{
    return aw_segmented_reduce(t->aw, in, aw_even_offsets(aw_view_capacity(in), 1), out, NULL);
}

static aw_status differences(trial *t, aw_view in, aw_view out)
{
    return aw_differences(t->aw, in, out, NULL);
}

static void inputs_and_outputs(trial *t)
{
    static const primitive all[] = {{"scan", scan},
                                    {"sort", sort},
                                    {"sort by", sort_by},
                                    {"search", search},
                                    {"merge", merge},
                                    {"unique", unique},
                                    {"histogram", histogram},
                                    {"segmented reduce", segmented_reduce},
                                    {"differences", differences}};
    const uint64_t n = long_length(t);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const tally reads = new_tally(t, n), writes = new_tally(t, n);
        const aw_view in = indices(t, n), plain = device_output(t, AW_U32, n);
        const aw_view out = device_output(t, AW_U32, n);
        expect_ok(t, all[i].call(t, in, plain));
        expect_ok(t, all[i].call(t, counted_input(reads, in), counted_output(writes, out)));
        expect_ran_once(t, all[i].name, reads);
        expect_ran_once(t, all[i].name, writes);
        expect_items(t, all[i].name, out, download(t, plain), n);
    }
}

static void single_passes(trial *t)
{
    const uint64_t n = long_length(t);
    const tally terms = new_tally(t, n), init = new_tally(t, 1), pairs = new_tally(t, n);
    const aw_view in = indices(t, n), sum = device_output(t, AW_U64, 1);
    expect_ok(t, aw_reduce(t->aw, counted_input(terms, in), sum,
                           AW_REDUCE(.init = counted_input(init, aw_u32(FEW)))));
    expect_ran_once(t, "the terms", terms);
    expect_ran_once(t, "init", init);
    expect_number(t, "the sum", sum, FEW + n * (n - 1) / 2.0L);

    expect_ok(t, aw_differences(t->aw, in, in,
                                AW_DIFFERENCES(.op = counted(pairs, "atomic_inc(&runs[a]) + b"))));
    expect_ran_between(t, "the operator of differences", pairs, 1, n);
}

static void nests(trial *t)
{
    const tally source = new_tally(t, FEW), item = new_tally(t, FEW), bound = new_tally(t, 1);
    const tally length = new_tally(t, 1), taken = new_tally(t, FEW), places = new_tally(t, FEW);
    const uint32_t half = FEW / 2, which = 7;
    const aw_view in = indices(t, FEW), out = device_output(t, AW_U32, FEW);
    uint32_t *const halves = host_items(t, AW_U32, FEW), *const sums = host_items(t, AW_U32, FEW);
    for (uint32_t i = 0; i < FEW; i++) {
        halves[i] = i / 2;
        sums[i] = i / 2 + which + half;
    }
    const aw_view gathered =
        aw_gather(counted_input(source, in), aw_host_const(AW_U32, halves, FEW));
    const aw_view constant = aw_constant(aw_slice(counted_input(item, in), which, 1), FEW);
    const aw_function add = aw_bind(aw_expr("a + b + v"), "v", counted_input(bound, aw_u32(half)));
    expect_ok(t, aw_copy(t->aw, aw_map(AW_U32, add, gathered, constant), out));
    expect_ran_once(t, "a gather's source", source);
    expect_ran_between(t, "a constant", item, which, which + 1);
    expect_ran_once(t, "a bound value", bound);
    expect_items(t, "the sums", out, sums, FEW);

    const aw_view moved = device_output(t, AW_U32, FEW);
    expect_ok(t,
              aw_move(t->aw, aw_take(counted_input(taken, in), counted_input(length, aw_u32(half))),
                      aw_gather(moved, counted_input(places, in))));
    expect_ran_once(t, "a length", length);
    expect_ran_between(t, "what is taken", taken, 0, half);
    expect_ran_once(t, "a scatter's indices", places);
    expect_items(t, "what is moved", moved, index_items(t, half), half);
}

static aw_status select_all(trial *t, aw_view in, aw_view out)
{
    const tally counts = new_tally(t, aw_view_capacity(in));
    return aw_select(t->aw, in, out, device_output(t, AW_U32, 1),
                     counted(counts, "atomic_inc(&runs[i]) == 0"), NULL);
}

static aw_status reproducible_scan(trial *t, aw_view in, aw_view out)
{
    return aw_scan(t->aw, in, out, AW_SCAN(.reproducible = true));
}

/* Neither the host views nor the functions' results fit in the scratch limit. */
static void in_pieces(trial *t)
{
    enum { LIMIT = 1 << 20, LENGTH = 140003 };
    if (t->max_length < LENGTH)
        skip_trial(t, "it needs longer inputs");
    static const primitive all[] = {
        {"select", select_all}, {"scan", reproducible_scan}, {"sort", sort}};
    const aw_view in = aw_host_const(AW_U32, random_items(t, AW_U32, LENGTH, ANY_BITS), LENGTH);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const tally reads = new_tally(t, LENGTH), writes = new_tally(t, LENGTH);
        uint32_t *const plain = host_items(t, AW_U32, LENGTH), *const out =
                                                                   host_items(t, AW_U32, LENGTH);
        expect_ok(t, all[i].call(t, in, aw_host(AW_U32, plain, LENGTH)));
        expect_ok(t, aw_limit_scratch(t->aw, LIMIT));
        const aw_status status = all[i].call(t, counted_input(reads, in),
                                             counted_output(writes, aw_host(AW_U32, out, LENGTH)));
        aw_limit_scratch(t->aw, 0);
        expect_ok(t, status);
        expect_ran_once(t, all[i].name, reads);
        expect_ran_once(t, all[i].name, writes);
        expect_same(t, all[i].name, AW_U32, out, plain, LENGTH);
    }
}

static void operators_are_refused(trial *t)
{
    const tally counts = new_tally(t, 1);
    const aw_function f = counted(counts, "atomic_inc(runs) + a < b");
    const aw_view in = indices(t, FEW), out = device_output(t, AW_U32, FEW);
    const aw_view one = device_output(t, AW_U32, 1);
#define EXPECT_REFUSED(call, label) \
    expect_error(t, call, AW_ERROR_ARGUMENT, label ": may not write, since it does not run once")
    EXPECT_REFUSED(aw_reduce(t->aw, in, one, AW_REDUCE(.op = f)), "op");
    EXPECT_REFUSED(aw_scan(t->aw, in, out, AW_SCAN(.op = f)), "op");
    EXPECT_REFUSED(aw_sort(t->aw, in, out, AW_SORT(.less = f)), "less");
    EXPECT_REFUSED(aw_argmin(t->aw, in, one, AW_EXTREME(.less = f)), "less");
    EXPECT_REFUSED(aw_is_sorted(t->aw, in, one, AW_IS_SORTED(.less = f)), "less");
    EXPECT_REFUSED(aw_unique(t->aw, in, out, one, AW_UNIQUE(.equal = f)), "equal");
    expect_ran_between(t, "a refused function", counts, 0, 0);
    expect_untouched(t, "the output", out);
}

static const conformance_case cases[] = {
    {"effects/select", selects, EVERY_SETTING},
    {"effects/splits", splits, ANY_SETTING},
    {"effects/queries", queries, ANY_SETTING},
    {"effects/inputs-and-outputs", inputs_and_outputs, ANY_SETTING},
    {"effects/single-passes", single_passes, ANY_SETTING},
    {"effects/nests", nests, FIRST_SETTING},
    {"effects/in-pieces", in_pieces, FIRST_SETTING},
    {"effects/operators", operators_are_refused, FIRST_SETTING},
};
SUITE(effects, cases);
