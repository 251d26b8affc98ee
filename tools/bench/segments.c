#include "draw_types.h"
#include "offsets.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

/* Where a job has them. */
enum { OFFSETS = 1, VALUES, LENGTHS = VALUES, TARGETS };

static bool has_even_rows(const job *j)
{
    return j->drawn.of[SET_ROW] && !j->drawn.of[SET_RAGGED] && !j->drawn.of[SET_ENDS];
}

/* Even rows have stored offsets too, but only for checks and peers. */
static void add_rows(job *j, uint64_t other_bytes)
{
    add_offsets(j, j->drawn.of[SET_ROW]);
    j->bytes = other_bytes + (has_even_rows(j) ? 0 : j->numbers[SEGMENT_COUNT] * sizeof(int32_t));
}

static aw_view offsets_of(const job *j)
{
    const uint64_t count = j->numbers[SEGMENT_COUNT];
    if (has_even_rows(j))
        return aw_even_offsets(count, j->drawn.of[SET_ROW]);
    return j->drawn.of[SET_ENDS] ? aw_slice(j->in[OFFSETS], 0, count) : j->in[OFFSETS];
}

static aw_view ends_of(const job *j)
{
    return j->drawn.of[SET_ENDS] ? aw_slice(j->in[OFFSETS], 1, j->numbers[SEGMENT_COUNT])
                                 : (aw_view){0};
}

static void prepare_reduce(job *j)
{
    const items in = add_summands(j, &j->drawn.item, j->n);
    add_rows(j, j->n * in.size);
    add_output(j, device_type(&j->drawn.item), j->numbers[SEGMENT_COUNT]);
    j->bytes += j->numbers[SEGMENT_COUNT] * in.size;
}

static aw_status run_reduce(job *j)
{
    return aw_segmented_reduce(j->aw, j->in[0], offsets_of(j), j->out[0],
                               AW_SEGMENTED_REDUCE(.ends = ends_of(j)));
}

static bool check_reduce(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    const uint32_t *const offsets = j->host_in[OFFSETS];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        is_right &= is_sum(&in, offsets[k], offsets[k + 1], &out, k);
    return is_right;
}

static void prepare_argmax(job *j)
{
    add_drawn_items(j, j->n);
    add_rows(j, j->n * j->drawn.item.size);
    add_output(j, device_type(&j->drawn.item), j->numbers[SEGMENT_COUNT]);
    add_output(j, AW_U32, j->numbers[SEGMENT_COUNT]);
    j->bytes += j->numbers[SEGMENT_COUNT] * (j->drawn.item.size + sizeof(uint32_t));
}

static aw_status run_argmax(job *j)
{
    return aw_segmented_reduce(
        j->aw, j->in[0], offsets_of(j), j->out[0],
        AW_SEGMENTED_REDUCE(.op = AW_MAX, .ends = ends_of(j), .indices = j->out[1]));
}

/* Empty rows are left out, since CUB has other results for them. */
static bool check_argmax(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    const uint32_t *const offsets = j->host_in[OFFSETS], *const indices = j->host_out[1];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++) {
        uint64_t best = offsets[k];
        for (uint64_t i = best; i < offsets[k + 1]; i++)
            best = rank_at(&in, i) > rank_at(&in, best) ? i : best;
        if (best < offsets[k + 1])
            is_right &= indices[k] == best - offsets[k] && same_item(&in, best, &out, k);
    }
    return is_right;
}

static void prepare_scan(job *j)
{
    const items in = add_summands(j, &j->drawn.item, j->n);
    add_rows(j, 2 * j->n * in.size);
    add_output(j, device_type(&j->drawn.item), j->n);
}

static aw_status run_scan(job *j)
{
    return aw_segmented_scan(j->aw, j->in[0], offsets_of(j), j->out[0],
                             AW_SEGMENTED_SCAN(.ends = ends_of(j)));
}

static bool check_scan(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    const uint32_t *const offsets = j->host_in[OFFSETS];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        is_right &= is_scan(&in, offsets[k], offsets[k + 1], &out, false);
    return is_right;
}

static void prepare_sort(job *j)
{
    const draw *const d = &j->drawn;
    const item_type value = sorted_value_type(d);
    add_drawn_items(j, j->n);
    add_rows(j, j->n * (2 * d->item.size + d->value.size + value.size));
    add_output(j, device_type(&d->item), j->n);
    if (value.size) {
        add_numbered_values(j, &value, j->n);
        add_output(j, device_type(&value), j->n);
    }
    j->functions[0] = comparator_of(d);
}

static aw_status run_sort(job *j)
{
    aw_segmented_sort_options options = {sizeof options, .descending = j->drawn.of[SET_DESCENDING],
                                         .less = j->functions[0], .ends = ends_of(j)};
    if (j->drawn.of[SET_INDICES])
        options.indices = j->out[1];
    if (j->drawn.value.size)
        options.values_in = j->in[VALUES], options.values_out = j->out[1];
    return aw_segmented_sort(j->aw, j->in[0], offsets_of(j), j->out[0], &options);
}

static bool check_sort(const job *j)
{
    const item_type value = sorted_value_type(&j->drawn);
    const sorted_pairs pairs = {ITEMS_IN(j, 0), ITEMS_OUT(j, 0),
                                items_of(&value, j->host_in[VALUES]),
                                items_of(&value, j->host_out[1]), j->drawn.of[SET_DESCENDING]};
    const uint32_t *const offsets = j->host_in[OFFSETS];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        is_right &= is_sorted_range(&pairs, offsets[k], offsets[k + 1]);
    return is_right;
}

/* Adds each segment's length, and its start if the segments went in the opposite order. */
static void prepare_copy(job *j)
{
    add_drawn_items(j, j->n);
    const int32_t *const offsets = add_offsets(j, j->drawn.of[SET_ROW]);
    int32_t *const lengths = add_input(j, AW_U32, j->numbers[SEGMENT_COUNT]);
    int32_t *const targets = add_input(j, AW_U32, j->numbers[SEGMENT_COUNT]);
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++) {
        lengths[k] = offsets[k + 1] - offsets[k];
        targets[k] = (int32_t)j->n - offsets[k + 1];
    }
    add_output(j, device_type(&j->drawn.item), j->n);
}

static aw_status run_copy(job *j)
{
    return aw_batched_copy(j->aw, j->in[0], aw_slice(j->in[OFFSETS], 0, j->numbers[SEGMENT_COUNT]),
                           j->in[LENGTHS], j->out[0],
                           AW_BATCHED_COPY(.out_starts = j->in[TARGETS]));
}

static bool check_copy(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    const uint32_t *const offsets = j->host_in[OFFSETS], *const lengths = j->host_in[LENGTHS];
    const uint32_t *const targets = j->host_in[TARGETS];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        is_right &= memcmp(out.bytes + targets[k] * in.size, in.bytes + offsets[k] * in.size,
                           lengths[k] * in.size) == 0;
    return is_right;
}

static void roll_rows(draw *d, dice *roll)
{
    const uint64_t half = d->of[SET_N] / 2, longest = 1 << 20;
    d->of[SET_POWER_LAW] = roll_chance(roll, 10);
    if (d->of[SET_POWER_LAW])
        return;
    d->of[SET_ROW] = roll_size(roll, 2, half < longest ? half : longest);
    d->of[SET_RAGGED] = roll_chance(roll, 40);
    d->of[SET_N] -= d->of[SET_N] % d->of[SET_ROW];
}

static void roll_spans(draw *d, dice *roll)
{
    roll_rows(d, roll);
    d->of[SET_ENDS] = roll_chance(roll, 20);
}

static void vary_sums(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, ROW_SUM_TYPES);
    roll_spans(d, roll);
}

static void vary_argmax(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, ROW_ARGMAX_TYPES);
    roll_spans(d, roll);
    roll_data(d, roll);
}

static void vary_sort(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, ROW_SORT_TYPES);
    roll_indices(d, roll);
    roll_spans(d, roll);
    roll_data(d, roll);
}

static void vary_copy(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, MOVED_TYPES);
    roll_rows(d, roll);
}

static const char *objection(const draw *d)
{
    if (!d->of[SET_ROW] == !d->of[SET_POWER_LAW])
        return "row: give either row=N or power-law";
    if (d->of[SET_INDICES] && d->value.size)
        return "indices: goes without values";
    return d->of[SET_RAGGED] && !d->of[SET_ROW] ? "ragged: goes with row=N" : NULL;
}

#define ANY_ROWS (WITH(ROW) | WITH(RAGGED) | WITH(POWER_LAW))
#define ANY_SPANS (ANY_ROWS | WITH(ENDS))

static const primitive primitives[] = {
    {"segmented-reduce", prepare_reduce, run_reduce, check_reduce, "CUB",
     PEER(cub_segmented_reduce), vary_sums, 3, ANY_SPANS, .objection = objection},
    {"segmented-argmax", prepare_argmax, run_argmax, check_argmax, "CUB",
     PEER(cub_segmented_argmax), vary_argmax, 1, ANY_SPANS | WITH(DATA), .needs_scalars = true,
     .objection = objection},
    {"segmented-scan", prepare_scan, run_scan, check_scan, .vary = vary_sums, .takes = ANY_SPANS,
     .objection = objection},
    {"segmented-sort", prepare_sort, run_sort, check_sort, "CUB", PEER(cub_segmented_sort),
     vary_sort, 3,
     ANY_SPANS | WITH(VALUES) | WITH(DATA) | WITH(DESCENDING) | WITH(COMPARATOR) | WITH(INDICES),
     .objection = objection},
    {"batched-copy", prepare_copy, run_copy, check_copy, "CUB", PEER(cub_batched_copy), vary_copy,
     1, ANY_ROWS, .objection = objection},
};

/* A piece's target serves as a run's item. */
static void prepare_decode(job *j)
{
    prepare_copy(j);
    j->bytes = (j->n + 2 * j->numbers[SEGMENT_COUNT]) * sizeof(uint32_t);
}

static aw_status run_decode(job *j)
{
    return aw_run_length_decode(j->aw, j->in[TARGETS], j->in[LENGTHS], j->out[0],
                                aw_discard(AW_U64, 1), NULL);
}

static bool check_decode(const job *j)
{
    const uint32_t *const offsets = j->host_in[OFFSETS], *const runs = j->host_in[TARGETS];
    const uint32_t *const out = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SEGMENT_COUNT]; k++)
        for (uint64_t i = offsets[k]; i < offsets[k + 1]; i++)
            is_right &= out[i] == runs[k];
    return is_right;
}

static const row rows[] = {
    {"segmented-reduce/16", .draw = "segmented-reduce u32 row=16"},
    {"segmented-reduce/1000", .draw = "segmented-reduce u32 row=1000"},
    {"segmented-reduce/2^22", .draw = "segmented-reduce u32 row=2^22"},
    {"segmented-reduce/power-law", .draw = "segmented-reduce u32 power-law"},
    {"segmented-reduce/ends", .draw = "segmented-reduce u32 row=1000 ragged ends"},
    {"segmented-argmax/ragged", .draw = "segmented-argmax f32 row=1000 ragged"},
    {"segmented-scan/power-law", .draw = "segmented-scan u32 power-law"},
    {"segmented-sort/16", .draw = "segmented-sort u32 row=16"},
    {"segmented-sort/1000", .draw = "segmented-sort u32 row=1000"},
    {"segmented-sort/2^22", .draw = "segmented-sort u32 row=2^22"},
    {"segmented-sort/power-law", .draw = "segmented-sort u32 power-law"},
    {"segmented-sort/ends", .draw = "segmented-sort u32 row=100 ragged ends"},
    {"run-length-decode/16", prepare_decode, run_decode, check_decode,
     .draw = "batched-copy u32 row=16"},
    {"batched-copy/power-law", .draw = "batched-copy u32 power-law"},
};
ROWS_AND_PRIMITIVES(segments, rows, primitives);
