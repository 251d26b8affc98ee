/* A sparse matrix times a vector: a sum for each row. Slots: values, columns, x, y, alpha, beta if
 * SPARSE_HAS_BETA, bad_column (a fault site), and those of sums.cl. */
typedef y_t sum_t;

#include "fold.cl"

/* No load waits for a check, so that all of a strip's are in flight together. */
AW_INLINE void sums_load(const aw_env *env, walk_strip strip, sum_t items[AW_ROWS][AW_PACKET])
{
    columns_t columns[AW_ROWS][AW_PACKET] = {{0}};
    WALK_LOAD_STRIP(columns, env, strip, columns);
    WALK_LOAD_STRIP(values, env, strip, items);
    const ulong width = x_length(env);
    bool is_bad = !width && strip.begin < strip.end;
    if (width)
        AW_EACH(row, AW_ROWS)
            AW_EACH(k, AW_PACKET) {
                const bool is_inside = (ulong)columns[row][k] < width;
                is_bad |= !is_inside;
                items[row][k] *= x_load(env, is_inside ? columns[row][k] : 0);
            }
    if (is_bad)
        aw_fault(env, bad_column_load(env, 0));
}

AW_INLINE void fold_store(const aw_env *env, walk_index segment, sum_t sum, bool is_empty)
{
    sum = is_empty ? 0 : alpha_load(env, 0) * sum;
#if SPARSE_HAS_BETA
    const sum_t beta = beta_load(env, 0);
    if (beta != 0)
        sum += beta * y_load(env, segment);
#endif
    y_store(env, segment, sum);
}
