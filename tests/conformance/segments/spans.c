/* Segments with begins and ends of their own, and the calls that take one segment at a time. */
#include "layouts.h"
#include "sorted.h"

#include <math.h>
#include <string.h>

typedef struct spans {
    uint64_t count;
    uint32_t *begins, *ends;
    aw_view offsets, ends_view; /* The second is not given if they lie end to end. */
} spans;

typedef enum arrangement { END_TO_END, SCATTERED, OVERLAPPING } arrangement;

/* Unless they lie end to end, the segments of a layout are cut short or made longer, and come in
 * any order. The device says how many there are. */
static spans make_spans(trial *t, layout_kind kind, uint64_t n, arrangement how)
{
    const layout model = make_layout(t, kind, n);
    if (how == END_TO_END)
        return (spans){model.count, model.offsets, model.offsets + 1, model.view};
    const uint64_t room = model.count + 3;
    spans made = {model.count, host_items(t, AW_U32, room), host_items(t, AW_U32, room)};
    for (uint64_t k = 0; k < made.count; k++) {
        const uint64_t to = random_below(&t->random, k + 1), change = random_below(&t->random, 3);
        const uint64_t begin = model.offsets[k], end = model.offsets[k + 1];
        made.begins[k] = made.begins[to];
        made.ends[k] = made.ends[to];
        made.begins[to] = (uint32_t)begin;
        made.ends[to] = (uint32_t)(how == OVERLAPPING     ? (end + change < n ? end + change : n)
                                   : end - begin > change ? end - change
                                                          : end);
    }
    const aw_view count = device_items(t, AW_U64, &made.count, 1);
    made.offsets = device_items(t, AW_U32, made.begins, room);
    made.ends_view = aw_take(device_items(t, AW_U32, made.ends, room), count);
    return made;
}

/* Rows of `length` among `n` items, from the second on. */
static spans even_spans(trial *t, uint64_t n, uint32_t length)
{
    const uint64_t count = n / length - 1;
    uint32_t *const offsets = host_items(t, AW_U32, count + 1);
    for (uint32_t k = 0; k <= count; k++)
        offsets[k] = (k + 1) * length;
    return (spans){count, offsets, offsets + 1,
                   aw_slice(aw_even_offsets(count + 1, length), 1, count + 1)};
}

static void sums(trial *t)
{
    FOR_EACH_LENGTH(t, n)
        for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
            const spans s = make_spans(t, kind, n, OVERLAPPING);
            const uint8_t *const items = random_items(t, AW_U8, n, ANY_BITS);
            uint32_t *const expected = host_items(t, AW_U32, s.count);
            for (uint64_t k = 0; k < s.count; k++)
                for (uint64_t i = s.begins[k]; i < s.ends[k]; i++)
                    expected[k] += items[i];
            const aw_view in = device_items(t, AW_U8, items, n);
            const aw_view out = device_output(t, AW_U32, s.count + 3);
            expect_launches(t, 1,
                            aw_segmented_reduce(t->aw, in, s.offsets, out,
                                                AW_SEGMENTED_REDUCE(.ends = s.ends_view)));
            expect_items(t, "sums", out, expected, s.count);
        }
}

/* Composes maps, which shows the order of operands and any that is not from the input. */
static void compose_spans(trial *t, bool scans)
{
    const uint64_t n = long_length(t);
    const affine init = {3, 7}, *const maps = random_affines(t, n);
    const aw_view flag = device_items(t, AW_U32, (uint32_t[]){0}, 1);
    const aw_view first = aw_host_const(affine_type(), &init, 1);
    const aw_function op = compose_function(flag);
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
        const spans s = make_spans(t, kind, n, scans ? SCATTERED : OVERLAPPING);
        affine *const scanned = memcpy(host_items(t, affine_type(), n), maps, n * sizeof *maps);
        affine *const totals = host_items(t, affine_type(), s.count);
        for (uint64_t k = 0; k < s.count; k++) {
            totals[k] = init;
            for (uint64_t i = s.begins[k]; i < s.ends[k]; i++)
                scanned[i] = totals[k] = compose(totals[k], maps[i]);
        }
        const aw_view in = device_items(t, affine_type(), maps, n);
        const aw_view out = scans ? in : device_output(t, affine_type(), s.count + 3);
        expect_ok(t, scans ? aw_segmented_scan(
                                 t->aw, in, s.offsets, out,
                                 AW_SEGMENTED_SCAN(.op = op, .init = first, .ends = s.ends_view))
                           : aw_segmented_reduce(t->aw, in, s.offsets, out,
                                                 AW_SEGMENTED_REDUCE(.op = op, .init = first,
                                                                     .ends = s.ends_view)));
        expect_items(t, "compositions", out, scans ? scanned : totals, scans ? n : s.count);
    }
    expect_number(t, "the flag for an operand from outside the input", flag, 0);
}

static void reduce_in_order(trial *t)
{
    compose_spans(t, false);
}

static void scan_in_place(trial *t)
{
    compose_spans(t, true);
}

static const void *keys_from(trial *t, const void *keys, uint64_t first)
{
    return (const char *)keys + first * aw_type_size(t->type);
}

static void expect_extremes(trial *t, spans s, uint64_t n, bool greatest)
{
    const void *const keys = random_items(t, t->type, n, AWKWARD);
    const aw_view out = device_output(t, t->type, s.count + 3);
    const aw_view indices = device_output(t, AW_U32, s.count + 3);
    expect_ok(t, aw_segmented_reduce(t->aw, device_items(t, t->type, keys, n), s.offsets, out,
                                     AW_SEGMENTED_REDUCE(.op = greatest ? AW_MAX : AW_MIN,
                                                         .ends = s.ends_view, .indices = indices)));
    const long double highest = t->type == AW_I8 ? INT8_MAX : INT32_MAX;
    uint32_t *const firsts = host_items(t, AW_U32, s.count);
    const void *const found = download(t, out);
    for (uint64_t k = 0; k < s.count; k++) {
        const void *const own = keys_from(t, keys, s.begins[k]);
        for (uint32_t i = 1; i < s.ends[k] - s.begins[k]; i++)
            if (key_precedes(t->type, own, i, own, firsts[k], greatest))
                firsts[k] = i;
        const long double value = number_at(t->type, found, k);
        if (s.begins[k] == s.ends[k])
            expect(t, greatest ? value < -highest : value >= highest);
        else if (isnan(number_at(t->type, own, firsts[k])))
            expect(t, isnan(value));
        else
            expect(t, bits_at(t->type, found, k) == bits_at(t->type, own, firsts[k]));
    }
    expect_items(t, "indices", indices, firsts, s.count);
}

static void extremes(trial *t)
{
    const uint64_t n = long_length(t);
    expect_extremes(t, even_spans(t, n, 77), n, true);
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++) {
        expect_extremes(t, make_spans(t, kind, n, END_TO_END), n, false);
        expect_extremes(t, make_spans(t, kind, n, OVERLAPPING), n, true);
    }
}

/* Sorts items in place `by` keys, with values and indices. */
static void expect_sorted_by(trial *t, spans s, uint64_t n, aw_function less)
{
    const void *const keys = random_items(t, t->type, n, SMALL_NUMBERS);
    const void *const items = random_items(t, AW_U16, n, ANY_BITS);
    const void *const values = random_items(t, AW_U32, n, ANY_BITS);
    uint32_t *const order = index_items(t, n), *const written = guard_items(t, AW_U32, n);
    for (uint64_t k = 0; k < s.count; k++) {
        const uint32_t begin = s.begins[k], length = s.ends[k] - begin;
        const uint32_t *const own =
            length ? stable_order(t, t->type, keys_from(t, keys, begin), length, true) : NULL;
        for (uint32_t i = 0; i < length; i++)
            written[begin + i] = order[begin + i] = begin + own[i];
    }
    const aw_view both = device_items(t, AW_U16, items, n),
                  moved = device_items(t, AW_U32, values, n);
    const aw_view indices = device_output(t, AW_U32, n);
    expect_ok(t, aw_segmented_sort(t->aw, both, s.offsets, both,
                                   AW_SEGMENTED_SORT(.descending = true, .values_in = moved,
                                                     .values_out = moved, .less = less,
                                                     .by = device_items(t, t->type, keys, n),
                                                     .indices = indices, .ends = s.ends_view)));
    expect_items(t, "indices", indices, written, n);
    expect_items(t, "items", both, reordered(t, AW_U16, items, order, n), n);
    expect_items(t, "values", moved, reordered(t, AW_U32, values, order, n), n);
}

static void sort_spans(trial *t, arrangement how, aw_function less)
{
    const uint64_t n = long_length(t) / 4;
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
        expect_sorted_by(t, make_spans(t, kind, n, how), n, less);
}

static void sort_by(trial *t)
{
    sort_spans(t, END_TO_END, AW_LESS);
}

static void sort_scattered(trial *t)
{
    sort_spans(t, SCATTERED, AW_LESS);
}

static void sort_by_comparator(trial *t)
{
    sort_spans(t, END_TO_END, aw_expr("a < b"));
    sort_spans(t, SCATTERED, aw_expr("a < b"));
}

static void expect_top(trial *t, spans s, uint64_t n, uint64_t k)
{
    const void *const keys = random_items(t, t->type, n, AWKWARD);
    const uint64_t count = s.count * k;
    uint32_t *const places = guard_items(t, AW_U32, count), *const sources =
                                                                guard_items(t, AW_U32, count);
    void *const found = guard_items(t, t->type, count);
    for (uint64_t segment = 0; segment < s.count; segment++) {
        const uint32_t begin = s.begins[segment], length = s.ends[segment] - begin;
        const uint32_t *const order =
            length ? stable_order(t, t->type, keys_from(t, keys, begin), length, true) : NULL;
        for (uint64_t i = 0, to = segment * k; i < k && i < length; i++, to++) {
            places[to] = order[i];
            sources[to] = begin + order[i];
            set_bits(t->type, found, to, bits_at(t->type, keys, sources[to]));
        }
    }
    const aw_view out = device_output(t, t->type, count), indices = device_output(t, AW_U32, count);
    const aw_view values = device_output(t, AW_U32, count);
    expect_ok(t, aw_top(t->aw, device_items(t, t->type, keys, n), out, k,
                        AW_TOP(.values_in = aw_counting(AW_U32, 0, n), .values_out = values,
                               .indices = indices, .offsets = s.offsets, .ends = s.ends_view)));
    expect_items(t, "indices", indices, places, count);
    expect_items(t, "values", values, sources, count);
    expect_items(t, "keys", out, found, count);
}

static void top(trial *t)
{
    const uint64_t n = long_length(t) / 4, few = n < 999 ? n : 999;
    for (layout_kind kind = 0; kind < LAYOUT_KINDS; kind++)
        expect_top(t,
                   make_spans(t, kind, kind == TINY_SEGMENTS ? few : n,
                              kind % 2 ? OVERLAPPING : END_TO_END),
                   n, 5);
    expect_top(t, even_spans(t, n, 77), n, 5);
    expect_top(t, even_spans(t, few, 4), few, 5);
}

/* More results than any work-group sorts. */
static void top_of_many(trial *t)
{
    const uint64_t n = long_length(t);
    expect_top(t, make_spans(t, ALIGNED_SEGMENTS, n, OVERLAPPING), n, 4100);
}

/* Keys are in order only within segments. */
static void search(trial *t)
{
    const uint64_t n = long_length(t);
    for (arrangement how = END_TO_END; how <= SCATTERED; how++) {
        const spans s = make_spans(t, MIXED_SEGMENTS, n, how);
        uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
        uint32_t *const needles = host_items(t, AW_U32, s.count);
        uint32_t(*const ranges)[2] = host_items(t, AW_VECTOR(AW_U32, 2), s.count);
        for (uint64_t k = 0; k < s.count; k++) {
            needles[k] = (uint32_t)random_below(&t->random, s.ends[k] - s.begins[k] + 2);
            for (uint32_t i = s.begins[k], key = 0; i < s.ends[k]; i++) {
                keys[i] = key += (uint32_t)random_below(&t->random, 3);
                ranges[k][0] += key < needles[k];
                ranges[k][1] += key <= needles[k];
            }
        }
        const aw_view out = device_output(t, AW_VECTOR(AW_U32, 2), s.count);
        expect_ok(t, aw_search(t->aw, device_items(t, AW_U32, keys, n),
                               device_items(t, AW_U32, needles, s.count), out, AW_EQUAL_RANGE,
                               AW_SEARCH(.offsets = s.offsets, .ends = s.ends_view)));
        expect_items(t, "bounds", out, ranges, s.count);
    }
}

/* The second of three segments is bad, and counts as empty. */
static void expect_taken_as_empty(trial *t, int32_t begin, int32_t end)
{
    const char *const message = "ends: a segment ends before it begins, or is outside the items";
    const aw_view in = device_items(t, AW_U32, (uint32_t[]){5, 3, 9, 9, 2, 1}, 6);
    const aw_view begins = device_items(t, AW_I32, (int32_t[]){4, begin, 0}, 3);
    const aw_view ends = device_items(t, AW_I32, (int32_t[]){6, end, 2}, 3);
    const aw_view each = device_output(t, AW_U32, 3),
                  all = device_items(t, AW_U32, (uint32_t[6]){0}, 6);
    expect_ok(t, aw_segmented_reduce(t->aw, in, begins, each, AW_SEGMENTED_REDUCE(.ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    expect_items(t, "sums", each, (uint32_t[]){3, 0, 8}, 3);
    expect_ok(t, aw_top(t->aw, in, each, 1, AW_TOP(.offsets = begins, .ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    expect_items(t, "greatest", each, (uint32_t[]){2, 0, 5}, 3);
    expect_ok(t, aw_search(t->aw, in, aw_constant(aw_u32(7), 3), each, AW_LOWER_BOUND,
                           AW_SEARCH(.offsets = begins, .ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    expect_items(t, "bounds", each, (uint32_t[]){2, 0, 2}, 3);
    expect_ok(t, aw_segmented_scan(t->aw, in, begins, all, AW_SEGMENTED_SCAN(.ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    expect_items(t, "scans", all, (uint32_t[]){5, 8, 0, 0, 2, 3}, 6);
    expect_ok(t, aw_segmented_sort(t->aw, in, begins, all, AW_SEGMENTED_SORT(.ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, message);
    expect_items(t, "keys", all, (uint32_t[]){3, 5, 0, 0, 1, 2}, 6);
}

static void bad_segments(trial *t)
{
    expect_taken_as_empty(t, 3, 2);
    expect_taken_as_empty(t, 2, 7);
    expect_taken_as_empty(t, -1, 3);
    /* Overlap shows once there are more items in segments than in all. Less does no harm either. */
    const uint64_t n = long_length(t);
    const aw_view both = device_items(t, AW_U32, random_items(t, AW_U32, n, ANY_BITS), n);
    const aw_view begins = aw_counting(AW_U32, 0, 99), ends = aw_constant(aw_u64(n), 99);
    expect_ok(t, aw_segmented_scan(t->aw, both, begins, both, AW_SEGMENTED_SCAN(.ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "ends: segments overlap");
    const aw_view out = device_output(t, AW_U32, n);
    expect_ok(t, aw_segmented_sort(t->aw, both, begins, out, AW_SEGMENTED_SORT(.ends = ends)));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "ends: segments overlap");
    expect_ok(t, aw_segmented_sort(t->aw, both, aw_slice(begins, 0, 2), out,
                                   AW_SEGMENTED_SORT(.ends = aw_constant(aw_u64(n / 2), 2))));
    download(t, out);
}

/* The last of five segments shares only its first item with the first. Empty ones overlap nothing.
 */
static void overlap_loses_nothing(trial *t)
{
    enum { N = 12 };
    const uint32_t items[N] = {12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    const uint32_t sorted[N] = {11, 12, 10, 6, 7, 8, 9, 5, 4, 1, 2, 3};
    const aw_view begins = device_items(t, AW_U32, (uint32_t[]){3, 9, 5, 0, 6}, 5);
    const aw_view ends = device_items(t, AW_U32, (uint32_t[]){7, 12, 5, 2, 9}, 5);
    const aw_view falling = device_items(t, AW_U32, (uint32_t[]){0, 7, 4, 12}, 4);
    const aw_function orders[] = {AW_LESS, aw_expr("a < b")};
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        const aw_view both = device_items(t, AW_U32, items, N);
        expect_ok(t, aw_segmented_sort(t->aw, both, begins, both,
                                       AW_SEGMENTED_SORT(.less = orders[k], .ends = ends)));
        expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "ends: segments overlap");
        expect_items(t, "overlapping segments", both, items, N);
        expect_ok(t, aw_segmented_sort(
                         t->aw, both, aw_slice(begins, 0, 4), both,
                         AW_SEGMENTED_SORT(.less = orders[k], .ends = aw_slice(ends, 0, 4))));
        expect_items(t, "all but the last segment", both, sorted, N);
    }
    const aw_view both = device_items(t, AW_U32, items, N);
    expect_ok(t,
              aw_segmented_sort(t->aw, both, falling, both, AW_SEGMENTED_SORT(.less = orders[1])));
    expect_error(t, aw_wait(t->aw), AW_ERROR_DATA, "offsets: an offset falls");
    expect_items(t, "segments of falling offsets", both, items, N);
}

static void refusals(trial *t)
{
    const aw_view in = aw_counting(AW_U32, 0, 300), out = device_output(t, AW_U32, 3);
    const aw_view rows = aw_even_offsets(3, 100), indices = aw_discard(AW_U32, 3);
    expect_error(t,
                 aw_segmented_reduce(t->aw, in, rows, out,
                                     AW_SEGMENTED_REDUCE(.ends = aw_counting(AW_U32, 0, 3))),
                 AW_ERROR_SIZE, "offsets: has 4 items, but `ends` has 3");
    expect_error(t,
                 aw_segmented_reduce(t->aw, in, rows, out, AW_SEGMENTED_REDUCE(.indices = indices)),
                 AW_ERROR_ARGUMENT, "indices: needs an `op` of AW_MIN or AW_MAX");
    expect_error(t,
                 aw_segmented_reduce(
                     t->aw, in, rows, out,
                     AW_SEGMENTED_REDUCE(.op = AW_MIN, .init = aw_u32(1), .indices = indices)),
                 AW_ERROR_ARGUMENT, "indices: cannot be given with `init`");
    expect_error(
        t,
        aw_segmented_reduce(t->aw, in, rows, out,
                            AW_SEGMENTED_REDUCE(.op = AW_MIN, .indices = aw_discard(AW_U8, 3))),
        AW_ERROR_TYPE, "indices: u8 is too narrow");
    expect_error(t, aw_top(t->aw, in, out, 2, AW_TOP(.offsets = rows)), AW_ERROR_SIZE,
                 "out: has 3 items, but the result has 6");
    expect_error(t, aw_top(t->aw, in, out, UINT64_MAX, AW_TOP(.offsets = rows)), AW_ERROR_LIMIT,
                 "k: ");
    expect_error(t, aw_top(t->aw, in, out, 1, AW_TOP(.row_length = 100, .offsets = rows)),
                 AW_ERROR_ARGUMENT, "offsets: cannot be given with `row_length`");
    expect_error(t, aw_top(t->aw, in, out, 1, AW_TOP(.ends = rows)), AW_ERROR_ARGUMENT,
                 "offsets: is required with `ends`");
    expect_error(
        t, aw_search(t->aw, in, aw_slice(in, 0, 2), out, AW_CONTAINS, AW_SEARCH(.offsets = rows)),
        AW_ERROR_SIZE, "has 3 items, but `needles` has 2");
    expect_untouched(t, "out", out);
}

static const conformance_case cases[] = {
    {"spans/sums", sums, EVERY_SETTING},
    {"spans/reduce-order", reduce_in_order, ANY_SETTING},
    {"spans/scan", scan_in_place, FIRST_SETTING},
    {"spans/extremes", extremes, ANY_SETTING, TYPES(AW_F32, AW_I64, AW_I8)},
    {"spans/sort-by", sort_by, FIRST_SETTING, TYPES(AW_F32)},
    {"spans/sort", sort_scattered, ANY_SETTING, TYPES(AW_U8)},
    {"spans/sort-comparator", sort_by_comparator, FIRST_SETTING, TYPES(AW_U32)},
    {"spans/top", top, ANY_SETTING, TYPES(AW_F32)},
    {"spans/top-many", top_of_many, FIRST_SETTING, TYPES(AW_I16)},
    {"spans/search", search, FIRST_SETTING},
    {"spans/bad-segments", bad_segments, FIRST_SETTING},
    {"spans/overlap", overlap_loses_nothing, FIRST_SETTING},
    {"spans/refusals", refusals, FIRST_SETTING},
};
SUITE(spans, cases);
