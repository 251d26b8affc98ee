/* A sparse matrix times a vector: a sum for each row. Slots: x, y, alpha, beta if UPDATE_HAS_BETA,
 * bad_column (a fault site), and those of sums.cl, whose items are values and keys columns.
 * Keys are unsigned, so a negative column is above SPARSE_LAST_COLUMN. */
#define SUMS_HAVE_FACTORS
#define UPDATE_SLOT y
#include <anywarp/device/engine/scaled_update.cl>
#include <anywarp/device/segments/fold.cl>

/* Columns are clamped now and judged afterwards, so that all loads of `x` are in flight together.
 */
AW_INLINE void sums_scale(const aw_env *env, balance_strip strip, keys_t keys[AW_ROWS][AW_PACKET],
                          sum_t items[AW_ROWS][AW_PACKET])
{
    const ulong width = x_length(env);
    const keys_t last = min(width - 1, (ulong)SPARSE_LAST_COLUMN);
    keys_t highest = 0;
    AW_EACH(row, AW_ROWS)
        AW_EACH(k, AW_PACKET)
            highest = max(highest, keys[row][k]);
    if (width)
        AW_EACH(row, AW_ROWS)
            AW_EACH(k, AW_PACKET)
                items[row][k] *= x_load(env, min(keys[row][k], last));
    if (width ? highest > last : strip.begin < strip.end)
        aw_fault_against(env, bad_column_load(env, 0),
                         highest > SPARSE_LAST_COLUMN ? -(long)-highest : (long)highest, width);
}

AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty)
{
    scaled_update(env, segment, sum, !is_empty);
}
