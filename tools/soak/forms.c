#include "forms.h"

static aw_function scaled(const operands *o, const char *expression)
{
    return aw_bind(aw_expr(expression), "scale", aw_u64(o->scale));
}

/* Segments of 0 to twice `scale` items, which leave some out at each end. */
static aw_view ragged_offsets(const operands *o)
{
    const uint64_t count = o->least_length / o->scale;
    return count ? aw_map(AW_U64, scaled(o, "i * scale + a % scale"),
                          aw_random_view(AW_U32, count, NULL))
                 : aw_even_offsets(1, o->least_length);
}

/* The first three count a tile without looking at all that they have loaded. */
static aw_status select_by_stencil(const operands *o)
{
    return aw_select(o->aw, o->values, o->out[VALUES], o->out[COUNTS], AW_NONZERO,
                     AW_SELECT(.stencil = o->keys));
}

static aw_status select_by_index(const operands *o)
{
    return aw_select(o->aw, o->values, o->out[VALUES], o->out[COUNTS], scaled(o, "i >= scale"),
                     NULL);
}

static aw_status select_by_field(const operands *o)
{
    return aw_select(o->aw, aw_zip(o->keys, o->values), aw_zip(o->out[KEYS], o->out[VALUES]),
                     o->out[COUNTS], aw_expr("a.s0 != 0"), NULL);
}

static aw_status select_by_value(const operands *o)
{
    return aw_select(o->aw, o->keys, o->out[KEYS], o->out[COUNTS], AW_NONZERO,
                     AW_SELECT(.invert = o->flips));
}

static aw_status partition_apart(const operands *o)
{
    return aw_partition(o->aw, o->values, o->out[VALUES], o->out[COUNTS], AW_NONZERO,
                        AW_PARTITION(.stencil = o->keys, .rest = o->out[SPARE]));
}

static aw_status partition_in_three(const operands *o)
{
    return aw_partition(o->aw, o->keys, o->out[KEYS], o->out[COUNTS], aw_expr("a == 0"),
                        AW_PARTITION(.second = aw_expr("a < 9"), .reverse_rest = o->flips));
}

static aw_status unique(const operands *o)
{
    return aw_unique(o->aw, o->keys, o->out[KEYS], o->out[COUNTS],
                     AW_UNIQUE(.values_in = o->values, .values_out = o->out[VALUES]));
}

static aw_status run_lengths(const operands *o)
{
    return aw_unique(o->aw, o->keys, o->out[KEYS], o->out[COUNTS],
                     AW_UNIQUE(.lengths = o->out[PLACES]));
}

static aw_status run_offsets(const operands *o)
{
    /* With a key left out, the offsets have room. */
    return aw_unique(o->aw, aw_slice(o->keys, 0, o->least_length - (o->least_length > 0)),
                     aw_discard(aw_view_type(o->keys), o->length), o->out[COUNTS],
                     AW_UNIQUE(.offsets = o->out[PLACES]));
}

static aw_status reduce_by_key(const operands *o)
{
    return aw_reduce_by_key(o->aw, o->keys, o->values, o->out[KEYS], o->out[VALUES], o->out[COUNTS],
                            NULL);
}

static aw_status scan_by_key(const operands *o)
{
    return aw_scan_by_key(o->aw, o->keys, o->values, o->out[VALUES],
                          AW_SCAN_BY_KEY(.exclusive = o->flips));
}

static aw_status scan_onto_keys(const operands *o)
{
    return aw_scan_by_key(o->aw, o->keys, o->keys, o->out[KEYS], AW_SCAN_BY_KEY(.op = AW_MAX));
}

static aw_status scan(const operands *o)
{
    return aw_scan(o->aw, o->values, o->out[VALUES], AW_SCAN(.exclusive = o->flips));
}

static aw_status scan_with_total(const operands *o)
{
    return aw_scan(o->aw, o->values, o->out[VALUES],
                   AW_SCAN(.exclusive = o->flips, .total = o->out[SPARE]));
}

static aw_status reproducible_scan(const operands *o)
{
    return aw_scan(o->aw, o->values, o->out[VALUES],
                   AW_SCAN(.exclusive = o->flips, .reproducible = true));
}

static aw_status reduce(const operands *o)
{
    return aw_reduce(o->aw, o->values, o->out[SPARE], NULL);
}

static aw_status differences(const operands *o)
{
    return aw_differences(o->aw, o->values, o->out[VALUES], NULL);
}

static aw_status reverse(const operands *o)
{
    return aw_move(o->aw, aw_reverse(o->values), o->out[VALUES]);
}

static aw_status find(const operands *o)
{
    return aw_find(o->aw, o->keys, o->out[COUNTS], AW_NONZERO, AW_QUERY(.invert = o->flips));
}

static aw_status sort_keys(const operands *o)
{
    return aw_sort(o->aw, o->keys, o->out[KEYS], AW_SORT(.descending = o->flips));
}

static aw_status sort_pairs(const operands *o)
{
    return aw_sort(
        o->aw, o->keys, o->out[KEYS],
        AW_SORT(.descending = o->flips, .values_in = o->values, .values_out = o->out[VALUES]));
}

static aw_status sort_indices(const operands *o)
{
    return aw_sort(o->aw, o->keys, aw_discard(aw_view_type(o->keys), o->length),
                   AW_SORT(.descending = o->flips, .indices = o->out[PLACES]));
}

static aw_status sort_by_two_keys(const operands *o)
{
    return aw_sort(
        o->aw, o->values, o->out[VALUES],
        AW_SORT(.descending = o->flips, .by = aw_zip(aw_descending(o->keys), o->values)));
}

static aw_status sort_by_comparator(const operands *o)
{
    return aw_sort(o->aw, o->keys, o->out[KEYS],
                   AW_SORT(.less = aw_expr("a < b"), .indices = o->out[PLACES]));
}

static aw_status multisplit(const operands *o)
{
    return aw_multisplit(o->aw, o->keys, o->out[KEYS], 32, aw_expr("(a < 0 ? 0 : a > 9) + i % 31"),
                         NULL);
}

static aw_status top(const operands *o)
{
    return aw_top(o->aw, o->keys, o->out[KEYS], o->scale,
                  AW_TOP(.smallest = o->flips, .indices = o->out[PLACES]));
}

static aw_status nth(const operands *o)
{
    const aw_view ranks = aw_stride(aw_counting(AW_U64, 0, o->least_length),
                                    o->least_length / (1 + o->scale % 10) + 1);
    return aw_nth(o->aw, o->keys, ranks, o->out[KEYS],
                  AW_NTH(.descending = o->flips, .indices = o->out[PLACES]));
}

static aw_status histogram(const operands *o)
{
    const uint64_t bins = o->scale < o->length ? o->scale : o->length;
    return aw_histogram(o->aw, o->keys, aw_slice(o->out[PLACES], 0, bins), NULL);
}

/* Numbers below `groups`, spread as the keys are. */
static aw_view group_numbers(const operands *o, uint64_t groups)
{
    return aw_map(AW_U32,
                  aw_bind(aw_expr("convert_ulong_sat(a) % groups"), "groups", aw_u64(groups)),
                  o->keys);
}

static aw_status reduce_by_group(const operands *o)
{
    const uint64_t groups = o->scale < o->length ? o->scale : o->length;
    return aw_reduce_by_group(o->aw, group_numbers(o, groups), o->values,
                              aw_slice(o->out[SPARE], 0, groups), NULL);
}

static aw_status group_by(const operands *o)
{
    return aw_group_by(o->aw, o->keys, o->values, o->out[KEYS], o->out[VALUES], o->out[COUNTS],
                       NULL);
}

/* Outputs too short to need a sort. */
static aw_status group_by_few(const operands *o)
{
    const uint64_t groups = o->length < 1000 ? o->length : 1000;
    return aw_group_by(o->aw, group_numbers(o, groups), o->values,
                       aw_slice(o->out[PLACES], 0, groups), o->out[SPARE], o->out[COUNTS], NULL);
}

static aw_status hash_probe(const operands *o)
{
    aw_hash_table table;
    aw_hash_alloc(o->aw, aw_view_type(o->keys), o->length, &table, NULL);
    aw_hash_build(o->aw, aw_stride(o->keys, 2), table, NULL);
    const aw_status status = aw_select(o->aw, aw_hash_lookup(table, o->keys, aw_u32(0)),
                                       o->out[PLACES], o->out[COUNTS], AW_NONZERO, NULL);
    aw_free(o->aw, table.memory);
    return status;
}

static aw_status segmented_reduce(const operands *o)
{
    return aw_segmented_reduce(o->aw, o->values, ragged_offsets(o), o->out[SPARE], NULL);
}

static aw_status segmented_scan(const operands *o)
{
    return aw_segmented_scan(o->aw, o->values, ragged_offsets(o), o->out[VALUES],
                             AW_SEGMENTED_SCAN(.exclusive = o->flips));
}

static aw_status segmented_sort(const operands *o)
{
    return aw_segmented_sort(o->aw, o->keys, ragged_offsets(o), o->out[KEYS],
                             AW_SEGMENTED_SORT(.descending = o->flips));
}

static aw_status segmented_sort_pairs(const operands *o)
{
    return aw_segmented_sort(o->aw, o->keys, ragged_offsets(o), o->out[KEYS],
                             AW_SEGMENTED_SORT(.descending = o->flips, .values_in = o->values,
                                               .values_out = o->out[VALUES]));
}

/* The same segments from the last to the first, each without its first item, if it has one. */
static aw_view scattered_ends(const operands *o)
{
    return aw_reverse(aw_drop(ragged_offsets(o), aw_u32(1)));
}

static aw_view scattered_begins(const operands *o)
{
    const aw_view begins = aw_drop(aw_reverse(ragged_offsets(o)), aw_u32(1));
    return aw_map(AW_U64, aw_expr("a + (a < b)"), begins, scattered_ends(o));
}

static aw_status scattered_reduce(const operands *o)
{
    return aw_segmented_reduce(o->aw, o->values, scattered_begins(o), o->out[SPARE],
                               AW_SEGMENTED_REDUCE(.ends = scattered_ends(o)));
}

static aw_status scattered_scan(const operands *o)
{
    return aw_segmented_scan(o->aw, o->values, scattered_begins(o), o->out[VALUES],
                             AW_SEGMENTED_SCAN(.exclusive = o->flips, .ends = scattered_ends(o)));
}

static aw_status scattered_sort(const operands *o)
{
    return aw_segmented_sort(o->aw, o->keys, scattered_begins(o), o->out[KEYS],
                             AW_SEGMENTED_SORT(.descending = o->flips, .indices = o->out[PLACES],
                                               .ends = scattered_ends(o)));
}

static aw_status segmented_extremes(const operands *o)
{
    return aw_segmented_reduce(
        o->aw, o->keys, ragged_offsets(o), o->out[KEYS],
        AW_SEGMENTED_REDUCE(.op = o->flips ? AW_MAX : AW_MIN, .indices = o->out[PLACES]));
}

static aw_status segmented_sort_by_comparator(const operands *o)
{
    return aw_segmented_sort(
        o->aw, o->keys, ragged_offsets(o), o->out[KEYS],
        AW_SEGMENTED_SORT(.less = aw_expr("a < b"), .indices = o->out[PLACES]));
}

static aw_status segmented_top(const operands *o)
{
    const uint64_t k = o->scale < o->least_length ? (o->scale + 1) / 2 : o->least_length;
    return aw_top(
        o->aw, o->keys, o->out[KEYS], k,
        AW_TOP(.smallest = o->flips, .indices = o->out[PLACES], .offsets = ragged_offsets(o)));
}

static aw_status segmented_search(const operands *o)
{
    const aw_view middles =
        aw_map(AW_U64, aw_expr("sub_sat(a + b, 1UL) / 2"), scattered_begins(o), scattered_ends(o));
    return aw_search(o->aw, o->keys, aw_gather(o->keys, middles), o->out[PLACES],
                     o->flips ? AW_UPPER_BOUND : AW_LOWER_BOUND,
                     AW_SEARCH(.offsets = scattered_begins(o), .ends = scattered_ends(o)));
}

/* Rows of `scale` items, or if that is too long, one row. */
static aw_view even_offsets(const operands *o)
{
    const uint64_t count = o->least_length / o->scale;
    return count ? aw_even_offsets(count, o->scale) : aw_even_offsets(1, o->least_length);
}

static aw_status even_reduce(const operands *o)
{
    return aw_segmented_reduce(o->aw, o->values, even_offsets(o), o->out[SPARE], NULL);
}

static aw_status even_scan(const operands *o)
{
    return aw_segmented_scan(o->aw, o->values, even_offsets(o), o->out[VALUES],
                             AW_SEGMENTED_SCAN(.exclusive = o->flips));
}

/* Up to `scale` columns. An odd number of them leave a gap after each row. */
static aw_matrix matrix_in(const operands *o, aw_view items)
{
    const uint64_t columns = o->scale < o->length ? o->scale : 1, pitch = columns + columns % 2;
    return aw_row_major(items, o->length / pitch, columns, pitch);
}

static aw_status column_reduce(const operands *o)
{
    const aw_matrix in = matrix_in(o, o->all_values);
    return aw_segmented_reduce(o->aw, aw_by_columns(in), aw_even_offsets(in.columns, in.rows),
                               o->out[SPARE], NULL);
}

static aw_status column_scan(const operands *o)
{
    const aw_matrix in = matrix_in(o, o->all_values);
    return aw_segmented_scan(o->aw, aw_by_columns(in), aw_even_offsets(in.columns, in.rows),
                             aw_by_columns(matrix_in(o, o->out[VALUES])),
                             AW_SEGMENTED_SCAN(.exclusive = o->flips));
}

static aw_status pitched_scan(const operands *o)
{
    const aw_matrix in = matrix_in(o, o->all_values);
    return aw_segmented_scan(o->aw, aw_by_rows(in), aw_even_offsets(in.rows, in.columns),
                             aw_by_rows(matrix_in(o, o->out[VALUES])),
                             AW_SEGMENTED_SCAN(.exclusive = o->flips));
}

static aw_status even_sort_keys(const operands *o)
{
    return aw_segmented_sort(o->aw, o->keys, even_offsets(o), o->out[KEYS],
                             AW_SEGMENTED_SORT(.descending = o->flips));
}

static aw_status even_sort_pairs(const operands *o)
{
    return aw_segmented_sort(o->aw, o->keys, even_offsets(o), o->out[KEYS],
                             AW_SEGMENTED_SORT(.descending = o->flips, .values_in = o->values,
                                               .values_out = o->out[VALUES]));
}

/* Half of the keys, from `quarters` of the way in. */
static aw_view half_of_keys(const operands *o, uint64_t quarters)
{
    return aw_slice(o->keys, o->length / 4 * quarters, o->length / 2);
}

static aw_status merge(const operands *o)
{
    return aw_merge(o->aw, half_of_keys(o, 0), half_of_keys(o, 1), o->out[KEYS], NULL);
}

static aw_status merge_sets(const operands *o)
{
    return aw_merge_sets(o->aw, half_of_keys(o, 0), half_of_keys(o, 1), o->out[KEYS],
                         o->out[COUNTS], o->flips ? AW_UNION : AW_INTERSECTION, NULL);
}

static aw_status search(const operands *o)
{
    return aw_search(o->aw, half_of_keys(o, 1), aw_reverse(o->keys), o->out[PLACES],
                     o->flips ? AW_UPPER_BOUND : AW_LOWER_BOUND, NULL);
}

enum { K = 1 << KEYS, V = 1 << VALUES, S = 1 << SPARE, P = 1 << PLACES, C = 1 << COUNTS };

const form forms[] = {
    {"select/stencil", select_by_stencil, V | C},
    {"select/index", select_by_index, V | C},
    {"select/field", select_by_field, K | V | C},
    {"select/value", select_by_value, K | C},
    {"partition/apart", partition_apart, V | S | C},
    {"partition/three", partition_in_three, K | C},
    {"unique/pairs", unique, K | V | C},
    {"unique/lengths", run_lengths, K | P | C},
    {"unique/offsets", run_offsets, P | C, ONLY_APART},
    {"reduce-by-key", reduce_by_key, K | V | C, ROUNDS},
    {"scan-by-key/values", scan_by_key, V, ROUNDS},
    {"scan-by-key/onto-keys", scan_onto_keys, K},
    {"scan/plain", scan, V, ROUNDS},
    {"scan/total", scan_with_total, V | S, ROUNDS},
    {"scan/reproducible", reproducible_scan, V},
    {"reduce", reduce, S, ONLY_APART | ROUNDS},
    {"differences", differences, V},
    {"reverse", reverse, V},
    {"find", find, C, ONLY_APART},
    {"sort/keys", sort_keys, K},
    {"sort/pairs", sort_pairs, K | V},
    {"sort/indices", sort_indices, P},
    {"sort/two-keys", sort_by_two_keys, V},
    {"sort/comparator", sort_by_comparator, K | P},
    {"multisplit", multisplit, K},
    {"top", top, K | P, ONLY_APART},
    {"nth", nth, K | P, ONLY_APART},
    {"histogram", histogram, P, ONLY_APART},
    {"reduce-by-group", reduce_by_group, S, ONLY_APART | ROUNDS},
    {"group-by/any", group_by, K | V | C, ONLY_APART | ROUNDS},
    {"group-by/few", group_by_few, P | S | C, ONLY_APART | ROUNDS},
    {"hash-probe", hash_probe, P | C, ONLY_APART},
    {"segmented-reduce", segmented_reduce, S, ONLY_APART | ROUNDS},
    {"segmented-scan", segmented_scan, V, ROUNDS},
    {"segmented-sort/keys", segmented_sort, K},
    {"segmented-sort/pairs", segmented_sort_pairs, K | V},
    {"segmented-sort/comparator", segmented_sort_by_comparator, K | P},
    {"segmented-extremes", segmented_extremes, K | P, ONLY_APART},
    {"segmented-top", segmented_top, K | P, ONLY_APART},
    {"segmented-search", segmented_search, P, ONLY_APART | NEEDS_ORDER},
    {"scattered-reduce", scattered_reduce, S, ONLY_APART | ROUNDS},
    {"scattered-scan", scattered_scan, V, ROUNDS},
    {"scattered-sort", scattered_sort, K | P},
    {"even-reduce", even_reduce, S, ONLY_APART | ROUNDS},
    {"even-scan", even_scan, V, ROUNDS},
    {"column-reduce", column_reduce, S, ONLY_APART | ROUNDS},
    {"column-scan", column_scan, V, ROUNDS},
    {"pitched-scan", pitched_scan, V, ROUNDS},
    {"even-sort/keys", even_sort_keys, K},
    {"even-sort/pairs", even_sort_pairs, K | V},
    {"merge", merge, K, ONLY_APART | NEEDS_ORDER},
    {"sets", merge_sets, K | C, ONLY_APART | NEEDS_ORDER},
    {"search", search, P, ONLY_APART | NEEDS_ORDER},
};
const size_t form_count = sizeof forms / sizeof *forms;
