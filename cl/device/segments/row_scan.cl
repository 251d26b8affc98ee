/* A scan along each row of a matrix, by patches of whole rows, so that no work-group waits for
 * another. Slots: those of rows.cl and patch_store.cl, and init if SCAN_HAS_INIT, which
 * SCAN_IS_EXCLUSIVE implies.
 *
 * Each work-item takes an equal stretch of the cells, wherever the rows begin. If ROWS_HAVE_GAPS,
 * cells that are no row's lie between them, and a row is longer than a batch.
 */
#include "rows.cl"
#include "patch_store.cl"

/* The cells that are read before any of them is written, so that the reads overlap. */
enum { ROWS_BATCH = sizeof(in_t) <= 4 ? 8 : 4 };

/* The host's side of this is in row_scan.c. */
typedef struct rows_layout {
    uint length, height;
    uint starts; /* A bit for each multiple of the stride. */
} rows_layout;

/* A bit for each cell of a batch that is below `end`. */
AW_INLINE uint rows_bits_below(int end)
{
    return (1U << clamp(end, 0, (int)ROWS_BATCH)) - 1;
}

/* Scans the first `count` cells of a batch from `sum`. The next row starts `distance` on. */
AW_INLINE void rows_scan_batch(const aw_env *env, rows_layout rows, uint stride, local in_t *cells,
                               uint count, int distance, carry_t *sum)
{
    const uint starts = rows.starts << min(distance, (int)ROWS_BATCH);
    const uint gaps = ROWS_HAVE_GAPS ? rows_bits_below(distance) &
                                           ~rows_bits_below(distance - (stride - rows.length))
                                     : 0;
    in_t items[ROWS_BATCH];
    AW_EACH(k, ROWS_BATCH)
        if (k < count)
            items[k] = cells[k];
    AW_EACH(k, ROWS_BATCH)
        if (k < count) {
#if SCAN_HAS_INIT
            if (starts >> k & 1)
                *sum = init_load(env, 0);
#endif
            const carry_t before = *sum;
            *sum = widen_apply(env, items[k]);
            if (!((SCAN_HAS_INIT ? gaps : gaps | starts) >> k & 1))
                *sum = op_apply(env, before, *sum);
            if (SCAN_IS_EXCLUSIVE)
                cells[k] = narrow_apply(env, before);
            else
                cells[k] = narrow_apply(env, *sum);
        }
}

/* Scans `count` cells, the first of which is `along` its row and comes after `sum`. */
AW_INLINE void rows_scan_stretch(const aw_env *env, rows_layout rows, uint stride,
                                 local in_t *cells, uint count, uint along, carry_t sum)
{
    const int step = ROWS_BATCH % stride;
    int distance = along ? stride - along : 0;
    AW_ROLLED
    for (; count >= ROWS_BATCH; count -= ROWS_BATCH, cells += ROWS_BATCH) {
        rows_scan_batch(env, rows, stride, cells, ROWS_BATCH, distance, &sum);
        distance += (distance < step ? stride : 0) - step;
    }
    rows_scan_batch(env, rows, stride, cells, count, distance, &sum);
}

/* The sum of the `count` cells up to `last`; unspecified for none. It goes backwards, so that the
 * lanes stay in different banks whatever their counts. */
AW_INLINE carry_t rows_sum_to(const aw_env *env, local const in_t *last, int count)
{
    carry_t sum = widen_apply(env, *last);
#pragma unroll 8
    for (int k = 1; k < count; k++)
        sum = op_apply(env, widen_apply(env, last[-k]), sum);
    return sum;
}

AW_KERNEL void row_scan(AW_BINDINGS, rows_layout rows, patch_layout cells)
{
    AW_OPEN_ENVIRONMENT(env);
    local bands_storage storage;
    local patch_storage held;
    rows_patch own;
    rows_load(env, &held, cells, rows.height, rows.length, &own);

    const uint total = patch_span(cells, own.height, rows.length);
    const uint begin = min(aw_local_id() * cells.each, total);
    const uint end = min(begin + cells.each, total);
    local in_t *const first = held.cells + own.cells.origin;
    /* The next work-item needs the sum of what the row has before its stretch, if anything. */
    const uint along = begin % cells.stride, next_along = end % cells.stride;
    const uint passed = next_along < rows.length ? next_along : 0;
    bands_scan(env, &storage, 1, AW_DIVIDE_UP(rows.length, cells.each), passed > 0,
               sub_sat(passed, 1U) / cells.each,
               rows_sum_to(env, first + sub_sat(end, 1U), min(passed, cells.each)));

    carry_t sum = storage.sums[max(aw_local_id(), 1U) - 1];
#if SCAN_HAS_INIT
    if (along > 0 && along < rows.length)
        sum = op_apply(env, init_load(env, 0), sum);
#endif
    rows_scan_stretch(env, rows, cells.stride, first + begin, end - begin, along, sum);
    patch_store(env, &own.cells);
}
